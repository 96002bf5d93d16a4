"""Compress sentences by the paper's Algorithm 2: keep the best-scoring subtree that the grammar allows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from summarizer_core.checks import Floats, Indices
from summarizer_core.text.grammar import is_clause, may_delete, may_stand_alone
from summarizer_core.text.pool import Pool
from summarizer_core.text.terms import frequencies
from summarizer_core.text.tree import Node, Parse, build_tree

BigramScore: TypeAlias = Callable[[str, str], float]
"""How smoothly one lower-case word follows another. "" is punctuation or an end of the sentence."""

LONGEST_TREE = 200
_PAUSES = frozenset([",", ";", ":", "-", "--", "–", "—"])
_THRESHOLD = 0.01


@dataclass(frozen=True)
class Piece:
    """A stretch of a sentence with its following space. A sentence's pieces join to the whole of it."""

    text: str
    is_kept: bool = True


@dataclass(frozen=True)
class Compression:
    text: str
    pieces: tuple[Piece, ...]


def compress(
    sentence: list[Node], scores: Sequence[float], threshold: float, bigram: BigramScore
) -> Compression:
    """Delete the branches whose mean score is under `threshold`, then read off the best clause.

    A sentence that the parser made no sense of stays whole.
    """
    roots = [node for node in sentence if node.head is None]
    is_sound = len(roots) == 1 and is_clause(roots[0]) and all(node.label != "dep" for node in sentence)
    if not is_sound or len(sentence) > LONGEST_TREE:
        return _render(sentence, set(sentence))
    pruning = _Pruning(sentence, scores, threshold, bigram)
    pruning.visit(roots[0])
    clause = pruning.best or roots[0]
    words = pruning.kept & set(clause.subtree())
    if clause.head is not None:
        words -= set(clause.having("mark"))
    return _render(sentence, words | _punctuation(sentence, words))


class _Pruning:
    def __init__(
        self, sentence: list[Node], scores: Sequence[float], threshold: float, bigram: BigramScore
    ) -> None:
        self._sentence, self._scores, self._threshold, self._bigram = sentence, scores, threshold, bigram
        self.kept = {node for node in sentence if not node.is_punctuation}
        self.best: Node | None = None
        self._best_score = 0.0

    def visit(self, node: Node) -> tuple[float, int]:
        """Prune below the node, and give the score and the length of what is left."""
        score, cost = (0.0, 0) if node.is_punctuation else (self._scores[node.index], 1)
        for child in node.children:
            best_before = self.best, self._best_score
            child_score, child_cost = self.visit(child)
            if child_score < self._threshold * child_cost and self._delete(child):
                self.best, self._best_score = best_before
            else:
                score, cost = score + child_score, cost + child_cost
        if score > self._best_score and may_stand_alone(node, self._sentence):
            self.best, self._best_score = node, score
        return score, cost

    def _delete(self, branch: Node) -> bool:
        if not may_delete(branch, self._sentence):
            return False
        assert branch.head is not None
        going = self.kept & {*branch.subtree(), *_companions(branch, branch.head)}
        if not going or not self._stays_smooth(going):
            return False
        self.kept -= going
        return True

    def _stays_smooth(self, going: set[Node]) -> bool:
        """Whether the words that a deletion joins are as common a pair as the rarer pair that it splits."""
        visible = [node for node in self._sentence if node in self.kept or node.is_punctuation]
        words = ["", *("" if node.is_punctuation else node.word for node in visible), ""]
        places = [place for place, node in enumerate(visible, 1) if node in going]
        first, last = places[0], places[-1]
        before, after = words[first - 1], words[last + 1]
        broken = min(self._bigram(before, words[first]), self._bigram(words[last], after))
        return before == after == "" or self._bigram(before, after) >= broken


def _companions(branch: Node, head: Node) -> list[Node]:
    """Find what must be deleted with the branch: a conjunct's "and", or the rest of "as … as possible"."""
    if branch.label == "conj":
        return head.having("cc")
    halves = [node for node in head.children if node.word == "as"] if branch.word == "as" else []
    return [node for half in halves for node in half.subtree()]


def _punctuation(sentence: list[Node], words: set[Node]) -> set[Node]:
    """The punctuation that is still needed between the kept words."""
    edges = [-1, *sorted(node.index for node in words), len(sentence)]
    marks: set[Node] = set()
    for left, right in pairwise(edges):
        gap = sentence[left + 1 : right]
        cut = [place for place, node in enumerate(gap) if not node.is_punctuation]
        if not cut:
            marks.update(gap)
            continue
        before, after = gap[: cut[0]], gap[cut[-1] + 1 :]
        if before and after and (before[-1].text, after[0].text) in (("(", ")"), (",", ",")):
            opens_sentence = left >= 0 and sentence[left].head is not None and _opens(sentence[left], right)
            before, after = before if opens_sentence and after[0].text == "," else before[:-1], after[1:]
        if left < 0:
            before, after = [], [node for node in after if node.text not in _PAUSES]
        elif right == len(sentence):
            before = [node for node in before if node.text not in _PAUSES and node.text not in "(["]
        elif sentence[left].label in ("cc", "mark"):
            after = [node for node in after if node.text not in _PAUSES]
        marks.update(before, after)
    return marks


def _opens(last: Node, following: int) -> bool:
    """Whether `last` ends an opening phrase, whose comma is needed whatever goes after it."""
    return any(
        node.label in ("advcl", "prep", "ccomp") and node.head is not None and node.head.index >= following
        for node in last.lineage()
    )


def _render(sentence: list[Node], kept: set[Node]) -> Compression:
    pieces: list[Piece] = []
    text = ""
    for node in sentence:
        is_kept = node in kept
        stretch = pieces.pop().text if pieces and pieces[-1].is_kept == is_kept else ""
        pieces.append(Piece(stretch + node.text + node.space, is_kept))
        if is_kept:
            text += node.text + node.space
        elif text:
            text = text.rstrip() + node.space  # the last dropped token knows whether a space comes next
    first = min(kept, key=lambda node: node.index, default=None)
    if first is not None and first.index and first.text.islower():
        text = text[0].upper() + text[1:]
    return Compression(text.strip(), tuple(pieces))


def shorten(
    pool: Pool,
    rows: Indices,
    scores: Mapping[int, Floats],
    protected: Sequence[int],
    parse: Parse,
    tick: Callable[[], None],
) -> dict[int, Compression]:
    """Compress the sentences `rows`. `scores` has their word scores; `protected` words always stay."""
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
    """Return a function that counts the other sentences in which two words are neighbours."""
    counts, stems = pool.terms.pairs
    repeated = np.flatnonzero(frequencies(counts) > 1)
    table = dict(zip(map(tuple, stems[repeated].tolist()), frequencies(counts)[repeated] - 1, strict=True))

    def score(first: str, second: str) -> float:
        return float(table.get(tuple(pool.terms.columns_in(f"{first} {second}")), 0.0))

    return score
