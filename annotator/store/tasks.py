"""The tasks of a project."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import func, select

from annotator.store import concept_changes, settings
from annotator.store.project import Project
from annotator.store.schema import assignments, tasks, work
from annotator.store.summaries import DRAFT, SUMMARY
from annotator.study.gold.tasks import Bar, BarReason, Task
from annotator.study.gold.verification import HumanSummary

_REVISION = "revision"
_REMOVED = "highest_removed_task"


def list_tasks(project: Project, collection_id: int | None = None) -> list[Task]:
    """List the tasks by collection, in the order in which they were made."""
    query = select(tasks).order_by(tasks.c.collection_id, tasks.c.id)
    if collection_id is not None:
        query = query.where(tasks.c.collection_id == collection_id)
    with project.reading() as connection:
        rows = connection.execute(query).all()
    return [
        Task(
            row.id,
            row.collection_id,
            tuple(row.query),
            tuple(row.private),
            tuple(row.seen),
            row.size,
            tuple(Bar(concept, BarReason(reason), frozenset(ids)) for concept, reason, ids in row.barred),
        )
        for row in rows
    ]


def add(project: Project, task: Task) -> Task:
    """Store a task under its concepts' present names. A retired concept that it uses is restored."""
    with project.transaction() as connection:
        history = concept_changes.history(project)
        task = task.renamed(history.current)
        for name in history.retired.intersection(task.query + task.private):
            concept_changes.put(project, concept_changes.change_of(project, name)._replace(retired=False))
        # SQLite would reuse a removed task's id, and an answer to that task could then pass for one to this.
        highest = max(
            connection.scalar(select(func.max(tasks.c.id))) or 0, settings.get(project, _REMOVED, 0)
        )
        connection.execute(tasks.insert().values(id=highest + 1, **_row(task)))
    return replace(task, id=highest + 1)


def update_names(project: Project) -> None:
    """Follow the renames and merges of concepts. The tasks' bars are then out of date."""
    with project.transaction() as connection:
        history = concept_changes.history(project)
        for task in list_tasks(project):
            if (renamed := task.renamed(history.current)) != task:
                names = {"query": renamed.query, "private": renamed.private}
                connection.execute(tasks.update().filter_by(id=task.id).values(names))


def store_bars(project: Project, collection_id: int, barred: Sequence[Task]) -> None:
    """Store the barred photos of a collection's tasks, where they differ from the stored ones."""
    with project.transaction() as connection:
        stored = {task.id: task.bars for task in list_tasks(project, collection_id)}
        for task in barred:
            if stored.get(task.id) != task.bars:
                connection.execute(tasks.update().filter_by(id=task.id).values(barred=_row(task)["barred"]))


def has_answers(project: Project, task: Task) -> bool:
    query = select(work.c.id).where(work.c.kind == SUMMARY, work.c.task_id == task.id).limit(1)
    with project.reading() as connection:
        return connection.scalar(query) is not None


def remove(project: Project, task: Task) -> None:
    """Remove a task that has no summaries, together with its drafts."""
    with project.transaction() as connection:
        connection.execute(work.delete().where(work.c.kind == DRAFT, work.c.task_id == task.id))
        connection.execute(assignments.delete().where(assignments.c.task_id == task.id))
        connection.execute(tasks.delete().where(tasks.c.id == task.id))
        settings.put(project, _REMOVED, max(task.id, settings.get(project, _REMOVED, 0)))


def ask_again(project: Project, summary: HumanSummary) -> None:
    """Ask a summary's author to replace it. The request is one of their assignments."""
    row = {"person_id": summary.author_id, "task_id": summary.task_id, "summary_id": summary.id}
    with project.transaction() as connection:
        connection.execute(assignments.insert().values(role=_REVISION, **row))


def asked_again(project: Project, person_id: int | None = None) -> set[str]:
    """The ids of the summaries whose authors were asked for another."""
    query = select(assignments.c.summary_id).where(assignments.c.role == _REVISION)
    if person_id is not None:
        query = query.where(assignments.c.person_id == person_id)
    with project.reading() as connection:
        return set(connection.scalars(query))


def _row(task: Task) -> dict[str, Any]:
    return {
        "collection_id": task.collection_id,
        "query": task.query,
        "private": task.private,
        "seen": task.seen,
        "size": task.size,
        "barred": [[bar.concept, bar.reason, sorted(bar.image_ids)] for bar in task.bars],
    }
