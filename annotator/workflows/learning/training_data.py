"""Turns a project's gold into training examples, and describes what they were made from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from annotator.errors import UserError
from annotator.progress import Progress
from annotator.store import photos, tasks
from annotator.store.project import Project
from annotator.study.explore.features import sparsified
from annotator.study.gold.tasks import Task
from annotator.study.wording import counted
from annotator.workflows.explore.collection_features import CollectionFeatures
from annotator.workflows.gold.accepted import GoldTask, gold_summaries
from annotator.workflows.gold.progress import gold_progress
from annotator.workflows.gold.record import GoldRecord
from annotator.workflows.project.collection_data import CollectionData
from summarizer_core import MODES, Mode, mode_of
from summarizer_core.learning import RECIPES, STANDARD, Example, Recipe
from summarizer_core.metrics import Labels
from summarizer_core.task import TaskArguments

_FEATURES = ("scores", "labels")


@dataclass(frozen=True)
class Setup:
    """The user's settings for training and evaluation."""

    recipe: Recipe = STANDARD
    modes: tuple[Mode, ...] = MODES
    """A mode without gold is skipped."""
    model_scores_only: bool = True
    own_embeddings: bool = True
    bar_private: bool = True
    """False only steers away from private concepts, as in the paper."""


def setup_from_options(
    modes: Sequence[str], recipe: str, epochs: int, seed: int, features: str, bar: bool, embeddings: bool
) -> Setup:
    """Check the options of `pickset train` and `pickset evaluate`, and build their setup."""
    wanted = {name.lower() for name in modes}
    choices = {
        "mode": (wanted, MODES),
        "recipe": ({recipe}, RECIPES),
        "kind of features": ({features}, _FEATURES),
    }
    for option, (given, known) in choices.items():
        if unknown := given - set(known):
            raise UserError(f"There is no {option} “{min(unknown)}”. Choose from {', '.join(known)}.")
    return Setup(
        RECIPES[recipe].but(epochs=epochs, seed=seed),
        tuple(mode for mode in MODES if mode in wanted or not wanted),
        model_scores_only=features == "scores",
        own_embeddings=embeddings,
        bar_private=bar,
    )


class Amount(NamedTuple):
    collections: int
    tasks: int
    summaries: int

    @property
    def brief(self) -> str:
        return f"{counted(self.summaries, 'summary', 'summaries')} of {counted(self.tasks, 'task')}"

    def __str__(self) -> str:
        return f"{self.brief} in {counted(self.collections, 'collection')}"


class Conditions(NamedTuple):
    features: str
    labels: str
    private_photos: str

    def __str__(self) -> str:
        return f"Features: {self.features}. Labels: {self.labels}. Private photos: {self.private_photos}."


@dataclass
class ModeData:
    """The examples of one mode."""

    setup: Setup
    examples: list[Example] = field(default_factory=list)
    gold: list[dict[str, Any]] = field(default_factory=list)
    """The examples as plain JSON, with names in place of row numbers."""
    sources: dict[int, "_Source"] = field(default_factory=dict)

    @property
    def amount(self) -> Amount:
        summaries = sum(len(example.references) for example in self.examples)
        return Amount(len(self.sources), len(self.examples), summaries)

    @property
    def conditions(self) -> Conditions:
        counts = np.sum([each.counts for each in self.sources.values()], axis=0)
        total, settled, complete, blank, embedded = counts
        labels = "model scores, since no photo has consensus labels"
        if settled:
            partly = f" ({settled - complete:,} only in part)" if complete < settled else ""
            rest = f" on {settled:,} of {total:,} photos{partly}, model scores elsewhere"
            labels = "consensus labels" + (rest if complete < total else "")
        features = "model scores" if self.setup.model_scores_only or not settled else labels
        if blank:
            features += f" (none for {counted(blank, 'photo')})"
        if embedded:
            features += f"; similarity from imported embeddings on {embedded:,} of {total:,} photos"
        private = "barred" if self.setup.bar_private else "not barred, only avoided"
        has_private = any(task["private"] for task in self.gold)
        return Conditions(features, labels, private if has_private else "none in these tasks")


