"""The ledger of human work. Entries are only ever added; undo, history and merging follow from that.

An entry is a person's whole current answer about one thing: a photo, a task, or a subject within either.
Of the entries about the same thing, work done in Pickset outranks an import, and then the highest of the
person's sequence numbers counts. Only a merge of answers from two computers looks at the clock.
"""

import json
import time
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from sqlalchemy import Text, cast, func, select, true

from annotator.batches import batches
from annotator.store import concept_changes
from annotator.store.project import Project
from annotator.store.schema import people, work


@dataclass(frozen=True, slots=True)
class Entry:
    kind: str
    person_id: int
    body: Mapping[str, Any]
    image_id: int | None = None
    task_id: int | None = None
    subject: str = ""
    image_hash: str | None = None
    """The content that the person saw: of the photo, or of each of a summary's."""
    imported: bool = False
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Made with the entry, so that appending it again after a failure stores it once."""
    created_at: float = field(default_factory=time.time)
    sequence: int = 0
    """0 until it is stored. Negative if it came in a merge after the answer that replaces it."""


_FIELDS = tuple(Entry.__dataclass_fields__)
_values = attrgetter(*_FIELDS)
_INSERT_NEW = (
    f"INSERT INTO work ({', '.join(_FIELDS)}) VALUES ({', '.join('?' * len(_FIELDS))}) ON CONFLICT DO NOTHING"
)


def append(project: Project, entries: Sequence[Entry]) -> None:
    """Store the entries that are new, all or none. One without a sequence number gets its person's next."""
    rows = [dict(zip(_FIELDS, _values(entry), strict=True)) for entry in entries]
    if rows:
        (_append_to_file if project.file else _append_on_server)(
            project, concept_changes.as_stored(project, rows)
        )


def _append_to_file(project: Project, rows: list[dict[str, Any]]) -> None:
    with project.transaction() as connection:
        last = {each: last_sequence(project, each) for each in {row["person_id"] for row in rows}}
        for row in rows:
            if not row["sequence"]:
                row["sequence"] = last[row["person_id"]] = last[row["person_id"]] + 1
            row["body"] = json.dumps(row["body"])
        # In plain SQL, since SQLAlchemy takes longer to prepare a merge's rows than SQLite to store them.
        connection.exec_driver_sql(_INSERT_NEW, [tuple(row.values()) for row in rows])


def _append_on_server(project: Project, rows: list[dict[str, Any]]) -> None:
    """Insert the entries in one statement. The server numbers them, so no edit waits for another."""
    with project.reading() as connection:
        connection.exec_driver_sql(
            "INSERT INTO pickset.work SELECT * FROM json_populate_recordset(NULL::pickset.work, %s::json) "
            "ON CONFLICT DO NOTHING",
            (json.dumps(rows),),
        )


def history(
    project: Project, kind: str | None = None, *, person_id: int | None = None, after: int | None = None
) -> list[Entry]:
    """Read the matching entries, each after those that it replaces. Withdrawn people's are left out.

    `after` is a sequence number.
    """
    query = select(*(cast(work.c.body, Text) if name == "body" else work.c[name] for name in _FIELDS))
    query = query.join_from(work, people)
    query = query.where(~people.c.withdrawn, true() if after is None else work.c.sequence > after)
    wanted = {"kind": kind, "person_id": person_id}
    query = query.where(*(work.c[name] == value for name, value in wanted.items() if value is not None))
    entries = []
    for rows in batches(list(project.rows(query.order_by(~work.c.imported, work.c.sequence, work.c.id)))):
        bodies = decode_bodies([row[2] for row in rows])
        entries += [
            Entry(kind, person, body, *rest)
            for (kind, person, _, *rest), body in zip(rows, bodies, strict=True)
        ]
    return entries


def decode_bodies(texts: Sequence[str]) -> list[Any]:
    """Parse the JSON bodies of many entries in one call, which is twice as fast as a call for each."""
    bodies: list[Any] = json.loads(f"[{','.join(texts)}]")
    return bodies


def last_sequence(project: Project, person_id: int) -> int:
    with project.reading() as connection:
        return connection.scalar(select(func.max(work.c.sequence)).where(work.c.person_id == person_id)) or 0


def entry_ids(project: Project, person_id: int) -> set[str]:
    with project.reading() as connection:
        return set(connection.scalars(select(work.c.id).where(work.c.person_id == person_id)))


def latest_entries(entries: Iterable[Entry]) -> list[Entry]:
    """Keep only the entry that counts for each person and thing, given a history."""
    return list(
        {
            (entry.kind, entry.person_id, entry.image_id, entry.task_id, entry.subject): entry
            for entry in entries
        }.values()
    )
