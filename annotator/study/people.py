"""Who takes part in a study, and by which numbers."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    ANNOTATOR = "annotator"
    SUMMARIZER = "summarizer"
    VERIFIER = "verifier"
    LEAD = "lead"


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    roles: frozenset[Role]
    simulated: bool = False
    """A program's stand-in. Its work never clears a photo, shapes a summary or leaves as human work."""
    active: bool = True
    """False for a dropout, who keeps their finished work and gets no more."""


@dataclass(frozen=True)
class Protocol:
    name: str
    annotators: int
    """For each photo."""
    summarizers: int
    """For each task."""
    verifiers: int
    """The verdicts that a summary needs."""
    rejections: int
    """The rejections that exclude a summary."""
    quorum: int
    """The annotators who must have seen a photo before its labels are settled."""
    separate_roles: bool
    """Whether annotators may not summarize, and nobody verifies their own summary."""


SOLO = Protocol(
    "solo", annotators=1, summarizers=1, verifiers=1, rejections=1, quorum=1, separate_roles=False
)
PAPER = Protocol(
    "paper", annotators=5, summarizers=10, verifiers=3, rejections=2, quorum=3, separate_roles=True
)
PROTOCOLS = {protocol.name: protocol for protocol in (SOLO, PAPER)}
