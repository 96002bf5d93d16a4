"""What the parts measure, and how it is printed."""

import pkgutil
from collections.abc import Mapping
from typing import Any, NamedTuple

from benchmarks.timing import duration, table


class Figure(NamedTuple):
    seconds: float
    computed: float
    """The processor's seconds, which other work on the machine hardly changes."""
    megabytes: float
    held: float | None = None
    """The longest that the window went without answering."""

    def __str__(self) -> str:
        held = [] if self.held is None else [f"held {self.held * 1000:.0f} ms"]
        times = f"{duration(self.seconds)} ({duration(self.computed)} computed)"
        return " · ".join([times, *held, f"{self.megabytes:.0f} MB"])


Figures = dict[str, Figure]


def call(name: str, *arguments: object) -> Any:
    """By name, so that the main process imports nothing large: its children start from its peak memory."""
    return pkgutil.resolve_name(f"{__package__}.{name}")(*arguments)


def report(title: str, by_size: Mapping[int, Figures]) -> str:
    columns = list(by_size.values())
    rows = ([name, *(each[name] for each in columns)] for name in columns[0])
    return f"## {title}\n\n{table(['', *(f'{size:,} photos' for size in by_size)], rows)}\n"
