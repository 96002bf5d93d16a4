"""The `pickset` command. Each module in `commands` adds its own, and imports its workflows only when run."""

import atexit
import gc
import importlib
import io
import logging
import os
import sys
import time
from collections.abc import Sequence
from typing import Annotated

import typer

from annotator.console import notice, result
from annotator.errors import describe
from annotator.logs import log_unexpected, start_logging, version

# The modules in `commands`, in the order of --help: a first summary, and then the steps of a study.
_COMMAND_GROUPS = (
    *("window", "explore", "documents", "project", "label", "people"),
    *("packet", "server", "consensus", "concepts", "learning", "exchange"),
)
_INTERRUPTED = 130
_logger = logging.getLogger(__name__)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A user's mistake is one line, never a traceback."""
    # Commands make many objects and few cycles. At the default threshold, collecting takes 25 % of the time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or Python would search every module for cycles before it exits
    # Windows would write to a file or a pipe in a code page, which lacks the letters of many file names.
    in_code_page = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if in_code_page else None, errors=errors)
    try:
        status = _application()(arguments, prog_name="pickset", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):  # within a command, Typer itself turns Ctrl-C into this status
        status = _INTERRUPTED
    except BrokenPipeError:
        sys.stdout = None  # the reader has gone, so there is nothing to flush on exit
        return 1
    except typer.TyperException as error:
        mistake = getattr(error, "format_message", error.__str__)()
        notice(f"pickset: {mistake}{'' if mistake.endswith(('.', '?', '?)')) else '.'} See --help.")
        return 2
    except Exception as error:
        if (message := describe(error)) is None:
            log_unexpected(error)
            raise
        notice(f"pickset: {message}")
        return 1
    if status == _INTERRUPTED:
        notice("Stopped. What was finished is kept.")
    return status


def _print_version(wanted: bool) -> None:
    if wanted:
        result(f"pickset {version()}")
        raise typer.Exit


def _application() -> typer.Typer:
    application = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"max_content_width": 110},
    )
    for group in _COMMAND_GROUPS:
        application.add_typer(importlib.import_module(f"annotator.cli.commands.{group}").commands)

    @application.callback(invoke_without_command=True)
    def pickset(
        context: typer.Context,
        verbose: Annotated[bool, typer.Option("--verbose", help="Print the log as it is written.")] = False,
        show_version: Annotated[
            bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
        ] = False,
    ) -> None:
        """Turn folders of photos into summaries, and into a gold-standard data set of summaries.

        With no command, opens the window.
        """
        start_logging(verbose=verbose)
        name, started = context.invoked_subcommand or "window", time.monotonic()
        _logger.info("pickset %s", name)
        context.call_on_close(lambda: _logger.info("%s ended after %.2f s", name, time.monotonic() - started))
        if context.invoked_subcommand is None:
            from annotator.gui.app import run_window

            run_window()

    return application
