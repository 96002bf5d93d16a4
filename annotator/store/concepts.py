"""A project's vocabulary."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from sqlalchemy import select

from annotator.errors import UserError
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
    for name, kind in added:
        with suppress(UserError):  # two people may have added the same concept in two spellings
            built = built.extended(name, kind)
    return built
