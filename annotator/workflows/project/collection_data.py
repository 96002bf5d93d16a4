"""Gathering what is known about some photos: their features, their signals and the evidence for privacy."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotator.store import concept_changes, concepts, labels, photos, revisions, scores, settings, signals
from annotator.store.project import Project
from annotator.study import privacy
from annotator.study.explore import features
from annotator.study.explore.request import private_concept
from annotator.study.labels.photo_labels import Settled, Sighting
from annotator.study.labels.scores import ScoreTable
from annotator.study.project.photos import Collection
from annotator.study.project.signals import PhotoSignals
from annotator.workflows.derived import COUNTED_PEOPLE, PHOTOS, SCORES, VOTES, Derived
from annotator.workflows.labels.consensus import real_labels, settled_labels

PHOTOS_A_BLOCK = 2000


class CollectionData:
    """The data of one collection, or of the whole project. Each part is read when first needed.

    Every array has a row for each of `photos`, and a column for each concept of `vocabulary`.
    """

    def __init__(self, project: Project, collection: Collection | None = None) -> None:
        self.project = project
        self.collection = collection
        self.photos = photos.list_photos(project, collection)
        self.vocabulary = concepts.vocabulary(project)
        self._collection_id = collection.id if collection else None
        self._revisions = revisions.by_collection(project, revisions.WHOLE_PROJECT)[revisions.WHOLE_PROJECT]
        self._kept_tables: list[ScoreTable] | None = None

    def reuse_from(self, earlier: "CollectionData") -> bool:
        """Reuse an earlier reading's scores if they are current. Return whether the features are equal."""
        changed = {topic for topic, _ in self._revisions.items() ^ earlier._revisions.items()}
        if changed.intersection(SCORES) or self.photos != earlier.photos:
            return False
        self.photos, self._kept_tables = earlier.photos, earlier._kept_tables
        if "signals" in changed:
            return False
        # Both are cached properties, and finding near-duplicates takes most of a reading's time.
        vars(self).update(
            {name: vars(earlier)[name] for name in {"model_embeddings", "signals"} & {*vars(earlier)}}
        )
        return self.settled == earlier.settled

    @cached_property
    def row_of(self) -> dict[int, int]:
        """Each photo's row, by image id."""
        return {photo.id: row for row, photo in enumerate(self.photos)}

    @cached_property
    def scored(self) -> NDArray[np.bool_]:
        """Which photos the project's labeller has seen."""
        if self._is_large:
            seen = scores.labelled_hashes(self.project)
            return np.array([photo.hash in seen for photo in self.photos], bool)
        scored = np.zeros(len(self.photos), bool)
        for table in self._own_tables:
            scored |= table.scored
        return scored

    @cached_property
    def model_scores(self) -> NDArray[np.float16]:
        return features.model_scores(self.vocabulary, self._own_tables, len(self.photos))

    @cached_property
    def settled(self) -> dict[int, Settled]:
        """People's settled labels, by row."""
        by_image = settled_labels(self.project, self._collection_id)
        return {self.row_of[key]: labels for key, labels in by_image.items() if key in self.row_of}

    @cached_property
    def features(self) -> NDArray[np.float16]:
        """Settled labels where a photo has them, and model scores elsewhere."""
        return features.with_labels(self.model_scores, self.vocabulary, self.settled)

    @cached_property
    def model_embeddings(self) -> NDArray[np.float32] | None:
        """SigLIP 2's embeddings as unit rows: zero where a photo has none, and None if none has one."""
        return scores.model_embeddings(self.project, self.photos)

    @cached_property
    def signals(self) -> PhotoSignals:
        """Quality, capture times, near-duplicate groups and stars."""
        stored = signals.matrices(self.project, self.photos, self._collection_id)
        return PhotoSignals(self.photos, stored, self.model_embeddings)

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        """Near-duplicates share a number. A caller that already has the numbers may set them."""
        return self.signals.groups

    def blocks(self, *, model_scores_only: bool = False) -> Iterator[tuple[slice, NDArray[np.float16]]]:
        """Yield the rows of `features` or `model_scores` in blocks, so a large collection fits in memory."""
        if not self._is_large:
            yield slice(None), self.model_scores if model_scores_only else self.features
            return
        settled = {} if model_scores_only else self.settled
        for start in range(0, len(self.photos), PHOTOS_A_BLOCK):
            rows = slice(start, start + PHOTOS_A_BLOCK)
            some = self.photos[rows]
            tables = scores.own_tables(self.project, some)
            block = features.model_scores(self.vocabulary, tables, len(some))
            here = {row: settled[start + row] for row in range(len(some)) if start + row in settled}
            yield rows, features.with_labels(block, self.vocabulary, here)

    @cached_property
    def human_evidence(self) -> privacy.Evidence:
        """The evidence for privacy, without the models'."""
        copies = photos.outside_copies(self.project, self._collection_id)
        said, ruled = labels.labels_and_rulings_of(self.project, list(copies))
        if said or concept_changes.history(self.project):
            sheet = labels.current_sheet(
                self.project,
                simulated=False,
                collection_id=self._collection_id,
                besides=said,
                for_privacy=True,
            )
        else:  # the same rows as the consensus reads, which are kept in memory
            sheet = real_labels(self.project, self._collection_id)
        ruled += labels.current_rulings(self.project, collection_id=self._collection_id, for_privacy=True)
        earlier = [
            Sighting(*each) for found in seen_before_edits.everywhere(self.project).values() for each in found
        ]
        return privacy.Evidence(self.photos, self.vocabulary, [], sheet, ruled, copies, before_edits=earlier)

    def bar(self, private: Sequence[str]) -> privacy.Barring:
        """The privacy rule's answer for these concepts, tags and phrases."""
        evidence = replace(self.human_evidence, tables=self._tables, near_duplicates=lambda: self.groups)
        return privacy.bar(evidence, [private_concept(term, self.vocabulary) for term in private])

    @property
    def _tables(self) -> list[ScoreTable]:
        if self._kept_tables is None:
            self._kept_tables = scores.tables(self.project, self.photos)
        return self._kept_tables

    @property
    def _is_large(self) -> bool:
        return len(self.photos) > PHOTOS_A_BLOCK

    @property
    def _own_tables(self) -> list[ScoreTable]:
        names = settings.labellers(self.project)
        return [table for table in self._tables if table.run.labeller in names]


seen_before_edits = Derived(
    "seen_before_edits", labels.seen_before_edits, (*VOTES, *PHOTOS, *COUNTED_PEOPLE), as_json=True
)
