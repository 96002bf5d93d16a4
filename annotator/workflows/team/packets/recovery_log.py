"""A second copy of a person's work, in their data folder, since a later packet may be saved over theirs."""

import hashlib
from contextlib import suppress
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.answers import Answers, append_answers, is_covered, read_appended
from annotator.folders import data_folder
from annotator.store import work
from annotator.store.project import Project
from annotator.study.team import PacketAddress
from annotator.workflows.team.packets.contents import address_of_packet, answers_in, as_answers
from annotator.workflows.team.packets.merge_entries import merge_into_packet


class RecoveryLog:
    def __init__(self, packet: Project) -> None:
        self._packet = packet
        self._address: PacketAddress | None = None
        self._logged = 0
        """The person's last sequence number at the last call."""

    def sync(self) -> None:
        """Sync the packet with its recovery log. It is quick after the first call, and never raises."""
        with suppress(UserError, OSError):
            packet, address = self._packet, address_of_packet(self._packet)
            last = work.last_sequence(packet, address.person_id)
            if address != self._address or last < self._logged:
                new = self._recover(address)
                last = work.last_sequence(packet, address.person_id)
            elif last == self._logged:
                return
            else:
                new = as_answers(
                    packet, work.history(packet, person_id=address.person_id, after=self._logged)
                )
            if new.items:
                append_answers(_file(address), new)
            self._address, self._logged = address, last

    def _recover(self, address: PacketAddress) -> Answers:
        """Bring back the answers that the packet has lost, and return those that the log lacks."""
        log, own = _read(address), answers_in(self._packet)
        logged = {each.entry.id: each.entry.sequence for each in log.items}
        if not log.ids <= own.ids:
            merge_into_packet(self._packet, log)
            own = answers_in(self._packet)
        # A merge may have renumbered an entry, and the log's last line about it counts.
        new = [each for each in own.items if logged.get(each.entry.id) != each.entry.sequence]
        return Answers(address, new, own.concepts)


def all_answers(packet: Project) -> Answers:
    """The packet's answers with those in its log, which a read-only packet could not take back."""
    own = answers_in(packet)
    if (file := _file(own.address)).exists() and is_covered(file, own):
        return own
    return Answers.joined(own.address, [_read(own.address), own])


def _read(address: PacketAddress) -> Answers:
    file = _file(address)
    return Answers.joined(address, read_appended(file) if file.exists() else [])


def _file(address: PacketAddress) -> Path:
    # The seal comes from a file that anyone may have written, so it is no safe name as it stands.
    name = hashlib.sha256(repr((address.seal,)).encode()).hexdigest()[:16]
    return data_folder("packet-work") / f"{name}.jsonl"
