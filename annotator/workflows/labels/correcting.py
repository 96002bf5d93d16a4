"""One annotator's work on one collection. It reads nobody else's."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from annotator.images.decoder import UnreadablePhotoError
from annotator.images.inspection import inspect
from annotator.store import concepts, flags, labels, scores, signals, work
from annotator.store.project import Project
from annotator.study.labels.label_editing import LabelEditor, Suggestion
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.labels.similar_photos import Turn, carried_over, similar_in_a_row
from annotator.study.project.people import Person, Role
from annotator.study.project.photos import Collection, Photo
from annotator.study.project.signals import PhotoSignals
from annotator.workflows.labels.assigning import assigned_photos
from annotator.workflows.project.file_changes import record_first_readings
from annotator.workflows.project.instructions import instructions
from annotator.workflows.project.unsaved_work import WorkWrite, appending

_PHOTOS_A_BLOCK = 500


class Step(NamedTuple):
    """The changes that one key made, which one undo takes back."""

    changes: Sequence[tuple[Photo, PhotoLabels]]
    concept: str = ""
    """Set if the step was made in the by-concept grid."""


class CorrectionSession:
    """Reads the project when it is made, and then lives in memory: its caller stores each step."""

    def __init__(self, project: Project, person: Person, collection: Collection) -> None:
        self.project, self.person, self.collection = project, person, collection
        own = labels.current_labels(project, collection_id=collection.id, person_id=person.id)
        self._turns: dict[int, Turn] = {}
        self.photos = self._ordered(assigned_photos(project, person, collection), own)
        self.position_of = {photo.id: position for position, photo in enumerate(self.photos)}
        vocabulary = concepts.vocabulary(project)
        self.editor, self.history = LabelEditor(vocabulary), vocabulary.history
        self.instructions = instructions(project, Role.ANNOTATOR)
        self._stored_flags = {
            entry.id
            for kind in (flags.FLAG, flags.RESOLUTION)
            for entry in work.history(project, kind, person_id=person.id)
        }
        self._new_flags: list[work.Entry] = []
        self.flags = {flag.image_id: flag for flag in flags.open_flags(project, person_id=person.id)}
        self.answers = {flag.image_id: flag for flag in flags.answered_flags(project, person_id=person.id)}
        """By image id, the person's last flag that the lead has answered."""
        self._labels = {each.image_id: each for each in own if each.image_id in self.position_of}
        self.confirmed = {image_id: None for image_id, each in self._labels.items() if each.confirmed}
        """Image ids, oldest first."""
        self.edited: dict[int, Photo] = {}
        """By id, the photos worked on since the project was opened."""
        self._undo: list[Step] = []
        self._redo: list[Step] = []

    def carry_on_from(self, earlier: "CorrectionSession") -> None:
        """Keep the history, and the edits that may not have been stored when this session was read."""
        edited = [(photo, earlier.labels(photo)) for photo in earlier.edited.values()]
        if has_other_concepts := self.history.changes != earlier.history.changes:
            edited = [(photo, each.under(self.history, earlier.history)) for photo, each in edited]
        self._apply(Step(self._still_here(edited)))
        self._note_flags([entry for entry in earlier._new_flags if entry.id not in self._stored_flags])
        if has_other_concepts:
            return
        for theirs, mine in ((earlier._undo, self._undo), (earlier._redo, self._redo)):
            mine += [
                Step(changes, step.concept) for step in theirs if (changes := self._still_here(step.changes))
            ]

    def has_share_changed(self) -> bool:
        """Read whether the person now has other photos. Call it on another thread."""
        now = assigned_photos(self.project, self.person, self.collection)
        return {photo.id for photo in now} != self.position_of.keys()

    def labels(self, photo: Photo) -> PhotoLabels:
        return self._labels.get(photo.id) or PhotoLabels(photo.id, self.person.id)

    def snapshot(self) -> dict[int, PhotoLabels]:
        """The person's labels by image id, for another thread to read."""
        return dict(self._labels)

    def starting_point(self, position: int, suggestion: Suggestion) -> Suggestion | None:
        """The suggestion with the person's answer for the photo before, if that is similar and confirmed."""
        turn = self._turns.get(self.photos[position].id)
        if not (turn and turn.is_similar) or self.photos[position].id in self.confirmed:
            return None
        before = self.labels(self.photos[position - 1])
        if not before.confirmed:
            return None
        return carried_over(self.editor, suggestion, before, is_near_duplicate=turn.is_near_duplicate)

    def next_unconfirmed(self, position: int) -> int | None:
        """The first unconfirmed position after this one, wrapping round to the start."""
        order = chain(range(position + 1, len(self.photos)), range(position + 1))
        return next((at for at in order if self.photos[at].id not in self.confirmed), None)

    def confirmed_before(self, position: int) -> PhotoLabels | None:
        """The labels of the nearest confirmed photo before this position."""
        earlier = (self.photos[at] for at in reversed(range(position)))
        return next((self.labels(photo) for photo in earlier if photo.id in self.confirmed), None)

    def resume_position(self) -> int:
        last = self.position_of[next(reversed(self.confirmed))] if self.confirmed else -1
        return self.next_unconfirmed(last) or 0

    def do(self, step: Step) -> None:
        self._undo.append(self._apply(step))
        self._redo.clear()

    def undo(self) -> Step | None:
        """The step that takes the last one back, already applied here."""
        return self._move(self._undo, self._redo)

    def redo(self) -> Step | None:
        return self._move(self._redo, self._undo)

    def flag(self, photo: Photo, note: str | None) -> Callable[[], None]:
        """Raise or reword the person's flag; None takes it back. Returns the write that stores it."""
        old = self.flags.get(photo.id)
        entries = [flags.resolution_entry(self.person.id, old)] if old else []
        if note is not None:
            entries.append(flags.flag_entry(self.person.id, photo, note))
        self._note_flags(entries)
        return appending(self.project, entries)

    def _ordered(self, listed: list[Photo], own: Sequence[PhotoLabels]) -> list[Photo]:
        """Put similar photos in a row. In a large collection, only those that the person reaches next."""
        done = {each.image_id for each in own if each.confirmed}
        first = next((at for at, photo in enumerate(listed) if photo.id not in done), 0)
        start = first - first % _PHOTOS_A_BLOCK
        for block in (slice(at, at + _PHOTOS_A_BLOCK) for at in (start, start + _PHOTOS_A_BLOCK)):
            if some := listed[block]:
                embeddings = scores.model_embeddings(self.project, some)
                stored = signals.matrices(self.project, some, self.collection.id)
                turns = similar_in_a_row(embeddings, PhotoSignals(some, stored, embeddings).groups)
                listed[block] = [some[turn.row] for turn in turns]
                self._turns |= {some[turn.row].id: turn for turn in turns}
        return listed

    def _note_flags(self, entries: list[work.Entry]) -> None:
        self._new_flags += entries
        for entry in entries:
            self.flags.pop(entry.image_id or 0, None)
            if entry.kind == flags.FLAG:
                flag = flags.as_flag(entry)
                self.flags[flag.image_id] = flag

    def _move(self, source: list[Step], target: list[Step]) -> Step | None:
        if not source:
            return None
        step = source.pop()
        target.append(self._apply(step))
        return step

    def _apply(self, step: Step) -> Step:
        """Apply a step, and return the step that reverses it."""
        reverse = Step([(photo, self.labels(photo)) for photo, _ in step.changes], step.concept)
        for photo, each in step.changes:
            self._labels[photo.id], self.edited[photo.id] = each, photo
            self.confirmed.pop(photo.id, None)
            if each.confirmed:
                self.confirmed[photo.id] = None
        return reverse

    def _still_here(self, changes: Iterable[tuple[Photo, PhotoLabels]]) -> list[tuple[Photo, PhotoLabels]]:
        """Drop the changes to photos that have since been removed or edited."""
        return [
            (now, each)
            for photo, each in changes
            if photo.id in self.position_of
            and photo.hash in {(now := self.photos[self.position_of[photo.id]]).hash, None}
        ]


def storing_step(corrections: CorrectionSession, step: Step) -> WorkWrite:
    """Return the write that stores a step. It is safe to repeat."""
    project, history = corrections.project, corrections.history
    made = [(photo, labels.labels_entry(each.to_store(history), photo)) for photo, each in step.changes]
    return WorkWrite(
        [entry for _, entry in made],
        lambda: work.append(project, [_with_hash(project, entry, photo) for photo, entry in made]),
    )


def _with_hash(project: Project, entry: work.Entry, photo: Photo) -> work.Entry:
    """A photo may be corrected before its folder has been read. A later edit of it must still be noticed."""
    if photo.hash is None and photo.file:
        with suppress(UnreadablePhotoError):
            hashes = record_first_readings(project, {photo: inspect(photo.file)})
            return replace(entry, image_hash=hashes.get(photo.id))
    return entry
