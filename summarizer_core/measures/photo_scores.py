"""Photo measures that score the picks themselves: their quality, relevance, and likeness to one another."""

from abc import abstractmethod

import numpy as np

from summarizer_core.checks import Floats, Indices
from summarizer_core.measures.measure import Parameter, register
from summarizer_core.measures.objective import Objective
from summarizer_core.task import SelectionTask


class MeanScore(Objective):
    """The mean of one score for each pick, times a factor."""

    for_photos = works_on_shortlist = is_modular = True

    @abstractmethod
    def scores(self) -> Floats: ...

    def factor(self) -> float:
        return 1.0

    def prepare(self) -> None:
        self._scores = self.per(self.k) * self.scores()
        self._gains = self.factor() * self._scores

    def value(self, items: Indices) -> float:
        return float(self._gains[items].sum())

    def gains(self) -> Floats:
        return self._gains

    def add(self, item: int) -> float:
        return float(self._gains[item])


@register("Quality", title="Photo quality")
class Quality(MeanScore):
    """Σ_{j∈A} (1 − exp(−zⱼ / 2)), where z is the quality in standard deviations from the median.

    It is concave, because a bad photo hurts a summary more than an excellent one helps.
    """

    @classmethod
    def is_idle(cls, task: SelectionTask) -> bool:
        return task.collection.signals.quality is None

    def scores(self) -> Floats:
        quality = self.collection.signals.quality
        assert quality is not None
        return np.asarray(-np.expm1(-np.maximum(quality, -6) / 2))


@register("Relevance", "eta", query=True, title="Match with the query")
class Relevance(MeanScore):
    """η min(η, 1) Σ_{j∈A} rⱼ, where r is how surely an item shows the query.

    The factor starts slowly, or the smallest η would already fill the summary with matches.
    """

    def factor(self) -> float:
        return self.measure.eta * min(self.measure.eta, 1)

    def gradient(self, items: Indices) -> dict[Parameter, float]:
        eta = self.measure.eta
        return {"eta": (2 * eta if eta < 1 else 1) * float(self._scores[items].sum())}

    def scores(self) -> Floats:
        return self.task.relevance


@register("Avoidance", "nu", conditioning=True, title="Distance from what is avoided")
class Avoidance(MeanScore):
    """−ν Σ_{j∈A} pⱼ, where p is how far an item shows, or looks like, what is avoided, private or seen."""

    def scores(self) -> Floats:
        return -self.task.aversion

    def factor(self) -> float:
        return self.measure.nu

    def gradient(self, items: Indices) -> dict[Parameter, float]:
        return {"nu": float(self._scores[items].sum())}


@register("Redundancy", "lam", title="Penalty on similar picks")
class Redundancy(Objective):
    """−2λ Σ (vᵢⱼ³ + 30 max(vᵢⱼ − 0.6, 0)² + 5 vᵢⱼ / k) over the unordered pairs in A.

    The cube leaves most pairs nearly free. The second term outweighs a query for two takes of one scene.
    The third penalizes ordinary likeness, which is all that the picks of a short summary have.
    """

    for_photos = works_on_shortlist = True

    def prepare(self) -> None:
        self._price = 2 * self.per(self.k)
        self._gains: Floats = np.zeros(self.collection.size)

    def value(self, items: Indices) -> float:
        return self.measure.lam * self.gradient(items)["lam"]

    def gradient(self, items: Indices) -> dict[Parameter, float]:
        penalties = self._penalty(self.collection.visual.among(items))
        return {"lam": -self._price * float(penalties.sum() - penalties.trace()) / 2}

    def gains(self) -> Floats:
        return self._gains

    def add(self, item: int) -> float:
        gain, row = float(self._gains[item]), self.collection.visual.row(item)
        self._gains = self._gains - np.float64(self.measure.lam * self._price) * self._penalty(row)
        return gain

    def _penalty(self, similarities: Floats) -> Floats:
        excess = np.maximum(similarities - 0.6, 0)
        return np.asarray(similarities * (similarities * similarities + 5 / self.k) + 30 * excess * excess)
