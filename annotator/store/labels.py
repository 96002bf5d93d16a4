"""People's labels and the lead's rulings, as entries of the ledger."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from sqlalchemy import Text, cast, select

from annotator.batches import batches
from annotator.store import concept_changes, schema, work
from annotator.store.photos import usable_in
from annotator.store.project import Project
from annotator.store.schema import images, people
from annotator.study.labels.label_sheet import LabelRow, LabelSheet
from annotator.study.labels.photo_labels import PhotoLabels, Ruling, Sighting
from annotator.study.project.photos import Photo

LABELS = "labels"
RULING = "ruling"
_fields = itemgetter("yes", "no", "shown", "proposed", "confirmed", "seconds")
_ledger = schema.work.c
_Latest = Iterable[tuple[Sequence[Any], Any]]
_same_picture = _ledger.image_hash.is_(None) | (_ledger.image_hash == images.c.hash)


def labels_entry(labels: PhotoLabels, photo: Photo, *, imported: bool = False) -> work.Entry:
    body = labels_body(labels)
    return work.Entry(LABELS, labels.person_id, body, photo.id, image_hash=photo.hash, imported=imported)


def labels_body(labels: PhotoLabels) -> dict[str, Any]:
    return {
        "yes": sorted(labels.yes),
        "no": sorted(labels.no),
        "shown": sorted(labels.shown),
        "proposed": sorted(labels.proposed),
        "confirmed": labels.confirmed,
        "seconds": labels.seconds,
    }


def ruling_entry(lead_id: int, photo: Photo, concept: str, *, present: bool | None) -> work.Entry:
    """Make a ruling's entry; None takes it back.

    A merged concept needs one for each of its `stored_names`.
    """
    return work.Entry(RULING, lead_id, {"present": present}, photo.id, subject=concept, image_hash=photo.hash)


def current_labels(
    project: Project, *, collection_id: int | None = None, person_id: int | None = None
) -> list[PhotoLabels]:
    """What each person now says about each usable photo.

    Work done in Pickset outranks an import concept by concept.
    """
    if person_id is None:
        return list(map(_as_labels, _rows_in_steps(project, collection_id, [])))
    return list(map(_as_labels, _rows(project, collection_id, [_ledger.person_id == person_id])))


def current_sheet(
    project: Project,
    *,
    simulated: bool,
    collection_id: int | None = None,
    besides: Iterable[PhotoLabels] = (),
    for_privacy: bool = False,
) -> LabelSheet:
    """Like `current_labels`, but as columns.

    With `for_privacy`, a "no" from before a merge of concepts is left out, since it is not a check of the
    merged concept. Retired concepts are included, since a private concept may cover them.
    """
    conditions = [] if simulated else [~people.c.simulated]
    rows = _rows_in_steps(project, collection_id, conditions, partial_no=not for_privacy, retired=for_privacy)
    return LabelSheet.of(chain(rows, (each.row for each in besides)))


def labels_by_origin(project: Project, image_ids: Sequence[int], *, imported: bool) -> list[PhotoLabels]:
    """Read these photos' labels from imports alone, or from work in Pickset alone."""
    conditions = [_ledger.imported == imported, _ledger.image_id.in_(image_ids)]
    return list(map(_as_labels, _rows(project, None, conditions, partial_no=imported)))


def own_labels(project: Project, person_id: int, image_ids: Sequence[int]) -> dict[int, PhotoLabels]:
    """One person's labels of a few photos, by image id."""
    conditions = [_ledger.person_id + 0 == person_id, _ledger.image_id.in_(image_ids)]
    return {row[0]: _as_labels(row) for row in _rows(project, None, conditions)}


def current_rulings(
    project: Project, *, collection_id: int | None = None, for_privacy: bool = False
) -> list[Ruling]:
    """Each lead's current rulings. See `current_sheet` for `for_privacy`."""
    return _rulings(project, [usable_in(collection_id)], for_privacy=for_privacy)


def labels_and_rulings_of(
    project: Project, image_ids: Sequence[int]
) -> tuple[list[PhotoLabels], list[Ruling]]:
    """Real people's labels and rulings on these photos, usable or not, as the privacy rule reads them."""
    rows: list[LabelRow] = []
    rulings: list[Ruling] = []
    for batch in batches(image_ids):
        among = _ledger.image_id.in_(batch)
        rows += _label_rows(project, [among, ~people.c.simulated], retired=True)
        rulings += _rulings(project, [among], for_privacy=True)
    return list(map(_as_labels, rows)), rulings


