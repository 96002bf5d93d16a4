"""Finding whose work a file holds, even in a copy of the project that did not make their packet."""

from dataclasses import replace

from annotator.errors import UserError
from annotator.exchange.answers import Answers
from annotator.store import packets, people, settings, work
from annotator.store.entry_kinds import KINDS
from annotator.store.project import Project
from annotator.study.project.people import Person, Role, name_key
from annotator.study.team import address_of, seal_of

_ANOTHER_NAME = "It is in another name than the one for which its packet was made."


def find_sender(project: Project, answers: Answers) -> tuple[Person, list[str]]:
    """The person, and notes for the lead. Someone whom this copy of the project lacks is added as a guest."""
    address, project_id = answers.address, settings.get(project, "id")
    expected = address_of(project_id, address.uid, address.person_id, address.name, address.serial)
    if address.study != expected.study:
        raise UserError("It belongs to another project. Merge it there.")
    is_format_1 = not address.signature and address.uid.partition(":")[0].isdecimal()
    if address.seal != expected.seal or not (is_format_1 or address.signature == expected.signature):
        raise UserError(_ANOTHER_NAME)

    team, uids = {each.id: each for each in people.everyone(project)}, people.uids(project)
    named = next((each for each in team.values() if name_key(each.name) == name_key(address.name)), None)
    # A seal from format 1 stands for a row number, which two copies may have given to two people.
    sealed = [key for key, uid in uids.items() if seal_of(project_id, uid) == address.seal]
    same = [key for key in sealed if uids[key] == address.uid or (named and named.id == key)]
    if not same and not named:
        same = [key for key in sealed if _was_sent_to(project, key, answers)]
    withdrawn_names = map(name_key, people.withdrawn_names(project))
    if same[0] not in team if same else name_key(address.name) in withdrawn_names:
        raise UserError(f"{address.name} has withdrawn from this project.")
    if same:
        return team[same[0]], []

    if named is None and sealed and is_format_1:
        raise UserError(
            f"It is {address.name}'s, and this project has nobody of that name. If they were renamed, "
            "give them that name again; if they are missing, add them. Then merge it again."
        )
    if named is None:
        return _add_guest(project, answers), [
            "This copy of the project lacked them, so they join as a guest."
        ]
    # Format 1 has no signature, so the name in the file may have been changed to that of a colleague.
    if is_format_1 and not _may_be_added_again(project, named, answers):
        raise UserError(_ANOTHER_NAME)
    return named, ["Their packet came from another copy of the project, so they were found by name."]


def _was_sent_to(project: Project, person_id: int, answers: Answers) -> bool:
    """Whether the file comes from this person's last packet, or holds work that is already theirs."""
    dispatch = packets.dispatches(project).get(person_id)
    is_last_packet = dispatch is not None and dispatch.serial == answers.address.serial
    return is_last_packet or _shares_work(project, person_id, answers)


def _may_be_added_again(project: Project, person: Person, answers: Answers) -> bool:
    has_begun = person.id in packets.dispatches(project) or work.entry_ids(project, person.id)
    return Role.LEAD not in person.roles and (not has_begun or _shares_work(project, person.id, answers))


def _shares_work(project: Project, person_id: int, answers: Answers) -> bool:
    return not work.entry_ids(project, person_id).isdisjoint(each.entry.id for each in answers.items)


def _add_guest(project: Project, answers: Answers) -> Person:
    """Add the sender as a guest, whose work counts but who gets no share until the lead gives one."""
    kinds = {KINDS[name].roles for name in {each.entry.kind for each in answers.items}}
    roles = {roles[0] for roles in kinds if len(roles) == 1} or {Role.ANNOTATOR}
    guest = replace(people.add(project, answers.address.name, roles, uid=answers.address.uid), guest=True)
    people.update(project, guest)
    return guest
