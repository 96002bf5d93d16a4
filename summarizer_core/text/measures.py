"""The submodular measures on sentences, through `Summarizer` with words as costs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from summarizer_core import Measure, Summarizer
from summarizer_core.checks import Matrix
from summarizer_core.sparse_selection.ranking import sample
from summarizer_core.text.pool import Pool, Settings
from summarizer_core.text.terms import frequencies

_MOST_CONDITIONING = 200
# To these measures a sentence covers itself however little it says, so shortness must count for little.
_COST_EXPONENT = 0.3
# These give no credit for a sentence that has no word of the query, so it needs no similarities.
_CAPPED_BY_QUERY = ("FL1MI", "FLCMI")


@dataclass(frozen=True)
class Steering:
    """Words or phrases to be about, to keep away from, and to bar."""

    query: Sequence[str] = ()
    avoid: Sequence[str] = ()
    private: Sequence[str] = ()
    eta: float = 1.0
    nu: float = 1.0


def pick_by_coverage(pool: Pool, words: int, settings: Settings) -> list[int]:
    """Pick by set cover of words and word pairs, weighted by √(the other sentences that have each)."""
    terms = pool.terms
    pairs, stems = terms.pairs
    concepts = sparse.hstack([terms.counts, pairs], format="csr").sign()
    word_worth = np.where(terms.is_content, 1.0, settings.function_word_weight)
    worth = np.concatenate([word_worth, settings.pair_weight * np.sqrt(word_worth[stems].prod(axis=1))])
    weights = worth * np.sqrt(frequencies(concepts) - 1)
    weights[concepts[pool.seen].indices] = 0
    useful = np.flatnonzero(weights) if weights.any() else np.arange(len(weights))
    summary = Summarizer(concepts[pool.candidates][:, useful]).summarize(
        model=Measure("SC", concept_weights=weights[useful].tolist()),
        costs=pool.costs[pool.candidates],
        budget=words,
        cost_exponent=settings.cost_exponent,
    )
    return [int(pool.candidates[row]) for row in summary.indices]


def pick_by_measure(pool: Pool, words: int, name: str, steering: Steering) -> list[int]:
    """Pick with the named measure: on tf-idf rows if it uses similarities, or else on stems."""
    measure, terms = Measure(name, eta=steering.eta, nu=steering.nu), pool.terms
    on_concepts = measure.traits.objective.on_concepts
    features = terms.tf_idf.sign() if on_concepts else terms.tf_idf
    shunned = terms.mentioning(steering.avoid)
    allowed, unshunned = pool.candidates, np.setdiff1d(pool.candidates, shunned)
    if steering.nu >= 1 and len(unshunned):  # a sentence in P gains nothing, and must not slip in as filler
        allowed = unshunned
    avoid: Matrix = terms.indicators([*steering.avoid, *steering.private])
    rows, seen = np.arange(len(pool.texts)), sample(pool.seen, _MOST_CONDITIONING)
    if name in _CAPPED_BY_QUERY:
        rows = np.union1d(terms.touching(steering.query), seen)
    summary = Summarizer(features[rows]).summarize(
        model=measure,
        query=terms.indicators(steering.query),
        avoid=avoid if on_concepts else sparse.vstack([avoid, features[sample(shunned, _MOST_CONDITIONING)]]),
        seen=np.searchsorted(rows, seen),
        exclude=np.flatnonzero(~np.isin(rows, allowed)),
        costs=np.maximum(pool.costs[rows], 1),
        budget=words,
        cost_exponent=_COST_EXPONENT,
    )
    return [int(rows[row]) for row in summary.indices]
