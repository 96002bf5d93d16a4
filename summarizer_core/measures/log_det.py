"""Log-determinants: the volume that the picks span, given what Q and P already span."""

import math

import numpy as np

from summarizer_core.checks import Floats, Indices
from summarizer_core.measures.measure import Parameter, register
from summarizer_core.measures.objective import Objective

SLACK = 0.99
"""The share of ε that η or ν may use up. With all of it, K could be singular."""
LEAST_PIVOT = 1e-9
"""As a share of ε. Only a similarity that is not positive semi-definite gets this low."""


@register("LogDetCMI", "eta", "nu", query=True, conditioning=True)
@register("LogDetCG", "nu", conditioning=True)
@register("LogDetMI", "eta", query=True)
@register("LogDet")
class LogDet(Objective):
    """L(A | P), less L(A | Q ∪ P) if there is a query, where L(A | X) = log det K_{A∪X} − log det K_X."""

    def prepare(self) -> None:
        traits, queries = self.measure.traits, len(self.task.query)
        rows = np.arange(queries + len(self.task.conditioning))
        self._groups: dict[Parameter, Indices] = {}
        if traits.conditioning:
            self._groups["nu"] = rows[queries:]
        if traits.query:
            self._groups["eta"] = rows[:queries]
        self._held = {name: self._held_value(name) for name in self._groups}
        self._scale = self.per(queries if traits.query else self.k)
        self._factors = [(1, self._factor(["nu"] if traits.conditioning else []))]
        if traits.query:
            self._factors.append((-1, self._factor(list(self._groups))))

    def value(self, items: Indices) -> float:
        among = self.collection.rows(items)[:, items]
        return self._scale * sum(sign * factor.log_det(items, among) for sign, factor in self._factors)

    def gradient(self, items: Indices) -> dict[Parameter, float]:
        among = self.collection.rows(items)[:, items]
        slopes = dict.fromkeys(self._groups, 0.0)
        for sign, factor in self._factors:
            for name, slope in factor.slopes(items, among).items():
                if self._held[name] == getattr(self.measure, name):
                    slopes[name] += sign * self._scale * slope
        return slopes

    def gains(self) -> Floats:
        return self._scale * np.log(self._volumes(slice(None)))

    def add(self, item: int) -> float:
        return self._scale * math.log(self._volumes(slice(item, item + 1))[0])

    def _volumes(self, items: slice) -> Floats:
        for _, factor in self._factors:
            for pick in self.picks[factor.picked :]:
                factor.extend(pick, self.collection.row(pick))
        first, *second = (factor.pivots[items] for _, factor in self._factors)
        return first / second[0] if second else first

    def _held_value(self, name: Parameter) -> float:
        """K stays positive definite while the square is under 1 + ε / λmax of the rows' own similarity."""
        wanted: float = getattr(self.measure, name)
        rows = self._groups[name]
        if wanted <= 1 or not len(rows):
            return wanted
        largest = np.linalg.eigvalsh(self.task.joint[1][np.ix_(rows, rows)])[-1]
        return min(wanted, math.sqrt(1 + SLACK * self.measure.epsilon / largest)) if largest > 0 else 1.0

    def _factor(self, names: list[Parameter]) -> "Factor":
        given = {name: self._groups[name] for name in names if len(self._groups[name])}
        return Factor(self, given, self._held)


class Factor:
    """An incremental Cholesky factor of K over the items, conditioned on some rows of Q and P."""

    def __init__(
        self, objective: Objective, given: dict[Parameter, Indices], held: dict[Parameter, float]
    ) -> None:
        self._epsilon = objective.measure.epsilon
        self._least = LEAST_PIVOT * self._epsilon
        self._given = given
        self._start = sum(map(len, given.values()))
        self._rows = np.empty((self._start + min(objective.k, 128), objective.collection.size))
        self.picked = 0
        self.pivots = objective.collection.diagonal + self._epsilon
        if not given:
            return
        rows = np.concatenate(list(given.values()))
        self._kinds = np.repeat(list(given), [len(group) for group in given.values()])
        self._scales = np.array([held[kind] for kind in self._kinds])
        self._to_items, self._among = (
            objective.task.joint[0][rows],
            objective.task.joint[1][np.ix_(rows, rows)],
        )
        self._across = self._kinds[:, None] != self._kinds
        scaled_among = self._among * np.where(self._across, np.outer(self._scales, self._scales), 1)
        values, vectors = np.linalg.eigh(scaled_among)
        self._whitening = (vectors / np.sqrt(np.maximum(values + self._epsilon, self._least))).T
        explained = self._rows[: self._start] = (self._whitening * self._scales) @ self._to_items
        self.pivots = np.maximum(self.pivots - (explained**2).sum(axis=0), self._least)

    def extend(self, item: int, similarities: Floats) -> None:
        used = self._start + self.picked
        if used == len(self._rows):
            self._rows = np.concatenate([self._rows, np.empty_like(self._rows)])
        known = self._rows[:used]
        row = (similarities - known[:, item] @ known) / math.sqrt(self.pivots[item])
        if self.pivots[item] <= self._least:
            row[:] = 0  # it spans nothing new, and dividing by its pivot would only magnify errors
        self._rows[used] = row
        self.pivots = np.maximum(self.pivots - row * row, self._least)
        self.picked += 1

    def log_det(self, items: Indices, among: Floats) -> float:
        return float(np.log(np.maximum(np.linalg.eigvalsh(self._remainder(items, among)), self._least)).sum())

    def slopes(self, items: Indices, among: Floats) -> dict[Parameter, float]:
        """With C the rows' block of K, B their block against A and R = K_A − BᵀC⁻¹B: tr(R⁻¹ dR)."""
        if not self._given:
            return {}
        solved = self._whitening.T @ self._rows[: self._start, items]
        weighted = solved @ np.linalg.pinv(self._remainder(items, among), hermitian=True)
        through_items = (weighted * self._to_items[:, items]).sum(axis=1)
        through_rows = (weighted @ solved.T * self._among * self._across) @ self._scales
        by_row = 2 * (through_rows - through_items)
        return {name: float(by_row[self._kinds == name].sum()) for name in self._given}

    def _remainder(self, items: Indices, among: Floats) -> Floats:
        explained = self._rows[: self._start, items]
        return np.asarray(among + self._epsilon * np.eye(len(items)) - explained.T @ explained)
