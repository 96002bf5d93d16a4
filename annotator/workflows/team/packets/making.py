"""The lead's side: making packets, and knowing which are out."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from annotator.errors import UserError
from annotator.exchange.output import new_folder
from annotator.folders import cache_folder
from annotator.progress import Progress, silent
from annotator.store import labels, opening, packets, people, photos, settings, tasks
from annotator.store.project import Project
from annotator.study.project.people import Person, Role
from annotator.study.project.photos import Photo
from annotator.study.team import Dispatch, PacketAddress, address_of
from annotator.study.wording import counted
from annotator.workflows.gold.member_work import read_trays, read_verifying, summaries_to_verify
from annotator.workflows.labels.assigning import assigned_photos
from annotator.workflows.labels.questions import open_questions
from annotator.workflows.project import folders
from annotator.workflows.project.previews import portable_previews
from annotator.workflows.refresh import refresh
from annotator.workflows.team.packets.receiving import take_packet


class WorkLeft(NamedTuple):
    photos: int
    questions: int
    tasks: int
    summaries: int


@dataclass(frozen=True)
class MadePacket:
    address: PacketAddress
    left: WorkLeft

    def __str__(self) -> str:
        words = (
            f"{counted(self.left.photos, 'photo')} to correct",
            counted(self.left.questions, "question"),
            counted(self.left.tasks, "task"),
            f"{counted(self.left.summaries, 'summary', 'summaries')} to verify",
        )
        return f"{self.address.name}: {', '.join(compress(words, self.left)) or 'no work left'}"


def recipients(project: Project) -> list[tuple[Person, Dispatch | None]]:
    """Everyone who has work to do, or has had a packet, with the state of their packets."""
    sent = packets.dispatches(project)
    team = people.everyone(project)
    return [(each, sent.get(each.id)) for each in team if each.id in sent or _takes_work(each)]


def packet_status(dispatch: Dispatch | None) -> str:
    if dispatch is None:
        return "no packet yet"
    return (
        f"out since {time.strftime('%d %b %Y', time.localtime(dispatch.made_at))}"
        if dispatch.is_out
        else "has sent answers"
    )


def make_packet(project: Project, person: Person, file: Path, progress: Progress = silent) -> MadePacket:
    """Make a person's packet. If `file` is their earlier packet, it is renewed and keeps their work."""
    _prepare(project, progress)
    if not file.exists():
        address = _make(project, person, file, progress)
    else:
        with opening.open_file(file) as copy, TemporaryDirectory(dir=cache_folder("new")) as folder:
            held = packets.address(copy)
            if held is None or held.seal != _address(project, person).seal:
                raise UserError(
                    f"{file} already exists, and is not a packet of {person.name}'s. Choose another name."
                )
            address = _make(project, person, Path(folder, file.name), progress)
            take_packet(copy, Path(folder, file.name))
    made = MadePacket(address, _work_left(project, person))
    _note_sent(project, [made])
    return made


def make_packets(project: Project, folder: Path, progress: Progress = silent) -> list[MadePacket]:
    """Make a packet, in a new folder, for everyone who has work left and is no lead."""
    _prepare(project, progress)
    members = [each for each in people.everyone(project) if _takes_work(each) and Role.LEAD not in each.roles]
    if not (team := [(each, left) for each in members if any(left := _work_left(project, each))]):
        raise UserError("Nobody but the lead has work left. Add people in Overview, or tasks in Gold.")
    with new_folder(folder) as draft:
        made = [
            MadePacket(_make(project, person, draft / packet_name(project, person), progress), left)
            for person, left in team
        ]
    _note_sent(project, made)
    return made


def packet_name(project: Project, person: Person) -> str:
    """A file name that any system accepts. The id separates names that differ only in punctuation."""
    words = re.sub(r"[^\w-]+", " ", f"{person.name} - {project.name}").strip()
    return f"{person.id:02} {words[:70]}{opening.SUFFIX}"


def _takes_work(person: Person) -> bool:
    return any(person.takes_work(role) for role in person.roles - {Role.LEAD})


def _work_left(project: Project, person: Person) -> WorkLeft:
    done = {each.image_id for each in labels.current_labels(project, person_id=person.id) if each.confirmed}
    to_correct = to_pick = to_verify = 0
    for collection in photos.all_collections(project):
        if Role.ANNOTATOR in person.roles:
            to_correct += sum(photo.id not in done for photo in assigned_photos(project, person, collection))
        to_pick += sum(not tray.is_done for tray in read_trays(project, person, collection))
        verifying = read_verifying(project, person, collection)
        to_verify += verifying.queue.left + verifying.held_back
    return WorkLeft(to_correct, len(_to_answer(project, person)), to_pick, to_verify)


def _to_answer(project: Project, person: Person) -> list[tuple[str, Photo]]:
    return [
        (concept, photo)
        for collection in photos.all_collections(project)
        for concept, asked in open_questions(project, person, collection).items()
        for photo in asked
    ]


def _prepare(project: Project, progress: Progress) -> None:
    settings.refuse_in_packet(project, "make packets")
    folders.refresh(project, progress)
    refresh(project)


def _address(project: Project, person: Person) -> PacketAddress:
    before = packets.dispatches(project).get(person.id)
    # The lead's clock only helps where a restored backup has forgotten later packets.
    serial = max(before.serial + 1 if before else 1, int(time.time()))
    return address_of(
        settings.get(project, "id"), people.uids(project)[person.id], person.id, person.name, serial
    )


def _make(project: Project, person: Person, file: Path, progress: Progress) -> PacketAddress:
    if not _takes_work(person):
        raise UserError(
            f"{person.name} takes no share of the work. Give them a role first, with pickset people."
        )
    collections = photos.all_collections(project)
    corrects = Role.ANNOTATOR in person.roles
    to_correct = [
        photo for each in collections if corrects for photo in assigned_photos(project, person, each)
    ]
    to_verify = [found for each in collections for found in summaries_to_verify(project, person, each)]
    task_ids = packets.own_task_ids(project, person)
    whole = {task.collection_id for task in tasks.list_tasks(project) if task.id in task_ids}
    to_see = [
        photo for each in collections if each.id in whole for photo in photos.list_photos(project, each)
    ]
    to_answer = _to_answer(project, person)
    shown = list(dict.fromkeys([*to_correct, *(photo for _, photo in to_answer), *to_see]))
    address = _address(project, person)
    with opening.creating(file) as packet, packet.transaction():
        packets.fill(
            packet,
            project,
            person,
            address,
            shown=shown,
            to_correct=to_correct,
            to_answer=to_answer,
            to_verify=to_verify,
        )
        stage = f"Packing for {person.name}"
        for previews, failures in portable_previews(project, shown, stage, progress):
            if failures:
                raise UserError(f"Cannot pack {failures[0]}.")
            packets.add_previews(packet, previews)
    return address


def _note_sent(project: Project, made: Sequence[MadePacket]) -> None:
    with project.transaction():
        before = packets.dispatches(project)
        for address in (each.address for each in made):
            now = time.time()
            earlier = before.get(address.person_id, Dispatch(0, 0, first_made_at=now))
            packets.set_dispatch(
                project, address.person_id, replace(earlier, serial=address.serial, made_at=now)
            )
