"""Turns the evidence in a photo into a score for each concept, which counts as present from 0.5.

One small network weighs the evidence for every concept, so it also serves those that it had no example of.
A linear probe then corrects each concept of which it had enough examples.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from annotator.labellers.siglip_evidence import PATCHES, WHOLE, EvidenceReader, best_patches
from annotator.labellers.siglip_run import Calibration, Float32Array
from annotator.study.labels.concept_table import concept_table, descendant_names

_TICK_BIAS = 0.4
"""Moves the probability from which a concept is ticked to 0.4 or 0.6."""
_BACKDROPS = {"person", "human face", "sky", "tree", "flower", "mountain", "building", "sculpture"}
"""These are often small or in the background, and a doubtful one is usually there."""
_PAINTED_LEAD = 1.5
"""A scene is probably painted, and loses log-odds, by as much as a picture's lead over it exceeds this."""


class Scorer:
    """Scores the standard concepts, then the user's own concepts that have these text vectors."""

    def __init__(self, calibration: Calibration, own_vectors: Float32Array | None = None) -> None:
        own = np.zeros(0, np.float32) if own_vectors is None else own_vectors
        self._calibration = calibration
        self._reader = EvidenceReader(own, calibration.typical_photo, calibration.typical_patch)
        self._biases = _tick_biases(len(own))
        self._scenes = np.flatnonzero([concept.kind == "scene" for concept in concept_table().values()])

    def scores(self, windows: Float32Array) -> Float32Array:
        """`windows` is one photo's 213 × 768."""
        fit, evidence = self._calibration, self._reader.read(windows)
        log_odds = network_log_odds(evidence.features, fit.hidden_weights, fit.output_weights)
        context = np.concatenate([[1], windows[WHOLE], windows[PATCHES].mean(axis=0)], dtype=np.float32)
        slopes, by_context, by_patch = np.split(fit.probe_weights, [1, 1 + len(context)], axis=1)
        patches = windows[best_patches(evidence.patch_margins[fit.probed])]
        log_odds[fit.probed] = lifted(log_odds)[fit.probed] * (1 + slopes[:, 0])
        log_odds[fit.probed] += by_context @ context + (patches @ by_patch[..., None]).mean(axis=(1, 2))
        log_odds[self._scenes] -= (evidence.picture_leads[self._scenes] - _PAINTED_LEAD).clip(min=0)
        return probabilities(lifted(log_odds + self._biases))


def network_log_odds(
    features: Float32Array, hidden_weights: Float32Array, output_weights: Float32Array
) -> Float32Array:
    """Apply the shared network to rows of features."""
    hidden = np.tanh(features @ hidden_weights[:-1] + hidden_weights[-1])
    log_odds: Float32Array = np.hstack([features, hidden]) @ output_weights[:-1] + output_weights[-1]
    return log_odds


def lifted(log_odds: Float32Array) -> Float32Array:
    """Raise each standard concept to its best descendant."""
    parents, descendants, starts = _families()
    raised = log_odds.copy()
    raised[parents] = np.maximum(log_odds[parents], np.maximum.reduceat(log_odds[descendants], starts))
    return raised


def probabilities(log_odds: Float32Array) -> Float32Array:
    return np.exp(-np.logaddexp(0, -log_odds))


def _tick_biases(own_count: int) -> Float32Array:
    """The log-odds added to each concept, which decide how doubtful a tick may be.

    The fit underrates rare concepts, of which it saw few, and guesses frequent ones from the context.
    """
    standard = [
        _TICK_BIAS * (1 if name in _BACKDROPS else np.sign(2 - concept.frequency))
        for name, concept in concept_table().items()
    ]
    return np.array([*standard, *[_TICK_BIAS] * own_count], np.float32)


@cache
def _families() -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """The concepts with descendants, all their descendants in one list, and where each one's begin in it."""
    columns = {name: column for column, name in enumerate(concept_table())}
    below = {columns[name]: descendant_names(name) for name in columns if descendant_names(name)}
    descendants = [columns[name] for names in below.values() for name in names]
    starts = np.cumsum([0, *map(len, below.values())])[:-1]
    return np.array(list(below)), np.array(descendants), starts
