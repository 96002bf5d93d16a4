"""Proposing, adding, rewording and removing a collection's tasks."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.errors import UserError
from annotator.store import tasks
from annotator.store.project import Project
from annotator.study.photos import Collection, Photo
from annotator.study.task_design import SLOTS, Designer, Slot
from annotator.study.tasks import DEFAULT_SIZE, Task
from annotator.workflows.knowledge import Knowledge
from annotator.workflows.task_bars import Bars
from annotator.workflows.task_upkeep import keep_current


class Proposal(NamedTuple):
    task: Task
    slot: Slot | None
    """None for one that was written by hand."""
    case: str
    matching: list[Photo]
    """The photos of its query, then those of its private concepts and the seen ones."""
    refusal: str


class TaskDesk:
    """Designs the tasks of one collection. It reads the labels once, so make a new one after they change."""

    def __init__(self, project: Project, collection: Collection) -> None:
        knowledge = Knowledge(project, collection)
        self.photos = knowledge.photos
        self.settled = len(knowledge.settled)
        """The photos whose labels people have settled. The model's scores stand in for the rest."""
        self.existing = tasks.list_tasks(project, collection.id)
        self._designer = Designer(
            collection.id,
            [photo.id for photo in self.photos],
            knowledge.features,
            knowledge.vocabulary,
            Bars(knowledge).onto,
        )

    def propose_all(self, size: int = DEFAULT_SIZE) -> list[Proposal]:
        """One for each slot that the collection's tasks leave open and its labels can fill."""
        filled = [self._slot_of(task) for task in self.existing if task.size == size]
        found: list[Proposal] = []
        for slot in SLOTS:
            if slot in filled:
                filled.remove(slot)
            elif proposal := self.propose(slot, size, [each.task for each in found]):
                found.append(proposal)
        return found

    def propose(self, slot: Slot, size: int, other_than: Sequence[Task]) -> Proposal | None:
        task = self._designer.propose(slot, size, [*self.existing, *other_than])
        return self.examine(task)._replace(slot=slot) if task else None

    def examine(self, task: Task) -> Proposal:
        designer = self._designer
        task = designer.with_bars(task)
        sets = [(word, names) for word, names in (("query", task.query), ("private", task.private)) if names]
        case = "; ".join(f"{word}: {designer.case_of(names)}" for word, names in sets)
        wanted = designer.showing(*task.query)
        concerned = wanted.union(designer.showing(*task.private), task.seen)
        matching = sorted(
            (each for each in self.photos if each.id in concerned), key=lambda p: p.id not in wanted
        )
        refusal = designer.refusal(task)
        if any(other.wording == task.wording and other.id != task.id for other in self.existing):
            refusal = "The collection has this task already. Change it."
        return Proposal(task, None, case, matching, refusal)

    def _slot_of(self, task: Task) -> Slot:
        return Slot(task.kind, self._designer.case_of(task.query or task.private))


def add_tasks(project: Project, collection: Collection, new: Sequence[Task]) -> list[Task]:
    """Store all of them or none, and share them out. One that has an id replaces that task."""
    desk = TaskDesk(project, collection)
    added = []
    with project.transaction():
        desk.existing = tasks.list_tasks(project, collection.id)
        for task in new:
            examined = desk.examine(task)
            if examined.refusal:
                raise UserError(f"{task.title}: {examined.refusal}")
            # A new id, so that an answer to the old wording can never pass for one to the new.
            added.append(tasks.add(project, examined.task))
            desk.existing.append(added[-1])
            if task.id:
                remove_task(project, task)
    keep_current(project, collection.id)
    return added


def remove_task(project: Project, task: Task) -> None:
    with project.transaction():
        refuse_if_answered(project, task)
        tasks.remove(project, task)


def refuse_if_answered(project: Project, task: Task) -> None:
    if tasks.has_answers(project, task):
        raise UserError("This task has answers, so it cannot be reworded or removed. Write a new one.")
