"""Importing a votes file: all of it, or nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from annotator.errors import UserError
from annotator.exchange.photo_matching import SEVERAL, match_photos
from annotator.exchange.votes import ImageName, VoteRows, read_votes
from annotator.progress import Progress, silent
from annotator.store import concepts, labels, photos, work
from annotator.store.project import Project
from annotator.study.labels.label_sheet import Ints
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.project.people import Role
from annotator.study.project.photo_names import PhotoFinder
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.project.people import PersonResolver
from annotator.workflows.project.projects import find_collection

_STAGE = "Importing votes"
PHOTOS_A_STEP = 200
Said = defaultdict[tuple[int, int], dict[str, bool]]
"""Votes by concept, for each image id and person id."""


@dataclass(frozen=True)
class VotesImport:
    added: int
    known: int
    """Votes that the project had already."""
    outranked: int
    """Votes that differ from what the same person did in Pickset, which stands."""
    new_people: int

    def __str__(self) -> str:
        parts = [f"{counted(self.added, 'vote')} added"]
        if self.known:
            parts.append(f"{self.known:,} already there")
        if self.outranked:
            parts.append(f"{self.outranked:,} outranked by work done in Pickset")
        if self.new_people:
            parts.append(f"{counted(self.new_people, 'annotator')} registered")
        return f"{', '.join(parts)}."


def import_votes(
    project: Project,
    file: Path,
    progress: Progress = silent,
    *,
    add_concepts: bool = False,
    concept: str = "",
) -> VotesImport:
    """Import a table of votes. Each row is a vote on one concept, and confirms no photo."""
    progress(_STAGE, 0, 0)
    rows = read_votes(file, concept_name=concept)
    with project.transaction():
        if add_concepts:
            concepts.add_missing(project, dict.fromkeys(rows.concepts, "own"))
        listed, vocabulary = photos.list_photos(project), concepts.vocabulary(project)
        image = _image_ids(project, rows, listed)
        try:
            codes = rows.resolve(
                rows.concepts, rows.concept, lambda name: vocabulary.index(vocabulary.resolve(name).name)
            )
        except UserError as error:
            raise UserError(
                f"{error} To add concepts, type them in Correct, or use --add-concepts."
            ) from error
        guests = PersonResolver(project, Role.ANNOTATOR)
        person = rows.resolve(rows.people, rows.person, lambda name: guests.find(name).id)
        guests.store()
        store, done = VoteStore(project, {photo.id: photo for photo in listed}), 0
        # A stable sort, so that the last of repeated rows still counts.
        order = np.argsort(image, kind="stable")
        firsts = np.flatnonzero(np.diff(image[order], prepend=-1))
        for step in np.split(order, firsts[PHOTOS_A_STEP::PHOTOS_A_STEP]):
            progress(_STAGE, done, len(order))
            done += len(step)
            said: Said = defaultdict(dict)
            for image_id, person_id, code, present in zip(
                *(column[step].tolist() for column in (image, person, codes, rows.present)), strict=True
            ):
                said[image_id, person_id][vocabulary.names[code]] = present
            store.add(said, {})
        return store.outcome(guests.added)


class VoteStore:
    """Stores imported votes, a batch of photos at a time, and counts what became of them."""

    def __init__(self, project: Project, photo_by_id: Mapping[int, Photo]) -> None:
        self._project, self._photo_by_id = project, photo_by_id
        self._votes = self._added = self._outranked = 0

    def add(self, said: Said, offered: Mapping[tuple[int, int], frozenset[str]]) -> None:
        """Store the votes. `offered` has the classes that each person chose from, stored as `shown`."""
        changed = self._changes(said, offered)
        entries = [
            labels.labels_entry(each, self._photo_by_id[each.image_id], imported=True) for each in changed
        ]
        work.append(self._project, entries)

    def outcome(self, new_people: int) -> VotesImport:
        return VotesImport(
            self._added, self._votes - self._added - self._outranked, self._outranked, new_people
        )

    def _changes(
        self, said: Said, offered: Mapping[tuple[int, int], frozenset[str]]
    ) -> Iterator[PhotoLabels]:
        image_ids = list({image_id for image_id, _ in said})
        imported, own = (
            {
                (each.image_id, each.person_id): each
                for each in labels.labels_by_origin(self._project, image_ids, imported=origin)
            }
            for origin in (True, False)
        )
        nothing = PhotoLabels(0, 0)
        for key, votes in said.items():
            self._votes += len(votes)
            before = imported.get(key, nothing)
            yes = {name for name, present in votes.items() if present}
            no = votes.keys() - yes
            if done := own.get(key):
                self._outranked += len((yes & done.met) - done.yes) + len(no & done.yes)
                yes -= done.met
                # Confirming the photo implied these. If stored, each would count as a check for privacy.
                no = (no & before.yes if done.confirmed else no) - done.met
            self._added += (news := len(yes - before.yes) + len(no - before.no))
            shown = before.shown | offered.get(key, frozenset())
            if news or shown != before.shown:
                yield PhotoLabels(*key, (before.yes - no) | yes, (before.no - yes) | no, shown)


def _image_ids(project: Project, rows: VoteRows, listed: Sequence[Photo]) -> Ints:
    """The id of each row's photo. A name that is unknown or doubtful is refused."""
    for collection in {each.collection for each in rows.images} - {""}:
        find_collection(project, collection)
    matching = match_photos(listed, (each.path for each in rows.images if not each.collection))
    finder = cache(lambda: PhotoFinder(listed))

    def image_id(name: ImageName) -> int:
        if not name.collection and (photo := matching.photos.get(name.path)):
            return photo.id
        if not name.collection and (doubt := matching.doubts.get(name.path)):
            several = "Several photos fit" if doubt[0] == SEVERAL else "There is no photo"
            raise UserError(f'{several} "{name}": {doubt[1]}. Write the photo\'s own path.')
        return finder().find(*name).id

    return rows.resolve(rows.images, rows.image, image_id)
