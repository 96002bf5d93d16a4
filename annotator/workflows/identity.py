"""Who is at the window."""

from annotator.errors import UserError
from annotator.store import people
from annotator.store.project import Project
from annotator.study.people import Person, Role


def selectable_people(project: Project) -> list[Person]:
    """Those as whom one may work here, leads first. In a local file, names are trusted."""
    real = [person for person in people.everyone(project) if person.active and not person.simulated]
    return sorted(real, key=lambda person: Role.LEAD not in person.roles)


def identify(project: Project, name: str | None = None) -> Person:
    candidates = selectable_people(project)
    for person in candidates:
        if name is None or person.name.casefold() == name.strip().casefold():
            return person
    choices = ", ".join(person.name for person in candidates)
    raise UserError(f'Nobody in this project is called "{name}". Choose from: {choices}.')
