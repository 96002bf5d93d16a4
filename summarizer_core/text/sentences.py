"""Find the sentences of plain text, however its lines were wrapped."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from summarizer_core.text.terms import FUNCTION_WORDS, count_words

_CLOSERS = "\"'”’»)\\]*_"
_ENDING = re.compile(rf"[.!?…。！？][{_CLOSERS}]*$")
# Python 3.11.2 mismatches a group that is repeated possessively, so only single characters are.
_STOP = re.compile(rf"(?<![.!?…])(?:[.!?…]++[{_CLOSERS}]*+(?>(?:\[\d+\])*)(?=\s))|[。！？]")
_NEXT_WORD = re.compile(r"(\s*+)[\"'“‘«(\[¿¡*_]*+([^\W_]*+)(.?)")
_PARAGRAPH = re.compile(r"^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*", re.MULTILINE)
_BULLET = re.compile(r"\s*+(?:[-*+•◦▪‣–]|\(?(\d{1,2})[.)])\s+")
_RULE = re.compile(r"\s*+[-=_*~#]{3,}\s*$")
_LOOSE_PUNCTUATION = re.compile(r" (?=[.,;:!?]++(?: |$))")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]++)-[^\S\n]*+\n\s*+(?!(?:and|or|to)\b)([^\W\d_]++)")
_WORD = re.compile(r"[^\W_]+")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")

# These lead up to what follows, so they never end a sentence.
_LEADING = "mr mrs ms mx dr prof rev hon gen gov sen rep pres capt col lt sgt maj mt messrs vs cf e.g i.e viz"
# These may end one: they do when a word such as "The" follows.
_TRAILING = (
    "etc inc ltd co corp bros jr sr st ave rd blvd dept univ assn est approx al ca fig figs eq eqs sec ch "
    "vol pp ed eds ref refs tel ext ft oz lb lbs hr hrs jan feb apr jun jul aug sep sept oct nov dec calif"
)
# These are also ordinary words, and abbreviations only before a number.
_NUMBERED = "no nos art mar min max tab"
_NEVER_FINAL, _SOMETIMES_FINAL, _BEFORE_NUMBER = (set(w.split()) for w in (_LEADING, _TRAILING, _NUMBERED))

_WIDEST_WRAP = 160
_FULL_LINE = 0.7
_LONGEST_HEADING = 12
_LONGEST_TITLE = 24


@dataclass(frozen=True)
class Sentence:
    """A sentence on one line, and its place `start:end` in the source."""

    text: str
    start: int
    end: int
    is_heading: bool = False


def is_finished(text: str) -> bool:
    return _ENDING.search(text[-8:]) is not None


def tidy(text: str) -> str:
    """One line, with no space before punctuation."""
    return _LOOSE_PUNCTUATION.sub("", " ".join(text.split())).lstrip(",;: ")


def split_plain(source: str) -> list[Sentence]:
    """Paragraphs, list items and headings part sentences; a line break inside a sentence does not."""
    lines = source.lower().splitlines() if "-\n" in source or "-\r" in source else []
    vocabulary = {word for line in lines for word in _WORD.findall(line)}

    def mend(broken: re.Match[str]) -> str:
        whole = broken[1] + broken[2]
        return whole if whole.lower() in vocabulary else f"{broken[1]}-{broken[2]}"

    found = []
    for paragraph in _PARAGRAPH.finditer(source):
        for start, end, is_item in _runs(paragraph[0], paragraph.start()):
            for first, last in sentence_spans(source, start, end):
                text = source[first:last]
                text = tidy(_BROKEN_WORD.sub(mend, text) if "\n" in text else text)
                stands_alone = (
                    not is_item and not source[start:first].strip() and not source[last:end].strip()
                )
                found.append((text, first, last, stands_alone))
    # Among notes that have no full stops, a line without one is no heading.
    is_prose = 2 * sum(is_finished(text) for text, *_ in found) >= len(found)
    return [
        Sentence(text, start, end, is_prose and alone and _looks_like_heading(text, is_first=not place))
        for place, (text, start, end, alone) in enumerate(found)
    ]


def sentence_spans(source: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The sentences of the running text `source[start:end]`, without their surrounding space."""
    stops = [stop.end() for stop in _STOP.finditer(source, start, end) if _ends_sentence(stop, start, end)]
    for first, last in pairwise([start, *stops, end]):
        piece = source[first:last]
        if _WORD.search(piece):
            yield last - len(piece.lstrip()), first + len(piece.rstrip())


def _looks_like_heading(text: str, *, is_first: bool) -> bool:
    return not is_finished(text) and count_words(text) <= (_LONGEST_TITLE if is_first else _LONGEST_HEADING)


def _ends_sentence(stop: re.Match[str], start: int, end: int) -> bool:
    source, marks = stop.string, stop[0]
    following = _NEXT_WORD.match(source, stop.end(), end)
    assert following is not None  # every part of the pattern is optional
    gap, word, after = following.groups()
    lead = source[max(start, stop.start() - 16) : stop.start()]
    if not lead or lead[-1].isspace():
        return "\n" in gap or after != "."  # a spaced full stop ends a sentence, but ". . ." goes on
    if marks != ".":
        return ("\n" in gap and marks[-1] in "!?") or not word[:1].islower()
    before = lead.split()[-1].lstrip("\"'“‘([")
    name = before.lower()
    if name in _NEVER_FINAL and (before.istitle() or name not in ("ms", "gen", "rep", "rev", "col")):
        return False
    if name in _BEFORE_NUMBER and word[:1].isdigit():
        return False
    is_initial = len(before) == 1 and (before.isupper() or before in "cpv")
    if name in _SOMETIMES_FINAL or is_initial or _DOTTED.fullmatch(before):
        return word[:1].isupper() and word.lower() in FUNCTION_WORDS and after != "."
    return not lead.strip().isdigit()  # a section's number


def _runs(paragraph: str, offset: int) -> Iterator[tuple[int, int, bool]]:
    """A paragraph's stretches of running text, each with whether it is a list item."""
    lines = paragraph.split("\n")
    width = max(len(line.rstrip()) for line in lines)
    is_wrapped = width <= _WIDEST_WRAP and any(is_finished(line.rstrip()) for line in lines)
    start, is_item, previous = offset, False, ""
    for line in lines:
        bullet = _BULLET.match(line)
        if bullet and bullet[1] not in (None, "1") and previous and not is_item:
            bullet = None  # a number that wrapping happened to put first
        if bullet or _RULE.match(line) or _RULE.match(previous) or _breaks(previous, line, width, is_wrapped):
            yield start, offset, is_item
            start, is_item = offset + (bullet.end() if bullet else 0), bullet is not None
        offset += len(line) + 1
        previous = line.rstrip()
    yield start, offset - 1, is_item


def _breaks(previous: str, line: str, width: int, is_wrapped: bool) -> bool:
    """Whether the writer ended `previous` on purpose, though it has no full stop."""
    if not previous or previous[-1] in ".,;-–—" or previous.split()[-1] in FUNCTION_WORDS:
        return False
    first = line.split()[0]
    if first[0].islower():
        return width > _WIDEST_WRAP
    return not is_wrapped or len(previous) + 1 + len(first) < _FULL_LINE * width
