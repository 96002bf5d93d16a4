"""The people of a project."""

from collections.abc import Iterable

from sqlalchemy import select

from annotator.store import settings
from annotator.store.project import Project
from annotator.store.schema import people
from annotator.study.project.people import Person, Role

_LISTS = {"guest": "guests", "reinstated": "reinstated"}
"""The fields of `Person` that are stored as a setting, which lists the ids of those for whom it is true."""
taking_part = ~people.c.withdrawn & (people.c.id > 0)
"""Negative ids stand in for the authors that a packet hides."""


def everyone(project: Project) -> list[Person]:
    """The people who have not withdrawn, in the order in which they joined."""
    query = select(people).where(taking_part).order_by(people.c.id)
    with project.reading() as connection:
        rows = connection.execute(query).all()
    guests, reinstated = (set(settings.get(project, key, [])) for key in _LISTS.values())
    return [
        Person(
            row.id,
            row.name,
            frozenset(map(Role, row.roles)),
            row.simulated,
            row.active,
            guest=row.id in guests,
            reinstated=row.id in reinstated,
        )
        for row in rows
    ]


def withdrawn_names(project: Project) -> list[str]:
    with project.reading() as connection:
        return list(connection.scalars(select(people.c.name).where(people.c.withdrawn)))


def uids(project: Project) -> dict[int, str]:
    """Everyone's identity across copies of the project, by person id, including those who withdrew."""
    with project.reading() as connection:
        return dict(connection.execute(select(people.c.id, people.c.uid)).all())


def add(
    project: Project, name: str, roles: Iterable[Role], *, simulated: bool = False, uid: str = ""
) -> Person:
    settings.refuse_in_packet(project, f'take in another person, such as "{name}"')
    held = frozenset(roles)
    with project.transaction() as connection:
        inserted = people.insert().values(name=name, roles=sorted(held), simulated=simulated)
        inserted = inserted.values(uid=uid) if uid else inserted
        return Person(connection.execute(inserted.returning(people.c.id)).scalar_one(), name, held, simulated)


def update(project: Project, *changed: Person) -> None:
    settings.refuse_in_packet(project, "change people")
    with project.transaction() as connection:
        for person in changed:
            values = {"name": person.name, "roles": sorted(person.roles), "active": person.active}
            connection.execute(people.update().where(people.c.id == person.id).values(values))
        for field, key in _LISTS.items():
            others = set(settings.get(project, key, [])) - {person.id for person in changed}
            settings.put(project, key, sorted(others | {each.id for each in changed if getattr(each, field)}))


def withdraw(project: Project, person: Person) -> None:
    """Mark the person as withdrawn, so that no query returns them or their work."""
    settings.refuse_in_packet(project, "withdraw a person")
    with project.transaction() as connection:
        connection.execute(people.update().where(people.c.id == person.id).values(withdrawn=True))
