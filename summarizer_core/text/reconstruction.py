"""Sparse selection on sentences: which ones rebuild the text, and with which of their words."""

from collections.abc import Callable

import numpy as np

from summarizer_core.sparse_selection import Reconstruction, solve_jointly
from summarizer_core.sparse_selection.problem import Floats, Matrix, Rows
from summarizer_core.sparse_selection.ranking import CHOICE, pick_rows, positions, sample, solve_until
from summarizer_core.text.pool import Pool, Settings
from summarizer_core.text.terms import Terms, encoding_costs

_MOST_TARGETS = 3000
_REPETITION_COSINE = 0.7


def sentence_problem(terms: Terms, rows: Rows, targets: Rows, mu: float = 0.0) -> Reconstruction:
    """Rebuild the sentences `targets` from the sentences `rows`. With μ > 0, the Δ term is added."""
    sources, spelled = terms.counts[rows], terms.counts[targets]

    def dissimilarity(block: Rows) -> Floats:
        return mu * encoding_costs(sources[block], spelled)

    return Reconstruction(
        terms.tf_idf[targets],
        atoms=terms.tf_idf[rows],
        diagonal=positions(rows, targets),
        dissimilarity=dissimilarity if mu else None,
    )


def pick_by_reconstruction(
    pool: Pool, words: int, fraction: float, mu: float, tick: Callable[[], None]
) -> list[int]:
    """Take sentences by the norm of their row of A while they fit."""
    problem = sentence_problem(pool.terms, pool.candidates, _targets(pool), mu)
    costs = pool.costs[pool.candidates]
    solved = solve_until(
        problem,
        lambda rows: costs[rows].sum() >= CHOICE * words,
        np.ones(len(costs)),
        fraction=fraction,
        tick=tick,
    )
    picks = pick_rows(problem, *solved, costs, words, twin_cosine=_REPETITION_COSINE)
    return [int(pool.candidates[row]) for row in picks]


def word_scores(pool: Pool, rows: Rows, settings: Settings, mu: float, tick: Callable[[], None]) -> Matrix:
    """Rᵀ for the sentences `rows`: how much each of their terms is needed to rebuild the text."""
    problem = sentence_problem(pool.terms, rows, _targets(pool), mu)
    start, penalties = solve_until(
        problem,
        lambda active: len(active) == len(rows),
        np.ones(len(rows)),
        fraction=settings.fraction,
        tick=tick,
    )
    return solve_jointly(
        problem, penalties, settings.word_penalty * penalties[0], start=start, tick=tick
    ).atoms


def _targets(pool: Pool) -> Rows:
    return sample(np.arange(len(pool.texts)), _MOST_TARGETS)
