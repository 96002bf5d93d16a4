"""Measures how strongly each concept shows in a photo, from SigLIP 2's embeddings of its windows.

The model ranks captions for a whole photo, so its own probabilities miss nearly every concept. Here each
concept is compared with its rivals in many windows of the photo. `siglip_scoring` weighs the results.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.labellers.siglip_run import Float32Array, shipped_phrases, shipped_vectors
from annotator.study.labels.concept_table import ancestor_names, concept_table

LOGIT_SCALE = 112.67
"""The model's own factor from cosines to logits."""
WHOLE, REGIONS, PATCHES = 0, slice(1, 17), slice(17, None)
"""The windows: the photo, 16 regions of 4 × 4 patches, and each of the 196 patches."""

_LEADERS_SHARE = 0.6
"""Where a window's baseline lies between the mean logit of the objects and that of their leaders."""
_BEST_PATCHES, _GOOD_PATCHES = 3, 10
_LOOK_ALIKES = 12
_SYNONYM_COSINE = 0.8
"""A shipped phrase that is this close to a user's own concept means the same, and is no look-alike of it."""
_OWN_FREQUENCY = 3
"""Users add concepts that they expect in their photos."""
_WHITENING_RIDGE = 2.0


class ConceptEvidence(NamedTuple):
    """What one photo's windows say about the concepts."""

    features: Float32Array
    """Concepts × features."""
    patch_margins: Float32Array
    """Concepts × patches: how far the concept's logit exceeds the patch's baseline."""
    picture_leads: Float32Array
    """For each concept, how much better a mural or a backdrop describes the photo than the concept does."""


class EvidenceReader:
    """Measures the standard concepts, then a user's own. These are no rivals, so they change no others."""

    def __init__(
        self, own_vectors: Float32Array, typical_photo: Float32Array, typical_patch: Float32Array
    ) -> None:
        phrases, shipped, table = shipped_phrases(), shipped_vectors(), concept_table()
        vectors = np.concatenate([shipped, own_vectors.reshape(-1, shipped.shape[1])])
        self._to_logits = LOGIT_SCALE * vectors
        self._directions = distinctive_directions(vectors)
        self._typical_photo = typical_photo
        self._objects = np.flatnonzero([phrase.is_object for phrase in phrases])
        self._scenes = np.flatnonzero([phrase.is_scene for phrase in phrases])
        self._pictures = np.flatnonzero([not (phrase.is_object or phrase.is_scene) for phrase in phrases])

        # `_rows` holds each concept's first phrase. A round holds at most one further phrase of each.
        self._rows = np.r_[: len(table), len(shipped) : len(vectors)]
        further = [(row, phrase.concept) for row, phrase in enumerate(phrases)][len(table) :]
        columns = {name: column for column, name in enumerate(table)}
        phrase_counts = np.ones(len(self._rows), int)
        rounds: dict[int, list[tuple[int, int]]] = {}
        for row, column in ((row, columns[name]) for row, name in further if name):
            rounds.setdefault(phrase_counts[column], []).append((column, row))
            phrase_counts[column] += 1
        self._rounds = [np.transpose(pairs) for pairs in rounds.values()]

        self._look_alikes = _look_alikes(vectors[self._rows])
        towards_scenes = shipped[self._scenes].mean(axis=0) - shipped[self._objects].mean(axis=0)
        self._constants = [
            self._best_phrase(self._to_logits @ typical_photo),
            self._best_phrase(self._to_logits @ typical_patch),
            [*(concept.frequency for concept in table.values()), *[_OWN_FREQUENCY] * len(own_vectors)],
            vectors[self._rows] @ towards_scenes,
            np.log(phrase_counts),
        ]

    def read(self, windows: Float32Array) -> ConceptEvidence:
        """`windows` is one photo's 213 × 768."""
        by_phrase = self._to_logits @ windows.T
        objects = by_phrase[self._objects]
        leaders, mean = log_sum_exp(objects), objects.mean(axis=0)
        logits = self._best_phrase(by_phrase)
        margins = logits - (mean + _LEADERS_SHARE * (leaders - mean))
        whole, ranked = logits[:, WHOLE], np.sort(margins[:, PATCHES], axis=1)
        patch_shares = np.exp(np.minimum(logits[:, PATCHES] - leaders[PATCHES], 0))
        features = [
            whole,
            margins[:, WHOLE],
            np.minimum(whole - leaders[WHOLE], 0),
            np.minimum(whole - log_sum_exp(by_phrase[self._scenes, WHOLE]), 0),
            whole - by_phrase[self._look_alikes, WHOLE].max(axis=1),
            self._best_phrase(self._directions @ (windows[WHOLE] - self._typical_photo)),
            margins[:, REGIONS].max(axis=1),
            logits[:, PATCHES].max(axis=1),
            ranked[:, -1],
            ranked[:, -_BEST_PATCHES:].mean(axis=1),
            ranked[:, -_GOOD_PATCHES:].mean(axis=1),
            np.log(patch_shares.sum(axis=1) + 1e-9),
        ]
        return ConceptEvidence(
            np.array([*features, *self._constants], np.float32).T,
            margins[:, PATCHES],
            by_phrase[self._pictures, WHOLE].max() - whole,
        )

    def _best_phrase(self, by_phrase: Float32Array) -> Float32Array:
        """From a row for each phrase to a row for each concept, which takes the highest of its phrases."""
        by_concept = by_phrase[self._rows]
        for columns, rows in self._rounds:
            by_concept[columns] = np.maximum(by_concept[columns], by_phrase[rows])
        return by_concept


