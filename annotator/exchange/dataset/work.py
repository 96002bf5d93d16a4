"""The ledger of a data set: one entry a line, with names where a project has ids."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from annotator.errors import UserError
from annotator.exchange.dataset import WORK
from annotator.exchange.dataset.study import CURE
from annotator.exchange.json_files import field, read_json_lines, reading, write_json_lines
from annotator.store.entry_kinds import HOLDS, KINDS, Field
from annotator.store.summaries import DRAFT, SUMMARY, VERDICT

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
    """The photo, or one of a summary's, has been edited since the person saw it."""


def write_work(folder: Path, lines: Iterable[WorkLine]) -> None:
    fields = WorkLine._fields
    write_json_lines(
        folder / WORK,
        ({key: value for key, value in zip(fields, line, strict=True) if value} for line in lines),
    )


def read_work(folder: Path) -> list[WorkLine]:
    values = read_json_lines(folder / WORK)
    with reading(folder / WORK, CURE) as place:
        return list(map(_line, place.walk("entry", values)))


def _line(value: object) -> WorkLine:
    kind = field(value, "kind", str)
    if kind not in KINDS:
        raise UserError(f'there is no kind of entry "{kind[:40]}"')
    given = field(value, "body", dict, default={})
    for key, holds in KINDS[kind].body.items():
        # Photos go by name here, as concepts do.
        if key not in given or not HOLDS[Field.CONCEPTS if holds is Field.IMAGE_IDS else holds](given[key]):
            raise UserError(f'"{key}" is missing from its body, or is not what a {kind} entry holds')
        if holds is Field.CONCEPTS:
            given[key] = list(map(sys.intern, given[key]))  # a few names, millions of times
    if not 0 < (sequence := field(value, "sequence", int)) < _LARGEST_NUMBER:
        raise UserError("its sequence is out of range")
    about_task = kind in _ABOUT_TASKS
    return WorkLine(
        field(value, "id", str),
        kind,
        field(value, "person", str),
        sequence,
        {key: given[key] for key in KINDS[kind].body},
        "" if about_task else field(value, "collection", str),
        "" if about_task else field(value, "image", str),
        field(value, "task", int) if about_task else 0,
        field(value, "subject", str, default=""),
        field(value, "imported", bool, default=False),
        field(value, "edited_since", bool, default=False),
    )
