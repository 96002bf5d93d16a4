"""Facility location: every item is credited with the pick most like it."""

from functools import cached_property

import numpy as np

from summarizer_core.checks import Floats, Indices
from summarizer_core.measures.measure import Parameter, register
from summarizer_core.measures.objective import Objective
from summarizer_core.sampling import Sample

CACHE_CELLS = 2**17
"""A block of this size stays in the processor's cache between the steps applied to it."""


@register("FLCMI", "eta", "nu", query=True, conditioning=True)
@register("FLCG", "nu", conditioning=True)
@register("FL1MI", "eta", query=True)
@register("FL")
class FacilityLocation(Objective):
    """Σᵢ max(min(aᵢ, capᵢ) − floorᵢ, 0), with cap η qᵢ or none, and floor ν pᵢ or 0."""

    def prepare(self) -> None:
        traits, size = self.measure.traits, self.collection.size
        self._relevance = self.task.query.nearest if traits.query else None
        self._floor = (
            self.measure.nu * self.task.conditioning.nearest if traits.conditioning else np.zeros(size)
        )
        self._cap: Floats = np.full(size, np.inf)
        if self._relevance is not None:
            self._cap = np.maximum(self.measure.eta * self._relevance, self._floor)
        self._scale = self.per(size if self._relevance is None else self._relevance.sum())
        self._level = self._floor
        self._sample_size = self.collection.sample_size(self.k, alone=not self.scaled)
        self.sampled = self._sample_size < size
        self._counted: Floats | None = None
        self._gains: Floats = np.zeros(size)

    def value(self, items: Indices) -> float:
        covered = self.collection.rows(items).max(axis=0)
        return self._scale * float((self._raised(self._floor, covered) - self._floor).sum())

    def gradient(self, items: Indices) -> dict[Parameter, float]:
        covered = self.collection.rows(items).max(axis=0)
        counts = np.minimum(covered, self._cap) > self._floor
        slopes: dict[Parameter, float] = {}
        if self._relevance is not None:
            # At η = 0 the cap rests on the floor, and the slope to the right is the useful one.
            capped = (self._cap < covered) & (counts | (self._floor == 0))
            slopes["eta"] = self._scale * float(self._relevance @ capped)
        if self.measure.traits.conditioning:
            slopes["nu"] = -self._scale * float(self.task.conditioning.nearest @ counts)
        return slopes

    def gains(self) -> Floats:
        """Updated from the rows whose coverage rose, or summed anew from those with room left if fewer."""
        level = self._in_sample(self._level)
        with_room = np.flatnonzero(level < self._sample_cap)
        risen = with_room if self._counted is None else np.flatnonzero(level > self._counted)
        if self._counted is None or len(with_room) <= len(risen):
            self._gains = clipped_sums(self._sample, with_room, level, self._sample_cap)
        else:
            self._gains -= clipped_sums(self._sample, risen, self._counted, level)
        self._counted = level
        if not self.sampled:
            # Rounding leaves crumbs where nothing is left to gain, and they must not decide ties.
            crumb = 8 * np.finfo(level.dtype).eps * level.sum()
            return np.where(self._gains > crumb, self._scale * self._gains, 0)
        own_coverage = self._raised(self._level, self.collection.diagonal) - self._level
        return self._scale * (self._gains + own_coverage)

    def add(self, item: int) -> float:
        before, self._level = self._level, self._raised(self._level, self.collection.row(item))
        return self._scale * float((self._level - before).sum())

    def _raised(self, level: Floats, similarities: Floats) -> Floats:
        return np.minimum(np.maximum(level, similarities), self._cap)

    @cached_property
    def _sample(self) -> Sample:
        return self.collection.sample(self._sample_size, self._relevance)

    @cached_property
    def _sample_cap(self) -> Floats:
        return self._in_sample(self._cap)

    def _in_sample(self, levels: Floats) -> Floats:
        """No similarity passes its row's peak, so neither need a level."""
        sample = self._sample
        return np.minimum(levels[sample.items], sample.peaks).astype(sample.matrix.dtype)


def clipped_sums(sample: Sample, rows: Indices, low: Floats, high: Floats) -> Floats:
    """Σ over the rows i of weightᵢ × (the part of sᵢⱼ between lowᵢ and highᵢ), for every item j."""
    matrix = sample.matrix
    low, high, weights = low[rows], high[rows], sample.weights[rows]
    total = np.full(matrix.shape[1], -float(weights.astype(float) @ low))
    step = max(1, CACHE_CELLS // matrix.shape[1])
    with np.errstate():
        np.setbufsize(128)  # NumPy would copy short rows into its buffer, and lose its fast clip
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            block = matrix[rows[part]]
            block.clip(low[part, None], high[part, None], out=block)
            total += weights[part] @ block
    return total


@register("FL2MI", "eta", query=True)
class QueryFacilityLocation(Objective):
    """Σ_{j∈Q} max_{i∈A} sᵢⱼ + η Σ_{i∈A} qᵢ."""

    def prepare(self) -> None:
        self._query = self.task.query
        self._per_row = self.per(len(self._query))
        self._relevance = self.measure.eta * self.per(self.k) * self._query.nearest
        self._served = np.zeros((len(self._query), 1))
        self._gains = self._per_row * self._query.total + self._relevance

    def value(self, items: Indices) -> float:
        served = self._query.similarities[:, items].max(axis=1)
        return float(self._per_row * served.sum() + self._relevance[items].sum())

    def gradient(self, items: Indices) -> dict[Parameter, float]:
        return {"eta": self.per(self.k) * float(self._query.nearest[items].sum())}

    def gains(self) -> Floats:
        return self._gains

    def add(self, item: int) -> float:
        gain = float(self._gains[item])
        similarities = self._query.similarities
        if gain > self._relevance[item]:
            self._served = np.maximum(self._served, similarities[:, item, None])
            unserved = np.maximum(similarities - self._served, 0).sum(axis=0)
            self._gains = self._per_row * unserved + self._relevance
            self.is_modular = not unserved.any()
        return gain
