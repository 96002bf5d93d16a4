"""The photos that people have asked summaries to keep or to leave out, as entries of the ledger."""

from collections.abc import Sequence

from annotator.store import work
from annotator.store.project import Project
from annotator.study.explore.request import Mark
from annotator.study.project.people import Person
from annotator.study.project.photos import Photo

MARK = "mark"


def mark_entry(person: Person, photo: Photo, mark: Mark | None) -> work.Entry:
    return work.Entry(MARK, person.id, {"mark": mark}, photo.id, image_hash=photo.hash)


def stored_marks(project: Project, person: Person, among: Sequence[Photo]) -> dict[Photo, Mark]:
    entries = work.latest_entries(work.history(project, MARK, person_id=person.id))
    by_id = {entry.image_id: entry.body["mark"] for entry in entries}
    return {photo: by_id[photo.id] for photo in among if by_id.get(photo.id)} if by_id else {}
