"""What a document's structure and wording say about which sentences belong in its summary."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from summarizer_core.text.pool import Pool
from summarizer_core.text.sentences import Sentence, is_finished
from summarizer_core.text.terms import prose_of
from summarizer_core.text.words import INDIC_LETTERS, count_words

_NUMBERING = r"(?:[\dIVXA-H][\d.]*[.)]?\s+)?"
_BACK_MATTER = re.compile(
    rf"(?i){_NUMBERING}(?:references|bibliography|works cited|acknowledge?ments?|(?:foot|end)notes"
    r"|further reading|external links|see also|(?:table of )?contents|literatur(?:verzeichnis)?"
    r"|(?:список )?литератур[аы]|参考文献):?"
)
_OVERVIEW = re.compile(rf"(?i){_NUMBERING}(?:abstract|(?:executive )?summary|conclu|zusammenfassung|fazit)")
_PART = (
    "(?:fig(?:ure)?|tab(?:le|elle)?|sec(?:tion)?|chapter|eqn?|equation|appendix|algorithm|lemma|theorem"
    "|abb(?:ildung)?|abschnitt|kapitel|рис)"
)
# Each pattern starts with a space or a sign, which makes the search several times faster.
_NOT_PROSE = re.compile(
    rf"[ (\[](?:{_PART}s?\.? ?\(?(?:\d|[b-h]\b)|see (?:text|above|below)\b|as follows\b|the appendix\b"
    r"|proceedings of\b|pp\. ?\d|arxiv|doi:|https?://|all rights reserved|corresponding author)"
    r"|\$[^$]*[\\_^=][^$]*\$|\$[a-z]\$|\\[a-z]{2,}\{|[=≤≥∈∑‖©]|@\w+\.\w"
)
"""In lower-case text: captions, cross-references, entries of a bibliography, page furniture and formulas."""
_LEANS_ON_CONTEXT = re.compile(
    r"(?:It|Its|They|Their|He|She|His|Her|This|That|These|Those|Such|Here|Thus|Hence|Therefore|However|But"
    r"|And|So|Also|Again|Then|Next|Finally|Similarly|Likewise|Moreover|Furthermore|Meanwhile|Another|Instead"
    r"|Otherwise|Note|See|Let|For (?:example|instance)|In (?:addition|contrast|particular)|As a result)\b"
    r"(?! (?:paper|article|work|study|report)\b)|(?!We)(?:\w+ ){1,3}also\b"
    r"|.*\b(?i:above|below|aforementioned|the following|the former|the latter|would like)\b"
)
_CITATION = re.compile(r"\[\d[\d, ]*\](?!$)|\bet al\b|[A-Z]\w+, (?:19|20)\d\d[\])]")
_STATES_THE_POINT = re.compile(
    r"\b(?:[Tt]his (?:paper|article|work|study|report)|[Ww]e (?:\w+ )?(?:propose|present|introduce"
    r"|formulate|show|demonstrate|f[io]u?nd|derive|develop|conclude|recommend|stud[yi]))"
)
_LETTERS = re.compile(rf"[^\W\d_]+|[{INDIC_LETTERS}]")
_LEAST_LETTER_SHARE = 0.55
_FINISHED_SHARE_OF_PROSE = 0.75
_SHORTEST_SENTENCE, _SHORTEST_STATEMENT = 4, 10
_FEWEST_HEADINGS = 3
_OPENING_SENTENCES = 40
_SHORTLIST_BUDGETS = 2


def body_of(sentences: Sequence[Sentence]) -> list[tuple[Sentence, float]]:
    """Return a document's own sentences, each with its prominence for `summarize_sentences`.

    Headings, references and acknowledgments are left out. In a document with sections, the opening, the
    abstract and the conclusion are up to twice as prominent as the rest. Otherwise all are at 1.

    Parameters
    ----------
    sentences : list of Sentence
        As `split_sentences` returns them.

    Returns
    -------
    list of (Sentence, float)

    Examples
    --------
    >>> from summarizer_core.text import split_sentences
    >>> found = split_sentences("It works.\\n\\n# References\\n\\nLee wrote a book.", markdown=True)
    >>> [(sentence.text, prominence) for sentence, prominence in body_of(found)]
    [('It works.', 1.0)]
    """
    has_sections = sum(sentence.is_heading for sentence in sentences) >= _FEWEST_HEADINGS
    body: list[tuple[Sentence, float]] = []
    heading = ""
    for sentence in sentences:
        if sentence.is_heading:
            heading = sentence.text
        elif not _BACK_MATTER.fullmatch(heading):
            bonus = 1.0 if _OVERVIEW.match(heading) else 0.5 ** (len(body) / _OPENING_SENTENCES)
            body.append((sentence, 1 + bonus * has_sections))
    return body


def informative(pool: Pool, words: int) -> Pool:
    """The pool without fragments, captions, cross-references and formulas, if other sentences fit."""
    rows = [row for row in pool.within(words).candidates.tolist() if not _is_fragment(pool.texts[row])]
    finished = [row for row in rows if is_finished(pool.texts[row])]
    if len(finished) >= _FINISHED_SHARE_OF_PROSE * len(rows):
        rows = finished  # the others are then captions, or break off at a formula
    rows = [row for row in rows if not _NOT_PROSE.search(f" {pool.texts[row].lower()}")] or rows
    return replace(pool, candidates=np.array(rows)) if rows else pool


def shortlisted(pool: Pool, words: int, prominence: Sequence[float]) -> Pool:
    """The pool with only its most central, prominent and self-contained sentences, to twice the budget."""
    rows = informative(pool, words).candidates
    statements = [row for row in rows.tolist() if _is_statement(pool.texts[row])]
    rows = np.array(statements) if statements else rows
    centre = np.asarray(pool.terms.tf_idf.sum(axis=0))
    scores = np.sqrt(pool.terms.tf_idf[rows] @ centre)
    scores *= [prominence[row] * _wording(pool.texts[row]) for row in rows]
    ranked = rows[np.argsort(-scores, kind="stable")]
    enough = np.searchsorted(np.cumsum(pool.costs[ranked]), _SHORTLIST_BUDGETS * words) + 1
    return replace(pool, candidates=np.sort(ranked[:enough]))


def _is_fragment(text: str) -> bool:
    """Whether the text is very short, a lead-in such as "As follows:", or mostly numbers and symbols."""
    is_wordy = sum(map(len, _LETTERS.findall(prose_of(text)))) >= _LEAST_LETTER_SHARE * len(text)
    return count_words(text) < _SHORTEST_SENTENCE or text.endswith(":") or not is_wordy


def _is_statement(text: str) -> bool:
    is_whole = text.count("(") == text.count(")") and text.count("[") == text.count("]")
    return (
        is_whole and text[0].isalpha() and not text[0].islower() and count_words(text) >= _SHORTEST_STATEMENT
    )


def _wording(text: str) -> float:
    """Return a weight: above 1 if the sentence states the document's point, below 1 if it needs context."""
    if _CITATION.search(text):  # it is about other people's work
        return 0.7
    return (0.5 if _LEANS_ON_CONTEXT.match(text) else 1.0) * (1.6 if _STATES_THE_POINT.search(text) else 1.0)
