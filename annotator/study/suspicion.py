"""Which photos one model run suspects of showing a private concept, and which it can clear.

docs/benchmarks/privacy.md has the measurements behind the thresholds.
"""

import csv
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from annotator.study.labels.concept_table import concept_table, covered_names, descendant_names
from annotator.study.labels.scores import ScoreTable
from summarizer_core import PRESENT

UNMEASURED_THRESHOLD = 0.25
"""The score from which a run suspects a concept that it cannot clear."""
LOWEST_OBJECT_THRESHOLD = 0.0007
COMMON_OBJECTS_FILE = "siglip2_suspicion.csv"
"""Higher thresholds for everyday objects, made by scripts/privacy_thresholds.py."""


class ConceptGroup(StrEnum):
    """The kinds of concept that are screened differently."""

    PERSON = "people, and their kinds and parts"
    WORN = "things that people wear"
    OBJECT = "objects"
    PART = "parts of vehicles and buildings"
    SCENE = "scenes and buildings"
    OWN = "a user's own concepts, tags and phrases"


MEASURED_GROUPS = frozenset({ConceptGroup.PERSON, ConceptGroup.WORN, ConceptGroup.OBJECT})
"""No model clears a photo of the other groups."""


@dataclass(frozen=True)
class Thresholds:
    """The scores that bar at least 98 % of the photos that show a concept."""

    person: float
    of_object: Callable[[str], float]
    within_person: Mapping[str, float]
    """For kinds and parts of a person. Any other is suspected wherever a person is."""


def _first_object_threshold(name: str) -> float:
    """The best of n faint scores is higher than one, so a group of n concepts gets a higher threshold."""
    return 0.003 * math.pow(len(covered_names(name)), 0.4)


def _object_threshold(name: str) -> float:
    return _common_objects().get(name, LOWEST_OBJECT_THRESHOLD)


_CURRENT = Thresholds(0.04, _object_threshold, {"human face": 0.006, "child": 0.015})
MEASURED = {
    ("siglip2", 1): Thresholds(0.04, _first_object_threshold, {}),
    ("siglip2", 2): _CURRENT,  # it differs from the third in its scenes, which clear nothing
    ("siglip2", 3): _CURRENT,
}
"""By labeller and recipe, because a threshold holds only for the scoring on which it was measured."""


@dataclass(frozen=True, eq=False)
class Screening:
    """A value for each photo. The run cannot vouch for a photo that is neither suspected nor cleared."""

    suspected: NDArray[np.bool_]
    cleared: NDArray[np.bool_]
    score: NDArray[np.float32]
    """The highest score of the concept, its descendants and its parts."""


def group_of(name: str) -> ConceptGroup:
    """The group of the concept with this `Concept.model_name`."""
    if (concept := concept_table().get(name)) is None:
        return ConceptGroup.OWN
    if name in covered_names("person"):
        return ConceptGroup.PERSON
    if name in covered_names("clothing"):
        return ConceptGroup.WORN
    if concept.kind == "scene" or name in {"building", *descendant_names("building")}:
        return ConceptGroup.SCENE
    if name in covered_names("building") or _is_vehicle_part(name):
        return ConceptGroup.PART
    return ConceptGroup.OBJECT


def screen(table: ScoreTable, name: str) -> Screening:
    """Screen photos for the concept with this `Concept.model_name`."""
    thresholds = MEASURED.get((table.run.labeller, table.run.settings.get("recipe", 0)))
    covered, group = covered_names(name), group_of(name)
    score = _highest(table, covered)
    known = set(table.run.concepts)
    if thresholds and group is ConceptGroup.PERSON and "person" in known:
        suspected = _suspects_anyone(table, thresholds)
        for measured, threshold in thresholds.within_person.items():
            if covered <= covered_names(measured) <= known:
                suspected &= _highest(table, covered_names(measured)) >= threshold
    elif thresholds and group in MEASURED_GROUPS and covered <= known:
        suspected = score >= thresholds.of_object(name)
        if group is ConceptGroup.WORN:
            suspected |= _suspects_anyone(table, thresholds)
    else:
        return Screening(table.scored & (score >= UNMEASURED_THRESHOLD), np.zeros_like(table.scored), score)
    return Screening(table.scored & suspected, table.scored & ~suspected, score)


@cache
def _common_objects() -> dict[str, float]:
    with files("annotator.resources").joinpath(COMMON_OBJECTS_FILE).open(encoding="utf-8") as file:
        return {row["concept"]: float(row["threshold"]) for row in csv.DictReader(file)}


def _suspects_anyone(table: ScoreTable, thresholds: Thresholds) -> NDArray[np.bool_]:
    person, anyone = _highest(table, frozenset({"person"})), _highest(table, covered_names("person"))
    return (person >= thresholds.person) | (anyone >= PRESENT)


def _highest(table: ScoreTable, names: frozenset[str]) -> NDArray[np.float32]:
    """A score that is not a number counts as the highest there is."""
    columns = [column for column, name in enumerate(table.run.concepts) if name in names]
    highest: NDArray[np.float32] = table.scores[:, columns].astype(np.float32).max(axis=1, initial=0)
    return np.nan_to_num(highest, nan=1)


def _is_vehicle_part(name: str) -> bool:
    return name in covered_names("vehicle") and name not in {"vehicle", *descendant_names("vehicle")}
