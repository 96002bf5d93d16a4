"""Scores for any phrase, from the embeddings that SigLIP 2 stored. No torch: the window calls this."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.folders import cache_folder
from annotator.labellers import siglip_run
from annotator.labellers.siglip_run import Calibration
from annotator.labellers.siglip_scoring import LOGIT_SCALE, Floats, baseline, probabilities, projection

_ROWS_A_STEP = 2048
_PHRASES_A_SAVE = 50
"""So that cancelling in a long list of concepts loses a few seconds at most."""


class PhraseScorer:
    """For a list of photos. Make it once: each phrase then costs one product."""

    def __init__(self, embeddings: NDArray[np.floating[Any]]) -> None:
        """`embeddings` is photos × 768, with zeros for a photo that SigLIP 2 has not seen."""
        self._embeddings = embeddings.astype(np.float32)
        self._seen = self._embeddings.any(axis=1)
        self._baselines = np.zeros(len(embeddings), np.float32)
        to_logits = projection(siglip_run.standard_vectors())
        for start in range(0, len(embeddings), _ROWS_A_STEP):
            rows = slice(start, start + _ROWS_A_STEP)
            self._baselines[rows] = baseline(self._embeddings[rows] @ to_logits)[:, 0]

    def evidence(self, vector: Floats) -> Floats:
        """How far the phrase stands out, in each photo, from the standard concepts."""
        return LOGIT_SCALE * (self._embeddings @ vector) - self._baselines

    def scores(self, vector: Floats, calibration: Calibration | None = None) -> Floats:
        """In 0–1 and present from 0.5, like any concept's."""
        fit = calibration or siglip_run.shipped_calibration()
        return probabilities(fit.phrase_slope * self.evidence(vector) + fit.phrase_bias) * self._seen


def cached_vectors(phrases: Sequence[str], encode: Callable[[list[str]], Floats]) -> Floats:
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


def _vector_file(phrase: str) -> Path:
    key = repr((siglip_run.WEIGHTS_HASH, siglip_run.RECIPE, phrase.lower()))
    return cache_folder("phrases") / f"{hashlib.sha256(key.encode()).hexdigest()}.npy"