def gold_amounts(project: Project) -> dict[Mode, Amount]:
    """Count the gold of each mode that has any."""
    passed = gold_progress(project).passed
    golden = [task for task in tasks.list_tasks(project) if task.id in passed]
    return {
        mode: Amount(
            len({task.collection_id for task in its}), len(its), sum(passed[task.id] for task in its)
        )
        for mode in MODES
        if (its := [task for task in golden if _mode(task) == mode])
    }


def what_is_missing(project: Project) -> str:
    """Describe the next step towards gold, for a project that has none."""
    record = GoldRecord(project)
    if not record.tasks:
        return "The project has no tasks. Design some in Gold, or import a file of verified summaries."
    made = sum(len(record.human(task)) for task in record.tasks)
    if not made:
        return "No person has summarized a task yet, and simulated work does not count. Pick some summaries."
    return (
        f"People made {counted(made, 'summary', 'summaries')}, and none has passed. Give verdicts in Verify."
    )


def gather(project: Project, setup: Setup, progress: Progress) -> dict[Mode, ModeData]:
    progress("Gathering gold", 0, 0)
    everything = gold_summaries(project)
    if not everything:
        raise UserError(f"There is no gold to learn from. {what_is_missing(project)}")
    wanted = [gold for gold in everything if _mode(gold.task) in setup.modes]
    if not wanted:
        there = ", ".join(mode for mode in MODES if any(_mode(gold.task) == mode for gold in everything))
        raise UserError(f"There is no {' or '.join(setup.modes)} gold. Choose a mode that has some: {there}.")
    data = {mode: ModeData(setup) for mode in MODES}
    collections = photos.all_collections(project)
    for done, collection in enumerate(collections):
        progress("Gathering gold", done, len(collections))
        if its := [gold for gold in wanted if gold.task.collection_id == collection.id]:
            source = _Source(CollectionData(project, collection), collection.name, setup)
            for gold in its:
                example = source.example(gold)
                group = data[example.task.mode]
                group.examples.append(example)
                group.gold.append(source.named(gold))
                group.sources[collection.id] = source
    return {mode: group for mode, group in data.items() if group.examples}


def _mode(task: Task) -> Mode:
    return mode_of(query=bool(task.query), conditioning=bool(task.private or task.seen))


class _Source:
    """Makes the examples of one collection."""

    def __init__(self, collection_data: CollectionData, name: str, setup: Setup) -> None:
        self._collection_data, self._name, self._setup = collection_data, name, setup
        known = collection_data.scored.copy()
        if not setup.model_scores_only:
            known[list(collection_data.settled)] = True
        if not known.any():
            other = ", or choose consensus labels as the features" if collection_data.settled else ""
            raise UserError(f"The photos of “{name}” have no model scores. Label them first{other}.")
        self._features = CollectionFeatures(
            collection_data, model_scores_only=setup.model_scores_only, own_embeddings=setup.own_embeddings
        )
        self._labels = Labels(sparsified([collection_data.features]))
        complete = sum(labels.complete for labels in collection_data.settled.values())
        embedded = 0 if self._features.embeddings is None else len(known)
        self.counts = (
            len(known),
            len(collection_data.settled),
            complete,
            int(np.count_nonzero(~known)),
            embedded,
        )

    def example(self, gold: GoldTask) -> Example:
        task, row_of = gold.task, self._collection_data.row_of
        arguments: TaskArguments = {
            "query": self._features.rows(task.query),
            "seen": [row_of[image] for image in task.seen],
        }
        if task.private and self._setup.bar_private:
            arguments["private"] = self._features.rows(task.private)
            arguments["barred"] = np.flatnonzero(self._collection_data.bar(task.private).barred).tolist()
        else:
            arguments["avoid"] = self._features.rows(task.private)
        references = [[row_of[image] for image in summary] for summary in gold.summaries]
        return Example(self._features.summarizer, references, labels=self._labels, **arguments)

    def named(self, gold: GoldTask) -> dict[str, Any]:
        def paths(images: tuple[int, ...]) -> list[str]:
            return [
                self._collection_data.photos[self._collection_data.row_of[image]].path for image in images
            ]

        return {
            "collection": self._name,
            "query": list(gold.task.query),
            "private": list(gold.task.private),
            "seen": paths(gold.task.seen),
            "summaries": [paths(summary) for summary in gold.summaries],
        }
