"""The people of a project."""

from collections.abc import Iterable

from sqlalchemy import select

from annotator.store.project import Project
from annotator.store.schema import people
from annotator.study.people import Person, Role


def everyone(project: Project) -> list[Person]:
    """In the order in which they joined, without those who withdrew."""
    with project.reading() as connection:
        rows = connection.execute(select(people).where(~people.c.withdrawn).order_by(people.c.id)).all()
    return [
        Person(row.id, row.name, frozenset(map(Role, row.roles)), row.simulated, row.active) for row in rows
    ]


def add(project: Project, name: str, roles: Iterable[Role], *, simulated: bool = False) -> Person:
    held = frozenset(roles)
    with project.transaction() as connection:
        inserted = people.insert().values(name=name, roles=sorted(held), simulated=simulated)
        return Person(connection.execute(inserted.returning(people.c.id)).scalar_one(), name, held, simulated)
