"""Learning mixtures from a project's gold, and keeping them."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from annotator.progress import Progress, silent
from annotator.store.mixtures import KeptMixture
from annotator.store.project import Project
from annotator.workflows.learning import mixtures
from annotator.workflows.learning.training_data import ModeData, Setup, gather
from summarizer_core import Mixture, Mode
from summarizer_core.evaluation import mean_score, model_score
from summarizer_core.learning import Epoch, train

LITTLE_GOLD = 20
"""Summaries. With fewer, the user is told that the mixture stayed near its start."""


def train_mixture(
    project: Project,
    setup: Setup,
    name: str = "",
    *,
    progress: Progress = silent,
    on_epoch: Callable[[Mode, Epoch], object] = lambda mode, epoch: None,
) -> KeptMixture:
    """Learn every mode that has gold. A cancelled run keeps nothing."""
    if name.strip():
        mixtures.free_name(project, name)
    data = gather(project, setup, progress)
    learned: dict[Mode, Mixture] = {}
    results: dict[str, Any] = {}
    for mode, group in data.items():
        training = train(
            group.examples,
            setup.recipe,
            on_step=partial(progress, f"Learning the {mode} mixture"),
            on_epoch=partial(on_epoch, mode),
        )
        scoring = partial(progress, f"Scoring the {mode} mixture")
        about = {"trained_on_human_summaries": True, "summaries": group.amount.summaries}
        learned[mode] = Mixture(training.mixture.components, about=about)
        results[mode] = {
            "amount": group.amount._asdict(),
            "conditions": group.conditions._asdict(),
            "losses": training.losses,
            "start": _score(group, training.start, scoring),
            "learned": _score(group, training.mixture, scoring),
        }
    record = {
        "settings": asdict(setup),
        "results": results,
        "gold": {mode: group.gold for mode, group in data.items()},
    }
    return mixtures.keep(project, KeptMixture(name, learned, record))


def _score(group: ModeData, mixture: Mixture, on_step: Callable[[int, int], object]) -> dict[str, float]:
    scores = []
    for done, example in enumerate(group.examples):
        on_step(done, len(group.examples))
        scores.append(model_score(example, mixture))
    return mean_score(scores)._asdict()
