"""Turns a collection into the library's input. Explore, training and evaluation all start here."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from annotator.progress import Progress, silent
from annotator.store import embeddings
from annotator.study.explore.features import sparsified
from annotator.study.explore.request import unquoted
from annotator.study.project.quality import CENTREPIECES
from annotator.workflows.labels.phrases import phrase_scores
from annotator.workflows.project.collection_data import CollectionData
from summarizer_core import PRESENT, Summarizer


class CollectionFeatures:
    """A collection's features and signals, and the `Summarizer` over them. Each phrase adds a column."""

    def __init__(
        self,
        collection_data: CollectionData,
        *,
        model_scores_only: bool,
        own_embeddings: bool = True,
        phrases: Sequence[str] = (),
        progress: Progress = silent,
    ) -> None:
        self.photos = collection_data.photos
        self.names = (*collection_data.vocabulary.names, *phrases)
        self.column_of = {name: column for column, name in enumerate(self.names)}
        self._showing: dict[str, NDArray[np.bool_]] = {}
        blocks = collection_data.blocks(model_scores_only=model_scores_only)
        self.matrix = sparsified(block for _, block in blocks)
        if phrases:
            # Even a phrase's faint scores are kept, since they rank the near misses.
            matches = phrase_scores(collection_data, [unquoted(phrase) for phrase in phrases], progress)
            self.matrix = hstack([self.matrix, csr_array(matches)], format="csr")
        self.embeddings = (
            embeddings.matrix(collection_data.project, collection_data.photos) if own_embeddings else None
        )
        self.signals = signals = collection_data.signals
        self.groups, self.times = signals.groups, signals.times
        self.quality = signals.appeal_favouring(self.matches([*self.column_of.keys() & CENTREPIECES]))
        self.summarizer = Summarizer(
            self.matrix,
            embeddings=self.embeddings,
            visual_embeddings=collection_data.model_embeddings if self.embeddings is None else None,
            quality=self.quality,
            groups=self.groups,
            times=self.times,
        )

    @cached_property
    def rarities(self) -> NDArray[np.floating]:
        """For each concept, one minus its mean score: near 0 for what every photo shows."""
        return np.asarray(1 - self.matrix.mean(axis=0))

    def rows(self, names: Sequence[str]) -> NDArray[np.float32]:
        """Return a one-hot row for each concept or phrase."""
        rows = np.zeros((len(names), len(self.names)), np.float32)
        rows[range(len(names)), [self.column_of[name] for name in names]] = 1
        return rows

    def scores(self, name: str) -> NDArray[np.float32]:
        """Return each photo's score for one concept or phrase."""
        return np.asarray(self.matrix[:, [self.column_of[name]]].toarray()[:, 0])

    def matches(self, names: Sequence[str]) -> NDArray[np.bool_]:
        """Return which photos clearly show any of the concepts."""
        for name in set(names).difference(self._showing):
            self._showing[name] = self.scores(name) >= PRESENT
        columns = [np.zeros(len(self.photos), bool), *(self._showing[name] for name in names)]
        return np.asarray(np.any(columns, axis=0))
