"""The stored copy of the settled labels, for people who may not read the votes."""

from collections.abc import Mapping

from sqlalchemy import bindparam, select

from annotator.store.photos import usable
from annotator.store.project import Project
from annotator.store.schema import consensus, images
from annotator.study.labels.photo_labels import Settled


def stored_labels(project: Project) -> dict[int, Settled]:
    """Read the settled labels that the last refresh stored, by image id."""
    return {
        image_id: Settled(frozenset(present), frozenset(absent), complete, frozenset(disputed))
        for image_id, (present, absent, complete, disputed) in project.rows(
            select(consensus).join(images).where(usable)
        )
    }


def store_labels(project: Project, settled: Mapping[int, Settled]) -> None:
    """Replace the stored labels, writing only the rows that differ."""
    rows = {
        image_id: [sorted(each.present), sorted(each.absent), each.complete, sorted(each.disputed)]
        for image_id, each in settled.items()
    }
    with project.transaction() as connection:
        before = {row.image_id: row.labels for row in project.rows(select(consensus))}
        if gone := [{"old": image_id} for image_id, labels in before.items() if rows.get(image_id) != labels]:
            connection.execute(consensus.delete().where(consensus.c.image_id == bindparam("old")), gone)
        if new := [{"image_id": key, "labels": row} for key, row in rows.items() if before.get(key) != row]:
            connection.execute(consensus.insert(), new)
