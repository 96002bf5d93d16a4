#!/usr/bin/env bash
# macOS runs a .command file on a double click.
exec bash "$(dirname "$0")/Pickset.sh" "$@"
