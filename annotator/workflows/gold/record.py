"""The lead's view of tasks: the photos that each bars, and every summary with its verdicts and status."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from annotator.store import labels, people, photos, settings, summaries, tasks
from annotator.store.project import Project
from annotator.study import privacy
from annotator.study.gold.tasks import Bar, BarReason, Task
from annotator.study.gold.verification import (
    SEEN_PRIVATE,
    Assessment,
    SummaryStatus,
    Verdict,
    assess,
    edited_picks,
)
from annotator.study.labels.label_sheet import LabelSheet
from annotator.study.project.people import Role
from annotator.workflows.derived import (
    COUNTED_PEOPLE,
    GOLD_TEAM,
    PHOTOS,
    PROTOCOL,
    SCORES,
    VOTES,
    Derived,
    MemberTable,
)
from annotator.workflows.project.collection_data import CollectionData


class BarFinder:
    """Finds the barred photos of a collection's tasks, asking the privacy rule once for each concept."""

    def __init__(self, collection_data: CollectionData) -> None:
        self._collection_data = collection_data
        self._ids = np.array([photo.id for photo in collection_data.photos], dtype=int)
        self._by_concept: dict[str, list[Bar]] = {}

    def with_bars(self, task: Task) -> Task:
        for name in set(task.private) - self._by_concept.keys():
            self._by_concept[name] = self._ask(name)
        found = [bar for name in task.private for bar in self._by_concept[name]]
        return replace(task, bars=tuple(sorted(found, key=lambda bar: list(BarReason).index(bar.reason))))

    def _ask(self, name: str) -> list[Bar]:
        barring = self._collection_data.bar([name])
        evidence, ruled = self._collection_data.human_evidence, np.zeros_like(barring.labelled)
        if evidence.rulings and barring.labelled.any():
            rulings_alone = replace(evidence, labels=LabelSheet.of([]))
            ruled = privacy.bar(rulings_alone, [evidence.vocabulary.resolve(name)]).labelled
        left = barring.barred.copy()
        found = []
        for reason, flags in zip(
            BarReason, (ruled, barring.labelled, barring.suspected, barring.barred), strict=True
        ):
            if image_ids := frozenset(self._ids[left & flags].tolist()):
                found.append(Bar(name, reason, image_ids))
            left &= ~flags
        return found


def _data_for_barring(project: Project, collection_id: int, listed: list[Task]) -> CollectionData | None:
    """Read the collection's data, or return None if no task has a private concept."""
    if not any(task.private for task in listed):
        return None
    return CollectionData(
        project, next(each for each in photos.all_collections(project) if each.id == collection_id)
    )


def _find_groups(project: Project, collection_id: int) -> list[tuple[int, int]]:
    data = _data_for_barring(project, collection_id, tasks.list_tasks(project, collection_id))
    return list(zip(data.row_of, data.groups.tolist(), strict=True)) if data else []


def _bar_tasks(project: Project, collection_id: int) -> list[Task]:
    listed = tasks.list_tasks(project, collection_id)
    if not (data := _data_for_barring(project, collection_id, listed)):
        return listed
    group_of = dict(near_duplicate_groups(project, collection_id))
    data.groups = np.array([group_of.get(photo.id, -photo.id) for photo in data.photos], np.intp)
    return list(map(BarFinder(data).with_bars, listed))


_GROUP_SOURCES = ("tasks", "signals", *PHOTOS, *SCORES)
near_duplicate_groups = Derived("near_duplicate_groups", _find_groups, _GROUP_SOURCES, as_json=True)
"""Each photo's id and group. They are stored because they are slow to find, and no vote changes them."""
barred_tasks = Derived(
    "barred_tasks",
    _bar_tasks,
    (*_GROUP_SOURCES, *VOTES, *COUNTED_PEOPLE),
    table=MemberTable(tasks.list_tasks, tasks.store_bars),
)
"""A collection's tasks, each with the photos that it bars by today's labels."""


GOLD_SOURCES = (
    barred_tasks,
    "work.summary",
    "work.verdict",
    "work.ruling",
    "assignments.revision",
    *PHOTOS,
    *GOLD_TEAM,
    *PROTOCOL,
)
"""What a `GoldRecord` is computed from, apart from people's names."""


class GoldRecord:
    """The tasks and summaries of one collection, or of the whole project."""

    def __init__(self, project: Project, collection_id: int | None = None) -> None:
        if collection_id is None:
            self.tasks = [task for listed in barred_tasks.everywhere(project).values() for task in listed]
        else:
            self.tasks = barred_tasks(project, collection_id)
        with project.snapshot():
            self.people = {person.id: person for person in people.everyone(project)}
            self.protocol = settings.protocol(project)
            self.usable = photos.usable_ids(project, collection_id)
            submitted = summaries.list_summaries(project, collection_id)
            verdicts = summaries.list_verdicts(project, collection_id)
            self._asked_again = tasks.asked_again(project)
        self.simulated = {person.id for person in self.people.values() if person.simulated}
        self._real = self.people.keys() - self.simulated
        self.by_task: dict[int, list[Assessment]] = {task.id: [] for task in self.tasks}
        task_of = {task.id: task for task in self.tasks}
        verdicts_on: defaultdict[str, list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            verdicts_on[verdict.summary_id].append(verdict)
        hashes = photos.hashes(project, {image for summary in submitted for image in summary.picks.images})
        doubts = any(verdict.reason == SEEN_PRIVATE for verdict in verdicts)
        rulings = (
            labels.current_rulings(project, collection_id=collection_id, for_privacy=True) if doubts else []
        )
        ruled_out = {(each.image_id, each.concept) for each in rulings if not each.present}
        for summary in submitted:
            given = verdicts_on[summary.id]
            if self.simulated and summary.author_id not in self.simulated:
                given = [verdict for verdict in given if verdict.verifier_id not in self.simulated]
            if task := task_of.get(summary.task_id):
                edited = edited_picks(summary, hashes)
                self.by_task[task.id].append(
                    assess(summary, given, task, self.usable, self.protocol, edited, ruled_out)
                )

    def __iter__(self) -> Iterator[Assessment]:
        return (each for assessed in self.by_task.values() for each in assessed)

    def human(self, task: Task) -> list[Assessment]:
        """The task's current summaries, without simulated ones and those whose authors a packet hides."""
        return [
            each
            for each in self.by_task[task.id]
            if each.summary.current and each.summary.author_id in self._real
        ]

    def answers(self, task: Task) -> list[Assessment]:
        """The summaries that count towards the task: not one that was sent back to a guest or a dropout."""
        return [
            each
            for each in self.human(task)
            if not self.is_sent_back(each) or self.people[each.summary.author_id].takes_work(Role.SUMMARIZER)
        ]

    def is_sent_back(self, assessed: Assessment) -> bool:
        """Whether the summary waits for its author to pick again."""
        return assessed.status is SummaryStatus.RETURNED or assessed.summary.id in self._asked_again

    def gold(self, task: Task) -> list[Assessment]:
        """The summaries that passed, sorted by author so that the order of arrival does not matter."""
        passed = [each for each in self.human(task) if each.status is SummaryStatus.PASSED]
        return sorted(passed, key=lambda each: (self.name(each.summary.author_id), each.summary.picks.images))

    def name(self, person_id: int) -> str:
        return self.people[person_id].name


gold_record = Derived("gold_record", GoldRecord, (*GOLD_SOURCES, "people"), latest_only=True)
