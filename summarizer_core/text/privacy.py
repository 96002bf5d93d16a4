"""Which sentences a private term bars. Where a match or a sentence's end is in doubt, it bars more."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain

from summarizer_core.text.inflection import stems_of_forms
from summarizer_core.text.sentences import is_finished, may_end_in_abbreviation
from summarizer_core.text.words import ENGLISH, INDIC_LETTERS, Language, fold, language_of, stem

_PIECE = re.compile(rf"(?:[^\W_]++|[{INDIC_LETTERS}])+")
_HYPHEN = re.compile("[-‐‑]")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae"})
_VOWELS = "aeiouyаеиіоуыэюяьαεηιουω\u093e-\u094c"
_ENDING = re.compile(rf"(?<=...)[{_VOWELS}]+[sσ]?$")
_LONGEST_INTERRUPTION = 8
_LONGEST_ENDING = 4
_SOFTENED = {"k": "c", "g": "d?z", "h": "[zs]", "t": "ci", "к": "ц", "г": "з", "х": "с"}
"""What Slavic languages make of a root's last consonant before some endings: Agnieszka and Agnieszce."""
_QUOTATION = r"""((?<![^\s(\[:])"\S[^"]{1,999}"|[“„][^“”„]{1,999}[”“]|«[^«»]{1,999}»|\([^()]{1,999}\))"""
# "Ann" inside "planning" is chance; "falcon" inside "#projectfalcon" is not, and nor is
# a name in a script that has no spaces.
_SHORTEST_INSIDE_WORDS = 4


def barred_sentences(sentences: Sequence[str], private: Sequence[str]) -> list[set[int]]:
    """For each private word or phrase, the sentences that hold it, or part of it across their border.

    Case, accents, inflection and the punctuation between a phrase's words make no difference. A neighbour
    is barred too if it may be the rest of the same sentence.
    """
    if not private:
        return []
    language = language_of(sentences)
    found = _matches(sentences, private, language)
    spelled_out = [_without_umlauts(text) for text in (*sentences, *private)]
    if spelled_out != [text.lower() for text in (*sentences, *private)]:  # "Mueller" is "Müller"
        more = _matches(spelled_out[: len(sentences)], spelled_out[len(sentences) :], language)
        found = [one | other for one, other in zip(found, more, strict=True)]
    uses_capitals = 2 * sum(text[:1].isupper() for text in sentences) >= len(sentences)
    unclosed = {
        place
        for span in _matched_ranges([f"{text} " for text in sentences], _QUOTATION)
        for place in span[:-1]
    }
    return [_with_neighbours(places, sentences, language, uses_capitals, unclosed) for places in found]


def _matches(sentences: Sequence[str], private: Sequence[str], language: Language) -> list[set[int]]:
    folded = [fold(sentence) for sentence in sentences]
    stemmed = [" " + " ".join(stem(_PIECE.findall(sentence))) for sentence in folded]
    joined = [_HYPHEN.sub("", sentence) + " " for sentence in folded]
    own_stems = [
        " " + " ".join(language.stems(language.words(each))) for each in sentences if language is not ENGLISH
    ]

    def is_foreign(place: int) -> bool:
        return language is not ENGLISH or language_of([sentences[place]]) is not ENGLISH

    def barred_by(given: str) -> Iterator[int]:
        term = fold(given).strip()
        pieces = _PIECE.findall(term)
        if not pieces:
            yield from _matching_sentences(folded, re.escape(term)) if term else ()
            return
        forms = " ".join(f"(?:{'|'.join(stems_of_forms(piece))})" for piece in pieces)
        yield from _matching_sentences(stemmed, rf"(?<= ){forms}s?\d*\b")
        letters = "".join(pieces)
        yield from _matching_sentences(
            joined, r"\b" + r"(?:\. ?)?".join(letters) + r"s?\b"
        )  # "US" and "U.S."
        if len(letters) >= _SHORTEST_INSIDE_WORDS or not given.isascii():
            yield from _matching_sentences(joined, r"[\W_]*+".join(pieces))
        if own_stems:
            yield from _matching_sentences(
                own_stems, rf"(?<= ){re.escape(' '.join(language.stems(language.words(given))))}(?!\S)"
            )
        # Stemmers are unsure of names, and a quotation may be in another language than the rest.
        inflected = _matching_sentences(joined, r"\b" + r"[\W_]+".join(map(_with_any_ending, pieces)) + r"\b")
        yield from (place for place in set(inflected) if not letters.isascii() or is_foreign(place))

    return [set(barred_by(term)) for term in private]


