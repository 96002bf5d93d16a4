"""SpOpt as a model: rank the rows of any feature matrix by how much of the rest they rebuild."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from summarizer_core.checks import (
    Floats,
    Indices,
    Matrix,
    checked_count,
    checked_items,
    checked_matrix,
    dense,
)
from summarizer_core.feature_matrix import unit_rows
from summarizer_core.sparse_selection.problem import Reconstruction, as_matrix
from summarizer_core.sparse_selection.solver import Solution, never_cancel, solve

FIRST_FRACTION = 0.5
CHOICE = 2
"""λ falls until the selected rows would fill the summary this many times."""
_FRACTION_STEP = 0.6
_LEAST_FRACTION = 0.005
_MOST_ACTIVE = 128
MOST_TARGETS = 1000
_MOST_CANDIDATES = 4000
# A kept item is nearly free to use, so the others are chosen for what it leaves unexplained.
_KEPT_DISCOUNT = 0.05
_TWIN_COSINE = 0.98


@dataclass(frozen=True)
class Ranking:
    """Items from first to last, each with the norm that its row of A had left; 0 for one that was kept."""

    indices: tuple[int, ...]
    strengths: tuple[float, ...]


def sample(rows: Indices, limit: int) -> Indices:
    """At most `limit` of the rows, in their order, and the same ones every time."""
    if len(rows) <= limit:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), limit, replace=False))]


def positions(rows: Indices, among: Indices) -> Indices:
    """Where each of `rows` stands in the sorted `among`, or −1."""
    return np.where(np.isin(rows, among), np.searchsorted(among, rows), -1)


def solve_until(
    problem: Reconstruction,
    enough: Callable[[Indices], bool],
    prices: Floats,
    *,
    fraction: float = FIRST_FRACTION,
    tick: Callable[[], None] = never_cancel,
) -> tuple[Solution, Floats]:
    """Lower λ from `fraction` of its largest useful value until `enough` rows are selected.

    Row i pays λ × `prices[i]`. Gives the solution and the penalties that it was reached with.
    """
    ceiling = float(np.max(problem.first_pulls / np.maximum(prices, 1.0), initial=0.0)) or 1.0
    solution = None
    while True:
        penalties = fraction * ceiling * prices
        solution = solve(
            problem,
            penalties,
            tolerance=1e-4,
            steps=15,
            rounds=6,
            most_rows=2 * _MOST_ACTIVE,
            start=solution,
            tick=tick,
        )
        fraction *= _FRACTION_STEP
        if enough(solution.rows) or len(solution.rows) >= _MOST_ACTIVE or fraction < _LEAST_FRACTION:
            return solution, penalties


def pick_rows(
    problem: Reconstruction,
    solution: Solution,
    penalties: Floats,
    costs: Floats,
    budget: float,
    *,
    given: int = 0,
    twin_cosine: float = _TWIN_COSINE,
) -> dict[int, float]:
    """Spend the budget on unit-length atoms, by the norm of their rows of A. Gives each pick's norm.

    Similar atoms share one job between them, so an item counts less once a pick resembles it.
    Rows at zero follow by how near they came to entering, and near-copies of picks come last.
    The first `given` atoms count as picked already.
    """
    everything = np.arange(problem.shape[0])
    nearness = problem.pulls(everything, solution.rows, solution.weights) / penalties
    squares = solution.weights**2
    unexplained = np.ones(problem.shape[1])
    is_twin = np.zeros(len(everything), dtype=bool)
    is_free = np.ones(len(everything), dtype=bool)

    def take(row: int) -> None:
        atom = dense(problem.atoms[[row]])[0]
        np.minimum(unexplained, 1 - np.minimum(problem.items @ atom, 1.0), out=unexplained)
        is_twin[problem.atoms @ atom > twin_cosine] = True
        is_free[row] = False

    for row in range(given):
        take(row)
    picks: dict[int, float] = {}
    strengths = np.zeros(len(everything))
    while len(rows := everything[is_free & (costs <= budget)]):
        strengths[solution.rows] = np.sqrt(squares @ unexplained**2)
        rows = rows if is_twin[rows].all() else rows[~is_twin[rows]]
        best = int(rows[np.argmax((strengths if strengths[rows].any() else nearness)[rows])])
        picks[best] = float(strengths[best])
        budget -= costs[best]
        take(best)
    return picks


def rank_rows(
    features: Matrix,
    k: int,
    *,
    exclude: Iterable[int] = (),
    keep: Iterable[int] = (),
    seen: Iterable[int] = (),
) -> Ranking:
    """Pick the k rows from which all rows are best rebuilt. Near-copies of earlier picks go last.

    Parameters
    ----------
    features : array or sparse matrix of shape (n_items, n_features)
        Past 1,000 rows a fixed sample stands for the collection, and past 4,000 also for the candidates.
    k : int
    exclude : list of int, optional
        Rows that are never returned, even if they are in `keep`.
    keep : list of int, optional
        Rows that come first, and count towards k.
    seen : list of int, optional
        Rows that help to rebuild the others, but are not returned.

    Returns
    -------
    Ranking

    Examples
    --------
    >>> features = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1]])
    >>> rank_rows(features, 1).indices
    (1,)
    """
    matrix, k = checked_matrix("features", features)[0], checked_count("k", k)
    everything = np.arange(matrix.shape[0])
    excluded = checked_items("exclude", exclude, len(everything))
    kept = np.setdiff1d(checked_items("keep", keep, len(everything)), excluded, assume_unique=True)
    given = np.union1d(kept, checked_items("seen", seen, len(everything)))
    free = np.delete(everything, np.concatenate([excluded, given]))
    candidates = np.concatenate([given, sample(free, max(_MOST_CANDIDATES, k))])
    targets = sample(everything, MOST_TARGETS)
    items, atoms = (unit_rows(as_matrix(matrix[rows], "features")) for rows in (targets, candidates))
    problem = Reconstruction(items, atoms=atoms, diagonal=positions(candidates, targets))
    prices = np.where(np.arange(len(candidates)) < len(given), _KEPT_DISCOUNT, 1.0)
    wanted = max(0, k - len(kept))
    solved = solve_until(problem, lambda rows: len(rows) >= len(given) + CHOICE * wanted, prices)
    picks = pick_rows(problem, *solved, np.ones(len(candidates)), wanted, given=len(given))
    strengths = dict.fromkeys(kept[:k].tolist(), 0.0)
    strengths |= {int(candidates[row]): norm for row, norm in picks.items()}
    return Ranking(tuple(strengths), tuple(strengths.values()))
