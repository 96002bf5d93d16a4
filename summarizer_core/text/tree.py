"""A sentence's dependency tree, in spaCy's English labels and Penn Treebank tags."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

Token = tuple[str, str, str, str, int]
"""Its text, the space that follows, its tag, its label, and its head's index. The root is its own head."""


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
