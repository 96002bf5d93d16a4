"""SpOpt as a model: rank the rows of any feature matrix by how much of the rest they rebuild."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from summarizer_core.sparse_selection.problem import (
    Floats,
    Matrix,
    Reconstruction,
    Rows,
    as_matrix,
    dense,
    row_norms,
)
from summarizer_core.sparse_selection.solver import Solution, carry_on, solve

FIRST_FRACTION = 0.5
_FRACTION_STEP = 0.6
_LEAST_FRACTION = 0.005
_MOST_ACTIVE = 200
_MOST_TARGETS = 1000
_MOST_CANDIDATES = 4000
# A kept item is nearly free to use, so the others are chosen for what it leaves unexplained.
_KEPT_DISCOUNT = 0.05
_TWIN_COSINE = 0.98


@dataclass(frozen=True)
class Ranking:
    """Items from first to last, each with the norm of its row of A (0 if the solver left it out)."""

    indices: tuple[int, ...]
    strengths: tuple[float, ...]


def unit_rows(matrix: Matrix) -> Matrix:
    norms = row_norms(matrix)
    return sparse.diags_array(1 / np.where(norms > 0, norms, 1.0)) @ matrix


def sample(rows: Rows, limit: int) -> Rows:
    """At most `limit` of the rows, in their order, and the same ones every time."""
    if len(rows) <= limit:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), limit, replace=False))]


def positions(rows: Rows, among: Rows) -> Rows:
    """Where each of `rows` stands in the sorted `among`, or −1."""
    return np.where(np.isin(rows, among), np.searchsorted(among, rows), -1)


def solve_until(
    problem: Reconstruction,
    enough: Callable[[Rows], bool],
    prices: Floats,
    *,
    fraction: float = FIRST_FRACTION,
    tick: Callable[[], None] = carry_on,
) -> tuple[Solution, Floats]:
    """Lower λ from `fraction` of its largest useful value until `enough` rows are selected.

    Row i pays λ × `prices[i]`. Gives the solution and the penalties that it was reached with.
    """
    ceiling = float(np.max(problem.first_pulls / np.maximum(prices, 1.0), initial=0.0)) or 1.0
    solution = None
    while True:
        penalties = fraction * ceiling * prices
        solution = solve(problem, penalties, tolerance=1e-4, steps=24, start=solution, tick=tick)
        fraction *= _FRACTION_STEP
        if enough(solution.rows) or len(solution.rows) >= _MOST_ACTIVE or fraction < _LEAST_FRACTION:
            return solution, penalties


def order_rows(problem: Reconstruction, solution: Solution, penalties: Floats) -> tuple[Rows, Floats]:
    """Every row from first to last, and every row's strength. Rows at zero follow by how near they came."""
    strengths = np.zeros(problem.shape[0])
    strengths[solution.rows] = solution.strengths
    pulls = problem.pulls(np.arange(problem.shape[0]), solution.rows, solution.weights)
    return np.lexsort((-pulls / penalties, -strengths)), strengths


def rank_rows(
    features: Matrix,
    k: int,
    *,
    exclude: Iterable[int] = (),
    keep: Iterable[int] = (),
    seen: Iterable[int] = (),
) -> Ranking:
    """The k rows of `features` (dense or sparse, of any sign) that best rebuild all rows.

    `keep` comes first and counts towards k. `seen` rows help to rebuild but are not returned.
    `exclude` is never returned, and beats `keep`. Near-copies of earlier picks go last.
    Past 1,000 rows a fixed sample stands for the collection, and past 4,000 also for the candidates.
    """
    matrix = as_matrix(features, "features")
    if k < 0:
        raise ValueError("k must not be negative")
    everything = np.arange(matrix.shape[0])
    excluded = _checked(exclude, everything, "exclude")
    kept = [row for row in _checked(keep, everything, "keep") if row not in excluded]
    given = np.union1d(kept, list(_checked(seen, everything, "seen"))).astype(np.intp)
    free = np.setdiff1d(everything, [*excluded, *given])
    candidates = np.concatenate([given, sample(free, max(_MOST_CANDIDATES, k))])
    targets = sample(everything, _MOST_TARGETS)
    atoms = unit_rows(matrix[candidates])
    problem = Reconstruction(unit_rows(matrix[targets]), atoms=atoms, diagonal=positions(candidates, targets))
    is_given = np.arange(len(candidates)) < len(given)
    wanted = min(max(0, k - len(kept)), len(free))

    def enough(rows: Rows) -> bool:
        return len(_without_twins(atoms, rows[~is_given[rows]], len(given), wanted)) >= wanted

    order, strengths = order_rows(
        problem, *solve_until(problem, enough, np.where(is_given, _KEPT_DISCOUNT, 1))
    )
    order = order[~is_given[order]]
    picks = list(dict.fromkeys([*_without_twins(atoms, order, len(given), wanted), *order.tolist()]))[:wanted]
    picks = [*np.searchsorted(given, kept).tolist(), *picks][:k]
    return Ranking(tuple(candidates[picks].tolist()), tuple(strengths[picks].tolist()))


def _without_twins(atoms: Matrix, order: Rows, given: int, wanted: int) -> list[int]:
    """The first `wanted` of `order` that copy neither each other nor the first `given` atoms.

    Copies rebuild each other perfectly, so the solver likes to select both.
    """
    picks: list[int] = []
    is_twin = (dense(atoms @ atoms[:given].T) > _TWIN_COSINE).any(axis=1)
    for row in order.tolist():
        if len(picks) == wanted:
            break
        if not is_twin[row]:
            picks.append(row)
            is_twin |= atoms @ dense(atoms[[row]])[0] > _TWIN_COSINE
    return picks


def _checked(rows: Iterable[int], everything: Rows, name: str) -> dict[int, None]:
    """The rows as an ordered set."""
    unique = dict.fromkeys(int(row) for row in rows)
    if not all(0 <= row < len(everything) for row in unique):
        raise ValueError(f"{name} must hold row numbers from 0 to {len(everything) - 1}")
    return unique
