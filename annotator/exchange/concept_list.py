"""Reading a user's own list of concepts."""

import csv
import re
from itertools import groupby
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.label_formats import yolo
from annotator.exchange.label_formats.found import PLACEHOLDER_CLASSES
from annotator.exchange.tables import column_key, find_table, sheet_texts, unguarded
from annotator.exchange.text_files import ZIP_MAGIC, refuse_other_formats, refuse_project
from annotator.exchange.workbooks import is_workbook
from annotator.study.labels.vocabulary import standard_vocabulary

_HEADERS = (
    *("concept", "concepts", "concept name", "display name", "name", "names", "label", "labels"),
    *("class", "classes", "class name", "category", "categories"),
)
_MOST_TITLE_LINES = 4
_BULLET = re.compile(r"(?:[-*•–]|\d+[.):])\s+")
# A comment or a code fence. A "#" by itself may head a column of numbers.
_REMARK = re.compile(r"\s*(#(?![,;\t])|```)")
_NUMBERED = (
    re.compile(r"[(\[]?(?P<number>\d{1,6})(?:\s*[-–:=.)\]]\s*|\s+)(?P<name>\D.*)"),
    re.compile(r"(?P<name>.+?)(?:\s*[:=]\s*|\s+)(?P<number>\d{1,6})"),
)
_ID = re.compile(r"\d+|/[mg]/\w+")
_YAML_NAMES = re.compile(r"^names\s*:\s*(\[|\{|\n\s*(-|\d+:))", re.MULTILINE)
_LABEL_MAP = re.compile(r"# label:color_rgb")  # CVAT's labelmap.txt
_CURE = "Save the concepts as plain text, one name a line."
_RULE = re.compile(r"[-=_*~]{3,}")
# Words that speak of the list, and of nothing in a photo.
_TITLE = re.compile(
    r"\b(concepts|labels|classes|categories|vocabulary|list of|(concept|label|class) list)\b"
    r"|^(exported|generated) |\b\d{4}-\d\d-\d\d\b|\b\d\d?[./]\d\d?[./]\d{4}\b",
    re.IGNORECASE,
)


def read_concept_list(file: Path) -> list[str]:
    """Read one name a line, one line of names, a table with a `concept` column, or YOLO's data.yaml."""
    return [name for name in _names(file, _text(file)) if name not in PLACEHOLDER_CLASSES]


def _text(file: Path) -> str:
    refuse_project(file)
    if not is_workbook(file):
        with file.open("rb") as stream:
            refuse_other_formats(beginning := stream.read(512), file.name)
        if beginning.startswith(ZIP_MAGIC):
            raise UserError(f"{file.name} is a zip or a Word document. {_CURE}")
    sheets = {title: text for title, text in sheet_texts(file).items() if text.strip(', \n"')}
    if len(sheets) > 1:
        raise UserError(f"{file.name} has several sheets. Save the one with the concepts by itself.")
    return next(iter(sheets.values()), "")


def _names(file: Path, text: str) -> list[str]:
    if text.lstrip()[:2].replace("\n", '"') in {'["', '{"', "[{"}:
        raise UserError(f"{file.name} is JSON. {_CURE}")
    if re.match(r"\s*(<\?xml|<!doctype|<html|<annotation|item\s*\{)", text, re.IGNORECASE):
        raise UserError(f"{file.name} is XML, HTML or a TensorFlow label map. {_CURE}")
    if yolo.NAMES_KEY.search(text) and (
        file.suffix.lower() in yolo.YAML_SUFFIXES or _YAML_NAMES.search(text)
    ):
        return list(yolo.yaml_classes(text, file).values())
    if _LABEL_MAP.match(text):
        return [
            line.partition(":")[0] for line in text.splitlines()[1:] if line.partition(":")[0] != "background"
        ]
    lines = [line.strip() for line in text.splitlines() if not _REMARK.match(line)]
    lines = [line for line in lines if line not in PLACEHOLDER_CLASSES]
    rows = [[] if _RULE.fullmatch(line) else _cells(line) for line in lines]
    if _has_header(rows) and (table := find_table("\n".join(lines), {"concept": _HEADERS}, {})):
        return table.columns["concept"]
    rows = _below_title(file, rows)
    if len(rows) > 1 and {len(cells) for cells in rows} == {2} and all(_ID.fullmatch(row[0]) for row in rows):
        rows = [cells[1:] for cells in rows]
    if len(rows) > 1 and (crowded := next((cells for cells in rows if len(cells) > 1), None)):
        raise UserError(
            f'{file.name} has several columns ("{crowded[0]}", "{crowded[1]}"). Head the one with the names '
            '"concept", or put a name that holds a comma in quotes.'
        )
    names = [name for cells in rows for name in cells]
    return _without_marks(names)


