"""Reading a whole study out of a project, and adding one to it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Text, cast, select

from annotator.store.people import taking_part
from annotator.store.project import Project
from annotator.store.schema import people, tasks, work

_IDS_A_QUERY = 5000
_real = taking_part & ~people.c.simulated


class StoredEntry(NamedTuple):
    id: str
    kind: str
    person_id: int
    sequence: int
    imported: bool
    image_id: int | None
    image_hash: str | None
    task_id: int | None
    subject: str
    body: str
    """Still JSON, since most entries have been replaced and need no decoding."""


def human_entries(project: Project) -> Iterator[StoredEntry]:
    """Of the real people who have not withdrawn, by person and sequence."""
    columns = (*(work.c[name] for name in StoredEntry._fields[:-1]), cast(work.c.body, Text))
    query = select(*columns).join(people).where(_real).order_by(work.c.person_id, work.c.sequence, work.c.id)
    return map(StoredEntry._make, project.rows(query))


def working_people(project: Project) -> set[int]:
    """The ids of the real people who have done anything."""
    query = select(people.c.id).where(_real, select(work.c.id).filter_by(person_id=people.c.id).exists())
    with project.reading() as connection:
        return set(connection.scalars(query))


def authors(project: Project, entry_ids: Sequence[str]) -> dict[str, int]:
    """For those of the entries that the project has, whose each is."""
    found: dict[str, int] = {}
    with project.reading() as connection:
        for start in range(0, len(entry_ids), _IDS_A_QUERY):
            among = work.c.id.in_(entry_ids[start : start + _IDS_A_QUERY])
            found.update(connection.execute(select(work.c.id, work.c.person_id).where(among)).all())
    return found


def is_untouched(project: Project) -> bool:
    """Whether nobody has worked in it or designed a task."""
    with project.reading() as connection:
        return all(connection.scalar(select(table.c.id).limit(1)) is None for table in (work, tasks))
