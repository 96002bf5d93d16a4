"""Who was given what.

An annotator's item is an image id, a summarizer's a task id, and a verifier's a (task id, summary id).
"""

from collections.abc import Set
from operator import itemgetter
from typing import Any

from sqlalchemy import bindparam, select

from annotator.store.project import Project
from annotator.store.schema import assignments, images, tasks
from annotator.study.people import Role

_ITEM_COLUMNS = {
    Role.ANNOTATOR: ("image_id",),
    Role.SUMMARIZER: ("task_id",),
    Role.VERIFIER: ("task_id", "summary_id"),
}


def held(
    project: Project, role: Role, *, collection_id: int | None = None, person_id: int | None = None
) -> set[tuple[Any, int]]:
    """(item, person id) pairs."""
    return set(_row_ids(project, role, collection_id, person_id))


def replace(
    project: Project, role: Role, pairs: Set[tuple[Any, int]], *, collection_id: int | None = None
) -> None:
    """Make these the role's assignments in the collection, or in the project. Writes only the difference."""
    names = _ITEM_COLUMNS[role]
    with project.transaction() as connection:
        before = _row_ids(project, role, collection_id, None)
        if gone := [{"row_id": row_id} for pair, row_id in before.items() if pair not in pairs]:
            connection.execute(assignments.delete().where(assignments.c.id == bindparam("row_id")), gone)
        if added := [
            dict(zip(names, item if len(names) > 1 else [item], strict=True), role=role, person_id=person_id)
            for item, person_id in sorted(pairs - before.keys())
        ]:
            connection.execute(assignments.insert(), added)


def _row_ids(
    project: Project, role: Role, collection_id: int | None, person_id: int | None
) -> dict[tuple[Any, int], int]:
    columns = [assignments.c[name] for name in _ITEM_COLUMNS[role]]
    query = select(assignments.c.id, assignments.c.person_id, *columns)
    query = query.where(assignments.c.role == role)
    if person_id is not None:
        query = query.where(assignments.c.person_id == person_id)
    if collection_id is not None:
        owner = images if role == Role.ANNOTATOR else tasks
        query = query.join(owner, owner.c.id == columns[0]).where(owner.c.collection_id == collection_id)
    item = itemgetter(*range(2, 2 + len(columns)))
    return {(item(row), row[1]): row[0] for row in project.rows(query)}
