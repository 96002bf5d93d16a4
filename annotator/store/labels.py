"""People's labels and the lead's rulings, as entries of the ledger."""

from collections.abc import Mapping

from sqlalchemy import select

from annotator.store import work
from annotator.store.photos import usable
from annotator.store.project import Project
from annotator.store.schema import images
from annotator.study.labels import PhotoLabels, Ruling
from annotator.study.photos import Photo

LABELS = "labels"
RULING = "ruling"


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


def current_labels(
    project: Project,
    *,
    collection_id: int | None = None,
    person_id: int | None = None,
    simulated: bool = True,
) -> list[PhotoLabels]:
    """What each person now says about each usable photo."""
    history = work.history(
        project, LABELS, collection_id=collection_id, person_id=person_id, simulated=simulated
    )
    hashes = _hashes(project, collection_id) if history else {}
    found = []
    for entry in work.counting(history):
        if entry.image_id is None or entry.image_id not in hashes:
            continue
        body = entry.body
        if _is_about_other_content(entry, hashes):
            # The photo was edited: its old labels are offered again, and its old denials clear nothing.
            found.append(PhotoLabels(entry.image_id, entry.person_id, frozenset(body["yes"])))
        else:
            yes, no, shown, proposed = (frozenset(body[key]) for key in ("yes", "no", "shown", "proposed"))
            found.append(
                PhotoLabels(
                    entry.image_id,
                    entry.person_id,
                    yes,
                    no,
                    shown,
                    proposed,
                    body["confirmed"],
                    body["seconds"],
                )
            )
    return found


def current_rulings(project: Project, *, collection_id: int | None = None) -> list[Ruling]:
    """Each lead's standing rulings. A body whose `present` is None takes a ruling back."""
    history = work.history(project, RULING, collection_id=collection_id)
    hashes = _hashes(project, collection_id) if history else {}
    return [
        Ruling(entry.image_id, entry.subject, entry.body["present"])
        for entry in work.counting(history)
        if entry.image_id is not None
        and entry.image_id in hashes
        and entry.body["present"] is not None
        and not _is_about_other_content(entry, hashes)
    ]


def _hashes(project: Project, collection_id: int | None) -> dict[int, str | None]:
    query = select(images.c.id, images.c.hash).where(usable)
    if collection_id is not None:
        query = query.where(images.c.collection_id == collection_id)
    with project.reading() as connection:
        return dict(connection.execute(query).tuples().all())


def _is_about_other_content(entry: work.Entry, hashes: Mapping[int, str | None]) -> bool:
    return entry.image_id is not None and entry.image_hash not in {None, hashes[entry.image_id]}
