"""The training loop."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from summarizer_core.learning.descent import AnchoredAdam, Nesterov
from summarizer_core.learning.example import Example
from summarizer_core.learning.hinge import Hinge, Point
from summarizer_core.learning.parameters import as_matrix, learnable, starting_mixture, with_matrix
from summarizer_core.learning.recipe import STANDARD, Recipe
from summarizer_core.mixture import Mixture
from summarizer_core.task import Mode

DECIMALS = 4
NEGLIGIBLE = 0.01
"""A component with less than this share of the greatest weight is dropped, which saves its cost."""


class Epoch(NamedTuple):
    number: int
    """From 1."""
    loss: float


@dataclass(frozen=True)
class Training:
    mixture: Mixture
    start: Mixture
    losses: list[float]
    """The mean hinge loss during each epoch."""


def mode_of_examples(examples: Sequence[Example]) -> Mode:
    modes = {example.task.mode for example in examples}
    if len(modes) != 1:
        raise ValueError(f"examples must hold tasks of one mode, not of {sorted(modes) or 'none'}")
    return modes.pop()


def train(
    examples: Sequence[Example],
    recipe: Recipe = STANDARD,
    *,
    start: Mixture | None = None,
    on_step: Callable[[int, int], object] = lambda done, total: None,
    on_epoch: Callable[[Epoch], object] = lambda epoch: None,
) -> Training:
    """Learn the mixture for the examples' mode. The same examples and recipe give the same mixture.

    `start` replaces the recipe's. Either callback may stop the training by raising.
    """
    mode_of_examples(examples)
    random = np.random.default_rng(recipe.seed)
    first = starting_mixture(examples, recipe, start, random)
    sizes = np.array([len(example.references) for example in examples])
    steps = recipe.epochs * math.ceil(len(examples) / recipe.batch)
    theta, free = as_matrix(first), learnable(first, recipe)
    descent = (
        Nesterov(theta, free, recipe)
        if recipe.descent == "nesterov"
        else AnchoredAdam(theta, free, recipe, steps=steps, summaries=int(sizes.sum()))
    )
    # Every summary counts the same, whichever task it belongs to.
    shares = sizes / sizes.mean()
    hinges: dict[int, Hinge] = {}
    losses = []
    for epoch in range(recipe.epochs):
        order, total = random.permutation(len(examples)).tolist(), 0.0
        drawn = random.integers(sizes)  # where lengths differ, one reference says which this epoch takes
        for begin in range(0, len(order), recipe.batch):
            point, gradient = Point(with_matrix(first, descent.probe)), np.zeros_like(theta)
            for done, place in enumerate(order[begin : begin + recipe.batch], epoch * len(order) + begin):
                on_step(done, recipe.epochs * len(order))
                if place not in hinges:
                    hinges[place] = Hinge(examples[place], first, recipe)
                loss, slopes = hinges[place].at(point, len(examples[place].references[drawn[place]]))
                total += shares[place] * loss
                gradient += shares[place] * slopes
            descent.step(gradient / recipe.batch)
        losses.append(float(total) / len(examples))
        on_epoch(Epoch(epoch + 1, losses[-1]))
    return Training(_pruned(with_matrix(first, descent.theta.round(DECIMALS))), _pruned(first), losses)


def _pruned(mixture: Mixture) -> Mixture:
    least = NEGLIGIBLE * max(part.weight for part in mixture.components)
    first, *others = mixture.components
    kept = [part for part in others if part.weight >= least]
    return replace(mixture, components=[first, *kept] if first.weight or not kept else kept)