def _with_any_ending(word: str) -> str:
    """A pattern for the word in any grammatical case: Анна and Анну, Marek and Marka, Pekka and Pekan."""
    if len(root := _ENDING.sub("", word)) < 3:
        return root
    if len(root) > 3 and re.fullmatch(f"[еоeo][^{_VOWELS}]|(.)\\1", root[-2:]):
        root = f"{root[:-1]}?{root[-1]}"
    elif re.fullmatch(f"ле[^{_VOWELS}]", root):  # Лев and Льву
        root = f"л[еь]{root[-1]}"
    if root[-1] in _SOFTENED and not word.endswith(root[-1]):
        root = f"{root[:-1]}(?:{root[-1]}|{_SOFTENED[root[-1]]})"
    return rf"{root}[\w{INDIC_LETTERS}]{{0,{_LONGEST_ENDING}}}"


def _without_umlauts(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text).lower().translate(_UMLAUTS)


def _with_neighbours(
    places: set[int], sentences: Sequence[str], language: Language, uses_capitals: bool, unclosed: set[int]
) -> set[int]:
    """Add the neighbours that may be part of the same sentence as a barred one.

    `unclosed` has the sentences that end inside a quotation or brackets.
    """

    def may_run_on(place: int) -> bool:
        """Whether the sentence after `place` may be the rest of it."""
        if not 0 <= place < len(sentences) - 1:
            return False
        text, first = sentences[place].rstrip(), sentences[place + 1].lstrip()[:1]
        if place in unclosed or text.endswith(("...", "…")):
            return True
        if not is_finished(text):
            return text.endswith((",", ";", ":", "-")) or (uses_capitals and first.islower())
        if text.endswith("!") and may_end_in_abbreviation(sentences[place + 1].split(" ")[0], language):
            return True  # "Yahoo! Inc."
        return (uses_capitals and first.islower()) or may_end_in_abbreviation(text, language)

    def other_parts(place: int) -> Iterator[int]:
        yield from (each for each in (place - 1, place + 1) if may_run_on(min(place, each)))
        # A footnote or a caption may stand between the two halves of a sentence.
        near = range(
            max(0, place - _LONGEST_INTERRUPTION), min(len(sentences), place + _LONGEST_INTERRUPTION)
        )
        for other in near if uses_capitals else ():
            start, rest = (sentences[at] for at in sorted((place, other)))
            if not is_finished(start) and rest[:1].islower():
                yield other

    barred, waiting = set(places), list(places)
    while waiting:
        found = set(other_parts(waiting.pop())) - barred
        barred |= found
        waiting += found
    return barred


def _matching_sentences(sentences: Sequence[str], pattern: str) -> Iterator[int]:
    return chain.from_iterable(_matched_ranges(sentences, f"(?=({pattern}))"))


def _matched_ranges(sentences: Sequence[str], pattern: str) -> Iterator[range]:
    """Search the sentences as one text. For each match, yield the positions of those that it overlaps.

    Only the pattern's first group counts as the match, so that a lookahead can find overlapping ones.
    """
    ends = list(accumulate(map(len, sentences)))
    for match in re.finditer(pattern, "".join(sentences)):
        yield range(bisect_right(ends, match.start(1)), bisect_right(ends, match.end(1) - 1) + 1)
