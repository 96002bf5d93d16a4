"""People's labels and the lead's rulings, as entries of the ledger."""

import json
from typing import Any

from sqlalchemy import Text, cast, func, select

from annotator.store import schema, work
from annotator.store.photos import usable
from annotator.store.project import Project
from annotator.store.schema import images, people
from annotator.study.labels import PhotoLabels, Ruling
from annotator.study.photos import Photo

LABELS = "labels"
RULING = "ruling"
_ledger = schema.work.c
_same_content = _ledger.image_hash.is_(None) | (_ledger.image_hash == images.c.hash)


def labels_entry(labels: PhotoLabels, photo: Photo, *, imported: bool = False) -> work.Entry:
    body = {
        "yes": sorted(labels.yes),
        "no": sorted(labels.no),
        "shown": sorted(labels.shown),
        "proposed": sorted(labels.proposed),
        "confirmed": labels.confirmed,
        "seconds": labels.seconds,
    }
    return work.Entry(LABELS, labels.person_id, body, photo.id, image_hash=photo.hash, imported=imported)


def ruling_entry(lead_id: int, photo: Photo, concept: str, *, present: bool | None) -> work.Entry:
    """None takes the lead's ruling back."""
    return work.Entry(RULING, lead_id, {"present": present}, photo.id, subject=concept, image_hash=photo.hash)


def current_labels(
    project: Project,
    *,
    collection_id: int | None = None,
    person_id: int | None = None,
    simulated: bool = True,
) -> list[PhotoLabels]:
    """What each person now says about each usable photo.

    Work done in Pickset outranks an import concept by concept.
    """
    conditions = [] if simulated else [~people.c.simulated]
    if person_id is not None:
        conditions.append(_ledger.person_id == person_id)
    merged: dict[tuple[int, int], PhotoLabels] = {}
    for _, labels in sorted(_latest_labels(project, collection_id, conditions), key=lambda each: not each[0]):
        key = labels.image_id, labels.person_id
        merged[key] = labels.over(merged[key]) if key in merged else labels
    return list(merged.values())


def labels_by_origin(project: Project, *, imported: bool) -> list[PhotoLabels]:
    """What imports alone have said, or what work in Pickset alone has."""
    return [labels for _, labels in _latest_labels(project, None, [_ledger.imported == imported])]


def current_rulings(project: Project, *, collection_id: int | None = None) -> list[Ruling]:
    """Each lead's standing rulings."""
    return [
        Ruling(image_id, concept, body["present"])
        for (image_id, _, concept, _), unchanged, body in _latest(project, RULING, collection_id, [])
        if unchanged and body["present"] is not None
    ]


def entry_count(project: Project) -> int:
    """Grows with every vote and ruling."""
    with project.reading() as connection:
        return connection.scalar(select(func.count()).where(_ledger.kind.in_([LABELS, RULING]))) or 0


def _latest_labels(
    project: Project, collection_id: int | None, conditions: list[Any]
) -> list[tuple[bool, PhotoLabels]]:
    """Each with whether it was imported."""
    found = []
    for (image_id, person_id, _, imported), unchanged, body in _latest(
        project, LABELS, collection_id, conditions
    ):
        if unchanged:
            sets = map(frozenset, (body["yes"], body["no"], body["shown"], body["proposed"]))
            yes, no, shown, proposed = sets
            labels = PhotoLabels(
                image_id, person_id, yes, no, shown, proposed, body["confirmed"], body["seconds"]
            )
        else:
            # The photo was edited: its old labels are offered again, and its old denials clear nothing.
            labels = PhotoLabels(image_id, person_id, frozenset(body["yes"]))
        found.append((imported, labels))
    return found


def _latest(
    project: Project, kind: str, collection_id: int | None, conditions: list[Any]
) -> list[tuple[tuple[int, int, str, bool], bool, Any]]:
    """For each (photo, person, subject, imported): whether the photo is unchanged since, and the last body.

    Every edit is an entry, so only the bodies that count are decoded.
    """
    key = (_ledger.image_id, _ledger.person_id, _ledger.subject, _ledger.imported)
    query = (
        select(*key, _same_content, cast(_ledger.body, Text))
        .join_from(schema.work, images)
        .join(people, people.c.id == _ledger.person_id)
        .where(_ledger.kind == kind, usable, ~people.c.withdrawn, *conditions)
        .order_by(_ledger.sequence, _ledger.id)
    )
    if collection_id is not None:
        query = query.where(images.c.collection_id == collection_id)
    with project.reading() as connection:
        last = {row[:4]: row[4:] for row in connection.execute(query).all()}
    bodies = json.loads(f"[{','.join(text for _, text in last.values())}]")
    return [(key, unchanged, body) for (key, (unchanged, _)), body in zip(last.items(), bodies, strict=True)]
