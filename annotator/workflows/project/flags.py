"""The lead's side of flags: listing them, and closing them with or without an answer."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from annotator.errors import UserError
from annotator.store import flags, people, photos, settings, work
from annotator.store.flags import Flag
from annotator.store.project import Project
from annotator.study.project.people import Person
from annotator.study.project.photos import Photo
from annotator.workflows.project.unsaved_work import WorkWrite

LONGEST_ANSWER = 1000
ID_LENGTH = 8


class FlagOnPhoto(NamedTuple):
    flag: Flag
    photo: Photo
    author: str


def listed_flags(project: Project) -> list[FlagOnPhoto]:
    """The open flags, and then the answered ones. A member of a team gets only their own."""
    raised = [*flags.open_flags(project), *flags.answered_flags(project)]
    by_id = {photo.id: photo for photo in photos.list_photos(project)} if raised else {}
    names = {person.id: person.name for person in people.everyone(project)}
    return [
        FlagOnPhoto(flag, by_id[flag.image_id], names[flag.person_id])
        for flag in raised
        if flag.image_id in by_id
    ]


def find_flag(project: Project, short_id: str) -> Flag:
    found = [each.flag for each in listed_flags(project) if short_id and each.flag.id.startswith(short_id)]
    if len(found) != 1:
        raise UserError(f'No single flag has the id "{short_id[:40]}". List them with: pickset flags PROJECT')
    return found[0]


def resolving(project: Project, lead: Person, flag: Flag, answer: str = "") -> Callable[[], None]:
    """Return the write that closes a flag. Its author sees any answer. It is safe to repeat."""
    if len(answer := answer.strip()) > LONGEST_ANSWER:
        raise UserError(f"The answer has over {LONGEST_ANSWER:,} characters. Shorten it.")
    entry = flags.resolution_entry(lead.id, flag, answer)
    return WorkWrite([entry], partial(_resolve, project, entry))


def _resolve(project: Project, entry: work.Entry) -> None:
    settings.refuse_in_packet(project, "answer flags")
    work.append(project, [entry])
