"""Results go to standard output; progress and notices to standard error."""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from annotator.errors import without_passwords
from annotator.progress import Progress

# Control characters in a file's name must not reach the terminal.
_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "?")
_SECONDS_BETWEEN_LOG_LINES = 10


def result(text: str) -> None:
    print(text.translate(_CONTROL_CHARACTERS))


def result_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def result_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        result("  ".join(map(str.ljust, row, widths)).rstrip())


def notice(text: str) -> None:
    print(without_passwords(text).translate(_CONTROL_CHARACTERS), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show progress as a bar on a terminal, and as an occasional line anywhere else."""
    if not sys.stderr.isatty():
        yield _log_lines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(),
    )
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:

        def show(stage: str, done: int, total: int) -> None:
            for finished in bar.tasks:
                if finished.description != stage:
                    bar.remove_task(finished.id)
            task = bar.task_ids[0] if bar.task_ids else bar.add_task(stage, total=None, completed=done)
            bar.update(task, completed=done, total=total or None)

        yield show


def _log_lines() -> Progress:
    last = time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            notice(f"{stage}: {done:,} of {total:,}" if total else stage)

    return show
