"""The ledger of a data set: one entry a line, with names where a project has ids."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from annotator.errors import UserError
from annotator.exchange.dataset import WORK
from annotator.exchange.dataset.study import CURE
from annotator.exchange.json_files import field, read_json_lines, reading, write_json_lines
from annotator.store.entry_kinds import KINDS, is_list_of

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
    """The concept that the entry is about, or the id of the entry that it refers to."""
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
    for key, declared in KINDS[kind].body.items():
        if key not in given and declared.is_optional:
            continue
        # Photos go by name here, as concepts do.
        is_valid = (
            is_list_of(str, given.get(key)) if declared.holds_photos else declared.is_valid(given.get(key))
        )
        if key not in given or not is_valid:
            raise UserError(f'"{key}" is missing from its body, or is not what a {kind} entry holds')
        if declared.holds_concepts:
            given[key] = list(map(sys.intern, given[key]))  # saves memory: a few names recur
    if not 0 < abs(sequence := field(value, "sequence", int)) < _LARGEST_NUMBER:
        raise UserError("its sequence is out of range")
    about_task = KINDS[kind].about == "task"
    return WorkLine(
        field(value, "id", str),
        kind,
        field(value, "person", str),
        sequence,
        {key: given[key] for key in KINDS[kind].body if key in given},
        "" if about_task else field(value, "collection", str),
        "" if about_task else field(value, "image", str),
        field(value, "task", int) if about_task else 0,
        field(value, "subject", str, default=""),
        field(value, "imported", bool, default=False),
        field(value, "edited_since", bool, default=False),
    )
