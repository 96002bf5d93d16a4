"""The sentences that a method chooses among, and the methods' settings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from summarizer_core.checks import Floats, Indices
from summarizer_core.text.terms import Terms
from summarizer_core.text.words import count_words


@dataclass(frozen=True)
class Settings:
    """The methods' parameters.

    The defaults were chosen on a third of Opinosis's topics; see docs/benchmarks/documents.md.
    """

    pair_weight: float = 2.0
    """Coverage: what two neighbouring words are worth beside one word."""
    function_word_weight: float = 0.3
    """Coverage: what "the" is worth beside other words. A pair has the geometric mean of its two."""
    cost_exponent: float = 0.75
    """Coverage: a sentence's gain is divided by its length to this power."""
    fraction: float = 0.45
    """SpOpt: λ, as a share of the least λ that selects nothing."""
    dissimilarity: float = 0.0003
    """SpOpt-delta: μ."""
    word_penalty: float = 0.05
    """Compression: λ₂, as a share of λ."""


@dataclass(frozen=True)
class Pool:
    """A text's sentences. Only `candidates` may be picked, and `seen` have been read already."""

    texts: tuple[str, ...]
    terms: Terms
    costs: Floats
    candidates: Indices
    seen: Indices

    @classmethod
    def of(cls, texts: tuple[str, ...], candidates: Indices, seen: Indices) -> Self:
        return cls(
            texts, Terms(texts), np.array([count_words(text) for text in texts], float), candidates, seen
        )

    def touching(self, phrases: Sequence[str]) -> Self:
        """The pool without the candidates that have no content word of the phrases."""
        return replace(self, candidates=np.intersect1d(self.candidates, self.terms.touching(phrases)))

    def within(self, words: int) -> Self:
        """The pool without the candidates that are longer than `words`."""
        return replace(self, candidates=self.candidates[self.costs[self.candidates] <= words])
