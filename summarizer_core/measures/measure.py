"""A measure by name, with its parameters, and the table of names."""

import difflib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

import numpy as np

from summarizer_core.checks import Floats, checked_amount, finite_range, real_array

if TYPE_CHECKING:
    from summarizer_core.measures.objective import Objective

Parameter = Literal["lam", "eta", "nu"]
PARAMETERS: tuple[Parameter, ...] = get_args(Parameter)

CONCAVE: dict[str, Callable[[Floats], Floats]] = {
    "sqrt": np.sqrt,
    "log1p": np.log1p,
    "inverse": lambda total: total / (1 + total),
}


@dataclass(frozen=True)
class Traits:
    """What a name stands for."""

    objective: "type[Objective]"
    query: bool
    conditioning: bool
    parameters: tuple[Parameter, ...]


MEASURES: dict[str, Traits] = {}

Registered = TypeVar("Registered", bound="type[Objective]")


def register(
    name: str, *parameters: Parameter, query: bool = False, conditioning: bool = False
) -> Callable[[Registered], Registered]:
    """Make an `Objective` known as `name`, saying which parameters it reads and whether it reads Q and P."""

    def decorate(objective: Registered) -> Registered:
        MEASURES[name] = Traits(objective, query, conditioning, parameters)
        return objective

    return decorate


@dataclass(frozen=True)
class Measure:
    """A named measure with its parameters, and its weight when it is part of a mixture."""

    name: str
    weight: float = 1.0
    lam: float = 0.5
    eta: float = 1.0
    nu: float = 1.0
    epsilon: float = 1.0
    psi: str | Callable[[Floats], Floats] = "sqrt"
    concept_weights: Sequence[float] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or self.name not in MEASURES:
            names = {name.lower(): name for name in MEASURES}
            near = [names[name] for name in difflib.get_close_matches(str(self.name).lower(), names)]
            raise ValueError(f"model {self.name!r} is no measure; try {', '.join(near or MEASURES)}")
        for name in ("weight", *PARAMETERS, "epsilon"):
            given = getattr(self, name)
            if type(given) is not float or not 0 < given < math.inf:  # learning makes thousands a second
                object.__setattr__(self, name, checked_amount(name, given, positive=name == "epsilon"))
        if not callable(self.psi) and self.psi not in tuple(CONCAVE):
            raise ValueError(f"psi must be a function or one of {', '.join(CONCAVE)}, not {self.psi!r}")
        if self.concept_weights is not None:
            weights = real_array("concept_weights", self.concept_weights)
            if weights.ndim != 1 or finite_range("concept_weights", weights)[0] < 0:
                raise ValueError("concept_weights must be one number, 0 or more, for each concept")
            object.__setattr__(self, "concept_weights", tuple(weights.astype(float).tolist()))

    @property
    def traits(self) -> Traits:
        return MEASURES[self.name]

    def at(self, weight: float, lam: float, eta: float, nu: float) -> "Measure":
        """The same measure with other values of what can be learned."""
        return Measure(self.name, weight, lam, eta, nu, self.epsilon, self.psi, self.concept_weights)

    def parameters_in_use(self, *, query: bool, conditioning: bool) -> set[Parameter]:
        """Those of λ, η and ν that change the value, given whether there are query and conditioning rows."""
        if self.traits.query and not query:
            return set()
        return {name for name in self.traits.parameters if name != "nu" or conditioning}
