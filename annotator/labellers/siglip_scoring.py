"""From SigLIP 2's logits to scores that count as present from 0.5.

The model ranks captions for a whole photo, so its own probabilities miss nearly every concept. Here each
concept competes with the others in many windows of the photo, and a logistic fit weighs the results.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from annotator.labellers.siglip_run import Calibration
from annotator.study.concept_table import ancestor_names, class_concepts, concept_table, descendant_names

Floats = NDArray[np.float32]

LOGIT_SCALE = 112.67
"""The model's own, from cosines to logits."""
WHOLE, REGIONS, PATCHES = 0, slice(1, 17), slice(17, None)
"""The windows: the photo, 16 regions of 4 × 4 patches, and each of the 196 patches."""

_LEADERS_SHARE = 0.6
# No true labels exist for the next four, so they were set by reading proposed labels.
_UNMEASURED_OFFSET = -0.5
_RIVAL_PENALTY = 0.7
_SCENE_SHARE_WEIGHT = 2.5
_SCENE_SLOPE = 0.6


def evidence(logits: Floats) -> Floats:
    """From windows × concepts to 3 × concepts: how each stands out in the photo, a region and the patches."""
    relative = logits - baseline(logits[:, _things()])
    return np.stack([relative[WHOLE], relative[REGIONS].max(axis=0), _log_sum_exp(relative[PATCHES].T)[:, 0]])


def baseline(logits: Floats) -> Floats:
    """For each row, the level that a concept must pass: between that of its leaders and its mean."""
    return _LEADERS_SHARE * _log_sum_exp(logits) + (1 - _LEADERS_SHARE) * logits.mean(axis=1, keepdims=True)


def commonness(vectors: Floats, typical_patch: Floats) -> Floats:
    """How much more a concept resembles everyday photos than the average object does. It needs no labels."""
    logits: Floats = LOGIT_SCALE * vectors @ typical_patch
    return logits - logits[_things()].mean()


def probabilities(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


class Scorer:
    """Scores the concepts of `vectors`: the standard ones, then any of a user's own."""

    def __init__(self, vectors: Floats, calibration: Calibration) -> None:
        self._weights = np.asarray(calibration.evidence_weights, np.float32)
        measured = _columns(tuple(calibration.offsets))
        offsets = np.full(len(vectors), _UNMEASURED_OFFSET, np.float32)
        offsets[measured] = list(calibration.offsets.values())
        common = commonness(vectors, np.asarray(calibration.typical_patch, np.float32))
        self._biases = calibration.bias + offsets + calibration.commonness_weight * common
        self._rival_penalties = np.full(len(vectors), _RIVAL_PENALTY, np.float32)
        self._rival_penalties[measured] = 0

    def scores(self, logits: Floats) -> Floats:
        """From one photo's windows × concepts."""
        log_odds = self._weights @ evidence(logits) + self._biases
        scenes = _scenes_only()
        whole = logits[WHOLE : WHOLE + 1]
        scene_shares = (whole[:, scenes] - _log_sum_exp(whole[:, _columns(class_concepts("places365"))]))[0]
        as_scenes = _SCENE_SLOPE * (log_odds[scenes] + _SCENE_SHARE_WEIGHT * scene_shares)
        log_odds -= self._rival_penalties * _shortfall(logits)
        log_odds[scenes] = as_scenes
        for parent, descendants in _families():
            log_odds[parent] = max(log_odds[parent], log_odds[descendants].max())
        return probabilities(log_odds)


def _shortfall(logits: Floats) -> Floats:
    """How far each concept stays behind the leader where it comes closest: a falcon's lag behind an eagle."""
    wide = logits[: REGIONS.stop]
    lag: Floats = wide[:, _things()].max(axis=1, keepdims=True) - wide
    return lag.min(axis=0).clip(min=0)


def _log_sum_exp(logits: Floats) -> Floats:
    top = logits.max(axis=1, keepdims=True)
    total: Floats = top + np.log(np.exp(logits - top).sum(axis=1, keepdims=True))
    return total


@cache
def _columns(names: tuple[str, ...]) -> NDArray[np.intp]:
    positions = {name: column for column, name in enumerate(concept_table())}
    return np.array([positions[name] for name in names], np.intp)


@cache
def _things() -> NDArray[np.intp]:
    """The rivals in a window: objects, and scenes that are objects too. A windmill then explains its sails."""
    table = concept_table()
    return np.flatnonzero(
        [any(table[each].kind == "object" for each in (name, *ancestor_names(name))) for name in table]
    )


@cache
def _scenes_only() -> NDArray[np.intp]:
    return np.flatnonzero([concept.kind == "scene" for concept in concept_table().values()])


@cache
def _families() -> list[tuple[int, NDArray[np.intp]]]:
    below = map(descendant_names, concept_table())
    return [(column, _columns(descendants)) for column, descendants in enumerate(below) if descendants]
