"""How far a study has come, and what it needs next."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from annotator.study.project.people import Person, Protocol, Role
from annotator.study.wording import counted

GUESSED_SECONDS = {Role.ANNOTATOR: 10.0, Role.SUMMARIZER: 120.0, Role.VERIFIER: 20.0}
"""The assumed time for a photo, a summary and a verdict, until someone has done one."""
SECONDS_A_QUESTION = 2.0


class Stage(StrEnum):
    LABEL = "Label"
    CORRECT = "Correct"
    CONSENSUS = "Consensus"
    PICK = "Pick"
    VERIFY = "Verify"
    GOLD = "Gold"


STAGE_OF = {Role.ANNOTATOR: Stage.CORRECT, Role.SUMMARIZER: Stage.PICK, Role.VERIFIER: Stage.VERIFY}
_WORK = {
    Role.ANNOTATOR: ("photo to correct", "photos to correct", "Next, annotators correct the model's labels."),
    Role.SUMMARIZER: ("summary to pick", "summaries to pick", "Next, summarizers pick their summaries."),
    Role.VERIFIER: ("verdict", "verdicts", "Next, verifiers judge the summaries."),
}


class Completion(NamedTuple):
    """The progress of one stage, or of one person's share of it."""

    done: int = 0
    total: int = 0
    seconds_left: float = 0.0

    def __str__(self) -> str:
        return f"{self.done:,} of {self.total:,}" if self.total else "-"

    @property
    def left(self) -> int:
        return self.total - self.done


def added(parts: Iterable[Completion]) -> Completion:
    return Completion(*map(sum, zip(*parts, strict=True)))


class Share(NamedTuple):
    """One person's work in one role and collection."""

    collection_id: int
    person_id: int
    role: Role
    done: int
    total: int
    seconds: float
    """The time spent on the finished items."""


class Workload(NamedTuple):
    person: Person
    parts: Mapping[Role, Completion]
    """For each role of `STAGE_OF`."""
    questions: Completion = Completion()
    """Those of the lean protocol."""


class Urgency(IntEnum):
    FOR_THE_LEAD = 0
    UNDER_WAY = 1
    DONE = 2


class NextStep(NamedTuple):
    text: str
    stage: Stage
    urgency: Urgency = Urgency.FOR_THE_LEAD
    missing: Role | None = None
    """The step is to add people of this role."""
    subject: str = ""
    """What to bring up in the stage's workspace."""
    sends_packets: bool = False


@dataclass(frozen=True)
class StudyProgress:
    """The progress of one collection, or of several together."""

    stages: Mapping[Stage, Completion]
    people: Sequence[Workload]
    disputes: int
    held: int
    """Summaries that wait for the lead."""
    unassigned: Mapping[Role, int]
    """Work that nobody has been given."""

    @property
    def questions(self) -> Completion:
        return added(each.questions for each in self.people)

    @property
    def time_left(self) -> str:
        return time_left([*self.stages.values(), self.questions])

    def work_left(self) -> str:
        items = [self._left(role) for role, stage in STAGE_OF.items() if self.stages[stage].left]
        if self.questions.left:
            items.append(counted(self.questions.left, "question"))
        if not items:
            return "No work is open"
        return f"Left: {', '.join(items)}, about {self.time_left} of work"

    def next_step(self, protocol: Protocol) -> NextStep:
        """The most urgent step. The lead's own steps come before waiting for others."""
        stages = self.stages
        if not stages[Stage.LABEL].total:
            return NextStep("Put photos in the folder, then label them.", Stage.LABEL, Urgency.UNDER_WAY)
        if (left := stages[Stage.LABEL].left) and not (stages[Stage.CORRECT].done or self.disputes):
            return NextStep(f"Have a model label {counted(left, 'photo')}.", Stage.LABEL)
        if self.disputes:
            return NextStep(f"Rule on {counted(self.disputes, 'disputed label')}.", Stage.CONSENSUS)
        if self.held:
            waiting = counted(self.held, "summary", "summaries")
            return NextStep(
                f"Decide on {waiting} that may show something private.", Stage.GOLD, subject="Decisions"
            )
        needed = dict(
            zip(STAGE_OF, (protocol.annotators, protocol.summarizers, protocol.verifiers), strict=True)
        )
        under_way = [role for role, stage in STAGE_OF.items() if stages[stage].left]
        for role in under_way:
            there = sum(each.person.takes_work(role) for each in self.people)
            # Verdicts on summaries that nobody has picked yet are unassigned too, but need no new people.
            foreseen = role is Role.VERIFIER and stages[Stage.PICK].left and there >= needed[role]
            if self.unassigned[role] and not foreseen:
                more = counted(max(1, needed[role] - there), f"more {role}" if there else role)
                return NextStep(f"Add {more}, so that all work has an owner.", STAGE_OF[role], missing=role)
        if self.questions.left and Role.ANNOTATOR not in under_way:
            text = f"Next, annotators answer {counted(self.questions.left, 'quick question')}."
            return NextStep(text, Stage.CORRECT, Urgency.UNDER_WAY)
        if not stages[Stage.GOLD].total and not stages[Stage.CONSENSUS].left:
            return NextStep("The labels are settled. Set the tasks for summarizers.", Stage.GOLD)
        if under_way:
            return NextStep(_WORK[under_way[0]][2], STAGE_OF[under_way[0]], Urgency.UNDER_WAY)
        if left := stages[Stage.GOLD].left:
            return NextStep(f"Reassign {counted(left, 'task')} that ended without gold.", Stage.GOLD)
        return NextStep("Every task has gold. Export it, or learn from it.", Stage.GOLD, Urgency.DONE)

    def people_with_work(self) -> list[Person]:
        return [each.person for each in self.people if added([*each.parts.values(), each.questions]).left]

    def _left(self, role: Role) -> str:
        return counted(self.stages[STAGE_OF[role]].left, *_WORK[role][:2])


def time_left(parts: Iterable[Completion]) -> str:
    """The working time that is left, summed over all people."""
    seconds = added(parts).seconds_left
    if not seconds:
        return "-"
    return f"{max(1, round(seconds / 60))} min" if seconds < 3570 else f"{seconds / 3600:,.1f} h"


LONGEST_PAUSE = 60.0
"""In seconds. A longer pause is a break, and counts as this long."""


class Stopwatch:
    def __init__(self) -> None:
        self._since = time.monotonic()

    def lap(self) -> float:
        """The seconds since the last lap."""
        before, self._since = self._since, time.monotonic()
        return round(min(self._since - before, LONGEST_PAUSE), 2)
