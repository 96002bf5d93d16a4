"""Cheap counts that change whenever what a collection's tasks depend on does."""

from typing import Any, NamedTuple

from sqlalchemy import Select, func, select

from annotator.store.labels import LABELS, RULING
from annotator.store.photos import usable
from annotator.store.project import Project
from annotator.store.schema import concepts, images, people, runs, scores, tasks, work
from annotator.store.summaries import SUMMARY, VERDICT


class Stamp(NamedTuple):
    evidence: str
    """Of what decides the barred photos."""
    answers: str


def task_stamps(project: Project, collection_id: int | None = None) -> dict[int, Stamp]:
    """For each collection that has tasks. The ledger only grows, so counting its entries is enough."""
    totals = [select(func.count()).select_from(table) for table in (scores, runs, concepts)]
    totals.append(select(func.count()).where(people.c.withdrawn))
    # What someone saw in a copy of a photo bars it in every collection.
    repeated = select(images.c.hash).group_by(images.c.hash).having(func.count() > 1).correlate(None)
    copies = select(images.c.id).where(images.c.hash.in_(repeated))
    totals.append(select(func.count()).where(work.c.kind.in_([LABELS, RULING]), work.c.image_id.in_(copies)))
    photo_sums = (func.count(images.c.hash), func.sum(images.c.id), func.sum(images.c.modified_ns % 999_983))
    with project.reading() as connection:

        def grouped(query: Select[*tuple[Any, ...]]) -> dict[int, Any]:
            owner = query.selected_columns[0]
            if collection_id is not None:
                query = query.where(owner == collection_id)
            return {row[0]: row[1:] for row in connection.execute(query.group_by(owner))}

        made = grouped(select(tasks.c.collection_id, func.count(), func.sum(tasks.c.id)))
        if not made:
            return {}
        whole = [connection.scalar(total) for total in totals]
        photos = grouped(select(images.c.collection_id, *photo_sums).where(usable))
        votes, answers = (
            grouped(select(owner.c.collection_id, func.count()).join_from(owner, work).where(kinds))
            for owner, kinds in (
                (images, work.c.kind.in_([LABELS, RULING])),
                (tasks, work.c.kind.in_([SUMMARY, VERDICT])),
            )
        )
    return {
        each: Stamp(repr([whole, made[each], photos.get(each), votes.get(each)]), repr(answers.get(each)))
        for each in made
    }
