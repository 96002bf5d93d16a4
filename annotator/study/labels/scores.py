"""The records of a model run and of the scores that it gave to photos."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.study.labels.concept_table import concept_table
from annotator.study.labels.vocabulary import Vocabulary


@dataclass(frozen=True)
class ModelRun:
    """One labeller with fixed weights and settings."""

    labeller: str
    weights_hash: str
    settings: Mapping[str, Any]
    """Whatever else decides the scores, as plain JSON. The device and the batch size are not among it."""
    concepts: tuple[str, ...]
    """The concepts that it knows, by `Concept.model_name`, in the order of its scores."""


@dataclass(frozen=True)
class Box:
    """A detection. The edges are fractions of the upright photo."""

    concept: str
    score: float
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, eq=False)
class PhotoScores:
    """One run's output for one photo."""

    scores: NDArray[np.float32]
    """A score in 0–1 for each of the run's concepts, however small."""
    boxes: tuple[Box, ...] = ()
    embedding: NDArray[np.float32] | None = None


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """One run's scores for a list of photos."""

    run: ModelRun
    scores: NDArray[np.float16]
    """Photos × `run.concepts`; zero where the photo was not scored."""
    scored: NDArray[np.bool_]

    def under_names_of(self, vocabulary: Vocabulary) -> "ScoreTable":
        """Follow the renames, merges and retirements of own concepts. A merged one takes the higher score."""
        moved: dict[str, str | None] = {}
        for name in (
            set(vocabulary.history.earlier_names).intersection(self.run.concepts) - concept_table().keys()
        ):
            now = vocabulary.find(vocabulary.history.current(name))
            # Add no column for a standard concept, or privacy would trust it as measured.
            fits = now and (now.kind == "own" or (now.is_standard and now.model_name in self.run.concepts))
            moved[name] = now.model_name if now and fits else None
        if not moved:
            return self
        sources: dict[str, list[int]] = {}
        for column, name in enumerate(self.run.concepts):
            if target := moved.get(name, name):
                sources.setdefault(target, []).append(column)
        scores = self.scores[:, [columns[0] for columns in sources.values()]]
        for place, columns in enumerate(sources.values()):
            if len(columns) > 1:
                scores[:, place] = self.scores[:, columns].max(axis=1)
        settings = dict(self.run.settings)
        if "classes" in settings:
            settings["classes"] = [
                name for name in (moved.get(each, each) for each in settings["classes"]) if name
            ]
        return ScoreTable(replace(self.run, concepts=tuple(sources), settings=settings), scores, self.scored)
