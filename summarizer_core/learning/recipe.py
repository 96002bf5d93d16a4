"""The settings of a training run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args, get_type_hints

from summarizer_core.checks import checked_amount, checked_count
from summarizer_core.task import Mode

_STANDARD_COMPONENTS: dict[Mode, Sequence[str]] = {
    "generic": ("GC", "FL", "LogDet", "PSC"),
    "query": ("GC", "FL", "GCQ", "GCMI", "FL1MI"),
    "private": ("GCCG", "FL", "LogDet", "PSCCG", "FLCG"),
    "joint": ("GCCG", "FL", "GCQ", "GCMI", "FLCMI"),
}
_PAPER_GENERIC = ("GC", "FL", "LogDet", "SC")
_PAPER_COMPONENTS: dict[Mode, Sequence[str]] = {
    "generic": _PAPER_GENERIC,
    "query": (*_PAPER_GENERIC, "GCMI", "FL1MI", "FL2MI", "LogDetMI", "SCMI", "PSCMI", "COM"),
    "private": (*_PAPER_GENERIC, "GCCG", "FLCG", "SCCG", "PSCCG"),
    "joint": (*_PAPER_GENERIC, "SCCMI", "PSCCMI", "FLCMI", "LogDetCMI"),
}


@dataclass(frozen=True)
class Recipe:
    name: str = "standard"
    components: Mapping[Mode, Sequence[str]] = field(default_factory=_STANDARD_COMPONENTS.copy)
    """The measures that a mixture may hold, besides those of its start."""
    start: Literal["shipped", "even", "xavier"] = "shipped"
    """The default mixture; values that owe nothing to any data; or random ones."""
    descent: Literal["adam", "nesterov"] = "adam"
    """Adam holds the first weight and is drawn to the start. Nesterov moves all and is drawn to zero."""
    epochs: int = 20
    batch: int = 4
    """Tasks a step."""
    rate: float = 0.15
    regularization: float = 10.0
    """With Adam, the number of summaries that it takes to move a parameter by a factor of e."""
    margin: Literal["f", "recall"] = "f"
    margin_scales: Sequence[float] = (0.25, 0.06)
    """The margin is a scale × (1 − V-ROUGE). The epochs are shared out into one stage for each scale.

    A wide margin suits summaries that disagree, and a narrow one those that agree.
    """
    keep_best: bool = True
    """Return the start or the end of a stage, whichever has the highest F on the examples, not the last."""
    eta_and_nu: bool = True
    """False holds them at 1."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("start", "descent", "margin"):
            choices = get_args(get_type_hints(Recipe)[name])
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}")
        for name in ("epochs", "batch"):
            if not checked_count(name, getattr(self, name)):
                raise ValueError(f"{name} must be 1 or more")
        checked_count("seed", self.seed)
        for name in ("rate", "regularization"):
            checked_amount(name, getattr(self, name))
        if not [checked_amount("margin_scales", scale) for scale in self.margin_scales]:
            raise ValueError("margin_scales must hold one number or more")

    @property
    def passes(self) -> int:
        """Over the examples: the epochs, and one for each mixture among which the best is chosen."""
        return self.epochs + self.keep_best * (len(self.margin_scales) + 1)

    def but(self, **changes: Any) -> "Recipe":
        return replace(self, **changes)


STANDARD = Recipe()
PAPER = Recipe(
    "paper",
    _PAPER_COMPONENTS,
    start="xavier",
    descent="nesterov",
    batch=1,
    rate=0.01,
    regularization=0.001,
    margin="recall",
    margin_scales=(1.0,),
    keep_best=False,
)
RECIPES = {recipe.name: recipe for recipe in (STANDARD, PAPER)}
