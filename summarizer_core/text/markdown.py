"""Find the sentences of Markdown: its prose, without marks, code, tables or front matter."""

import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from summarizer_core.text.sentences import Sentence, sentence_spans, tidy
from summarizer_core.text.words import language_of

_MARKS = re.compile(r"^(?:#{1,6} \S|```)|\]\([^\s()]+\)|\*\*\w[^*\n]*\*\*", re.MULTILINE)
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t\r]*\n[\w-]+ ?[:=].*?\n\1[ \t\r]*$", re.DOTALL | re.MULTILINE)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_LEFTOVERS = re.compile(r"^\[[ xX]\] |^\[![A-Z]+\]|^\[\^\w+\]:|\[\^\w+\]")
_WORD = re.compile(r"[^\W_]+")
_OPENERS = "\"'“‘«([*_`$€£"
_TAIL = re.compile(r"(?:\]\([^\s)]*\)|[^\w\s])*")
_CHARACTERS_SEARCHED = 1_000_000


def looks_like_markdown(source: str) -> bool:
    """Whether the text's first million characters have Markdown's marks."""
    return _MARKS.search(source, endpos=_CHARACTERS_SEARCHED) is not None


def split_markdown(source: str) -> list[Sentence]:
    front_matter = _FRONT_MATTER.match(source)
    body = front_matter.end() if front_matter else 0
    line_starts = [body, *(line.end() for line in _LINE.finditer(source, body))]
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(source[body:])
    sentences, language = [], language_of(token.content for token in tokens if token.type == "inline")
    for opening, inline in pairwise(tokens):
        if opening.type not in ("paragraph_open", "heading_open") or opening.map is None:
            continue
        prose = _LEFTOVERS.sub("", "".join(_visible(inline)))
        cursor, limit = (line_starts[line] for line in opening.map)
        for first, last in sentence_spans(prose, 0, len(prose), language):
            start, cursor = _locate(prose[first:last], source, cursor, limit)
            sentences.append(Sentence(tidy(prose[first:last]), start, cursor, opening.type == "heading_open"))
    return sentences


def _visible(inline: Token) -> Iterator[str]:
    is_struck = False  # the writer took these words back
    for child in inline.children or ():
        if child.type in ("s_open", "s_close"):
            is_struck = child.type == "s_open"
        elif child.type in ("softbreak", "hardbreak") or child.content.startswith("<br"):
            yield "\n"
        elif child.type in ("text", "code_inline") and not is_struck:
            yield child.content


def _locate(sentence: str, source: str, cursor: int, limit: int) -> tuple[int, int]:
    """Find a sentence's start and end in the Markdown source, by searching for its words in turn."""
    earliest, starts = cursor, []
    for word in _WORD.findall(sentence):
        if (found := source.find(word, cursor, limit)) >= 0:
            starts.append(found)
            cursor = found + len(word)
    lead = source[earliest : min(starts, default=cursor)].rstrip(_OPENERS)
    tail = _TAIL.match(source, cursor, limit)
    return earliest + len(lead), tail.end() if tail else cursor
