"""A user's own list of concepts."""

import csv
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.tables import find_table, read_text, unguarded

_COLUMN = {"concept": ["concepts", "concept name", "name", "names", "label", "labels", "class", "classes"]}


def read_concept_list(file: Path) -> list[str]:
    """One name a line, one line of names, or a table with a `concept` column. `#` starts a comment line."""
    text = read_text(file)
    if table := find_table(text, _COLUMN, {}):
        return table.columns["concept"]
    lines = [line.strip() for line in text.splitlines() if not line.lstrip().startswith("#")]
    rows = [cells for line in lines if (cells := _cells(line))]
    if len(rows) > 1 and (crowded := next((cells for cells in rows if len(cells) > 1), None)):
        raise UserError(
            f'{file.name} has several columns ("{crowded[0]}", "{crowded[1]}"). Head the one with the names '
            '"concept", or put a name that holds a comma in quotes.'
        )
    return [name for cells in rows for name in cells]


def _cells(line: str) -> list[str]:
    line = line[: csv.field_size_limit()]
    splits = (next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in ",;\t")
    # A name in quotes splits under every separator but its own.
    cells = (
        next(csv.reader([line])) if line.startswith('"') and line.count('"') == 2 else max(splits, key=len)
    )
    return [unguarded(name) for cell in cells if (name := cell.strip(" ,;\t"))]
