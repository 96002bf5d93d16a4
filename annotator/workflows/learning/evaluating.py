"""Evaluates mixtures and measures on a project's gold, in the form of the paper's tables."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from annotator.errors import UserError
from annotator.exchange.latex import latex_table
from annotator.exchange.output import new_file
from annotator.exchange.tables import write_rows
from annotator.folders import cache_folder
from annotator.progress import Progress, silent
from annotator.store import revisions
from annotator.store.project import Project
from annotator.study.explore.request import DEFAULT_MODEL
from annotator.workflows.learning.mixtures_view import view_mixture
from annotator.workflows.learning.training_data import Amount, Conditions, Setup, gather
from summarizer_core.evaluation import ABLATION, MIXTURE, Evaluation, Row, evaluate, model_score

STATISTICS = ("mean", "min", "max", "sd")
HEADER = ("Method", *(f"{metric} {statistic}" for metric in ("F", "Recall") for statistic in STATISTICS))
_ABLATION_TITLE = "η and ν"
_CSV_HEADER = (
    "mode",
    "method",
    *(name.lower().replace(" ", "_") for name in HEADER[1:]),
    "left_out",
    "folds",
    *Amount._fields,
    *Conditions._fields,
    "recipe",
    "epochs",
    "seed",
)
_NO_EFFECT = ("assignments", "mixtures")


@dataclass(frozen=True)
class ResultTable:
    title: str
    statement: str
    """What was left out, and which features, labels and barring were used."""
    rows: Sequence[Row]

    def cells(self) -> list[list[str]]:
        return [[row.name, *(f"{value:.3f}" for value in (*row.f, *row.recall))] for row in self.rows]

    def latex(self) -> str:
        return latex_table([HEADER, *self.cells()], f"V-ROUGE. {self.title}: {self.statement}")


@dataclass(frozen=True)
class ModeResult:
    evaluation: Evaluation
    amount: Amount
    conditions: Conditions
    has_lone_summaries: bool

    def table(self) -> ResultTable:
        folds = len(self.evaluation.rows[0].scores)
        turns = "Each collection was left out in turn"
        if len(self.evaluation.mixtures) < folds:
            turns = f"The collections were left out in {len(self.evaluation.mixtures)} groups"
        how = {
            "collection": f"{turns}; min, max and sd are across collections.",
            "task": f"With one collection, tasks were left out instead; min, max and sd are across "
            f"{folds} folds of tasks.",
            "nothing": "With one task nothing can be left out, so no mixture was learned.",
        }[self.evaluation.left_out]
        lone = (
            " People are scored only on tasks with two summaries or more." if self.has_lone_summaries else ""
        )
        statement = f"{self.amount}. {how}{lone} {self.conditions}"
        return ResultTable(self.evaluation.mode.capitalize(), statement, self.evaluation.rows)


@dataclass(frozen=True)
class Report:
    setup: Setup
    results: Sequence[ModeResult]

    def tables(self) -> list[ResultTable]:
        """Return a table for each mode that has gold, and one of the mixtures with and without η and ν."""
        tables = [result.table() for result in self.results]
        ablated = [table for table in tables if any(row.name == ABLATION for row in table.rows)]
        wording = {MIXTURE: "with η and ν", ABLATION: "without"}
        rows = [
            replace(row, name=f"{table.title}, {wording[row.name]}")
            for table in ablated
            for row in table.rows[:2]
        ]
        stated = [
            f"{table.title}: {result.evaluation.left_out}s left out. {result.conditions}"
            for result, table in zip(self.results, tables, strict=True)
            if table in ablated
        ]
        statement = "\n".join(["The second of each pair was learned with η and ν held at 1.", *stated])
        return [*tables, ResultTable(_ABLATION_TITLE, statement, rows)] if rows else tables

    def records(self) -> list[dict[str, object]]:
        """Return a record for each mode and method, with the conditions of the evaluation."""
        recipe = self.setup.recipe
        rows = [
            (
                result.evaluation.mode,
                row.name,
                *(round(value, 4) for value in (*row.f, *row.recall)),
                result.evaluation.left_out,
                len(row.scores),
                *result.amount,
                *result.conditions,
                recipe.name,
                recipe.epochs,
                recipe.seed,
            )
            for result in self.results
            for row in result.evaluation.rows
        ]
        return [dict(zip(_CSV_HEADER, row, strict=True)) for row in rows]

    def as_plain_data(self) -> dict[str, Any]:
        """What the study's report shows, in a form that can be stored as JSON."""
        recipe = self.setup.recipe
        tables = [
            {
                "title": table.title,
                "statement": table.statement,
                "is_ablation": table.title == _ABLATION_TITLE,
                "cells": table.cells(),
                "rows": [
                    {"name": row.name, "kind": row.kind, "recall": row.recall.mean}
                    | {"f": row.f.mean, "least": row.f.least, "greatest": row.f.greatest}
                    for row in table.rows
                ],
            }
            for table in self.tables()
        ]
        settings = f"Training used the {recipe.name} recipe, {recipe.epochs} epochs and seed {recipe.seed}."
        return {"header": HEADER, "tables": tables, "settings": settings}

    def write_csv(self, file: Path) -> None:
        write_rows(file, _CSV_HEADER, [list(record.values()) for record in self.records()])


