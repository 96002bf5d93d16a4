"""The people of a study, and its protocol."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from annotator.errors import UserError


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
    """Played by a program. Its work never clears a photo, shapes a summary or leaves as human work."""
    active: bool = True
    """False for a dropout, who keeps their finished work and gets no more."""
    guest: bool = False
    """Known only from an imported file. Their work counts, but they get no share until the lead adds them."""
    reinstated: bool = False
    """The lead has ruled that the lean protocol gives them their share, however careless they seem."""

    def takes_work(self, role: Role) -> bool:
        return role in self.roles and self.active and not (self.simulated or self.guest)

    @property
    def status(self) -> str:
        if self.simulated:
            return "simulated"
        return "imported" if self.guest else "active" if self.active else "dropped out"

    @property
    def description(self) -> str:
        roles = (
            "every role" if len(self.roles) == len(Role) else ", ".join(r for r in Role if r in self.roles)
        )
        return roles if self.status == "active" else f"{roles} ({self.status})"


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
    most_voters: int = 0
    """The most votes that a label in doubt gets. 0 unless the protocol is lean."""

    @property
    def is_lean(self) -> bool:
        return self.most_voters > 0

    @property
    def title(self) -> str:
        return f"{self.name} protocol" + ("" if self in PROTOCOLS.values() else ", adjusted")

    @property
    def numbers(self) -> dict[str, int]:
        """Those of `NUMBERS` that this protocol has."""
        return {name: getattr(self, name) for name in NUMBERS if self.is_lean or name != "most_voters"}

    def with_numbers(self, numbers: Mapping[str, int]) -> "Protocol":
        """A copy with these numbers. The quorum and the rejections stay a majority unless they are given."""
        changed: dict[str, Any] = dict(numbers)
        for part, whole in _MAJORITIES.items():
            if numbers.get(whole, getattr(self, whole)) != getattr(self, whole):
                changed.setdefault(part, max(1, numbers[whole] // 2 + 1))
        if self.is_lean:
            changed.setdefault("most_voters", max(self.most_voters, numbers.get("annotators", 0)))
        return replace(self, **changed)


SOLO = Protocol(
    "solo", annotators=1, summarizers=1, verifiers=1, rejections=1, quorum=1, separate_roles=False
)
PAPER = Protocol(
    "paper", annotators=5, summarizers=10, verifiers=3, rejections=2, quorum=3, separate_roles=True
)
LEAN = replace(PAPER, name="lean", annotators=2, quorum=2, most_voters=5)
PROTOCOLS = {protocol.name: protocol for protocol in (SOLO, LEAN, PAPER)}
MOST_PEOPLE_AN_ITEM = 1000
NUMBERS = {
    "annotators": "Annotators for each photo",
    "quorum": "Quorum: votes that settle a label",
    "most_voters": "Most votes for a label in doubt",
    "summarizers": "Summarizers for each task",
    "verifiers": "Verdicts for each summary",
    "rejections": "Rejections that exclude a summary",
}
"""The protocol's numbers, in words."""
_MAJORITIES = {"quorum": "annotators", "rejections": "verifiers"}


def parse_role(text: str) -> Role:
    try:
        return Role(text.strip().lower())
    except ValueError:
        raise UserError(f'There is no role "{text}". Choose from: {", ".join(Role)}.') from None


def name_key(name: str) -> str:
    """Normalize a name, so that letter case, spacing and Unicode form make no difference."""
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def check_protocol(protocol: Protocol) -> None:
    if protocol.most_voters and protocol.most_voters < protocol.annotators:
        raise UserError(f"Set most_voters to at least {protocol.annotators}, the number of annotators.")
    for number, value in protocol.numbers.items():
        if not 1 <= value <= MOST_PEOPLE_AN_ITEM:
            raise UserError(f"Set {number} to a number from 1 to {MOST_PEOPLE_AN_ITEM:,}.")
    for part, whole in _MAJORITIES.items():
        if (needed := getattr(protocol, part)) > (there := getattr(protocol, whole)):
            raise UserError(f"With {whole} at {there}, {part} can never reach {needed}. Lower {part} too.")


def check_team(team: Collection[Person], protocol: Protocol) -> None:
    for person in team:
        if not person.roles:
            raise UserError(f'"{person.name}" needs a role. Choose at least one.')
        if protocol.separate_roles and person.takes_work(Role.ANNOTATOR) and Role.SUMMARIZER in person.roles:
            raise UserError(
                f'This protocol keeps annotators and summarizers distinct, so "{person.name}" cannot be '
                "both. Give them one of the two roles, or let the protocol mix roles."
            )
    if not any(person.takes_work(Role.LEAD) for person in team):
        raise UserError("A project needs a lead. Make someone else a lead first.")
