"""What the lead reads about tasks and their summaries."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import Any, NamedTuple, TypedDict

from annotator.store import people, photos
from annotator.store.project import Project
from annotator.study.gold import agreement
from annotator.study.gold.agreement import AuthorRecord, Overlap, VerifierRecord, overlap
from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import Assessment, SummaryStatus
from annotator.study.project.photos import Collection, Photo
from annotator.study.wording import counted
from annotator.workflows.derived import Derived
from annotator.workflows.gold.record import GOLD_SOURCES, GoldRecord, gold_record
from annotator.workflows.gold.task_shares import task_shares


class TaskReview(NamedTuple):
    task: Task
    on_record: list[Assessment]
    """The current summaries, and earlier ones that have verdicts. Those that passed come first."""
    summaries: list[Assessment]
    """People's current summaries or, while there are none, the simulated ones."""
    gold: int
    overlap: Overlap | None
    outstanding: str
    """What the task waits for, in words."""


class GoldReview(NamedTuple):
    record: GoldRecord
    tasks: list[TaskReview]
    photos: dict[int, Photo]
    """By id."""


def review(project: Project, collection: Collection) -> GoldReview:
    record, listed = gold_record(project, collection.id), photos.list_photos(project, collection)
    return GoldReview(record, _review_tasks(project, collection.id), {photo.id: photo for photo in listed})


def _review_tasks(project: Project, collection_id: int) -> list[TaskReview]:
    record = gold_record(project, collection_id)
    held = Counter(task_id for task_id, _ in task_shares(project, collection_id).picking)
    order = list(SummaryStatus)
    reviews = []
    for task in record.tasks:
        kept = [each for each in record.by_task[task.id] if each.summary.current or each.verdicts]
        kept.sort(key=lambda each: (order.index(each.status), each.summary.author_id))
        human = record.answers(task)
        summaries = human or [each for each in kept if each.summary.current]
        members = sum(not record.people[each.summary.author_id].guest for each in human)
        picking = max(0, held[task.id] - members) + sum(map(record.is_sent_back, human))
        statuses = Counter(each.status for each in human)
        agreement = overlap(task, summaries, len(record.usable))
        reviews.append(
            TaskReview(
                task,
                kept,
                summaries,
                statuses[SummaryStatus.PASSED],
                agreement,
                _outstanding(picking, statuses),
            )
        )
    return reviews


def _outstanding(picking: int, statuses: Counter[SummaryStatus]) -> str:
    counts = {
        "to pick": picking,
        "to verify": statuses[SummaryStatus.WAITING],
        "to decide": statuses[SummaryStatus.HELD],
    }
    if waits := [f"{count:,} {what}" for what, count in counts.items() if count]:
        return ", ".join(waits)
    if statuses[SummaryStatus.PASSED]:
        return "done"
    return f"{counted(statuses.total(), 'summary', 'summaries')} excluded" if statuses else "more summarizers"


class LackingTask(NamedTuple):
    task: Task
    outstanding: str
    """What the task waits for, in words."""


class _Statistics(TypedDict):
    """One collection's part of `GoldStatistics`, as it is stored."""

    tasks: int
    lacking: list[tuple[int, Any, Any, Any, int, str]]
    is_human: bool
    authors: list[tuple[int, dict[str, Any]]]
    verifiers: list[tuple[int, dict[str, Any]]]
    verdict_counts: list[tuple[int, int, int]]
    overlaps: list[Overlap]


class GoldStatistics:
    """The tasks that lack gold, and the agreement, in one collection or in all.

    The agreement is that of people's work or, while there is none, of the simulated work.
    """

    def __init__(self, project: Project, collection: Collection | None) -> None:
        if collection:
            parts = {collection.id: gold_statistics(project, collection.id)}
        else:
            parts = gold_statistics.everywhere(project)
        self.task_count = sum(part["tasks"] for part in parts.values())
        self.lacking = [
            LackingTask(Task(task_id, owner, tuple(query), tuple(private), tuple(seen), size), outstanding)
            for owner, part in parts.items()
            for task_id, query, private, seen, size, outstanding in part["lacking"]
        ]
        human = [part for part in parts.values() if part["is_human"]]
        counted = human or list(parts.values())
        authors: defaultdict[int, AuthorRecord] = defaultdict(AuthorRecord)
        verifiers: defaultdict[int, VerifierRecord] = defaultdict(VerifierRecord)
        for part in counted:
            for person_id, fields in part["authors"]:
                authors[person_id].add(**fields)
            for person_id, fields in part["verifiers"]:
                verifiers[person_id].add(**fields)
        team = people.everyone(project)
        self.is_simulated = bool(authors and not human)
        self.authors = [(each.name, authors[each.id]) for each in team if each.id in authors]
        self.verifiers = [(each.name, verifiers[each.id]) for each in team if each.id in verifiers]
        self.verdicts = agreement.verdict_agreement(
            [each for part in counted for each in part["verdict_counts"]]
        )
        overlaps = [each for part in counted for each in part["overlaps"]]
        self.tasks_compared = len(overlaps)
        self.overlap = Overlap(*map(fmean, zip(*overlaps, strict=True))) if overlaps else None
        """The mean over the tasks that have two summaries or more."""


def _statistics(project: Project, collection_id: int) -> _Statistics:
    record, reviews = gold_record(project, collection_id), _review_tasks(project, collection_id)
    human = [each for each in record if each.summary.author_id not in record.simulated]
    counted = human or list(record)
    return {
        "tasks": len(reviews),
        "lacking": [
            (task.id, task.query, task.private, task.seen, task.size, outstanding)
            for task, _, _, gold, _, outstanding in reviews
            if not gold
        ],
        "is_human": bool(human),
        "authors": [(person_id, vars(each)) for person_id, each in agreement.by_author(counted).items()],
        "verifiers": [(person_id, vars(each)) for person_id, each in agreement.by_verifier(counted).items()],
        "verdict_counts": agreement.verdict_counts(counted),
        "overlaps": [
            each.overlap for each in reviews if each.overlap and (not human or record.human(each.task))
        ],
    }


gold_statistics = Derived("gold_statistics", _statistics, (*GOLD_SOURCES, task_shares), as_json=True)
