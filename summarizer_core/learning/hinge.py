"""The generalized hinge loss and its gradient."""

from collections.abc import Sequence

import numpy as np

from summarizer_core.checks import Floats
from summarizer_core.greedy import greedy
from summarizer_core.learning.example import Example
from summarizer_core.learning.recipe import Recipe
from summarizer_core.learning.references import References, interpolation
from summarizer_core.mixture import Mixture
from summarizer_core.models import BoundModel

TYPICAL_F = 0.6
"""F is no sum over picks, so inference follows its tangent at this value."""


class Point:
    """A mixture, with what the examples of one step share."""

    def __init__(self, mixture: Mixture, margin_scale: float) -> None:
        self.mixture = mixture
        self.margin_scale = margin_scale
        self.corner_shares = interpolation(mixture)


class Hinge:
    """max over Y of F(Y) + margin(Y), less F(reference): the mean over one example's references.

    References of one length share one inference.
    """

    def __init__(self, example: Example, mixture: Mixture, recipe: Recipe) -> None:
        self._example = example
        self._recipe = recipe
        lengths = {len(items) for items in example.references}
        self._by_length = {length: References(example, length, mixture) for length in lengths}
        metric = example.metric
        # Each concept that a pick brings lowers the precision, whether or not the references have it.
        dilution = TYPICAL_F * metric.labels.totals / (2 * metric.concepts_a_reference or 1.0)
        self._dilution = dilution if recipe.margin == "f" else 0.0

    def at(self, point: Point, length: int, rival: Sequence[int] = ()) -> tuple[float, Floats]:
        """The loss on the references of this length, and its gradient in Θ. Greedy finds Y unless given."""
        bound = BoundModel(point.mixture, self._example.task, length)

        def margin_gains(picks: list[int]) -> Floats:
            return point.margin_scale * (self._dilution - self._example.metric.recall_gains(picks))

        selection = greedy(bound, length, keep=rival, bonus=margin_gains)
        picks, objectives = selection.picks, bound.objectives
        theirs = self._by_length[length].measured(point.corner_shares, objectives)
        ours, items = np.zeros((len(theirs), 1, 4)), np.array([picks], np.intp)
        for place, objective in objectives.items() if picks else ():
            measure = objective.measure
            if measure.weight and not measure.traits.parameters:  # greedy has its value, and it has no slopes
                ours[place, 0, 0] = selection.gains[:, place].sum() / measure.weight
            else:
                ours[place] = objective.measured(items)
        lead = ours - theirs
        agreement: float = getattr(self._example.metric.score(picks), self._recipe.margin)
        losses = bound.weights @ lead[:, :, 0] + point.margin_scale * (1 - agreement)
        violated = (losses > 0) / len(losses)
        gradient = violated @ lead
        gradient[:, 1:] *= bound.weights[:, None]
        return float(violated @ losses), gradient
