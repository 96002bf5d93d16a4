"""Scores for any phrase, from the embeddings that SigLIP 2 stored. It needs only NumPy."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.folders import cache_folder
from annotator.labellers import siglip_run
from annotator.labellers.siglip_evidence import LOGIT_SCALE, distinctive_directions, log_sum_exp
from annotator.labellers.siglip_run import Calibration, Float32Array
from annotator.labellers.siglip_scoring import probabilities

_ROWS_A_STEP = 2048
"""Bounds the memory that the logits of a large collection take."""
_VAGUE_LOGIT = 5.0
"""The logit on a typical photo from which a text says nothing in particular."""
_CLEAR_MATCH, _MOST_RAISED = 2.0, 3.0
"""In log-odds."""
_PHRASES_A_SAVE = 50
"""Cancelling in a long list of concepts loses the work on this many at most."""


class PhraseScorer:
    """Scores phrases against a list of photos. Once it is made, each phrase costs one matrix product."""

    def __init__(self, embeddings: NDArray[np.floating[Any]], calibration: Calibration | None = None) -> None:
        """`embeddings` is photos × 768, with zeros for a photo that SigLIP 2 has not seen."""
        calibration = calibration or siglip_run.shipped_calibration()
        self._typical_photo, self._weights = calibration.typical_photo, calibration.phrase_weights
        self._embeddings = embeddings.astype(np.float32)
        self._seen = self._embeddings.any(axis=1)
        self._levels = np.zeros((len(embeddings), 2), np.float32)
        for start in range(0, len(embeddings), _ROWS_A_STEP):
            rows = slice(start, start + _ROWS_A_STEP)
            logits = LOGIT_SCALE * siglip_run.shipped_vectors() @ self._embeddings[rows].T
            self._levels[rows] = np.transpose([log_sum_exp(logits), logits.mean(axis=0)])

    def features(self, vector: Float32Array) -> Float32Array:
        """Photos × 4: two measures of how well the phrase fits, then the top and mean logit of its rivals."""
        direction = distinctive_directions(vector[None])[0]
        logits, distinctive = (self._embeddings @ np.transpose([LOGIT_SCALE * vector, direction])).T
        return np.column_stack([logits, distinctive - self._typical_photo @ direction, self._levels])

    def scores(self, vector: Float32Array) -> Float32Array:
        """Each photo's score for the phrase with this text vector: in 0–1, and a match from 0.5."""
        log_odds = self.features(vector) @ self._weights[:-1] + self._weights[-1]
        # People describe what they expect to find, so a weak best match is raised, if the phrase is specific.
        # A vague text, such as "IMG_1234", resembles every photo and is lowered.
        specificity = _VAGUE_LOGIT - LOGIT_SCALE * float(vector @ self._typical_photo)
        shortfall = max(_CLEAR_MATCH - float(log_odds[self._seen].max(initial=-np.inf)), 0)
        return probabilities(log_odds + min(shortfall, specificity / 2, _MOST_RAISED)) * self._seen


def cached_vectors(phrases: Sequence[str], encode: Callable[[list[str]], Float32Array]) -> Float32Array:
    """The phrases' text vectors. `encode` is called for those that are not in the cache, if any."""
    known = {}
    for phrase in phrases:
        with suppress(OSError, ValueError, EOFError):  # not cached yet, or damaged
            known[phrase] = np.load(_vector_file(phrase))
    missing = [phrase for phrase in dict.fromkeys(phrases) if phrase not in known]
    for start in range(0, len(missing), _PHRASES_A_SAVE):
        step = missing[start : start + _PHRASES_A_SAVE]
        for phrase, vector in zip(step, encode(step), strict=True):
            known[phrase] = vector
            with suppress(OSError):  # a full disk only makes the next time slower
                np.save(_vector_file(phrase), vector)
    return np.array([known[phrase] for phrase in phrases], np.float32)


def is_cached(phrase: str) -> bool:
    return _vector_file(phrase).exists()


def _vector_file(phrase: str) -> Path:
    key = repr((siglip_run.WEIGHTS_HASH, siglip_run.RECIPE, phrase.lower()))
    return cache_folder("phrases") / f"{hashlib.sha256(key.encode()).hexdigest()}.npy"
