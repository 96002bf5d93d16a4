"""How far summarizers, and verifiers, agree among themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import Assessment, SummaryStatus
from annotator.study.labels.agreement import alpha


class Overlap(NamedTuple):
    shared: float
    """The share of their photos that two summaries have in common, on average."""
    by_chance: float
    """The same for random picks among the photos that the task allows."""

    @property
    def beyond_chance(self) -> float | None:
        """Fleiss' κ on picking or not picking each allowed photo: 0 is chance, and 1 is identical picks."""
        return (self.shared - self.by_chance) / (1 - self.by_chance) if self.by_chance < 1 else None


class VerdictAgreement(NamedTuple):
    summaries: int
    """The number that have two verdicts or more."""
    alike: float
    """The share of pairs of verdicts that agree."""
    alpha: float | None


@dataclass
class AuthorRecord:
    statuses: Counter[SummaryStatus] = field(default_factory=Counter)
    accepts: int = 0
    verdicts: int = 0
    seconds: list[float] = field(default_factory=list)

    def add(self, statuses: Mapping[str, int], accepts: int, verdicts: int, seconds: Iterable[float]) -> None:
        self.statuses.update({SummaryStatus(name): count for name, count in statuses.items()})
        self.accepts += accepts
        self.verdicts += verdicts
        self.seconds += seconds


@dataclass
class VerifierRecord:
    accepts: int = 0
    verdicts: int = 0
    alike: int = 0
    others: int = 0
    """Others' verdicts on the same summaries, of which `alike` match this person's."""
    seconds: list[float] = field(default_factory=list)

    def add(self, accepts: int, verdicts: int, alike: int, others: int, seconds: Iterable[float]) -> None:
        self.accepts += accepts
        self.verdicts += verdicts
        self.alike += alike
        self.others += others
        self.seconds += seconds


def pick_counts(assessed: Iterable[Assessment]) -> Counter[int]:
    return Counter(image for each in assessed for image in each.summary.picks.images)


def overlap(task: Task, assessed: Sequence[Assessment], photo_count: int) -> Overlap | None:
    """How much a task's summaries overlap. None for fewer than two."""
    if (count := len(assessed)) < 2:
        return None
    counts = pick_counts(assessed)
    allowed = photo_count - len(task.barred.union(task.seen) - counts.keys())
    shared = sum(times * (times - 1) for times in counts.values()) / (count * (count - 1) * task.size)
    return Overlap(shared, task.size / max(allowed, task.size))


def verdict_counts(assessed: Iterable[Assessment]) -> list[tuple[int, int, int]]:
    """Count the summaries that have two verdicts or more, as (accepts, verdicts, summaries) rows."""
    judged = (each.verdicts for each in assessed if len(each.verdicts) > 1)
    counts = Counter((sum(each.accepted for each in given), len(given)) for given in judged)
    return [(*kind, summaries) for kind, summaries in counts.items()]


def verdict_agreement(counts: Sequence[tuple[int, int, int]]) -> VerdictAgreement | None:
    """Compute the verifiers' agreement from the `verdict_counts` of one or more collections."""
    if not counts:
        return None
    table = np.array(counts)
    accepts, voters = np.repeat(table[:, :2], table[:, 2], axis=0).T
    clashes, pairs = (accepts * (voters - accepts)).sum(), (voters * (voters - 1)).sum() / 2
    return VerdictAgreement(len(voters), float(1 - clashes / pairs), alpha(accepts, voters))


def by_author(assessed: Iterable[Assessment]) -> dict[int, AuthorRecord]:
    """Tally each author's summaries. An excluded one counts even after its author has replaced it."""
    records: defaultdict[int, AuthorRecord] = defaultdict(AuthorRecord)
    for summary, verdicts, status, _ in assessed:
        if status is not SummaryStatus.REPLACED:
            record = records[summary.author_id]
            record.statuses[status] += 1
            record.accepts += sum(each.accepted for each in verdicts)
            record.verdicts += len(verdicts)
            record.seconds.append(summary.picks.seconds)
    return records


def by_verifier(assessed: Iterable[Assessment]) -> dict[int, VerifierRecord]:
    records: defaultdict[int, VerifierRecord] = defaultdict(VerifierRecord)
    for _, verdicts, _, _ in assessed:
        accepts = sum(each.accepted for each in verdicts)
        for verdict in verdicts:
            record = records[verdict.verifier_id]
            record.accepts += verdict.accepted
            record.verdicts += 1
            record.alike += (accepts if verdict.accepted else len(verdicts) - accepts) - 1
            record.others += len(verdicts) - 1
            record.seconds.append(verdict.seconds)
    return records