def _without_marks(names: list[str]) -> list[str]:
    """Strip bullets or numbering if every name has them. Names such as "7 up" and "9 ball" are kept."""
    if all(map(_BULLET.match, names)):
        return [_BULLET.sub("", name, count=1) for name in names]
    for pattern in _NUMBERED:
        parsed = [found for name in names if (found := pattern.fullmatch(name))]
        bare, numbers = [found["name"] for found in parsed], {int(found["number"]) for found in parsed}
        if len(numbers) == len(set(bare)) == len(names) > 1 and min(numbers) <= 1:
            return bare
    return names


def _has_header(rows: list[list[str]]) -> bool:
    """Whether the list has a header row. A "label" or "class" that follows a concept is not a header."""
    filled = list(filter(None, rows))
    for cells in filled[: _MOST_TITLE_LINES + 1]:
        if set(map(column_key, cells)) & set(map(column_key, _HEADERS)):
            return cells is not filled[-1] or column_key(cells[0]).startswith("concept")
        if _is_known(cells):
            break
    return False


def _below_title(file: Path, rows: list[list[str]]) -> list[list[str]]:
    """Return the rows below the title, if any. Refuse a list whose first line may or may not be one."""
    top, *others = [list(block) for filled, block in groupby(rows, bool) if filled] or [[]]
    rest = [cells for block in others for cells in block]
    if not top or _is_known(top[0]) or not (rest or top[1:]):
        return top + rest
    first = top[0][0]
    worded = any(map(_TITLE.search, top[0]))
    apart = bool(rest) and len(top) <= _MOST_TITLE_LINES and not any(map(_is_known, top))
    if first.endswith(":") or first.startswith("sep="):
        return top[1:] + rest
    if worded and apart:
        return rest
    if worded or (apart and len(others) == 1 and len(top) < len(rest)) or _stands_out(top + rest):
        raise UserError(
            f'"{first[:60]}", at the top of {file.name}, looks like a title. '
            "Put # before it if it is one, or else move it to the end of the list."
        )
    return top + rest


def _stands_out(rows: list[list[str]]) -> bool:
    """Whether the first line is unlike all the names below it: the only capital, or by far the longest."""
    first, *names = (" ".join(cells) for cells in rows)
    words, most = len(first.split()), max(len(name.split()) for name in names)
    capital = first != first.lower() and all(map(str.islower, names))
    return len(names) > 1 and ((capital and words > 1) or words > most + 1)


def _is_known(cells: list[str]) -> bool:
    return all(map(standard_vocabulary().find, cells))


def _cells(line: str) -> list[str]:
    line = line[: csv.field_size_limit()]
    splits = (next(csv.reader([line], delimiter=mark, skipinitialspace=True), []) for mark in ",;\t")
    # A name in quotes splits under every separator but its own.
    cells = (
        next(csv.reader([line])) if line.startswith('"') and line.count('"') == 2 else max(splits, key=len)
    )
    return [unguarded(name) for cell in cells if (name := cell.strip(" ,;\t"))]
