"""The queries by which work leaves a project, in a work file or a data set, and comes back."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, Row, Select, Text, cast, select

from annotator.batches import batches
from annotator.store.people import taking_part
from annotator.store.project import Project
from annotator.store.schema import collections, images, people, tasks, work
from annotator.study.team import PhotoIdentity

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


class EntryTarget(NamedTuple):
    kind: str
    person_id: int
    image_id: int | None
    task_id: int | None


def human_entries(project: Project) -> Iterator[StoredEntry]:
    """The entries of the real people who have not withdrawn, by person and sequence."""
    columns = (*(work.c[name] for name in StoredEntry._fields[:-1]), cast(work.c.body, Text))
    query = select(*columns).join(people).where(_real).order_by(work.c.person_id, work.c.sequence, work.c.id)
    return map(StoredEntry._make, project.rows(query))


def working_people(project: Project) -> set[int]:
    """The ids of the real people who have done anything."""
    query = select(people.c.id).where(_real, select(work.c.id).filter_by(person_id=people.c.id).exists())
    with project.reading() as connection:
        return set(connection.scalars(query))


def targets(project: Project, entry_ids: Sequence[str]) -> dict[str, EntryTarget]:
    """Look up the author, the photo and the task of each of these entries that the project has."""
    query = select(work.c.id, *(work.c[name] for name in EntryTarget._fields))
    return {key: EntryTarget(*rest) for key, *rest in _among(project, query, work.c.id, entry_ids)}


def photo_identities(project: Project, image_ids: Collection[int] | None = None) -> dict[int, PhotoIdentity]:
    """The identities of these photos, or of all, whether usable or not."""
    query = select(images.c.id, collections.c.name, images.c.path, images.c.hash, images.c.picture)
    query = query.join_from(images, collections)
    rows = project.rows(query) if image_ids is None else _among(project, query, images.c.id, list(image_ids))
    return {
        key: PhotoIdentity(owner, path, digest or "", picture or "")
        for key, owner, path, digest, picture in rows
    }


def is_untouched(project: Project) -> bool:
    """Whether the project has no work and no tasks."""
    with project.reading() as connection:
        return all(connection.scalar(select(table.c.id).limit(1)) is None for table in (work, tasks))


def _among(
    project: Project, query: Select[*tuple[Any, ...]], column: Column[Any], values: Sequence[object]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """Yield the rows whose `column` has one of the values, in several queries if there are many."""
    for batch in batches(values):
        yield from project.rows(query.where(column.in_(batch)))
