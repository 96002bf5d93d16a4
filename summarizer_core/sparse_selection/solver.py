"""Solve the reconstruction problem on a working set of rows that grows until it holds the optimum."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from summarizer_core.checks import Floats, Indices
from summarizer_core.sparse_selection.problem import Reconstruction, row_norms
from summarizer_core.sparse_selection.updates import admm, rows_then_admm, update_rows

_METHODS = {"auto": rows_then_admm, "rows": update_rows, "admm": admm}
_FIRST_ROWS = 16


@dataclass(frozen=True)
class Solution:
    """The non-zero rows of A. The optimum lies between `objective - gap` and `objective`."""

    rows: Indices
    weights: Floats
    objective: float
    gap: float

    @property
    def strengths(self) -> Floats:
        """The norm of each non-zero row, by which items are ranked."""
        return row_norms(self.weights)


def never_cancel() -> None:
    """The `tick` that never cancels."""


def solve(
    problem: Reconstruction,
    penalty: ArrayLike,
    *,
    method: Literal["auto", "rows", "admm"] = "auto",
    tolerance: float = 1e-7,
    steps: int = 2000,
    rounds: int = 100,
    most_rows: int = sys.maxsize,
    start: Solution | None = None,
    tick: Callable[[], None] = never_cancel,
) -> Solution:
    """Solve a reconstruction problem: select a few rows, and the weights by which they rebuild all.

    Parameters
    ----------
    problem : Reconstruction
    penalty : float or array
        λ, or one λ for each row. 0.3–0.6 of `problem.first_pulls.max()` selects about a summary.
    method : {"auto", "rows", "admm"}, default="auto"
        Coordinate descent over rows, ADMM, or the first and then the second.
    tolerance : float, default=1e-7
        Stop when the duality gap is at most this share of the objective.
    steps, rounds, most_rows : int, optional
        Limits on the work: `rounds` working sets of `most_rows` rows, with `steps` steps on each.
    start : Solution, optional
        A solution to start from.
    tick : callable, optional
        Called often. It may raise to cancel.

    Returns
    -------
    Solution

    Examples
    --------
    >>> problem = Reconstruction(np.array([[1.0, 0.0], [0.7, 0.7], [0.0, 1.0]]))
    >>> solve(problem, 0.9 * problem.first_pulls.max()).rows
    array([1])
    """
    penalties = np.broadcast_to(np.asarray(penalty, dtype=np.float64), problem.shape[:1])
    if not (np.isfinite(penalties) & (penalties > 0)).all():
        raise ValueError("penalty must be positive and finite")
    if method not in _METHODS:
        raise ValueError(f"method must be one of {', '.join(_METHODS)}, not {method!r}")
    contenders = problem.contenders(penalties)
    rows = np.arange(0) if start is None else start.rows
    weights = np.zeros((0, problem.shape[1])) if start is None else start.weights
    exhausted = is_full = False
    for round_ in range(rounds + 1):
        tick()
        outside = np.setdiff1d(contenders, rows)
        pulls = problem.pulls(outside, rows, weights) if len(rows) else problem.first_pulls[outside]
        violations = pulls / penalties[outside]
        part = problem.restrict(rows, penalties)
        objective, gap = part.objective_and_gap(weights, float(np.max(violations, initial=0.0)))
        entering = np.argsort(-violations, kind="stable")[: max(_FIRST_ROWS, len(rows))]
        entering = outside[entering[violations[entering] > 1]]
        if gap <= tolerance * objective or (exhausted and not len(entering)) or is_full or round_ == rounds:
            break
        # While rows still enter, precision is wasted: the next ones will move these.
        exhausted = not len(entering)
        goal = tolerance / 2 if exhausted else max(tolerance / 2, 0.003 * gap / objective)
        entering = entering[: max(0, most_rows - len(rows))]
        rows = np.concatenate([rows, entering])
        is_full = len(rows) >= most_rows
        weights = np.vstack([weights, np.zeros((len(entering), problem.shape[1]))])
        weights = _METHODS[method](problem.restrict(rows, penalties), weights, goal, steps, tick)
        alive = weights.any(axis=1)
        rows, weights = rows[alive], weights[alive]
    return Solution(rows, weights, objective, max(gap, 0.0))
