"""Renames, merges and retirements, which are columns of a concept's row. The ledger is never rewritten."""

from typing import Any

from sqlalchemy import select

from annotator.store.project import Project
from annotator.store.schema import concepts, work
from annotator.study.labels.concept_history import ConceptChange, ConceptHistory

_LABELS = "labels"
_Row = dict[str, Any]


def history(project: Project) -> ConceptHistory:
    return ConceptHistory(changes(project))


def changes(project: Project) -> tuple[ConceptChange, ...]:
    query = select(concepts).where(concepts.c.changes.is_not(None)).order_by(concepts.c.id)
    with project.reading() as connection:
        rows = connection.execute(query).all()
    return tuple(
        ConceptChange((row.name, *row.changes["renamed"]), row.changes["merged_into"], row.changes["retired"])
        for row in rows
    )


def change_of(project: Project, name: str) -> ConceptChange:
    """Return the renames, merge and retirement of the concept that has this name now."""
    return next((each for each in changes(project) if each.names[-1] == name), ConceptChange((name,)))


def put(project: Project, change: ConceptChange) -> None:
    first, *later = change.names
    fields = {"renamed": later, "merged_into": change.merged_into, "retired": change.retired}
    with project.transaction() as connection:
        connection.execute(concepts.update().filter_by(name=first).values(changes=fields))


def as_stored(project: Project, rows: list[_Row]) -> list[_Row]:
    """Prepare new entries for the ledger. Those from another ledger already have a sequence number."""
    is_new = [row["kind"] == _LABELS and not row["sequence"] for row in rows]
    if not any(is_new) or not (changed := history(project)).retired:
        return rows
    return [
        row | {"body": _with_retired(project, changed, row)} if new else row
        for row, new in zip(rows, is_new, strict=True)
    ]


def _with_retired(project: Project, changed: ConceptHistory, row: _Row) -> _Row:
    """Carry over the person's votes on retired concepts, which they could not see while editing."""
    body: _Row = dict(row["body"])
    same = {name: row[name] for name in ("kind", "person_id", "image_id", "image_hash", "imported")}
    with project.reading() as connection:
        last = connection.scalar(
            select(work.c.body).filter_by(**same).order_by(work.c.sequence.desc()).limit(1)
        )
    answered = set(map(changed.current, (*body["yes"], *body["no"])))
    hidden = changed.retired - answered
    return body | {
        key: sorted({*body[key], *(name for name in last[key] if changed.current(name) in hidden)})
        for key in (("yes", "no", "shown", "proposed") if last else ())
    }
