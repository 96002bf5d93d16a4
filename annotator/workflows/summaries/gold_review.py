"""What the lead reads about tasks and their summaries."""

from collections import Counter
from typing import NamedTuple

from annotator.store import assignments, photos
from annotator.store.project import Project
from annotator.study.gold_statistics import Overlap, overlap
from annotator.study.people import Role
from annotator.study.photos import Collection, Photo
from annotator.study.tasks import Task
from annotator.study.verification import Assessment, Status
from annotator.study.wording import counted
from annotator.workflows.summaries.gold_record import GoldRecord
from annotator.workflows.summaries.task_upkeep import keep_current


class TaskReview(NamedTuple):
    task: Task
    on_record: list[Assessment]
    """The standing summaries, and earlier ones that have verdicts; those that passed first."""
    standing: list[Assessment]
    """People's, or while the task has none of those, the simulated ones."""
    gold: int
    overlap: Overlap | None
    outstanding: str
    """What the task waits for, in words."""


class Review(NamedTuple):
    record: GoldRecord
    tasks: list[TaskReview]
    photos: dict[int, Photo]
    """By id. Only a review of one collection has them."""


def review(project: Project, collection: Collection | None) -> Review:
    """Of one collection, or of the whole project."""
    collection_id = collection.id if collection else None
    keep_current(project, collection_id)
    record = GoldRecord(project, collection_id)
    held = Counter(
        task_id for task_id, _ in assignments.held(project, Role.SUMMARIZER, collection_id=collection_id)
    )
    photo_counts = photos.counts(project, collection_id)
    order = list(Status)
    reviews = []
    for task in record.tasks:
        kept = [each for each in record.by_task[task.id] if each.summary.current or each.verdicts]
        kept.sort(key=lambda each: (order.index(each.status), each.summary.author_id))
        human = record.answers(task)
        standing = human or [each for each in kept if each.summary.current]
        members = sum(not record.people[each.summary.author_id].guest for each in human)
        picking = max(0, held[task.id] - members) + sum(map(record.is_sent_back, human))
        statuses = Counter(each.status for each in human)
        agreement = overlap(task, standing, photo_counts.get(task.collection_id, 0))
        reviews.append(
            TaskReview(
                task, kept, standing, statuses[Status.PASSED], agreement, _outstanding(picking, statuses)
            )
        )
    listed = photos.list_photos(project, collection) if collection else []
    return Review(record, reviews, {photo.id: photo for photo in listed})


def _outstanding(picking: int, statuses: Counter[Status]) -> str:
    counts = {
        "to pick": picking,
        "to verify": statuses[Status.WAITING],
        "to decide": statuses[Status.HELD],
    }
    if waits := [f"{count:,} {what}" for what, count in counts.items() if count]:
        return ", ".join(waits)
    if statuses[Status.PASSED]:
        return "done"
    return f"{counted(statuses.total(), 'summary', 'summaries')} excluded" if statuses else "no summarizer"
