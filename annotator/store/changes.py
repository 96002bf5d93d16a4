"""A quick look at a project, to tell whether anything in it has changed."""

from typing import NamedTuple

from sqlalchemy import Text, cast, func, select

from annotator.store.photos import usable
from annotator.store.project import Project
from annotator.store.schema import (
    assignments,
    collections,
    concepts,
    images,
    mixtures,
    people,
    scores,
    settings,
    tasks,
    work,
)


class Look(NamedTuple):
    own_work: object
    rest: object
    photos: object
    """Which are usable, whatever they hold."""


def look(project: Project, person_id: int) -> Look:
    """Reads no entries, only each person's last sequence number."""
    last = select(func.max(work.c.sequence)).where(work.c.person_id == people.c.id).scalar_subquery()
    progress = select(people.c.id, last)
    chosen = settings.c.key.in_(["protocol", "consensus_method"]) | settings.c.key.like("instructions%")
    queries = [
        select(people).order_by(people.c.id),
        select(collections).order_by(collections.c.id),
        select(settings).where(chosen).order_by(settings.c.key),
        select(func.count(), func.sum(tasks.c.id), func.sum(func.length(cast(tasks.c.barred, Text)))),
        *(select(func.count()).select_from(table) for table in (concepts, scores)),
    ]
    listed = select(func.count(images.c.hash), func.count(), func.sum(images.c.id))
    if project.restricted:
        progress = progress.where(people.c.id == person_id)
        queries.append(select(func.count(), func.sum(assignments.c.id)))
    else:
        queries.append(select(func.count(), func.max(mixtures.c.id)))
    with project.reading() as connection:
        sequences = dict(connection.execute(progress).all())
        read, *photos = connection.execute(listed.where(usable)).one()
        rows = [connection.execute(query).all() for query in queries]
    return Look(sequences.pop(person_id, None), (sequences, rows, read, photos), photos)
