"""The mixtures that come with the library, one for each mode."""

from functools import cache
from importlib.resources import files

from summarizer_core.measures import Measure
from summarizer_core.mixture import Mixture
from summarizer_core.task import Mode

_GENERIC = (
    Measure("VisualCoverage", 1.0),
    Measure("Quality", 0.9),
    Measure("TimeCoverage", 0.2),
    Measure("Redundancy", 0.4, lam=0.5),
)
_QUERY = (Measure("Relevance", 4.5), Measure("MatchCoverage", 1.0))
_AVOIDING = (Measure("Avoidance", 1.0),)
_DEFAULTS: dict[Mode, tuple[Measure, ...]] = {
    "generic": _GENERIC,
    "query": (*_GENERIC, *_QUERY),
    "private": (*_GENERIC, *_AVOIDING),
    "joint": (*_GENERIC, *_QUERY, *_AVOIDING),
}


@cache
def default_mixture(mode: Mode) -> Mixture:
    """Return the mixture that is used when no model is named."""
    about = {"trained_on_human_summaries": False, "source": "set by eye on photo albums"}
    return Mixture(_DEFAULTS[mode], mode, about)


@cache
def qfvs_mixture(mode: Mode) -> Mixture:
    """Return the mixture of the model named "qfvs". `scripts/learn_qfvs.py` writes its files."""
    return Mixture.from_json((files("summarizer_core") / "data" / f"{mode}.json").read_text(encoding="utf-8"))
