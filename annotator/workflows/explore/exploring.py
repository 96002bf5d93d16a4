"""What Explore reads from a project: the photos, their marks, the models, and the gold to compare with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotator.store import concepts, photos, scores
from annotator.store.marks import mark_entry, stored_marks
from annotator.store.project import Project
from annotator.study.explore.features import model_scores
from annotator.study.explore.request import Mark, SummaryRequest
from annotator.study.project.people import Person
from annotator.study.project.photos import Collection, Photo
from annotator.workflows.explore.explorer import Explorer
from annotator.workflows.gold.accepted import gold_of
from annotator.workflows.gold.record import GoldRecord
from annotator.workflows.learning.mixtures import measure_names, mixture_names
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.unsaved_work import WorkWrite, appending
from summarizer_core import PRESENT
from summarizer_core.metrics import Labels, Score, VRouge


@dataclass(frozen=True, eq=False)
class Gold:
    """The summaries that passed, for one task."""

    summaries: list[list[Photo]]
    _metric: VRouge

    def score(self, rows: list[int]) -> Score:
        return self._metric.score(rows)


class Exploration:
    """One collection's data for Explore. It is built in the background; the window only looks things up."""

    def __init__(
        self, project: Project, collection: Collection, person: Person, earlier: "Exploration | None" = None
    ) -> None:
        collection_data = CollectionData(project, collection)
        self.collection = collection
        self.explorer: Explorer = Explorer(collection_data, earlier.explorer if earlier else None)
        self.photos = collection_data.photos
        self.unlabelled = int((~self.explorer.described).sum())
        self.has_embeddings = self.explorer.has_embeddings
        self.has_settled_labels = bool(collection_data.settled)
        self.marks: dict[Photo, Mark] = stored_marks(project, person, self.photos)
        self.near_duplicates = _near_duplicates(collection_data)
        """For each photo that has near-duplicates: all of them and itself, the best first."""
        self.distinct_photos = [
            each for each in self.photos if self.near_duplicates.get(each, [each])[0] == each
        ]
        self.mixtures, self.measures = mixture_names(project), measure_names()
        self._gold: dict[object, Gold] = {}
        references: dict[object, list[list[int]]] = {}
        record = GoldRecord(project, collection.id)
        for task, summaries in gold_of(record):
            key = (frozenset(task.query), frozenset(task.private), frozenset(task.seen))
            references.setdefault(key, []).extend(
                [collection_data.row_of[each] for each in picks] for picks in summaries
            )
        for asked, rows in references.items():
            self._gold[asked] = Gold(
                [[self.photos[row] for row in picks] for picks in rows], VRouge(self._labels, rows)
            )

    def gold(self, request: SummaryRequest) -> Gold | None:
        """The gold of the task with the same query, private concepts and seen photos, if there is one."""
        if request.avoid or request.like:
            return None
        seen = frozenset(photo.id for photo in request.seen)
        return self._gold.get((frozenset(request.query), frozenset(request.private), seen))

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self.explorer.collection_data.features)


def _near_duplicates(collection_data: CollectionData) -> dict[Photo, list[Photo]]:
    groups, quality = collection_data.signals.groups, collection_data.signals.appeal
    rows = np.flatnonzero(np.bincount(groups)[groups] > 1)
    members: dict[int, list[Photo]] = {}
    for row in rows[np.argsort(-quality[rows], kind="stable")]:
        members.setdefault(groups[row], []).append(collection_data.photos[row])
    return {photo: group for group in members.values() for photo in group}


def storing_marks(project: Project, person: Person, marks: Mapping[Photo, Mark | None]) -> WorkWrite:
    """Return the write that keeps or bans photos in later summaries too. None removes a photo's mark."""
    return appending(project, [mark_entry(person, photo, mark) for photo, mark in marks.items()])


def labels_so_far(project: Project, some: Sequence[Photo]) -> dict[int, str]:
    """The surest concepts of those photos that have been labelled since they were listed, by image id."""
    hashes = photos.hashes(project, (photo.id for photo in some))
    current = [photo._replace(hash=hashes[photo.id]) for photo in some]
    vocabulary, tables = concepts.vocabulary(project), scores.own_tables(project, current)
    merged = model_scores(vocabulary, tables, len(current))
    return {
        photo.id: ", ".join(
            vocabulary.names[at] for at in np.argsort(-row)[:3] if row[at] >= min(PRESENT, row.max())
        )
        for photo, row in zip(current, merged, strict=True)
        if row.any()
    }
