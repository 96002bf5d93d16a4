"""The side of a packet's holder: sending work back, and taking in a later packet."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.answers import Answers, read_answers, write_answers
from annotator.exchange.output import new_file
from annotator.store import concepts, opening, packets, settings, tasks, work
from annotator.store.backups import all_backups, back_up
from annotator.store.project import Project, StoreError
from annotator.study.packets import Address
from annotator.workflows.team.packets.absorbing import MergeReport, absorb


def address_of_packet(project: Project) -> Address:
    if address := packets.address(project):
        return address
    raise UserError(
        f"{project.name} is a whole project, not a packet. Choose a file that the lead made for one person."
    )


def answers_in(packet: Project) -> Answers:
    """Every entry but the summaries that were given to verify, so that a merge sees any in another's name."""
    address = address_of_packet(packet)
    entries = [entry for entry in work.history(packet) if not packets.is_hidden_author(entry.person_id)]
    task_ids = {entry.task_id for entry in entries}
    answered = [task for task in tasks.list_tasks(packet) if task.id in task_ids]
    return Answers(address, entries, concepts.additions(packet), answered)


def answers_from(file: Path) -> Answers:
    """From a packet, or from what Send my work wrote."""
    if not opening.is_project(file):
        return read_answers(file)
    with opening.open_file(file) as packet:
        return answers_in(packet)


def send_work(packet: Project, file: Path, *, replace: bool = False) -> int:
    """Returns how many things have an answer. An earlier file of the same person's answers is replaced."""
    answers = answers_in(packet)
    with suppress(UserError, OSError):
        replace = replace or read_answers(file).address.seal == answers.address.seal
    if file.resolve() == packet.file:
        raise UserError(f"{file} is the packet itself. Choose another name.")
    with new_file(file, replace=replace) as draft:
        write_answers(draft, answers)
    return len(work.counting(answers.entries))


def take_packet(copy: Project, file: Path) -> MergeReport:
    """Bring a later packet's assignments into the person's copy. The work in both is kept."""
    held, incoming = address_of_packet(copy), answers_from(file)
    if incoming.address.study != held.study:
        raise UserError(f"{file.name} belongs to another project. Open it by itself.")
    if incoming.address.seal != held.seal:
        raise UserError(f"{file.name} is {incoming.address.name}'s, and this packet is {held.name}'s.")
    back_up(copy, "before a merge")
    if incoming.address.serial <= held.serial or not opening.is_project(file):
        return absorb(copy, incoming)
    with opening.open_file(file) as packet, copy.transaction():
        own = answers_in(copy)
        packets.renew(copy, packet, held.person_id)
        absorb(copy, own)
    return MergeReport(held.name, notes=["The later packet's assignments are in, and no work was replaced."])


def continue_in_own_copy(packet: Project, recent: Iterable[str]) -> Project:
    """The copy to work in: the person's earlier one, with this packet merged in, or else this one.

    A packet that was saved over the earlier one gets the work in that back from its backups.
    """
    address = packets.address(packet)
    if address is None or packet.file is None:
        return packet
    for location in recent:
        if location == packet.location:
            break
        if _seal(Path(location)) == address.seal:
            with opening.open_file(Path(location)) as copy:
                if _is_writable(copy):
                    packet.close()
                    take_packet(copy, packet.file)
                    return copy
                absorb(packet, answers_in(copy))
    last = next((each for each in all_backups() if each.original == packet.location), None)
    if last and _seal(last.file) == address.seal:
        absorb(packet, answers_from(last.file))
    return packet


def _is_writable(copy: Project) -> bool:
    """One that was opened straight from an email is not."""
    try:
        settings.put(copy, settings.PACKET, settings.get(copy, settings.PACKET))
    except StoreError:
        return False
    return True


def _seal(file: Path) -> str | None:
    with suppress(UserError, OSError), opening.open_file(file) as project:
        return address_of_packet(project).seal
    return None
