"""Which sentences a private term bars."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from summarizer_core.text.inflection import stems_of_forms
from summarizer_core.text.terms import fold, stem

_PIECE = re.compile(r"[^\W_]+")
_HYPHEN = re.compile("[-‐‑]")
# "Ann" inside "planning" is chance; "falcon" inside "#projectfalcon" is not, and nor is
# a name in a script that has no spaces.
_SHORTEST_INSIDE_WORDS = 4


def barred_sentences(sentences: Sequence[str], private: Sequence[str]) -> list[set[int]]:
    """For each private word or phrase, the sentences that hold it, or part of it across their border.

    Case, accents, inflection and the punctuation between a phrase's words make no difference.
    """
    if not private:
        return []
    folded = [fold(sentence) for sentence in sentences]
    stemmed = [" " + " ".join(stem(_PIECE.findall(sentence))) for sentence in folded]
    joined = [_HYPHEN.sub("", sentence) + " " for sentence in folded]

    def barred_by(term: str) -> Iterator[int]:
        pieces = _PIECE.findall(term)
        if not pieces:
            yield from _touched(folded, re.escape(term)) if term else ()
            return
        forms = " ".join(f"(?:{'|'.join(stems_of_forms(piece))})" for piece in pieces)
        yield from _touched(stemmed, rf"(?<= ){forms}s?\d*\b")
        letters = "".join(pieces)
        yield from _touched(joined, r"\b" + r"(?:\. ?)?".join(letters) + r"s?\b")  # "US" and "U.S."
        if len(letters) >= _SHORTEST_INSIDE_WORDS or not term.isascii():
            yield from _touched(joined, r"[\W_]*+".join(pieces))

    return [set(barred_by(fold(term).strip())) for term in private]


def _touched(sentences: Sequence[str], pattern: str) -> Iterator[int]:
    ends = list(accumulate(map(len, sentences)))
    for match in re.finditer(f"(?=({pattern}))", "".join(sentences)):
        yield from range(bisect_right(ends, match.start(1)), bisect_right(ends, match.end(1) - 1) + 1)
