"""When a weighted sample of rows stands for the collection, and how it is drawn."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from summarizer_core.checks import Floats, Indices

ALWAYS_EXACT_ITEMS = 2_500
NEVER_EXACT_ITEMS = 12_000
LEAST_ROWS = 1_280
ROWS_A_PICK = 32
MOST_CELLS = 2**26


@dataclass(frozen=True, eq=False)
class Sample:
    """Items whose coverage is counted, how many items each stands for, and their similarity to all."""

    items: Indices
    weights: Floats
    matrix: Floats

    @cached_property
    def peaks(self) -> Floats:
        return np.asarray(self.matrix.max(axis=1))

    @cached_property
    def troughs(self) -> Floats:
        return np.asarray(self.matrix.min(axis=1))


def sample_size(count: int, picks: int, *, alone: bool) -> int:
    """A measure on its own gets as many rows as fit. In a mixture the other terms are exact, so few will do.

    More picks cut the collection finer and need more rows. Doubling lets nearby k share a sample.
    """
    doublings = math.ceil(math.log2(max(1, picks * ROWS_A_PICK / LEAST_ROWS)))
    wanted = count if alone else LEAST_ROWS << doublings
    if count <= ALWAYS_EXACT_ITEMS or count <= min(NEVER_EXACT_ITEMS, wanted):
        return count
    return min(wanted, max(512, (MOST_CELLS if alone else MOST_CELLS // 2) // count))


def draw(importance: Floats, size: int) -> tuple[Indices, Floats]:
    """Priority sampling: at most `size` items, with weights that leave every sum unbiased."""
    items = np.flatnonzero(importance > 0)
    if len(items) <= size:
        return items, np.ones(len(items))
    priorities = importance / (1 - np.random.default_rng(0).random(len(importance)))
    order = np.argsort(-priorities, kind="stable")
    items = np.sort(order[:size])
    return items, np.maximum(1, priorities[order[size]] / importance[items])
