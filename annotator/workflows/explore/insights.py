"""What a summary is like, and how that changes with η or ν."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from annotator.study.explore.photo_map import lay_out
from annotator.study.explore.request import SummaryRequest
from annotator.study.project.photos import Photo
from annotator.study.project.signals import EPOCH
from annotator.study.wording import SYMBOLS, counted
from annotator.workflows.explore.explorer import Explorer, PhotoSummary
from summarizer_core import MEASURES, PRESENT, Measure, Mode, Model, parameters_in_use
from summarizer_core.measures import PARAMETERS, Parameter


@dataclass(frozen=True)
class Curves:
    parameter: Parameter
    values: Sequence[float]
    qualities: dict[str, list[float]]
    """For each quality, its level at each value."""


@dataclass(frozen=True)
class PickReasons:
    headline: str
    details: list[str]
    stands_for: list[Photo]


def reasons(result: PhotoSummary, place: int) -> PickReasons:
    """Say in plain words why the summary holds the pick at `place`."""
    photo, others, burst = result.photos[place], result.stands_for(place), result.group_of(place)
    details = []
    if not result.matches[place]:
        details.append("Does not clearly match the query")
    if len(burst) > 1:
        rank = "Sharpest" if result.is_sharpest(place) else "Best" if burst[0] == photo else "One"
        details.append(f"{rank} of {len(burst)} near-duplicates")
    if shown := [name for name, score in result.concepts(place) if score >= PRESENT]:
        details.append(f"Shows {', '.join(shown)}")
    if not math.isnan(taken := result.features.times[result.summary.indices[place]]):
        details.append(f"Taken {EPOCH + timedelta(seconds=taken):%d %b %Y, %H:%M}")
    role = f"stands for {counted(len(others), 'other')}" if others else "is the only one of its kind"
    headline = f"Photo {place + 1} {role}"
    return PickReasons(headline, details, others)


def qualities(result: PhotoSummary) -> dict[str, float]:
    """Mean similarities, each in 0–1. Those that the request gives no meaning are left out."""
    picks, summarizer = result.summary.indices, result.features.summarizer
    if not picks:
        return {}
    task = summarizer.task(**result.arguments)
    similar = summarizer.collection.rows(np.array(picks))
    pairs = math.comb(len(picks), 2)
    found = {
        "coverage": float(similar.max(axis=0).mean()),
        "diversity": 1 - float(np.triu(similar[:, picks], 1).sum()) / pairs if pairs else 1.0,
    }
    if len(task.query):
        found["relevance"] = float(task.query.nearest[picks].mean())
    if len(task.conditioning):
        found["closeness to avoided"] = float(task.conditioning.nearest[picks].mean())
    return found


def curves(
    explorer: Explorer,
    request: SummaryRequest,
    parameter: Parameter,
    values: Sequence[float],
    wanted: Callable[[], bool],
) -> Curves | None:
    """Solve the request at each value. Gives up, with None, once the answer is no longer `wanted`."""
    levels = []
    for value in values:
        if not wanted():
            return None
        levels.append(qualities(explorer.summarize(with_parameter(request, parameter, value))))
    return Curves(parameter, values, {name: [level[name] for level in levels] for name in levels[0]})


def with_parameter(request: SummaryRequest, parameter: Parameter, value: float | None) -> SummaryRequest:
    values = {"lam": request.lam, "eta": request.eta, "nu": request.nu, parameter: value}
    return replace(request, lam=values["lam"], eta=values["eta"], nu=values["nu"])


def photo_map(result: PhotoSummary) -> NDArray[np.float32]:
    """A place in the unit square for each photo, alike ones close together."""
    features = result.features
    return lay_out(features.matrix if features.embeddings is None else features.embeddings)


@dataclass(frozen=True)
class ParameterRole:
    """What λ, η or ν means for the model in use."""

    usual: float
    """The value that the model has by itself: 1 for a mixture, whose own values the parameter multiplies."""
    multiplies: bool
    idle: str
    """Why it does nothing now, if so."""


def parameter_roles(model: Model, mode: Mode) -> dict[Parameter, ParameterRole]:
    now, at_most = parameters_in_use(model, mode), parameters_in_use(model, "joint")
    measure = Measure(model) if isinstance(model, str) and model in MEASURES else None
    missing = {"eta": "Needs a query.", "nu": "Needs something to avoid."}
    found = {}
    for name in PARAMETERS:
        lacking = f"{model if isinstance(model, str) else 'This mixture'} has no {SYMBOLS[name]}."
        idle = (
            ""
            if name in now
            else missing.get(name, "Not used for this request.")
            if name in at_most
            else lacking
        )
        found[name] = ParameterRole(getattr(measure, name) if measure else 1.0, measure is None, idle)
    return found