def seen_before_edits(project: Project, collection_id: int) -> list[Sighting]:
    """The concepts that real people last said were in pictures that have since been edited or replaced."""
    key = (_ledger.image_id, _ledger.image_hash, _ledger.subject, _ledger.person_id, _ledger.imported)
    query = (
        select(*key, _ledger.body)
        .join_from(schema.work, images)
        .join(people, people.c.id == _ledger.person_id)
        .where(_ledger.kind.in_([LABELS, RULING]), _ledger.image_hash != images.c.hash)
        .where(~people.c.withdrawn, ~people.c.simulated)
        .where(
            _ledger.image_id.in_(select(images.c.id).filter_by(collection_id=collection_id).correlate(None))
        )
        .order_by(_ledger.sequence, _ledger.id)
    )
    last = {row[:-1]: row.body for row in project.rows(query)}
    return [
        Sighting(image_id, digest, concept)
        for (image_id, digest, subject, *_), body in last.items()
        for concept in ([subject] if body.get("present") else body.get("yes", []))
    ]


def _rulings(project: Project, conditions: list[Any], *, for_privacy: bool) -> list[Ruling]:
    history = concept_changes.history(project)
    ruled: defaultdict[tuple[int, int, bool], dict[str, bool | None]] = defaultdict(dict)
    for (image_id, lead_id, concept, imported, _), body in _latest(
        project, RULING, conditions, history.source
    ):
        ruled[image_id, lead_id, imported][history.source(concept)] = body["present"]
    found = []
    for (image_id, *_), by_source in ruled.items():
        on_merged = any(len(history.sources(history.current(name))) > 1 for name in by_source)
        seen = None
        if on_merged and not for_privacy:
            said = _latest(project, LABELS, [_ledger.image_id == image_id])
            seen = {history.source(name) for _, body in said for name in body["yes"]}
        found += [
            Ruling(image_id, name, present)
            for name, present in history.rulings(by_source, seen).items()
            if for_privacy or name not in history.retired
        ]
    return found


def _as_labels(row: LabelRow) -> PhotoLabels:
    image_id, person_id, yes, no, shown, proposed, confirmed, seconds = row
    sets = frozenset(yes), frozenset(no), frozenset(shown), frozenset(proposed)
    return PhotoLabels(image_id, person_id, *sets, confirmed, seconds)


def _rows_in_steps(
    project: Project, collection_id: int | None, conditions: list[Any], **view: bool
) -> Iterator[LabelRow]:
    """Read a few photos at a time: one long read would block writers and freeze the window."""
    query = select(_ledger.image_id).distinct().where(_ledger.kind == LABELS).order_by(_ledger.image_id)
    if collection_id is not None:
        query = query.where(_ledger.image_id.in_(select(images.c.id).filter_by(collection_id=collection_id)))
    with project.reading() as connection:
        labelled = connection.scalars(query).all()
    for step in batches(labelled):
        yield from _rows(
            project, collection_id, [*conditions, _ledger.image_id.between(step[0], step[-1])], **view
        )


def _rows(
    project: Project, collection_id: int | None, conditions: list[Any], **view: bool
) -> Iterable[LabelRow]:
    return _label_rows(project, [usable_in(collection_id), *conditions], **view)


def _label_rows(project: Project, conditions: list[Any], **view: bool) -> Iterable[LabelRow]:
    """Read one row for each person and photo. `view` holds the options of `ConceptHistory.labels`."""
    latest = _latest(project, LABELS, conditions)
    if history := concept_changes.history(project):
        latest = ((key, history.labels(body, **view)) for key, body in latest)
    found: dict[tuple[int, int], LabelRow] = {}
    for (image_id, person_id, *_), body in latest:
        key = image_id, person_id
        row: LabelRow = (*key, *_fields(body))
        found[key] = _as_labels(row).over(_as_labels(found[key])).row if key in found else row
    return found.values()


def _latest(
    project: Project, kind: str, conditions: list[Any], same_subject: Callable[[str], str] | None = None
) -> _Latest:
    """Read each person's last entry about each photo and subject, imports first.

    Each comes as (image id, person id, subject, imported, JSON) with its decoded body. Work on an earlier
    picture of a photo is left out.
    """
    key = (_ledger.image_id, _ledger.person_id, _ledger.subject, _ledger.imported)
    query = (
        select(*key, cast(_ledger.body, Text))
        .join_from(schema.work, images)
        .join(people, people.c.id == _ledger.person_id)
        .where(_ledger.kind == kind, _same_picture, ~people.c.withdrawn, *conditions)
        .order_by(_ledger.image_id, _ledger.imported.desc(), _ledger.sequence, _ledger.id)
    )
    with project.reading() as connection:
        rows = connection.execute(query).all()
    keys = ((*row[:2], same_subject(row[2]), row[3]) if same_subject else row[:4] for row in rows)
    last = dict(zip(keys, rows, strict=True)).values()
    return zip(last, work.decode_bodies([row[-1] for row in last]), strict=True)
