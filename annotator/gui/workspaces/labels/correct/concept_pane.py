"""Correcting one concept at a time, across a grid of photos."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication

from annotator.gui.runtime.activity import LatestJob
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import Pages, button, column, label, panel, row, shrinkable
from annotator.gui.widgets.guidance import EmptyState
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import PhotoGrid, SizeSlider
from annotator.gui.widgets.theme import GAP
from annotator.gui.widgets.tiles import Tile
from annotator.gui.workspaces.labels.correct.pane import Pane
from annotator.study.labels.label_editing import Answer
from annotator.study.project.photos import Photo
from annotator.workflows.labels import suggesting
from annotator.workflows.labels.correcting import CorrectionSession, Step

_TILES = {
    Answer.YES: Tile(badge="✓ yes", marked=True),
    Answer.PROPOSED: Tile(badge="yes?", marked=True),
    Answer.NO: Tile(badge="no"),
    Answer.UNCHECKED: Tile(),
}


class ConceptPane(Pane):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Concept to check", "Type a concept or a new tag")
        self.ranking: suggesting.ConceptRanking | None = None
        self._concept = ""
        self._ranking = LatestJob(self, session.activity, "Ranking photos", self._show_ranking, self._invite)
        self._stale = False
        self._anchor = 0
        self._checked: set[int] = set()
        self.grid, self.empty = PhotoGrid(session.loader, "Photos to check"), EmptyState()
        self.grid.tile_of = lambda photo: _TILES[self._answer(photo)]
        self.photo_size = SizeSlider(self.grid, "correct/tile")
        self.empty.setFocusProxy(self.search)
        self.search.setFixedWidth(240)
        self.title, self.count = shrinkable(label(role="heading")), label(role="faint")
        self.rank_button = button(
            "Rank again", self._rank, tip="Bring up photos like those that you ticked (Ctrl+R)"
        )
        tip = "Records “yes” for the ticked photos that are wholly in view, and “no” for the others"
        self.confirm_button = button("", self.confirm_page, primary=True, tip=tip)
        for each in (self.rank_button, self.confirm_button):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pages = Pages(self, self.empty, self.grid)
        tools = self.count, label("Size", "faint"), self.photo_size, self.rank_button, self.confirm_button
        self._tools = panel(row(*tools, spacing=2 * GAP))
        top = row(self.search, (self.title, 1), self._tools, margin=GAP, spacing=2 * GAP)
        self.setLayout(column(top, (self._pages, 1), spacing=0))
        self.grid.clicked.connect(self._click)
        self.grid.page_changed.connect(
            lambda: self.confirm_button.setText(f"Confirm these {len(self.grid.page())} (Enter)")
        )
        for keys, text, call in (
            ("X", "Tick or untick the photo", lambda: self._click(self.grid.current)),
            ("Shift+X", "Give the same answer to every photo from the last tick to here", self._extend),
            ("Ctrl+A", "Tick or untick the whole page", self._toggle_page),
            ("Return | Enter", "Confirm the page: the unticked photos get a “no”", self.confirm_page),
            ("Ctrl+R", "Rank again, by the photos that you ticked", self._rank),
        ):
            add_key(self.grid, keys, text, call, repeats=False)
        self.photo_size.add_keys(self.grid)
        self._show_ranking(None)

    def set_corrections(self, corrections: CorrectionSession) -> None:
        self.corrections, history = corrections, corrections.history
        self._concept = next(iter(history.current_names([self._concept])), "")
        self._rank()

    def choose(self, name: str) -> None:
        self._concept = name
        self._rank()

    def confirm_page(self) -> None:
        grid, loader = self.grid, self.session.loader
        page = grid.page()
        readable = [at for at in page if not loader.problem(grid.photos[at])]
        if page and all(map(grid.was_painted, readable)):
            photos = [grid.photos[at] for at in readable]
            self._vote((photo, self._answer(photo).is_ticked) for photo in photos)
            grid.scroll_to(page[-1] + 1)

    def show_step(self, step: Step) -> None:
        if self.ranking and step.concept == self.ranking.concept:
            self._count(photo for photo, _ in step.changes)
            self.grid.set_current(self.ranking.photos.index(step.changes[0][0]))
        else:
            self.choose(step.concept)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self._rank()
        elif self.corrections and self.ranking:
            self._count(self.corrections.edited.values())

    def _answer(self, photo: Photo) -> Answer:
        assert self.corrections
        assert self.ranking
        proposed = photo.id in self.ranking.proposed
        return self.corrections.editor.answer(
            self.corrections.labels(photo), self.ranking.concept, proposed=proposed
        )

    def _click(self, position: int) -> None:
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._extend()
        elif photo := self.grid.current_photo:
            self._anchor = position
            self._vote([(photo, not self._answer(photo).is_ticked)])

    def _extend(self) -> None:
        first, last = sorted((self._anchor, self.grid.current))
        self._set_all(range(first, last + 1), self._answer(self.grid.photos[self._anchor]).is_ticked)

    def _toggle_page(self) -> None:
        page = self.grid.page()
        self._set_all(page, not all(self._answer(self.grid.photos[at]).is_ticked for at in page))

    def _set_all(self, positions: Iterable[int], present: bool) -> None:
        self._vote((self.grid.photos[at], present) for at in positions if self.grid.was_painted(at))

    def _vote(self, votes: Iterable[tuple[Photo, bool]]) -> None:
        if not ((corrections := self.corrections) and (ranking := self.ranking)):
            return
        vote = partial(corrections.editor.vote, name=ranking.concept)
        changes = [
            (photo, vote(corrections.labels(photo), present=present, proposed=photo.id in ranking.proposed))
            for photo, present in votes
            if self._answer(photo) is not (Answer.YES if present else Answer.NO)
        ]
        if changes:
            self.stepped.emit(Step(changes, ranking.concept))
            self._count(photo for photo, _ in changes)

    def _count(self, changed: Iterable[Photo]) -> None:
        for photo in changed:
            (self._checked.add if self._answer(photo).is_checked else self._checked.discard)(photo.id)
        done, total = len(self._checked), len(self.grid.photos)
        self.count.setText(f"All {total:,} checked" if done == total else f"{done:,} of {total:,} checked")
        self.grid.redraw()

    def _rank(self) -> None:
        self._stale = not self.isVisible()
        self._show_ranking(None)
        # A concept that has just been added waits for the session that knows it.
        if (
            self._stale
            or not (corrections := self.corrections)
            or self._concept not in corrections.editor.vocabulary.names
        ):
            self._ranking.request(None)
        else:
            self.empty.say(f"Ranking the photos for “{self._concept}”…")
            self._ranking.request(
                partial(suggesting.rank, corrections, corrections.snapshot(), self._concept)
            )

    def _invite(self) -> None:
        self.empty.say(
            "Check one concept in many photos",
            "Type a concept to rank the photos for it, or a new name, such as a person's, to assign a tag.",
            ("Choose a concept", self.search.setFocus),
        )

    def _show_ranking(self, ranking: suggesting.ConceptRanking | None) -> None:
        had_focus = self.isAncestorOf(self.window().focusWidget()) and not self.search.text()
        self.ranking, self._anchor, self._checked = ranking, 0, set(ranking.checked if ranking else ())
        self.grid.set_photos(ranking.photos if ranking else ())
        self.title.setText(f"Which show “{ranking.concept}”?" if ranking else "")
        self._tools.setVisible(ranking is not None)
        self._pages.show_page(self.grid if ranking else self.empty, take_focus=had_focus)
        if ranking and self.corrections:
            self._count(self.corrections.edited.values())
            self.grid.scroll_to(ranking.first_unchecked)
        else:
            self._invite()
