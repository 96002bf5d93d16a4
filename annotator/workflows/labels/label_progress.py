"""How far labelling, correcting and consensus have come in each collection."""

from collections import Counter
from typing import TypedDict

import numpy as np

from annotator.store import packets, photos, scores, settings
from annotator.store.project import Project
from annotator.study.labels.agreement import habits
from annotator.workflows.derived import PHOTOS, SCORES, Derived
from annotator.workflows.labels.assigning import annotators_of_everything, paired, photo_shares, unpaired
from annotator.workflows.labels.consensus import COLLECTION_SOURCES, collection_tally, label_sheet
from annotator.workflows.labels.questions import label_questions


class LabelCounts(TypedDict):
    wanted: int
    """Confirmations that the protocol still wants."""
    settled: int
    """Photos that have their quorum and no label left undecided."""
    disputes: int
    shares: list[tuple[int, int, int, float]]
    """Each annotator's id, photos confirmed, photos in all, and seconds spent."""
    questions: list[tuple[int, int, int]]
    """Under the lean protocol: each annotator's id, questions answered, and questions open."""
    audited: tuple[int, float]
    """The labels that were asked again, and the expected mistakes among them."""


def _count_photos(project: Project, _: int) -> list[tuple[int, int, int]]:
    labelled = scores.labelled_hashes(project)
    return [
        (collection.id, sum(photo.hash in labelled for photo in listed), len(listed))
        for collection in photos.all_collections(project)
        for listed in [photos.list_photos(project, collection)]
    ]


def _count_labels(project: Project, collection_id: int) -> LabelCounts:
    image_ids = np.fromiter(photos.usable_ids(project, collection_id), np.int64)
    sheet, real = label_sheet(project, collection_id), collection_tally(project, collection_id)
    given = np.concatenate(
        [
            photo_shares(project, collection_id),
            paired(image_ids[:, None], annotators_of_everything(project)).ravel(),
            paired(sheet.image[sheet.confirmed], sheet.person[sheet.confirmed]),
        ]
    )
    holders, totals = np.unique(unpaired(np.unique(given))[1], return_counts=True)
    done = {
        person_id: (habit.photos, habit.photos * (habit.seconds or 0.0))
        for person_id, habit in habits(sheet, sheet.confirmed).items()
    }
    needed = settings.protocol(project).annotators
    _, confirmations = np.unique(real.sheet.image[real.sheet.confirmed], return_counts=True)
    found, votes = real.consensus, real.consensus.votes
    asked = Counter(each.person_id for each in label_questions(project, collection_id))
    is_answer = (votes.offered == 0) & (votes.count(votes.offered != 0) > 0)[votes.pair]
    answered = Counter(votes.person[is_answer].tolist() if real.lean else ())
    return {
        "wanted": needed * len(image_ids) - int(confirmations.clip(max=needed).sum()),
        "settled": len(real.complete.difference(votes.image[found.undecided].tolist())),
        "disputes": int(found.disputed.sum()),
        "questions": [(each, answered[each], asked[each]) for each in sorted(asked + answered)],
        "audited": real.lean.audit(in_rounds=bool(packets.dispatches(project))) if real.lean else (0, 0.0),
        "shares": [
            (person_id, finished, total, seconds)
            for person_id, total in zip(holders.tolist(), totals.tolist(), strict=True)
            for finished, seconds in [done.get(person_id, (0, 0.0))]
        ],
    }


photo_counts = Derived(
    "photo_counts", _count_photos, (*PHOTOS, *SCORES, "collections"), per_collection=False, as_json=True
)
"""For each collection: its id, the photos that the model has scored, and all its photos."""
label_counts = Derived(
    "label_counts",
    _count_labels,
    (*COLLECTION_SOURCES, photo_shares, label_questions, "settings.dispatches"),
    as_json=True,
)