def best_patches(patch_margins: Float32Array) -> NDArray[np.intp]:
    """For each row, the windows of the few patches in which the concept stands out most."""
    return PATCHES.start + np.argpartition(patch_margins, -_BEST_PATCHES, axis=1)[:, -_BEST_PATCHES:]


def distinctive_directions(vectors: Float32Array) -> Float32Array:
    """Whiten text vectors, which plays down what a phrase shares with many others: the dog in "kennel"."""
    centre, whitening = _whitening()
    return 100 * _unit_rows((vectors - centre) @ whitening)


def log_sum_exp(logits: Float32Array) -> Float32Array:
    """A soft maximum over the first axis."""
    top = logits.max(axis=0)
    total: Float32Array = top + np.log(np.exp(logits - top).sum(axis=0))
    return total


def _look_alikes(vectors: Float32Array) -> NDArray[np.intp]:
    """For each concept, the nearest shipped phrases that are not its own, an ancestor's or a descendant's."""
    centre, names = shipped_vectors().mean(axis=0), list(concept_table())
    cosines = _unit_rows(vectors - centre) @ _unit_rows(shipped_vectors() - centre).T
    columns = {name: column for column, name in enumerate(names)}
    for row, phrase in enumerate(shipped_phrases()):
        if phrase.concept:
            above = [columns[name] for name in (phrase.concept, *ancestor_names(phrase.concept))]
            cosines[above, row] = -1
            if row < len(names):
                cosines[row, above] = -1
    own = cosines[len(names) :]
    own[own > _SYNONYM_COSINE] = -1
    return np.argpartition(cosines, -_LOOK_ALIKES, axis=1)[:, -_LOOK_ALIKES:].copy()


@cache
def _whitening() -> tuple[Float32Array, Float32Array]:
    centre = shipped_vectors().mean(axis=0)
    covariance = (shipped_vectors() - centre).T @ (shipped_vectors() - centre)
    ridge = _WHITENING_RIDGE * covariance.diagonal().mean() * np.eye(len(centre), dtype=np.float32)
    return centre, np.linalg.inv(covariance + ridge).astype(np.float32)


def _unit_rows(rows: Float32Array) -> Float32Array:
    units: Float32Array = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return units
