"""Which sentences a private term bars."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from summarizer_core.text.terms import fold, stem

_PIECE = re.compile(r"[^\W_]+")
_HYPHEN = re.compile("[-‐‑]")
# "Ann" inside "planning" is chance; "falcon" inside "#projectfalcon" is not, and nor is
# a name in a script that has no spaces.
_SHORTEST_INSIDE_WORDS = 4


def barred_sentences(sentences: Sequence[str], private: Sequence[str]) -> set[int]:
    """The sentences that hold a private word or phrase, or part of one that runs across their border.

    Case, accents, inflection and the punctuation between a phrase's words make no difference.
    """
    terms = [fold(term).strip() for term in private if term.strip()]
    if not terms:
        return set()
    folded = [fold(sentence) for sentence in sentences]
    stemmed = [f" {_stems(sentence)}" for sentence in folded]
    joined = [_HYPHEN.sub("", sentence) + " " for sentence in folded]
    barred: set[int] = set()
    for term in terms:
        pieces = _PIECE.findall(term)
        if not pieces:
            barred.update(_touched(folded, re.escape(term)))
            continue
        barred.update(_touched(stemmed, rf"(?<= ){re.escape(_stems(term))}s?\d*\b"))
        if len("".join(pieces)) >= _SHORTEST_INSIDE_WORDS or not term.isascii():
            barred.update(_touched(joined, r"[\W_]*+".join(pieces)))
    return barred


def _stems(text: str) -> str:
    return " ".join(stem(_PIECE.findall(text)))


def _touched(sentences: Sequence[str], pattern: str) -> Iterator[int]:
    ends = list(accumulate(map(len, sentences)))
    for match in re.finditer(f"(?=({pattern}))", "".join(sentences)):
        yield from range(bisect_right(ends, match.start(1)), bisect_right(ends, match.end(1) - 1) + 1)