def evaluate_project(
    project: Project, setup: Setup, compare: Sequence[str] = (), *, progress: Progress = silent
) -> Report:
    """Evaluate each mode. `compare` names mixtures to score as they are, beside the default."""
    inputs = _inputs_of(project)
    views = {view.name: view for view in (view_mixture(project, name) for name in (DEFAULT_MODEL, *compare))}
    results = []
    for mode, group in gather(project, setup, progress).items():
        # A mixture that was learned here has seen the gold that it is scored on.
        others = [
            (f"{name} ({'not held out' if mode in view.curves else 'as it is'})", view.modes[mode])
            for name, view in views.items()
        ]
        for name, mixture in others:
            try:
                model_score(group.examples[0], mixture)
            except ValueError as error:
                raise UserError(f"{name} does not fit this project: {error}. Leave it out.") from error
        step = partial(progress, f"Evaluating {mode} summaries")
        evaluation = evaluate(group.examples, setup.recipe, others=others, on_step=step)
        lone = any(len(example.references) == 1 for example in group.examples)
        results.append(ModeResult(evaluation, group.amount, group.conditions, lone))
    report = Report(setup, results)
    _cache_evaluation(project, inputs, report.as_plain_data())
    return report


def _inputs_of(project: Project) -> dict[str, object]:
    """A value that changes whenever the project changes in a way that could alter its evaluation."""
    topics = revisions.by_topic(project)
    return {"version": version("pickset")} | {
        topic: number for topic, number in topics.items() if not topic.startswith(_NO_EFFECT)
    }


def _cache_evaluation(project: Project, inputs: dict[str, object], results: dict[str, Any]) -> None:
    """Cache the results for the report. `inputs` must have been read before the evaluation began."""
    with suppress(OSError), new_file(_cache_file(project), replace=True) as draft:  # it can be run again
        draft.write_text(json.dumps({"inputs": inputs, "results": results}), encoding="utf-8")


def last_evaluation(project: Project) -> dict[str, Any] | None:
    """Return the cached evaluation. None if this computer has none, or the project has changed since."""
    with suppress(OSError, ValueError):
        cached = json.loads(_cache_file(project).read_bytes())
        return cached["results"] if cached["inputs"] == _inputs_of(project) else None
    return None


def _cache_file(project: Project) -> Path:
    name = hashlib.sha256(project.location.encode(errors="replace")).hexdigest()
    return cache_folder("evaluations") / f"{name}.json"
