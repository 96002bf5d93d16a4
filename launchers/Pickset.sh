#!/usr/bin/env bash
# Starts Pickset from the folder above this one. uv installs it, and Python, the first time.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH="$PATH:$HOME/.local/bin"

stop() {
    read -r -p "$1 Press Enter to close."
    exit 1
}

if ! command -v uv >/dev/null; then
    read -r -p "Pickset needs uv, a free installer from astral.sh. Press Enter to install it, or close this window." || exit 1
    curl -LsSf https://astral.sh/uv/install.sh | sh
    command -v uv >/dev/null || stop "uv could not be installed. Check the network."
fi
echo "Starting Pickset. The first time takes a minute or two. Leave this window open."
# Editable, or the build is left in the folder. PyStemmer has no build for Python 3.15 yet.
installed=(uv run --no-project --isolated --python ">=3.11,<3.15" --with-editable "$root")
# Unless told to stay offline, uv needs the network at every start.
UV_OFFLINE=1 "${installed[@]}" python -c "" 2>/dev/null && export UV_OFFLINE=1
"${installed[@]}" pickset "$@" || stop "Pickset stopped. Send the lines above to your study's lead."
