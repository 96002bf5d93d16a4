"""The only use of spaCy: the grammar of English sentences."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from summarizer_core.text.tree import Token

PARSER = "en_core_web_sm"
Parse = Callable[[Sequence[str]], list[list[Token]]]


class MissingParserError(ImportError):
    """spaCy or its English model is not installed."""


def parse(sentences: Sequence[str]) -> list[list[Token]]:
    pipeline = _pipeline()
    documents = [pipeline.make_doc(sentence) for sentence in sentences]
    for document in documents:
        for token in document[1:]:
            token.is_sent_start = False
    return [
        [(t.text, t.whitespace_, t.tag_, t.dep_, t.head.i) for t in document]
        for document in pipeline.pipe(documents)
    ]


@cache
def _pipeline() -> Any:
    try:
        import spacy

        return spacy.load(PARSER, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    except (ImportError, OSError) as error:
        raise MissingParserError(
            f"Compression needs spaCy's English parser. Run: python -m spacy download {PARSER}"
        ) from error
