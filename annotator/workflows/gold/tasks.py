"""Proposing, adding, rewording and removing a collection's tasks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from annotator.errors import UserError
from annotator.store import tasks
from annotator.store.project import Project
from annotator.study.gold.task_design import SLOTS, Slot, TaskDesigner
from annotator.study.gold.tasks import DEFAULT_SIZE, Task
from annotator.study.project.photos import Collection, Photo
from annotator.study.wording import counted
from annotator.workflows.gold.record import BarFinder
from annotator.workflows.project.collection_data import CollectionData


class Proposal(NamedTuple):
    task: Task
    case: str
    """How the query's concepts occur in the collection or, without a query, the private ones."""
    account: str
    """The cases of both sets, and how many photos they touch."""
    wanted: frozenset[int]
    """The photos that show its query."""
    matching: list[Photo]
    """Those, then the photos of its private concepts and the seen ones."""
    refusal: str


class TaskPlanner:
    """Designs the tasks of one collection. It reads the labels once, so make a new one after they change."""

    def __init__(self, project: Project, collection: Collection) -> None:
        collection_data = CollectionData(project, collection)
        self.collection, self.photos = collection, collection_data.photos
        self.existing = tasks.list_tasks(project, collection.id)
        self.basis = _basis(collection_data)
        image_ids = [photo.id for photo in self.photos]
        self._designer = TaskDesigner(
            collection.id,
            image_ids,
            collection_data.features,
            collection_data.vocabulary,
            BarFinder(collection_data).with_bars,
        )

    def propose_all(self, size: int = DEFAULT_SIZE) -> list[Proposal]:
        """Propose a task for each slot that the collection lacks and its labels can fill."""
        filled = [self._slot_of(task) for task in self.existing if task.size == size]
        found: list[Task] = []
        for slot in SLOTS:
            if slot in filled:
                filled.remove(slot)
            elif task := self._designer.propose(slot, size, [*self.existing, *found]):
                found.append(task)
        return [self.examine(task) for task in found]

    def another(self, task: Task, other_than: Sequence[Task]) -> Proposal:
        """Propose another task of the same kind and case."""
        if other := self._designer.propose(self._slot_of(task), task.size, [*self.existing, *other_than]):
            return self.examine(other)
        raise UserError("The labels suggest no other task of this kind. Edit this one instead.")

    def resized(self, proposals: Sequence[Proposal], size: int) -> list[Proposal]:
        return [self.examine(replace(each.task, size=size)) for each in proposals]

    def examine(self, task: Task) -> Proposal:
        designer = self._designer
        task = designer.with_bars(task)
        wanted = designer.showing(*task.query)
        concerned = wanted.union(designer.showing(*task.private), task.seen)
        matching = [photo for photo in self.photos if photo.id in concerned]
        matching.sort(key=lambda photo: (photo.id not in wanted, photo.id in task.barred))
        account = []
        if task.query:
            account.append(f"Query: {designer.case_of(task.query)}; {counted(len(wanted), 'photo')}.")
        if task.private:
            account.append(f"Private: {designer.case_of(task.private)}; {len(task.barred):,} barred.")
        refusal = designer.refusal(task)
        if any(other.wording == task.wording and other.id != task.id for other in self.existing):
            refusal = "The collection has this task already. Change it."
        return Proposal(task, self._slot_of(task).case, "\n".join(account), wanted, matching, refusal)

    def _slot_of(self, task: Task) -> Slot:
        return Slot(task.kind, self._designer.case_of(task.query or task.private))


def _basis(collection_data: CollectionData) -> str:
    """A sentence that says which labels the proposals come from."""
    settled, count = (
        sum(each.complete for each in collection_data.settled.values()),
        len(collection_data.photos),
    )
    if settled == count:
        return "From the labels on which people have agreed."
    if not collection_data.features.any():
        return "This collection has no labels yet. Label its photos to get query and private tasks."
    return (
        f"{settled:,} of {counted(count, 'photo')} have settled labels. Model scores stand in for the rest."
    )


def add_tasks(project: Project, collection: Collection, new: Sequence[Task]) -> list[Task]:
    """Store all the tasks or none. One that has an id replaces that task, under a new id."""
    planner = TaskPlanner(project, collection)
    added = []
    with project.transaction():
        planner.existing = tasks.list_tasks(project, collection.id)
        for task in new:
            examined = planner.examine(task)
            if examined.refusal:
                raise UserError(f"{task.title}: {examined.refusal}")
            added.append(tasks.add(project, examined.task))
            planner.existing.append(added[-1])
            if task.id:
                remove_task(project, task)
    return added


def remove_task(project: Project, task: Task) -> None:
    with project.transaction():
        refuse_if_answered(project, task)
        tasks.remove(project, task)


def refuse_if_answered(project: Project, task: Task) -> None:
    if tasks.has_answers(project, task):
        raise UserError("This task has answers, so it cannot be reworded or removed. Write a new one.")
