"""Reading a whole study out of a project, and adding one to it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Text, cast, select

from annotator.errors import UserError
from annotator.store import concepts as vocabularies
from annotator.store.concepts import AddedKind
from annotator.store.project import Project
from annotator.store.schema import concepts, people, scores, tasks, work
from annotator.study.concept_search import spelling_key
from annotator.study.vocabulary import MAX_CONCEPTS, tidy_name

_IDS_A_QUERY = 5000
_real = ~people.c.withdrawn & ~people.c.simulated


class StoredEntry(NamedTuple):
    id: str
    kind: str
    person_id: int
    sequence: int
    imported: bool
    image_id: int | None
    image_hash: str | None
    task_id: int | None
    subject: str
    body: str
    """Still JSON, since most entries have been replaced and need no decoding."""


def human_entries(project: Project) -> list[StoredEntry]:
    """Of the real people who have not withdrawn, each after those that it outranks."""
    columns = (*(work.c[name] for name in StoredEntry._fields[:-1]), cast(work.c.body, Text))
    query = select(*columns).join(people).where(_real)
    with project.reading() as connection:
        rows = connection.execute(query).all()
    return sorted(map(StoredEntry._make, rows), key=lambda each: (not each.imported, each.sequence, each.id))


def working_people(project: Project) -> set[int]:
    """The ids of the real people who have done anything."""
    query = select(people.c.id).where(_real, select(work.c.id).filter_by(person_id=people.c.id).exists())
    with project.reading() as connection:
        return set(connection.scalars(query))


def authors(project: Project, entry_ids: Sequence[str]) -> dict[str, int]:
    """For those of the entries that the project has, whose each is."""
    found: dict[str, int] = {}
    with project.reading() as connection:
        for start in range(0, len(entry_ids), _IDS_A_QUERY):
            among = work.c.id.in_(entry_ids[start : start + _IDS_A_QUERY])
            found.update(connection.execute(select(work.c.id, work.c.person_id).where(among)).all())
    return found


def is_untouched(project: Project) -> bool:
    """Whether nobody has worked in it or designed a task."""
    with project.reading() as connection:
        return all(connection.scalar(select(table.c.id).limit(1)) is None for table in (work, tasks))


def own_concepts(project: Project) -> dict[str, bool]:
    """The names that users gave, and whether each is of the list that replaces the standard one."""
    with project.reading() as connection:
        rows = connection.execute(select(concepts.c.name, concepts.c.kind)).all()
    return {name: kind not in {"own", "tag"} for name, kind in rows}


def add_concepts(project: Project, kinds: Mapping[str, AddedKind]) -> dict[str, str]:
    """Add those that the project lacks. Returns the project's name for each."""
    with project.transaction() as connection:
        before = vocabularies.vocabulary(project)
        new: dict[str, dict[str, str]] = {}
        for name, kind in kinds.items():
            known = before.find(name)
            if known is None or (kind == "tag" and spelling_key(known.name) != spelling_key(name)):
                new.setdefault(spelling_key(name), {"name": tidy_name(name), "kind": kind})
        if len(before) + len(new) > MAX_CONCEPTS:
            raise UserError(f"That would make over {MAX_CONCEPTS:,} concepts, which is the limit.")
        if new:
            connection.execute(concepts.insert(), list(new.values()))
        after = vocabularies.vocabulary(project)
    return {name: after.resolve(name).name for name in kinds}


def stored_boxes(project: Project, run_id: int) -> dict[str, Any]:
    """By hash, for the photos that have any."""
    query = select(scores.c.hash, scores.c.boxes).filter_by(run_id=run_id)
    with project.reading() as connection:
        return dict(connection.execute(query.where(cast(scores.c.boxes, Text) != "[]")).all())
