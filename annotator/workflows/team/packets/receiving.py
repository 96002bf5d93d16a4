"""The side of a packet's holder: sending work back, and taking in a later packet."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from annotator.batches import garbage_collection_paused
from annotator.errors import UserError
from annotator.exchange.answers import is_covered, read_answers, write_answers
from annotator.exchange.output import new_file
from annotator.store import opening, packets, settings
from annotator.store.backups import back_up
from annotator.store.entry_kinds import KINDS
from annotator.store.project import Project, StoreError
from annotator.workflows.team.packets.contents import address_of_packet, answers_from, answers_in
from annotator.workflows.team.packets.merge_entries import MergeReport, merge_into_packet
from annotator.workflows.team.packets.recovery_log import RecoveryLog, all_answers


@garbage_collection_paused()
def send_work(packet: Project, file: Path, *, replace: bool = False) -> int:
    """Write a work file, over an earlier one if no answer is lost. Returns how many questions it answers."""
    answers, keeps_answers = all_answers(packet), False
    with suppress(UserError, OSError):
        if not opening.is_project(file):
            keeps_answers = is_covered(file, answers) or read_answers(file).ids <= answers.ids
    with new_file(file, replace=replace, keeps_answers=keeps_answers) as draft:
        write_answers(draft, answers)
    return len(
        {
            entry.id if KINDS[entry.kind].accumulates else (entry.kind, photo, task, entry.subject)
            for entry, photo, task in answers.items
        }
    )


def take_packet(copy: Project, file: Path) -> MergeReport:
    """Bring a later packet's assignments into the person's copy. The work in both is kept."""
    held, incoming = address_of_packet(copy), answers_from(file)
    if incoming.address.study != held.study:
        raise UserError("It belongs to another project. Open it by itself.")
    if incoming.address.seal != held.seal:
        raise UserError(f"It is {incoming.address.name}'s, and this packet is {held.name}'s.")
    back_up(copy, "before a merge")
    if incoming.address.serial <= held.serial or not opening.is_project(file):
        return merge_into_packet(copy, incoming)
    with opening.open_read_only(file) as packet, copy.transaction():
        own = answers_in(copy)
        packets.replace_contents(copy, packet)
        merge_into_packet(copy, own)
    return MergeReport(held.name, notes=["The later packet's assignments are in, and no work was replaced."])


def continue_in_own_copy(packet: Project, recent: Iterable[str]) -> Project:
    """The copy to work in: the person's earlier one, with this packet merged in, or else this one.

    A packet that was saved over the earlier one gets the earlier work back from the recovery log.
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
                    RecoveryLog(copy).sync()
                    return copy
                merge_into_packet(packet, answers_in(copy))
    RecoveryLog(packet).sync()
    return packet


def _is_writable(copy: Project) -> bool:
    """Try a harmless write. It fails in a packet that was opened straight from an email."""
    try:
        settings.put(copy, settings.PACKET, settings.get(copy, settings.PACKET))
    except StoreError:
        return False
    return True


def _seal(file: Path) -> str | None:
    with suppress(UserError, OSError), opening.open_without_migrating(file) as project:
        return address_of_packet(project).seal
    return None
