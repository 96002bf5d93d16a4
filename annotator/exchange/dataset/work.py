"""The ledger of a data set: one entry a line, with names where a project has ids."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple, get_args

from annotator.errors import UserError
from annotator.exchange.dataset import WORK
from annotator.exchange.dataset.study import CURE
from annotator.exchange.json_files import field, items, read_json_lines, reading, write_json_lines
from annotator.store.flags import FLAG, RESOLUTION
from annotator.store.labels import LABELS, RULING
from annotator.store.summaries import DRAFT, SUMMARY, VERDICT
from annotator.study.request import Mark

_CONCEPT_LISTS, _PHOTO_LISTS = ("yes", "no", "shown", "proposed"), ("images", "disputed")
_SECONDS = {"seconds": (float, int)}
_PICKS = {**dict.fromkeys(_PHOTO_LISTS, (list,)), **_SECONDS}
BODIES: dict[str, Mapping[str, tuple[type, ...]]] = {
    LABELS: {**dict.fromkeys(_CONCEPT_LISTS, (list,)), "confirmed": (bool,), **_SECONDS},
    RULING: {"present": (bool, NoneType)},
    FLAG: {"note": (str,)},
    RESOLUTION: {},
    "mark": {"mark": (str, NoneType)},
    DRAFT: _PICKS,
    SUMMARY: _PICKS,
    VERDICT: {"accepted": (bool, NoneType), "reason": (str,), **_SECONDS},
}
"""The kinds of entry that travel, with the types of their fields."""
_ABOUT_TASKS = {DRAFT, SUMMARY, VERDICT}
_LARGEST_NUMBER = 2**53


class WorkLine(NamedTuple):
    id: str
    kind: str
    person: str
    sequence: int
    """Of a person's entries about the same thing, the highest counts."""
    body: dict[str, Any]
    collection: str = ""
    image: str = ""
    task: int = 0
    subject: str = ""
    """A ruling's concept, a verdict's summary, or a resolution's flag."""
    imported: bool = False
    edited_since: bool = False
    """The photo has been edited since the person saw it."""


def renamed(
    body: Mapping[str, Any], concept: Callable[[str], str], photo: Callable[[Any], Any]
) -> dict[str, Any]:
    """The body with other names, or ids, for its concepts and photos."""
    changed = dict(body)
    for key in _CONCEPT_LISTS if "yes" in body else ():
        changed[key] = sorted(set(map(concept, body[key])))
    if "images" in body:
        changed |= {
            "images": list(map(photo, body["images"])),
            "disputed": sorted(map(photo, body["disputed"])),
        }
    return changed


def write_work(folder: Path, lines: Iterable[WorkLine]) -> None:
    fields = WorkLine._fields
    write_json_lines(
        folder / WORK,
        ({key: value for key, value in zip(fields, line, strict=True) if value} for line in lines),
    )


def read_work(folder: Path) -> list[WorkLine]:
    values = read_json_lines(folder / WORK)
    with reading(folder / WORK, CURE) as place:
        return list(map(_line, place.walk("entry", (value for _, value in values))))


def _line(value: object) -> WorkLine:
    kind = field(value, "kind", str)
    if kind not in BODIES:
        raise UserError(f'there is no kind of entry "{kind[:40]}"')
    given = field(value, "body", dict, default={})
    body: dict[str, Any] = {
        key: items(given, key, str) if list in kinds else field(given, key, *kinds)
        for key, kinds in BODIES[kind].items()
    }
    sequence = field(value, "sequence", int)
    if not (0 < sequence < _LARGEST_NUMBER and abs(body.get("seconds", 0)) < _LARGEST_NUMBER):
        raise UserError("its sequence or its seconds are out of range")
    if body.get("mark") not in (None, *get_args(Mark)):
        raise UserError(f'"mark" must be {" or ".join(get_args(Mark))}')
    about_task = kind in _ABOUT_TASKS
    return WorkLine(
        field(value, "id", str),
        kind,
        field(value, "person", str),
        sequence,
        body,
        "" if about_task else field(value, "collection", str),
        "" if about_task else field(value, "image", str),
        field(value, "task", int) if about_task else 0,
        field(value, "subject", str, default=""),
        field(value, "imported", bool, default=False),
        field(value, "edited_since", bool, default=False),
    )
