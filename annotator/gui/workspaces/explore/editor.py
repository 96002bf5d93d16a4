"""Keeping, banning, swapping and moving the photos of a summary, with undo."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import label
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.justified_grid import JustifiedGrid
from annotator.gui.widgets.tiles import Tile
from annotator.study.explore.request import Mark, SummaryRequest
from annotator.study.project.photos import Photo
from annotator.workflows.explore.editing import SummaryEdits
from annotator.workflows.explore.exploring import Exploration, storing_marks

_MOST_ALTERNATIVES = 8


class _Change(NamedTuple):
    edits: SummaryEdits
    marks: Mapping[Photo, Mark | None]


class SummaryEditor(QObject):
    """Holds the marks, which the project stores, and the edits, which last until the request changes."""

    changed = Signal()

    def __init__(self, session: Session, shown: Callable[[], Sequence[Photo]], parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._on_screen = session, shown
        self.marks: dict[Photo, Mark] = {}
        self.edits = SummaryEdits()
        self._collection_id: int | None = None
        self._unread: dict[Photo, Mark | None] = {}
        """Marks that a read of the project, begun before they were stored, would miss."""
        self._undo: list[_Change] = []
        self._redo: list[_Change] = []

    def expect_reading(self) -> None:
        if not self._session.writes.unsaved:
            self._unread.clear()

    def load(self, exploration: Exploration) -> None:
        if exploration.collection.id != self._collection_id:
            self._collection_id, self.edits = exploration.collection.id, SummaryEdits()
            self._undo, self._redo = [], []
        here = {
            each: mark for each, mark in self._unread.items() if each.collection == exploration.collection
        }
        self.marks = {photo: mark for photo, mark in {**exploration.marks, **here}.items() if mark}

    def applied(self, request: SummaryRequest) -> SummaryRequest:
        return self.edits.applied(request.with_marks(self.marks))

    def forget_edits(self) -> None:
        """Drop the swaps and moves, since the request has changed. Keep and ban marks can still be undone."""
        self.edits = SummaryEdits()
        self._undo = [each._replace(edits=self.edits) for each in self._undo if each.marks]
        self._redo = []

    def toggle_keep(self, photo: Photo) -> None:
        shown, kept = self._on_screen(), self.marks.get(photo) == "keep"
        edits = self.edits.holding(shown) if kept or photo in shown else SummaryEdits()
        self._do(_Change(edits, {photo: None if kept else "keep"}))

    def toggle_ban(self, photo: Photo) -> None:
        banned = self.marks.get(photo) == "ban"
        self._do(_Change(self.edits.replacing(self._on_screen(), photo), {photo: None if banned else "ban"}))

    def clear_marks(self, photos: list[Photo]) -> None:
        self._do(_Change(SummaryEdits(), dict.fromkeys(photos)))

    def start_afresh(self) -> None:
        """Let the model choose every pick again. Marks stay."""
        self.clear_marks([])

    def swap(self, old: Photo, new: Photo) -> None:
        marks: dict[Photo, Mark | None] = {old: None, new: "keep"} if self.marks.get(old) == "keep" else {}
        self._do(_Change(self.edits.replacing(self._on_screen(), old, new), marks))

    def move(self, source: int, target: int) -> None:
        self._do(_Change(self.edits.moving(self._on_screen(), source, target), {}))

    def undo(self) -> None:
        self._travel(self._undo, self._redo, "There is nothing to undo.")

    def redo(self) -> None:
        self._travel(self._redo, self._undo, "There is nothing to redo.")

    def _travel(self, source: list[_Change], target: list[_Change], when_empty: str) -> None:
        if source:
            target.append(self._apply(source.pop()))
        else:
            self._session.activity.notify(when_empty)

    def _do(self, change: _Change) -> None:
        self._undo.append(self._apply(change))
        self._redo.clear()

    def _apply(self, change: _Change) -> _Change:
        """Make the change, and return the one that reverses it."""
        before = {photo: self.marks.get(photo) for photo in change.marks}
        reverse = _Change(self.edits.holding(self._on_screen()), before)
        if change.marks:
            session = self._session
            session.writes.submit(storing_marks(session.project, session.person, change.marks))
        self._unread |= change.marks
        self.marks = {photo: mark for photo, mark in {**self.marks, **change.marks}.items() if mark}
        self.edits = change.edits
        self.changed.emit()
        return reverse


class AlternativesDialog(Dialog):
    """Offers photos to take the place of one pick: the other shots of its burst, then the most similar."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        alternatives: Sequence[Photo],
        burst: Sequence[Photo],
        then: Callable[[Photo], object],
    ) -> None:
        self.grid = JustifiedGrid(session.loader, "Similar photos")
        hint = label("Click the photo that should take its place, or choose it with ← → and Enter.", "faint")
        super().__init__(parent, "Another like this", hint, (self.grid, 1), action="Use this one")
        self.grid.tile_of = lambda photo: Tile(badge="same shot" if photo in burst else "")
        self.grid.set_photos(alternatives[:_MOST_ALTERNATIVES])
        self.grid.clicked.connect(self.accept)
        self.accepted.connect(lambda: then(self.grid.photos[self.grid.current]))
        self.resize(parent.window().size() * 0.85)
        self.grid.setFocus()
