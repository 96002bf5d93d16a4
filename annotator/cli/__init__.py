"""The `pickset` command. Each module in `commands` adds its own, and imports its workflows only when run."""

import gc
import importlib
import pkgutil
import sys
from collections.abc import Sequence

import typer

from annotator.cli import commands
from annotator.cli.console import notice
from annotator.errors import describe

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A user's mistake is one line, never a traceback."""
    # Commands make many lasting objects and few cycles; at Python's pace, collecting takes a quarter.
    gc.set_threshold(100_000)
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
            raise
        notice(f"pickset: {message}")
        return 1
    if status == _INTERRUPTED:
        notice("Stopped. What was finished is kept.")
    return status


def _application() -> typer.Typer:
    application = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        application.add_typer(importlib.import_module(module.name).commands)

    @application.callback(invoke_without_command=True)
    def pickset(context: typer.Context) -> None:
        """Turn folders of photos into summaries, and into a gold-standard data set of summaries.

        With no command, opens the window.
        """
        if context.invoked_subcommand is None:
            from annotator.gui.app import run_window

            run_window()

    return application
