"""The components' values and slopes on an example's references, which every step needs again."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from summarizer_core.checks import Floats, Indices
from summarizer_core.learning.parameters import with_matrix
from summarizer_core.measures import PARAMETERS, Measure, Objective
from summarizer_core.mixture import Mixture
from summarizer_core.task import Task

AFFINE = frozenset({"GC", "GCCG", "GCMI", "GCQ", "GCP", "FL2MI", "COM"})
"""Affine in each of λ, η and ν, so their values where these are 0 or 1 give them everywhere."""


def is_tabulated(measure: Measure) -> bool:
    return measure.name in AFFINE or not measure.traits.parameters


def interpolation(mixture: Mixture) -> Floats:
    """Components × 8 corners × (value, slope in λ, in η, in ν): what each corner counts for."""
    at = np.array([[getattr(part, name) for name in PARAMETERS] for part in mixture.components])
    factors = np.stack([1 - at, at], axis=-1)[:, None].repeat(4, axis=1)
    factors[:, [1, 2, 3], [0, 1, 2]] = (-1, 1)
    return np.asarray(np.einsum("moa,mob,moc->mabco", *factors.transpose(2, 0, 1, 3)).reshape(-1, 8, 4))


class References:
    """Summaries of one length for one task, under mixtures that differ only in Θ."""

    def __init__(self, task: Task, summaries: Sequence[Indices], mixture: Mixture) -> None:
        self.summaries = summaries
        self.length = len(summaries[0])
        self._direct = [place for place, part in enumerate(mixture.components) if not is_tabulated(part)]
        self._latest: dict[int, tuple[object, list[list[float]]]] = {}
        self._corners = np.stack([self._at_corners(task, part) for part in mixture.components])

    def measured(self, corner_shares: Floats, objectives: dict[int, Objective]) -> Floats:
        """Components × summaries × (value, slope in λ, in η, in ν)."""
        found = self._corners @ corner_shares
        for place in self._direct:
            if objective := objectives.get(place):
                found[place] = self._measured_directly(place, objective)
        return found

    def _measured_directly(self, place: int, objective: Objective) -> list[list[float]]:
        part = objective.measure
        key = (part.weight > 0, part.lam, part.eta, part.nu)
        if place not in self._latest or self._latest[place][0] != key:
            self._latest[place] = key, [measured(objective, items) for items in self.summaries]
        return self._latest[place][1]

    def _at_corners(self, task: Task, part: Measure) -> Floats:
        values = np.zeros((len(self.summaries), 2, 2, 2))
        if is_tabulated(part) and (len(task.query) or not part.traits.query):
            sides: list[tuple[int | slice, ...]] = [
                (0, 1) if name in part.traits.parameters else (slice(None),) for name in PARAMETERS
            ]
            for corner in product(*sides):
                theta = np.array([[1.0, *(side != 0 for side in corner)]])
                [there] = with_matrix(Mixture([part]), theta).components
                objective = part.traits.objective(there, task, self.length, scaled=True)
                for row, items in zip(values, self.summaries, strict=True):
                    row[corner] = objective.value(items)
        return values.reshape(-1, 8)


def measured(objective: Objective, items: Indices) -> list[float]:
    """The value and its three slopes. Slopes move nothing while the weight is 0, and are then left at 0."""
    slopes = objective.gradient(items) if objective.measure.weight else {}
    return [objective.value(items), *(slopes.get(name, 0.0) for name in PARAMETERS)]
