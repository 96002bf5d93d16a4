"""Summaries of text. Only compression needs spaCy, which is imported when it is first asked for."""

from summarizer_core.text.compression import Piece
from summarizer_core.text.methods import METHODS
from summarizer_core.text.pool import Settings
from summarizer_core.text.scoring import Rouge, rouge
from summarizer_core.text.sentences import Sentence
from summarizer_core.text.structure import body_of
from summarizer_core.text.summarizer import Pick, TextSummary, split_sentences, summarize_sentences
from summarizer_core.text.tree import MissingParserError

__all__ = [
    "METHODS",
    "MissingParserError",
    "Pick",
    "Piece",
    "Rouge",
    "Sentence",
    "Settings",
    "TextSummary",
    "body_of",
    "rouge",
    "split_sentences",
    "summarize_sentences",
]
