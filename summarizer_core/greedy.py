"""Greedy maximization. Every step weighs every candidate, so no measure need be submodular."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from summarizer_core.checks import Floats, Indices, Mask
from summarizer_core.models import BoundModel

Bonus = Callable[[list[int]], Floats]
"""Given the picks so far, a further gain for each item."""


@dataclass(frozen=True, eq=False)
class Budget:
    """Candidates are ranked by gain / cost ** exponent, among those that still fit."""

    costs: Floats
    limit: float
    exponent: float = 1.0

    def fits(self, picks: list[int]) -> Mask:
        return self.costs <= self.limit * (1 + 1e-12) - float(self.costs[picks].sum())


@dataclass(frozen=True, eq=False)
class Selection:
    picks: list[int]
    gains: Floats
    """Picks × components, weighted."""
    sampled: bool


def greedy(
    model: BoundModel,
    k: int,
    *,
    allowed: Mask | None = None,
    keep: Iterable[int] = (),
    budget: Budget | None = None,
    bonus: Bonus | None = None,
) -> Selection:
    """Up to k picks, starting with `keep`. By default all items are allowed but the barred and the seen."""
    collection = model.task.collection
    allowed = model.task.candidates() if allowed is None else allowed
    closed = np.where(allowed, 0.0, -np.inf)
    terms = [(place, model.measures[place].weight, term) for place, term in model.start().items()]
    terms = [term for term in terms if term[1] > 0]
    prices = None if budget is None else budget.costs**budget.exponent
    ties = TieBreaker(model)
    kept = [int(item) for item in keep]
    picks: list[int] = []
    gains = np.zeros((min(k, collection.size), len(model.measures)))
    while len(picks) < len(gains):
        if len(picks) < len(kept):
            item = kept[len(picks)]
        else:
            if budget is not None:
                closed[~budget.fits(picks)] = -np.inf
            scores = closed if bonus is None else closed + bonus(picks)
            for _, weight, objective in terms:
                scores = scores + (objective.gains() if weight == 1 else weight * objective.gains())
            scores = scores if prices is None else scores / prices
            item = int(scores.argmax())
            if not math.isfinite(scores[item]):
                if closed.max() < 0:
                    break
                raise ValueError("model gives gains that are not finite; is eta, nu or a weight too large?")
            is_modular = budget is None and bonus is None and all(term[2].is_modular for term in terms)
            if is_modular and (run := ties.untied_best(scores, len(gains) - len(picks))):
                for place, weight, objective in terms:
                    gains[len(picks) : len(picks) + len(run), place] = weight * objective.gains()[run]
                    objective.picks += run
                picks += run
                closed[run] = -np.inf
                continue
            item = ties.settle(scores, item, picks)
        for place, weight, objective in terms:
            gains[len(picks), place] = weight * objective.add(item)
            objective.picks.append(item)
        picks.append(item)
        closed[item] = -np.inf
    return Selection(picks, gains[: len(picks)], any(objective.sampled for _, _, objective in terms))


class TieBreaker:
    """Among equal gains: the least like the picks and P, leaning to typical items; then the lowest index."""

    def __init__(self, model: BoundModel) -> None:
        self._collection = model.task.collection
        self._precision = 4 * float(np.finfo(self._collection.similarity.table.dtype).eps)
        self._noise = 0.0
        repels = any(measure.traits.conditioning and measure.nu > 0 for measure in model.measures)
        self._closeness = model.task.conditioning.nearest if repels else np.zeros(self._collection.size)
        self._counted = 0
        self._edge_first = all(measure.traits.objective.opens_at_the_edge for measure in model.measures)

    def settle(self, scores: Floats, best: int, picks: list[int]) -> int:
        top = float(scores[best])
        # Gains that were updated by subtraction keep the rounding errors of the largest gain so far.
        self._noise = max(self._noise, 1e-13 * abs(top))
        level = scores >= top - self._precision * abs(top) - self._noise
        if np.count_nonzero(level) == 1:
            return best
        tied = np.flatnonzero(level)
        diversity = self._diversity(tied, picks)
        return int(tied[np.argmax(diversity >= diversity.max() - self._precision * abs(diversity.max()))])

    def untied_best(self, scores: Floats, most: int) -> list[int]:
        """The best items in order, up to the first tie: what `settle` would give one by one."""
        if most >= len(scores):
            return []
        best = np.argpartition(scores, -most - 1)[-most - 1 :]
        best = best[np.argsort(-scores[best])]
        tops = scores[best[:-1]]
        self._noise = max(self._noise, 1e-13 * abs(float(tops[0])))
        tied = scores[best[1:]] >= tops - self._precision * np.abs(tops) - self._noise
        return list(best[: tied.argmax() if tied.any() else most].tolist())

    def _diversity(self, items: Indices, picks: list[int]) -> Floats:
        if self._edge_first and not picks:
            return -self._collection.totals[items]
        for pick in picks[self._counted :]:
            self._closeness = np.maximum(self._closeness, self._collection.row(pick))
        self._counted = len(picks)
        novelty = np.maximum(self._collection.diagonal[items] - self._closeness[items], 0)
        return np.asarray(novelty * novelty * np.sqrt(np.maximum(self._collection.totals[items], 0)))
