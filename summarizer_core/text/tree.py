"""A sentence's dependency tree, with Penn Treebank tags, and the parser that finds it: spaCy's only use."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

Token = tuple[str, str, str, str, int]
"""Its text, the space that follows, its tag, its label, and its head's index. The root is its own head."""
PARSER = "en_core_web_sm"
Parse = Callable[[Sequence[str]], list[list[Token]]]


@dataclass(eq=False)
class Node:
    """A token. `space` is what follows it in the sentence."""

    index: int
    text: str
    space: str
    tag: str
    label: str
    head: "Node | None" = field(default=None, repr=False)
    children: "list[Node]" = field(default_factory=list, repr=False)

    @property
    def word(self) -> str:
        return self.text.lower().replace("’", "'")

    @property
    def is_punctuation(self) -> bool:
        return self.label == "punct" and not any(character.isalnum() for character in self.text)

    def having(self, *labels: str) -> "list[Node]":
        return [child for child in self.children if child.label in labels]

    def subtree(self) -> "list[Node]":
        """This node and all below it, in the sentence's order."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return sorted(nodes, key=lambda node: node.index)

    def lineage(self) -> "Iterator[Node]":
        """This node, its head, and so on up to the root."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.head


def build_tree(tokens: Sequence[Token]) -> list[Node]:
    nodes = [Node(index, *token[:4]) for index, token in enumerate(tokens)]
    for node, (*_, head) in zip(nodes, tokens, strict=True):
        if head != node.index:
            node.head = nodes[head]
            nodes[head].children.append(node)
    return nodes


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
