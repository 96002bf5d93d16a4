"""Held-out V-ROUGE of a learned mixture, beside single measures, people and chance."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal, NamedTuple

import numpy as np

from summarizer_core.learning import STANDARD, Example, Recipe, train
from summarizer_core.learning.training import mode_of_examples
from summarizer_core.measures import MEASURES
from summarizer_core.metrics import Score
from summarizer_core.mixture import Mixture
from summarizer_core.models import SPARSE_SELECTION, Model
from summarizer_core.task import Mode, mode_of

MIXTURE, ABLATION, PEOPLE, RANDOM = "Mixture", "Mixture without η and ν", "People", "Random"
Kind = Literal["mixture", "measure", "people", "random"]
LeftOut = Literal["collection", "task", "nothing"]
Folds = list[list[Example]]
MOST_TASK_FOLDS = 14
RANDOM_DRAWS = 20


class Spread(NamedTuple):
    mean: float
    least: float
    greatest: float
    deviation: float
    """The sample standard deviation; 0 for one fold."""


@dataclass(frozen=True)
class Row:
    name: str
    kind: Kind
    scores: list[Score]
    """The mean over each fold's tasks."""

    @property
    def recall(self) -> Spread:
        return _spread([score.recall for score in self.scores])

    @property
    def f(self) -> Spread:
        return _spread([score.f for score in self.scores])


@dataclass(frozen=True)
class Evaluation:
    mode: Mode
    left_out: LeftOut
    """With one task there is nothing to leave out, so no mixture is learned."""
    rows: list[Row]
    mixtures: list[Mixture]
    """One for each fold."""

    def __getitem__(self, name: str) -> Row:
        return {row.name: row for row in self.rows}[name]


def evaluate(
    examples: Sequence[Example],
    recipe: Recipe = STANDARD,
    *,
    ablation: bool = True,
    others: Sequence[tuple[str, Model]] = (),
    on_step: Callable[[int, int], object] = lambda done, total: None,
) -> Evaluation:
    """Leave each collection out in turn, or tasks if there is one collection.

    `others` are named mixtures to score as they are. `on_step` may stop the run by raising.
    """
    mode = mode_of_examples(examples)
    left_out, folds = split(examples)
    recipes = {MIXTURE: recipe} if left_out != "nothing" else {}
    if recipes and ablation and mode != "generic":
        recipes[ABLATION] = recipe.but(eta_and_nu=False)
    measures = single_measures(mode, concepts=all(example.task.has_concepts for example in examples))
    passes = len(recipes) * ((len(folds) - 1) * recipe.passes + 1) + len(others) + len(measures) + 1
    done = 0

    def advance(*_: int) -> None:
        nonlocal done
        on_step(done, passes * len(examples))
        done += 1

    def row(name: str, kind: Kind, scorers: Sequence[Callable[[Example], Score]]) -> Row:
        means = []
        for fold, scorer in zip(folds, scorers, strict=True):
            scores = []
            for example in fold:
                advance()
                scores.append(scorer(example))
            means.append(mean_score(scores))
        return Row(name, kind, means)

    learned = {
        name: [
            train([each for each in examples if each not in fold], settings, on_step=advance).mixture
            for fold in folds
        ]
        for name, settings in recipes.items()
    }
    rows = [
        row(name, "mixture", [partial(model_score, model=mixture) for mixture in mixtures])
        for name, mixtures in learned.items()
    ]
    rows += [row(name, "mixture", [partial(model_score, model=model)] * len(folds)) for name, model in others]
    made: dict[Hashable, list[int]] = {}
    singles = [row(name, "measure", [partial(_measure_score, name, made)] * len(folds)) for name in measures]
    rows += sorted(singles, key=lambda single: -single.f.mean)
    if people := _people(folds):
        rows.append(Row(PEOPLE, "people", people))
    rows.append(
        row(RANDOM, "random", [partial(_random_score, np.random.default_rng(recipe.seed))] * len(folds))
    )
    return Evaluation(mode, left_out, rows, learned.get(MIXTURE, []))


def split(examples: Sequence[Example]) -> tuple[LeftOut, Folds]:
    collections: dict[int, list[Example]] = {}
    for example in examples:
        collections.setdefault(id(example.summarizer), []).append(example)
    if len(collections) > 1:
        return "collection", list(collections.values())
    count = min(len(examples), MOST_TASK_FOLDS)
    return "task" if count > 1 else "nothing", [list(examples[place::count]) for place in range(count)]


def single_measures(mode: Mode, *, concepts: bool) -> list[str]:
    """The mode's own measures and the generic ones."""
    names = [
        name
        for name, traits in MEASURES.items()
        if mode_of(query=traits.query, conditioning=traits.conditioning) in (mode, "generic")
        and (concepts or not traits.objective.on_concepts)
    ]
    return [*names, SPARSE_SELECTION]


def fair_score(example: Example, summarize: Callable[[int], Sequence[int]]) -> Score:
    """As a person is scored: with each reference's length in turn, against the other references.

    A task with one reference is scored against that one.
    """
    summary_of, alone = cache(summarize), len(example.references) == 1
    return mean_score(
        [
            example.metric.score(summary_of(len(items)), without=None if alone else place)
            for place, items in enumerate(example.references)
        ]
    )


def model_score(example: Example, model: Model) -> Score:
    return fair_score(example, lambda k: example.summarize(k, model))


def mean_score(scores: Sequence[Score]) -> Score:
    return Score(*np.mean(scores, axis=0).tolist())


def _measure_score(name: str, made: dict[Hashable, list[int]], example: Example) -> Score:
    """A measure's shorter summaries begin its longer ones, and a generic one gives the same for any query."""
    nested = name in MEASURES
    shared = not (nested and MEASURES[name].query) and not len(example.task.conditioning)
    longest = max(map(len, example.references))

    def summarize(k: int) -> list[int]:
        key = (name, id(example.summarizer if shared else example), None if nested else k)
        if len(made.get(key, ())) < k:
            made[key] = example.summarize(longest if nested else k, name)
        return made[key][:k]

    return fair_score(example, summarize)


def _random_score(random: np.random.Generator, example: Example) -> Score:
    candidates, longest = np.flatnonzero(example.task.candidates()), max(map(len, example.references))

    def draw() -> Score:
        order = random.choice(candidates, min(longest, len(candidates)), replace=False).tolist()
        return fair_score(example, lambda k: order[:k])

    return mean_score([draw() for _ in range(RANDOM_DRAWS)])


def _people(folds: Folds) -> list[Score]:
    """Each reference against the others, so only where a task has two or more."""

    def agreement(example: Example) -> Score:
        references = enumerate(example.references)
        return mean_score(
            [example.metric.score(items.tolist(), without=place) for place, items in references]
        )

    scores = [[agreement(example) for example in fold if len(example.references) > 1] for fold in folds]
    return [mean_score(fold) for fold in scores if fold]


def _spread(values: Sequence[float]) -> Spread:
    deviation = float(np.std(values, ddof=1)) if len(values) > 1 else 0.0
    return Spread(float(np.mean(values)), min(values), max(values), deviation)
