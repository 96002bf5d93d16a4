"""A user's own list of concepts."""

import csv
import re
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.tables import column_key, find_table, read_text, unguarded
from annotator.study.vocabulary import standard_vocabulary

_HEADERS = (
    *("concept", "concepts", "concept name", "display name", "name", "names", "label", "labels"),
    *("class", "classes", "class name", "category", "categories"),
)
_MOST_TITLE_LINES = 4
_BULLET = re.compile(r"(?:[-*•–]|\d+[.):])\s+")
_RULE = re.compile(r"[-=_*~]{3,}")
# Words that speak of the list, and of nothing in a photo.
_TITLE = re.compile(
    r"\b(concepts|labels|classes|categories|vocabulary|list of|(concept|label|class) list)\b"
    r"|^(exported|generated) |:$|\b\d{4}-\d\d-\d\d\b|\b\d\d?[./]\d\d?[./]\d{4}\b|^sep=",
    re.IGNORECASE,
)


def read_concept_list(file: Path) -> list[str]:
    """One name a line, one line of names, or a table with a `concept` column. `#` starts a comment line."""
    text = read_text(file)
    if text.lstrip()[:2].replace("\n", '"') in {'["', '{"', "[{"}:
        raise UserError(f"{file.name} is JSON. Save the concepts as plain text, one name a line.")
    lines = [line.strip() for line in text.splitlines() if not line.lstrip().startswith("#")]
    rows = [_cells(line) for line in lines if not _RULE.fullmatch(line)]
    if _has_header(rows) and (table := find_table("\n".join(lines), {"concept": _HEADERS}, {})):
        return table.columns["concept"]
    rows = list(filter(None, _below_title(file, rows)))
    if len(rows) > 1 and (crowded := next((cells for cells in rows if len(cells) > 1), None)):
        raise UserError(
            f'{file.name} has several columns ("{crowded[0]}", "{crowded[1]}"). Head the one with the names '
            '"concept", or put a name that holds a comma in quotes.'
        )
    names = [name for cells in rows for name in cells]
    if all(map(_BULLET.match, names)):
        return [_BULLET.sub("", name, count=1) for name in names]
    return names


def _has_header(rows: list[list[str]]) -> bool:
    """Further down, or below a concept, "label" and "class" are concepts like any other."""
    filled = list(filter(None, rows))
    for cells in filled[: min(_MOST_TITLE_LINES + 1, len(filled) - 1)]:
        if set(map(column_key, cells)) & set(map(column_key, _HEADERS)):
            return True
        if _is_known(cells):
            break
    return False


def _below_title(file: Path, rows: list[list[str]]) -> list[list[str]]:
    """A sure title is passed over. A line that only might be one is refused, since either guess does harm."""
    filled = [place for place, cells in enumerate(rows) if cells]
    start = 0
    while start < min(_MOST_TITLE_LINES, len(filled) - 1) and _is_title(rows[filled[start]]):
        start += 1
    filled = filled[start:]
    gaps = [count for count, place in enumerate(filled[:-1], 1) if not rows[place + 1]]
    if len(gaps) == 1 and gaps[0] <= _MOST_TITLE_LINES and gaps[0] < len(filled) - gaps[0]:
        above = [rows[place] for place in filled[: gaps[0]]]
        if not any(map(_is_known, above)):
            raise UserError(
                f'"{above[0][0][:60]}" stands apart at the top of {file.name}, like a title. '
                "Put # before it if it is one, or else remove the empty line below."
            )
    return rows[filled[0] :] if filled else []


def _is_title(cells: list[str]) -> bool:
    return not _is_known(cells) and any(map(_TITLE.search, cells))


def _is_known(cells: list[str]) -> bool:
    return any(map(standard_vocabulary().find, cells))


def _cells(line: str) -> list[str]:
    line = line[: csv.field_size_limit()]
    splits = (next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in ",;\t")
    # A name in quotes splits under every separator but its own.
    cells = (
        next(csv.reader([line])) if line.startswith('"') and line.count('"') == 2 else max(splits, key=len)
    )
    return [unguarded(name) for cell in cells if (name := cell.strip(" ,;\t"))]
