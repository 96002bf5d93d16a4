"""Reading and writing tables, as people and spreadsheets save them."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

from annotator.errors import UserError
from annotator.exchange.text_files import MAX_BYTES, read_text
from annotator.exchange.workbooks import is_workbook, read_workbook

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_LINES = 30
# A spreadsheet runs a cell that starts with one of these; the apostrophe is how it is told not to.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class TextTable(NamedTuple):
    """The non-empty rows below the header."""

    lines: list[int]
    """Where each row starts in the file."""
    columns: dict[str, list[str]]


def read_sheets(file: Path, max_bytes: int = MAX_BYTES) -> dict[str, list[list[str]]]:
    """Every row of a table whose columns are not known, by sheet. A text file is one sheet, called ""."""
    if is_workbook(file):
        return read_workbook(file, max_bytes)
    text = read_text(file)

    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)

    def evenly_split_rows(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in islice(rows(separator), 200) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    try:
        return {"": list(rows(max(_SEPARATORS, key=evenly_split_rows)))}
    except csv.Error as error:
        raise UserError(f"{file.name} has an unclosed quote. Close it.") from error


def sheet_texts(file: Path) -> dict[str, str]:
    """Each sheet of a workbook as CSV, by its title. A text file is one sheet, called ""."""
    if not is_workbook(file):
        return {"": read_text(file)}
    texts = {}
    for title, rows in read_workbook(file, MAX_BYTES).items():
        csv.writer(stream := io.StringIO(), lineterminator="\n").writerows(rows)
        texts[title] = stream.getvalue()
    return texts


def column_key(cell: str) -> str:
    """A header cell without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, cell.casefold()))


def read_table(
    file: Path, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]] | None = None
) -> TextTable:
    """Read named columns from a CSV file or a workbook. Each column is given with its other names."""
    return table_in(sheet_texts(file), file, required, optional or {})


def table_in(
    sheets: Mapping[str, str],
    file: Path,
    required: Mapping[str, Sequence[str]],
    optional: Mapping[str, Sequence[str]],
) -> TextTable:
    """Like `read_table`, for a file whose `sheet_texts` have been read already."""
    tables = {title: table for title in sheets if (table := find_table(sheets[title], required, optional))}
    if len(filled := [title for title in tables if tables[title].lines]) > 1:
        raise UserError(
            f'{file.name} has such a table in both "{filled[0]}" and "{filled[1]}". '
            "Save each sheet as a file of its own."
        )
    if tables:
        return max(tables.values(), key=lambda table: len(table.lines))
    for line in islice(io.StringIO(next(iter(sheets.values()), "")), _HEADER_WITHIN_LINES):
        missing = [name for name in required if find_table(line, {name: required[name]}, {}) is None]
        if missing and next(iter(required)) not in missing:
            raise UserError(f'{file.name} has no column "{missing[0]}". Add it.')
    raise UserError(f"{file.name} has no header row with the columns {', '.join(required)}. Add one.")


def find_table(
    text: str, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]]
) -> TextTable | None:
    """Find the header row and read the rows below it. Lines above the header are a title, and ignored."""
    stream = io.StringIO(text)
    for number, separator, cells in _possible_headers(stream):
        header = list(map(column_key, cells))
        if (columns := _places(header, {**required, **optional})).keys() >= required.keys():
            return _table(stream, separator, header, columns, number)
    return None


def header_cells(text: str, required: Mapping[str, Sequence[str]]) -> list[str]:
    """The header row that has these columns, as it is written. Empty if there is none."""
    for _, _, cells in _possible_headers(io.StringIO(text[: _HEADER_WITHIN_LINES * csv.field_size_limit()])):
        if len(_places(list(map(column_key, cells)), required)) == len(required):
            return [cell.strip() for cell in cells]
    return []


def _possible_headers(stream: io.StringIO) -> Iterator[tuple[int, str, list[str]]]:
    """Each of the first lines with its number, split by each separator, the one with most cells first."""
    for number, line in enumerate(islice(iter(stream.readline, ""), _HEADER_WITHIN_LINES), 1):
        splits = {
            mark: next(
                csv.reader([line[: csv.field_size_limit()]], delimiter=mark, skipinitialspace=True), []
            )
            for mark in _SEPARATORS
        }
        for separator in sorted(splits, key=lambda mark: -len(splits[mark])):
            yield number, separator, splits[separator]


def _places(header: list[str], wanted: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Find the position of each wanted column. Of a column's names, the first one listed is preferred."""
    return {
        name: header.index(key)
        for name, others in wanted.items()
        for key in reversed([column_key(spelling) for spelling in (name, *others)])
        if key in header
    }


def _table(
    stream: io.StringIO, separator: str, header: list[str], columns: dict[str, int], header_line: int
) -> TextTable:
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    width, line = len(header), header_line + 1
    lines: list[int] = []
    # One flat list, since a list for each of a million rows would keep the garbage collector busy.
    cells: list[str] = []
    try:
        for row in reader:
            if len(row) != width:
                if any(map(str.strip, row[width:])):
                    raise UserError(
                        f'Line {line} has more cells than the header. Quote names that hold "{separator}".'
                    )
                row = (row + [""] * width)[:width]
            cells += row
            lines.append(line)
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"Line {line} has an unclosed quote. Close it.") from error
    found = {}
    empty = repeated_headers = set(range(len(lines)))
    for name, column in columns.items():
        tidy = {cell: unguarded(cell.strip()) for cell in set(cells[column::width])}
        found[name] = values = list(map(tidy.__getitem__, cells[column::width]))
        titles = {value for value in tidy.values() if column_key(value) == header[column]}
        empty = {place for place in empty if not values[place]}
        repeated_headers = {place for place in repeated_headers if values[place] in titles}
    if dropped := empty | repeated_headers:
        kept = [place not in dropped for place in range(len(lines))]
        return TextTable(
            list(compress(lines, kept)), {name: list(compress(found[name], kept)) for name in found}
        )
    return TextTable(lines, found)


def write_rows(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    file.write_text(csv_text(header, rows), encoding="utf-8", newline="")


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    stream, guard = io.StringIO(), cache(guarded)
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return stream.getvalue()


def guarded(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula. `unguarded` undoes it."""
    return f"'{text}" if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def unguarded(text: str) -> str:
    return text[1:] if text[:1] == "'" and text.lstrip("'").startswith(_FORMULA_STARTS) else text
