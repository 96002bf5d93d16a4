"""The `gold` format: JSON Lines, one summary a line."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rapidfuzz.distance import OSA

from annotator.errors import UserError
from annotator.exchange.json_files import without_repeats
from annotator.exchange.tables import column_key
from annotator.exchange.text_files import read_text

UNKNOWN_AUTHOR = "unknown author"
_SPELLINGS = {
    "collection": ("collection", "album"),
    "query": ("query", "queries"),
    "private": ("private", "privateset"),
    "seen": ("seen",),
    "author": ("author", "summarizer", "annotator"),
    "images": ("images", "photos"),
    "verdicts": ("verdicts",),
}
_FIELDS = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings}
_ACCEPTS = {
    **dict.fromkeys(("true", "1", "1.0", "yes", "y", "accept", "accepted"), True),
    **dict.fromkeys(("false", "0", "0.0", "no", "n", "reject", "rejected"), False),
}
_NO_VERDICT = {"", "none"}
# What stands between summaries, be they lines or the items of a list.
_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
_REMARK = re.compile(r"(#|//|```).*")
_TITLE = re.compile(r"[^{}\n]*\n")


@dataclass(frozen=True)
class GoldLine:
    collection: str
    query: tuple[str, ...]
    private: tuple[str, ...]
    seen: tuple[str, ...]
    author: str
    images: tuple[str, ...]
    verdicts: Mapping[str, bool] = field(default_factory=dict)


def gold_fields(line: GoldLine) -> dict[str, Any]:
    """The summary as the JSON object that the format holds."""
    fields = {name: value for name, value in vars(line).items() if name != "seen" or value}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields.items()}


def write_gold(file: Path, lines: Iterable[GoldLine]) -> None:
    with file.open("w", encoding="utf-8", newline="\n") as stream:
        for line in lines:
            stream.write(json.dumps(gold_fields(line), ensure_ascii=False) + "\n")


def read_gold(file: Path) -> list[tuple[int, GoldLine]]:
    """Read JSON Lines, or a JSON list, and return each summary with its line number."""
    found = []
    for number, value in _values(read_text(file)):
        try:
            found.append((number, _gold_line(value)))
        except UserError as error:
            raise UserError(f"Line {number}: {error}") from error
    if not found:
        raise UserError(
            f'{file.name} holds no summary. Write one a line, as {{"author": "NAME", "images": ["a.jpg"]}}.'
        )
    return found


def _values(text: str) -> Iterator[tuple[int, Any]]:
    decoder = json.JSONDecoder(object_pairs_hook=without_repeats)
    at, counted_to, number, begun = 0, 0, 1, False
    while (between := _BETWEEN.match(text, at)) and (at := between.end()) < len(text):
        if passed_over := _REMARK.match(text, at) or (not begun and _TITLE.match(text, at)):
            at = passed_over.end()
            continue
        number, counted_to, begun = number + text.count("\n", counted_to, at), at, True
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise UserError(f"Line {number} is not valid JSON: {_cause(error, text, at)}.") from error
        yield number, value


def _cause(error: Exception, text: str, start: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return f"{error}. Mend it" if isinstance(error, ValueError) else "it is nested too deeply"
    if "escape" in error.msg:
        return "a backslash stands alone. Write paths with / or with \\\\"
    if text[error.pos : error.pos + 1] in {"'", "“", "”"}:
        return 'it has the wrong quotation marks. Use plain "double" ones'
    near = " ".join(text[max(start, error.pos - 20) : error.pos + 10].split())
    return f"{error.msg.removesuffix(' at').lower()}, near {near}. Mend or remove it"


def _gold_line(value: object) -> GoldLine:
    if not isinstance(value, dict):
        raise UserError("this is not a summary. Write each as a JSON object in braces.")
    fields = {_FIELDS[key]: each for name, each in value.items() if (key := column_key(name)) in _FIELDS}
    _refuse_misspelled(value, fields)
    images = _names(fields, "images")
    if not images:
        raise UserError('the summary has no "images". List its photos.')
    return GoldLine(
        _name(fields.get("collection"), "collection"),
        _names(fields, "query"),
        _names(fields, "private"),
        _names(fields, "seen"),
        _name(fields.get("author"), "author") or UNKNOWN_AUTHOR,
        images,
        _verdicts(fields.get("verdicts") or {}),
    )


def _refuse_misspelled(value: Mapping[str, object], fields: Mapping[str, object]) -> None:
    """Unknown fields are ignored, but a typo such as "privat" is refused: it would change the task."""
    for name in value:
        for wanted in _SPELLINGS.keys() - fields.keys() if column_key(name) not in _FIELDS else ():
            if len(wanted) > 4 and OSA.distance(column_key(name), wanted) == 1:
                raise UserError(f'there is no field "{name}". Write "{wanted}".')


def _name(value: object, what: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise UserError(f'"{what}" holds {json.dumps(value)[:40]}. Write a name in double quotes.')
    name = "" if value is None else str(value).strip()
    if any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in name):
        cure = "Remove it, or if it is a path's backslash, write that as / or as \\\\"
        raise UserError(f'"{what}" has a control character in {json.dumps(name)[:60]}. {cure}.')
    return name


def _names(fields: Mapping[str, object], what: str) -> tuple[str, ...]:
    value = fields.get(what)
    listed = value if isinstance(value, list) else [value]
    return tuple(name for each in listed if (name := _name(each, what)))


def _verdicts(value: object) -> dict[str, bool]:
    if not isinstance(value, dict):
        raise UserError('"verdicts" must give each verifier\'s word, as in {"NAME": true}.')
    found = {}
    for name, word in value.items():
        if (spelled := str(word).strip().casefold()) in _NO_VERDICT:
            continue
        if spelled not in _ACCEPTS:
            raise UserError(f'the verdict of "{name}" is {json.dumps(word)[:40]}. Write true or false.')
        if not (verifier := _name(name, "verdicts")):
            raise UserError("a verdict has no verifier's name. Add one.")
        found[verifier] = _ACCEPTS[spelled]
    return found
