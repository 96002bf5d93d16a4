"""The mixtures that come with the library, one for each mode."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

from summarizer_core.measures import Measure
from summarizer_core.mixture import Mixture
from summarizer_core.task import Mode

QUERY_EMPHASIS = Measure("COM", weight=0.35, eta=0.0)
"""Only half of the shots that QFVS's people picked match their query, and someone who types "fish" expects
more. This makes the first matches of each concept worth much, and leaves the rest to η."""


@cache
def qfvs_mixture(mode: Mode) -> Mixture:
    """The model named "qfvs". `scripts/learn_qfvs.py` writes its files."""
    return Mixture.from_json((files("summarizer_core") / "data" / f"{mode}.json").read_text(encoding="utf-8"))


@cache
def default_mixture(mode: Mode) -> Mixture:
    """The model that is used when none is named."""
    learned = qfvs_mixture(mode)
    if mode not in ("query", "joint"):
        return learned
    return replace(learned, components=[*learned.components, QUERY_EMPHASIS])
