"""Adding people, changing their roles, letting them go, and setting the protocol.

Shares of work are worked out from the people when they are next read, so nothing here assigns any.
"""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace

from annotator.errors import UserError
from annotator.store import people, settings
from annotator.store.project import Project
from annotator.study.project.people import Person, Protocol, Role, check_protocol, check_team, name_key
from annotator.workflows.labels.consensus import set_method

MAX_NAME_LENGTH = 100


def find_person(project: Project, name: str) -> Person:
    if person := _by_name(project).get(name_key(name)):
        return person
    raise UserError(f'Nobody in this project is called "{name}". List the names with: pickset people PROJECT')


def add_person(project: Project, name: str, roles: Iterable[Role]) -> Person:
    """Add a person. If the name exists, that person gains the roles and becomes active."""
    with project.transaction():
        person = _by_name(project).get(name_key(name)) or people.add(project, _new_name(project, name), [])
        return change_person(
            project, replace(person, roles=person.roles.union(roles), active=True, guest=False)
        )


def change_person(project: Project, changed: Person) -> Person:
    """Store a person's new name, roles or status."""
    with project.transaction():
        team = {person.id: person for person in people.everyone(project)}
        if changed.simulated:
            raise UserError(f'"{team[changed.id].name}" is simulated, and can only be withdrawn.')
        same = name_key(changed.name) == name_key(team[changed.id].name)
        changed = replace(changed, name=_tidy(changed.name) if same else _new_name(project, changed.name))
        check_team({**team, changed.id: changed}.values(), settings.protocol(project))
        people.update(project, changed)
    return changed


def drop_out(project: Project, person: Person) -> Person:
    """Deactivate a person. Their finished work stays, and the rest moves to the others."""
    return change_person(project, replace(person, active=False))


def set_reinstated(project: Project, person: Person, *, reinstated: bool) -> None:
    """Give an annotator their share however careless they seem, or let the lean protocol decide again."""
    with project.transaction():
        person = find_person(project, person.name)
        if not person.takes_work(Role.ANNOTATOR):
            raise UserError(f'"{person.name}" is not an active annotator. Add them as one first.')
        change_person(project, replace(person, reinstated=reinstated))


def withdraw_person(project: Project, person: Person) -> None:
    """Leave the person and all their work out of every screen, result and export."""
    with project.transaction():
        people.withdraw(project, person)
        check_team(people.everyone(project), settings.protocol(project))


class PersonResolver:
    """Finds the people whom a file names, inside a transaction. Unknown ones are added as guests."""

    def __init__(self, project: Project, role: Role) -> None:
        self._project, self._role = project, role
        self._known = _by_name(project)
        self._withdrawn = set(map(name_key, people.withdrawn_names(project)))
        self._changed: list[Person] = []
        self.added = 0

    def find(self, name: str) -> Person:
        key = name_key(name)
        if key in self._withdrawn:
            raise UserError(f'"{name}" has withdrawn from this project. Take their rows out of the file.')
        if key not in self._known:
            self._known[key] = replace(people.add(self._project, _tidy(name), []), guest=True)
            self.added += 1
        person = self._known[key]
        if person.guest and self._role not in person.roles:
            person = self._known[key] = replace(person, roles=person.roles | {self._role})
            self._changed.append(person)
        return person

    def store(self) -> None:
        if self._changed:
            people.update(self._project, *self._changed)


def register(project: Project, names: Iterable[str], role: Role) -> dict[str, Person]:
    """Find or add the people that a file names, keyed by the file's spelling."""
    with project.transaction():
        resolver = PersonResolver(project, role)
        found = {name: resolver.find(name) for name in names}
        resolver.store()
    return found


def change_protocol(project: Project, protocol: Protocol, method: str | None = None) -> None:
    """Set the protocol, and the consensus method if one is given."""
    check_protocol(protocol)
    with project.transaction():
        check_team(people.everyone(project), protocol)
        settings.set_protocol(project, protocol)
        if method:
            set_method(project, method)


def _by_name(project: Project) -> dict[str, Person]:
    return {name_key(person.name): person for person in people.everyone(project)}


def _new_name(project: Project, name: str) -> str:
    name = _tidy(name)
    if name_key(name) in {*_by_name(project), *map(name_key, people.withdrawn_names(project))}:
        raise UserError(f'The name "{name}" is taken, or was by someone who withdrew. Choose another.')
    return name


def _tidy(name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not name:
        raise UserError("A person needs a name. Type one.")
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(f'The name "{name[:30]}…" has over {MAX_NAME_LENGTH} characters. Shorten it.')
    return name
