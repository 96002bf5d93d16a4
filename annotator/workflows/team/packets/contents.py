"""Reading a person's answers out of a packet."""

from collections.abc import Sequence
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.answers import Answers, PortableEntry, check_entry, from_json, read_answers, to_json
from annotator.store import concepts, opening, packets, photos, settings, tasks, transfer, work
from annotator.store.entry_kinds import KINDS
from annotator.store.project import Project
from annotator.study.team import PacketAddress, TaskIdentity

_SET_ASIDE = "answers_set_aside"


def address_of_packet(project: Project) -> PacketAddress:
    if address := packets.address(project):
        return address
    raise UserError(
        f"{project.name} is a whole project, not a packet. Choose a file that the lead made for one person."
    )


def answers_from(file: Path) -> Answers:
    """Read a packet or a work file, without changing it."""
    if not opening.is_project(file):
        return read_answers(file)
    with opening.open_read_only(file) as packet:
        return answers_in(packet)


def answers_in(packet: Project) -> Answers:
    """All of the holder's answers, including those that are set aside."""
    entries = [each for each in work.history(packet) if not packets.is_hidden_author(each.person_id)]
    own = as_answers(packet, entries)
    aside = answers_set_aside(packet)
    return Answers.joined(own.address, [aside, own]) if aside.items else own


def as_answers(packet: Project, entries: Sequence[work.Entry]) -> Answers:
    address = address_of_packet(packet)
    for entry in entries:
        check_entry(entry, address)
    task_ids = {entry.task_id for entry in entries}
    answered = [task for task in tasks.list_tasks(packet) if task.id in task_ids]
    image_ids = {entry.image_id for entry in entries if entry.image_id is not None}
    image_ids.update(*(KINDS[each.kind].photos_in(each.body) for each in entries))
    by_id = transfer.photo_identities(packet, image_ids.union(*(task.seen for task in answered)))
    names = {each.id: each.name for each in photos.all_collections(packet)}
    try:
        by_task_id = {
            task.id: TaskIdentity(
                task.id, names[task.collection_id], task.query, task.private, seen, task.size
            )
            for task in answered
            for seen in [tuple(by_id[each] for each in task.seen)]
        }
        items = [PortableEntry.of(entry, by_id, by_task_id) for entry in entries]
    except KeyError as error:
        raise UserError(f"{packet.name} is damaged: it lacks a photo that its answers name.") from error
    return Answers(address, items, concepts.additions(packet))


def answers_set_aside(packet: Project) -> Answers:
    """The answers about photos and tasks that only an earlier packet had. They still go to the lead."""
    stored = settings.get(packet, _SET_ASIDE)
    return from_json(stored) if stored else Answers(address_of_packet(packet), [], {})


def set_aside(packet: Project, answers: Answers) -> None:
    """Keep those of the answers that are not in the packet's ledger, beside any that were kept before."""
    address, before = address_of_packet(packet), answers_set_aside(packet)
    placed, joined = work.entry_ids(packet, address.person_id), Answers.joined(address, [before, answers])
    if (items := [each for each in joined.items if each.entry.id not in placed]) != before.items:
        settings.put(packet, _SET_ASIDE, to_json(Answers(address, items, joined.concepts)))
