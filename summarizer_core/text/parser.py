"""The only use of spaCy: dependency trees for English sentences."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from summarizer_core.text.tree import Node, build_tree

PARSER = "en_core_web_sm"


class MissingParserError(ImportError):
    """spaCy or its English model is not installed."""


def parse(sentences: Sequence[str]) -> list[list[Node]]:
    """One tree a sentence."""
    pipeline = require_parser()
    documents = [pipeline.make_doc(sentence) for sentence in sentences]
    for document in documents:
        for token in document[1:]:
            token.is_sent_start = False
    return [
        build_tree([(t.text, t.whitespace_, t.tag_, t.dep_, t.head.i) for t in document])
        for document in pipeline.pipe(documents)
    ]


@cache
def require_parser() -> Any:
    """spaCy's pipeline, loaded once."""
    try:
        import spacy

        return spacy.load(PARSER, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    except (ImportError, OSError) as error:
        raise MissingParserError(
            f"Compression needs spaCy's English parser. Run: python -m spacy download {PARSER}"
        ) from error
