"""Sparse selection on sentences: which ones rebuild the text, and with which of their words."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from summarizer_core.checks import Floats, Indices
from summarizer_core.sparse_selection import Reconstruction, solve_jointly
from summarizer_core.sparse_selection.ranking import CHOICE, pick_rows, positions, sample, solve_until
from summarizer_core.text.pool import Pool, Settings
from summarizer_core.text.terms import Terms, encoding_costs

_MOST_CANDIDATES = 10_000
_MOST_TARGETS = 2000
_MOST_WORD_TARGETS = 1000
_SCORED_SHARE = 0.9
_REPETITION_COSINE = 0.7


def sentence_problem(terms: Terms, rows: Indices, targets: Indices, mu: float = 0.0) -> Reconstruction:
    """Rebuild the sentences `targets` from the sentences `rows`. With μ > 0, the Δ term is added."""
    sources, spelled = terms.counts[rows], terms.counts[targets]

    def dissimilarity(block: Indices) -> Floats:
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
    candidates = sample(pool.candidates, _MOST_CANDIDATES)
    targets = sample(np.arange(len(pool.texts)), _MOST_TARGETS)
    problem = sentence_problem(pool.terms, candidates, targets, mu)
    costs = pool.costs[candidates]
    solved = solve_until(
        problem,
        lambda rows: costs[rows].sum() >= CHOICE * words,
        np.ones(len(costs)),
        fraction=fraction,
        tick=tick,
    )
    picks = pick_rows(problem, *solved, costs, words, twin_cosine=_REPETITION_COSINE)
    return [int(candidates[row]) for row in picks]


def word_scores(
    pool: Pool, rows: Indices, settings: Settings, mu: float, tick: Callable[[], None]
) -> dict[int, Floats]:
    """Columns of R: how much each term of a sentence is needed to rebuild the text.

    λ falls until nearly all of `rows` are selected. The others have no scores.
    """
    targets = sample(np.arange(len(pool.texts)), _MOST_WORD_TARGETS)
    start, penalties = solve_until(
        sentence_problem(pool.terms, rows, targets, mu),
        lambda active: len(active) >= _SCORED_SHARE * len(rows),
        np.ones(len(rows)),
        fraction=settings.fraction,
        tick=tick,
    )
    selected = rows[start.rows]
    joint = solve_jointly(
        sentence_problem(pool.terms, selected, targets, mu),
        penalties[0],
        settings.word_penalty * penalties[0],
        start=replace(start, rows=np.arange(len(selected))),
        tick=tick,
    )
    return dict(zip(selected.tolist(), joint.atoms.toarray(), strict=True))
