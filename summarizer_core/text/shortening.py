"""Compress some sentences of a pool, with the word scores of the joint optimization."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from summarizer_core.checks import Floats, Indices
from summarizer_core.text.compression import BigramScore, Compression, compress
from summarizer_core.text.parser import Parse
from summarizer_core.text.pool import Pool
from summarizer_core.text.terms import frequencies
from summarizer_core.text.tree import build_tree

_THRESHOLD = 0.01


def shorten(
    pool: Pool,
    rows: Indices,
    scores: Mapping[int, Floats],
    protected: Sequence[int],
    parse: Parse,
    tick: Callable[[], None],
) -> dict[int, Compression]:
    """`scores` holds a column of R for most of `rows`. Words in the `protected` columns always stay."""
    bigram = _bigram_score(pool)
    columns_in = cache(pool.terms.columns_in)
    shortened = {}
    trees = map(build_tree, parse([pool.texts[row] for row in rows]))
    for row, tree in zip(rows.tolist(), trees, strict=True):
        tick()
        column_scores = scores[row].copy() if row in scores else np.zeros(len(pool.terms.columns))
        # A sentence that rebuilds no other has no scores, and loses all that the grammar can spare.
        threshold = _THRESHOLD * (float(np.linalg.norm(column_scores)) or 1.0)
        column_scores[list(protected)] = threshold * len(tree)
        by_node = [float(column_scores[columns_in(node.text)].sum()) for node in tree]
        shortened[row] = compress(tree, by_node, threshold, bigram)
    return shortened


def _bigram_score(pool: Pool) -> BigramScore:
    """In how many other sentences two words are neighbours. Punctuation follows and precedes anything."""
    counts, stems = pool.terms.pairs
    repeated = np.flatnonzero(frequencies(counts) > 1)
    table = dict(zip(map(tuple, stems[repeated].tolist()), frequencies(counts)[repeated] - 1, strict=True))

    def score(first: str, second: str) -> float:
        return float(table.get(tuple(pool.terms.columns_in(f"{first} {second}")), 0.0))

    return score
