"""Learns from an annotator's corrections how to adjust a model's scores on the photos still to come.

Each concept is learned from its own labels alone, so a correction never changes an unrelated concept, and a
concept that nobody corrected keeps the model's score. The adjustment to a concept's log-odds comes from
kernel ridge regression: what was corrected on one photo carries over to those that look like it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotator.study.numerics import expit, logit
from summarizer_core import PRESENT

ScoreArray = NDArray[np.float32]

MOST_EXAMPLES = 1000
MOST_PAIRS = 1_000_000
"""The most examples × concepts to learn from, which bounds the memory."""
_NEIGHBOURS = 32
"""A photo is adjusted by this many examples, the most like it."""
_SCORE_RANGE = 0.003, 0.8
"""Once a concept is corrected, its scores count as no surer than this, so that a few edits overrule any."""
_SURE = 4.0
"""Each example asks for log-odds at least this far on the side of its label."""
_LIKENESS_RANGE = 0.2
"""Photos share less of an adjustment, by a factor of e, with each fall of their cosine by this much."""
_LOG_ODDS_RANGE = 6.0
"""They also share less if the model scored them differently. This is that fall's standard deviation."""
_CORRECTED_RIDGE, _ACCEPTED_RIDGE = 0.15, 1.5
"""An edit is followed closely. A proposal that was left as it was counts for less."""


@dataclass(frozen=True, eq=False)
class ModelOutputs:
    """The models' scores and embeddings of some photos, a row for each."""

    scores: ScoreArray
    """Photos × concepts; zero where no model has scored."""
    embeddings: ScoreArray | None = None

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "ModelOutputs":
        return ModelOutputs(self.scores[rows], None if self.embeddings is None else self.embeddings[rows])

    @cached_property
    def unit_scores(self) -> ScoreArray:
        return _unit_rows(np.sqrt(self.scores))

    @cached_property
    def unit_embeddings(self) -> ScoreArray | None:
        return None if self.embeddings is None else _unit_rows(self.embeddings)


class Suggester:
    """Adjusts scores in the light of example photos whose labels are known."""

    def __init__(self, examples: ModelOutputs, present: NDArray[np.bool_]) -> None:
        """`present` is the examples' true labels."""
        self._examples, self._present = examples, present
        self._corrected = present != (examples.scores >= PRESENT)

    def probabilities(self, outputs: ModelOutputs) -> ScoreArray:
        """Photos × concepts, present from 0.5."""
        photos, examples = _comparable(outputs, self._examples)
        adjusted = outputs.scores.copy()
        for photo, scores in zip(photos, adjusted, strict=True):
            # Of equally similar examples, the later ones count.
            near = np.argsort(examples @ photo, kind="stable")[-_NEIGHBOURS:]
            concepts = np.flatnonzero(self._corrected[near].any(axis=0))
            cells, vectors = np.ix_(near, concepts), np.vstack([examples[near], photo])
            given = np.vstack([self._examples.scores[cells], scores[concepts]])
            scores[concepts] = _regress(
                vectors @ vectors.T, given.T, self._present[cells].T, self._corrected[cells].T
            )
        return adjusted


def resemblance(outputs: ModelOutputs, wanted: ModelOutputs, unwanted: ModelOutputs) -> ScoreArray:
    """Each photo's mean cosine to the wanted photos, less half of that to the unwanted ones."""
    total = np.zeros(len(outputs.scores), np.float32)
    for examples, weight in (wanted, 1.0), (unwanted, -0.5):
        if len(examples.scores):
            photos, directions = _comparable(outputs, examples)
            total += weight * (photos @ directions.mean(axis=0))
    return total


def _comparable(first: ModelOutputs, second: ModelOutputs) -> tuple[ScoreArray, ScoreArray]:
    """Unit vectors for two lists of photos: their embeddings if both have them, or else their scores."""
    if first.unit_embeddings is None or second.unit_embeddings is None:
        return first.unit_scores, second.unit_scores
    return first.unit_embeddings, second.unit_embeddings


def _unit_rows(rows: ScoreArray) -> ScoreArray:
    units: ScoreArray = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)
    return units


def _regress(
    cosines: ScoreArray, scores: ScoreArray, present: NDArray[np.bool_], corrected: NDArray[np.bool_]
) -> ScoreArray:
    """Return a photo's adjusted score for each concept.

    The last three arguments are concepts × examples. `cosines` and `scores` end with the photo itself.
    """
    log_odds = logit(scores.clip(*_SCORE_RANGE))
    gaps = (log_odds[:, :, None] - log_odds[:, None, :]) / _LOG_ODDS_RANGE
    np.fill_diagonal(cosines, 1)  # a photo that no model has seen has no direction
    kernels = np.exp((cosines - 1) / _LIKENESS_RANGE - gaps**2 / 2)
    known = log_odds[:, :-1]
    shifts = np.where(present, known.clip(min=_SURE), known.clip(max=-_SURE)) - known
    ridges = np.where(corrected, _CORRECTED_RIDGE, _ACCEPTED_RIDGE)[:, :, None] * np.eye(known.shape[1])
    weights = np.linalg.solve(kernels[:, :-1, :-1] + ridges, shifts[:, :, None])[:, :, 0]
    return expit(log_odds[:, -1] + (kernels[:, -1, :-1] * weights).sum(axis=1)).astype(np.float32)
