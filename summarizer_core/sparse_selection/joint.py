"""Select sentences and their words together, by block coordinate descent over A and R.

min ½‖D − RA‖²_F + λ Σᵢ‖row i of A‖₂ + λ₂ Σᵢ‖Rᵢ‖₁        A, R ≥ 0, diag(A) = 0, R within D's support
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from summarizer_core.checks import Floats, Matrix
from summarizer_core.sparse_selection.problem import Reconstruction
from summarizer_core.sparse_selection.solver import Solution, never_cancel, solve

_ROW_SWEEPS = 10
_WORD_SWEEPS = 5


@dataclass(frozen=True)
class JointSolution:
    """A, the sparse sentences Rᵀ, and the joint objective at the start and after each round."""

    selection: Solution
    atoms: Matrix
    objectives: tuple[float, ...]


def solve_jointly(
    problem: Reconstruction,
    penalty: ArrayLike,
    word_penalty: float,
    *,
    start: Solution | None = None,
    rounds: int = 10,
    tolerance: float = 1e-4,
    tick: Callable[[], None] = never_cancel,
) -> JointSolution:
    """Select sentences and their words, by updating A and R in turn. The objective never rises.

    Parameters
    ----------
    problem, penalty, start, tick
        As for `solve`.
    word_penalty : float
        λ₂. A higher value keeps fewer words.
    rounds : int, default=10
        The most updates of R.
    tolerance : float, default=1e-4
        Stop when a round lowers the objective by less than this share.

    Returns
    -------
    JointSolution

    Examples
    --------
    >>> problem = Reconstruction(np.array([[1.0, 0.0], [0.7, 0.7], [0.0, 1.0]]))
    >>> objectives = solve_jointly(problem, 0.5, 0.01).objectives
    >>> objectives[-1] <= objectives[0]
    True
    """
    if not word_penalty >= 0:
        raise ValueError("word_penalty must not be negative")
    items, originals = sparse.csr_array(problem.items), sparse.csr_array(problem.atoms)
    selection = solve(problem, penalty, tolerance=tolerance, steps=_ROW_SWEEPS, start=start, tick=tick)
    atoms = originals
    objectives = [selection.objective + word_penalty * float(abs(atoms).sum())]
    for round_ in range(rounds):
        atoms = _update_words(items, originals, atoms, selection, word_penalty)
        step = Reconstruction(
            items, atoms=atoms, diagonal=problem.diagonal, dissimilarity=problem.dissimilarity
        )
        selection = solve(
            step, penalty, method="rows", tolerance=tolerance, steps=_ROW_SWEEPS, start=selection, tick=tick
        )
        objectives.append(selection.objective + word_penalty * float(atoms.sum()))
        if round_ and objectives[-2] - objectives[-1] <= tolerance * objectives[-1]:
            break
    return JointSolution(selection, atoms, tuple(objectives))


def _update_words(
    items: Matrix, originals: Matrix, atoms: Matrix, selection: Solution, penalty: float
) -> Matrix:
    """The R step. With the other columns fixed, a column's LASSO has a closed form.

    A sentence whose row of A is zero rebuilds nothing, so its column of R is zero too.
    """
    rows, weights = selection.rows, selection.weights
    terms = np.unique(originals[rows].indices)
    support = originals[rows][:, terms].toarray() != 0
    words: Floats = atoms[rows][:, terms].toarray()
    demand = weights @ items[:, terms] - penalty
    usage = weights @ weights.T
    for _ in range(_WORD_SWEEPS):
        for row, coupling in enumerate(usage):
            best = words[row] + (demand[row] - coupling @ words) / coupling[row]
            words[row] = np.maximum(best, 0.0) * support[row]
    row_at, term_at = np.nonzero(words)
    return sparse.csr_array((words[row_at, term_at], (rows[row_at], terms[term_at])), shape=originals.shape)
