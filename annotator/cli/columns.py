"""Tables on standard output."""

from collections.abc import Sequence

from annotator.cli.console import result


def result_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        result("  ".join(map(str.ljust, row, widths)).rstrip())
