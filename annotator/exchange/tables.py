"""Text tables, as people and spreadsheets save them."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from annotator.errors import UserError

MAX_BYTES = 1_000_000_000
_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 30
# A spreadsheet runs a cell that starts with one of these; the apostrophe is how it is told not to.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


def read_text(file: Path) -> str:
    if file.stat().st_size > MAX_BYTES:
        raise UserError(f"{file.name} is over the limit of {MAX_BYTES // 10**9} GB. Split it.")
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise UserError(f'{file.name} is not UTF-8 text. Save it as "CSV UTF-8", or as UTF-8 plain text.')
    return text


def column_key(cell: str) -> str:
    """A header cell without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, cell.casefold()))


def read_rows(
    file: Path, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]] | None = None
) -> Iterator[Row]:
    """The non-empty rows below the header, by column. Each column comes with the other names it may have."""
    rows = find_table(read_text(file), required, optional or {})
    if rows is None:
        raise UserError(f"{file.name} has no header row with the columns {', '.join(required)}. Add one.")
    return rows


def find_table(
    text: str, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]]
) -> Iterator[Row] | None:
    """The header decides the separator, and whatever stands above it is a title."""
    stream = io.StringIO(text)
    for number in range(1, _HEADER_WITHIN_LINES + 1):
        line = stream.readline()[: csv.field_size_limit()]
        splits = {
            mark: next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in _SEPARATORS
        }
        for separator in sorted(splits, key=lambda mark: -len(splits[mark])):
            header = [column_key(cell) for cell in splits[separator]]
            columns = {
                name: header.index(key)
                for name, others in {**required, **optional}.items()
                for key in reversed([column_key(spelling) for spelling in (name, *others)])
                if key in header
            }
            if columns.keys() >= required.keys():
                return _rows(stream, separator, header, columns, number)
    return None


def _rows(
    stream: io.StringIO, separator: str, header: list[str], columns: dict[str, int], header_line: int
) -> Iterator[Row]:
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    width = len(header)
    try:
        for cells in reader:
            line = header_line + reader.line_num
            if any(map(str.strip, cells[width:])):
                raise UserError(
                    f'Line {line} has more cells than the header. Quote names that hold "{separator}".'
                )
            cells += [""] * (width - len(cells))
            row = {name: unguarded(cells[column].strip()) for name, column in columns.items()}
            repeats_header = all(column_key(row[name]) == header[column] for name, column in columns.items())
            if any(row.values()) and not repeats_header:
                yield Row(line, row)
    except csv.Error as error:
        raise UserError(f"Line {header_line + reader.line_num} has an unclosed quote. Close it.") from error


def write_rows(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def guarded(text: str) -> str:
    """Text that a spreadsheet shows as it is. `unguarded` gives the original back."""
    return f"'{text}" if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and text.lstrip("'").startswith(_FORMULA_STARTS) else text
