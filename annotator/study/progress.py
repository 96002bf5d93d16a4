"""How far a study has come, and what it needs next."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from annotator.study.people import Person, Protocol, Role
from annotator.study.wording import counted

GUESSED_SECONDS = {Role.ANNOTATOR: 10.0, Role.SUMMARIZER: 120.0, Role.VERIFIER: 20.0}
"""For a photo, a summary and a verdict, until someone has done one."""


class Stage(StrEnum):
    LABEL = "Label"
    CORRECT = "Correct"
    CONSENSUS = "Consensus"
    PICK = "Pick"
    VERIFY = "Verify"
    GOLD = "Gold"


STAGE_OF = {Role.ANNOTATOR: Stage.CORRECT, Role.SUMMARIZER: Stage.PICK, Role.VERIFIER: Stage.VERIFY}


class Part(NamedTuple):
    """Of one stage, or of one person's share of it."""

    done: int = 0
    total: int = 0
    seconds_left: float = 0.0

    def __str__(self) -> str:
        return f"{self.done:,} of {self.total:,}" if self.total else "-"

    @property
    def left(self) -> int:
        return self.total - self.done


def added(parts: Iterable[Part]) -> Part:
    return Part(*map(sum, zip(*parts, strict=True)))


class Workload(NamedTuple):
    person: Person
    parts: Mapping[Role, Part]
    """For each role of `STAGE_OF`."""


class NextStep(NamedTuple):
    text: str
    stage: Stage
    missing: Role | None = None
    """The step is to add people of this role."""


@dataclass(frozen=True)
class Standing:
    """Of one collection, or of several together."""

    stages: Mapping[Stage, Part]
    people: Sequence[Workload]
    disputes: int

    def next_step(self, protocol: Protocol) -> NextStep:
        """What only the lead can do comes before waiting for others."""
        stages = self.stages
        if not stages[Stage.LABEL].total:
            return NextStep("There are no photos yet. Put some in the folder, then label them.", Stage.LABEL)
        if (left := stages[Stage.LABEL].left) and not stages[Stage.CORRECT].done:
            return NextStep(
                f"Have a model label {counted(left, 'photo')}, for people to correct.", Stage.LABEL
            )
        if self.disputes:
            return NextStep(f"Rule on {counted(self.disputes, 'disputed label')}.", Stage.CONSENSUS)
        under_way = [
            (role, needed, work)
            for role, needed, work in (
                (Role.ANNOTATOR, protocol.annotators, ("correction", "corrections")),
                (Role.SUMMARIZER, protocol.summarizers, ("summary", "summaries")),
                (Role.VERIFIER, protocol.verifiers, ("verdict", "verdicts")),
            )
            if stages[STAGE_OF[role]].left
        ]
        for role, needed, _ in under_way:
            there = sum(each.person.takes_work(role) for each in self.people)
            if there < needed:
                more = counted(needed - there, f"more {role}" if there else role)
                return NextStep(f"Add {more}: the protocol asks for {needed}.", STAGE_OF[role], role)
        if not stages[Stage.GOLD].total and not stages[Stage.CONSENSUS].left:
            return NextStep("The labels are settled. Set the tasks for summarizers.", Stage.GOLD)
        for role, _, work in under_way:
            left = stages[STAGE_OF[role]].left
            return NextStep(
                f"Next come {counted(left, *work)}." if left > 1 else f"1 {work[0]} is left.", STAGE_OF[role]
            )
        if left := stages[Stage.GOLD].left:
            return NextStep(f"Reassign {counted(left, 'task')} that ended without gold.", Stage.GOLD)
        return NextStep("Every task has gold. Export it, or learn a mixture from it.", Stage.GOLD)


def time_left(parts: Iterable[Part]) -> str:
    """Working time, all people together."""
    seconds = added(parts).seconds_left
    if not seconds:
        return "-"
    return f"{max(1, round(seconds / 60))} min" if seconds < 3570 else f"{seconds / 3600:,.1f} h"
