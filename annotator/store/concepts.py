"""A project's vocabulary."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from sqlalchemy import select

from annotator.store.project import Project
from annotator.store.schema import concepts
from annotator.study.vocabulary import Concept, Vocabulary, standard_vocabulary

AddedKind = Literal["own", "tag"]
_LISTED = "listed"


def vocabulary(project: Project) -> Vocabulary:
    with project.reading() as connection:
        rows = connection.execute(select(concepts.c.name, concepts.c.kind).order_by(concepts.c.id)).all()
    return _build(
        tuple(name for name, kind in rows if kind == _LISTED),
        tuple((name, kind) for name, kind in rows if kind != _LISTED),
    )


def additions(project: Project) -> dict[str, AddedKind]:
    with project.reading() as connection:
        rows = connection.execute(select(concepts).where(concepts.c.kind != _LISTED).order_by(concepts.c.id))
        return {row.name: row.kind for row in rows}


def set_own_list(project: Project, names: Sequence[str]) -> None:
    """Make a new project use these concepts in place of the standard ones."""
    with project.transaction() as connection:
        connection.execute(concepts.insert(), [{"name": name, "kind": _LISTED} for name in names])


def add(project: Project, name: str, kind: AddedKind) -> Concept:
    """Add a concept. A name that the vocabulary already has is refused."""
    with project.transaction() as connection:
        added = vocabulary(project).extended(name, kind).concepts[-1]
        connection.execute(concepts.insert().values(name=added.name, kind=kind))
    return added


@lru_cache(maxsize=8)
def _build(listed: tuple[str, ...], added: tuple[tuple[str, AddedKind], ...]) -> Vocabulary:
    built = Vocabulary.from_names(listed) if listed else standard_vocabulary()
    return built.with_added(added) if added else built
