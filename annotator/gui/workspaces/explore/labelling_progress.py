"""Explore while a folder is being labelled: first the photos, then a summary of those done so far."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import column
from annotator.gui.widgets.guidance import Banner
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.gui.widgets.theme import GAP
from annotator.gui.widgets.tiles import Tile
from annotator.gui.workspaces.explore.editor import SummaryEditor
from annotator.store import scores
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.explore.explorer import PhotoSummary, unlabelled_note
from annotator.workflows.explore.exploring import Exploration, labels_so_far

UPDATE_KEY = "Ctrl+R"
_LOOK_EVERY_MS = 1000
_FIRST_LOOKS_EVERY_MS = 100
_PHOTOS_FOR_A_FIRST_SUMMARY = 16
_GROWTH_WORTH_AN_UPDATE = 3


class LabellingBanner(Banner):
    """Says how many photos the summary has seen, and decides when it takes in more.

    The summary updates by itself only until the user touches it. After that its picks stay until they ask.
    """

    def __init__(
        self, session: Session, editor: SummaryEditor, summary: PhotoGrid, reload: Callable[[], None]
    ) -> None:
        super().__init__()
        self._session, self._editor, self._summary, self._reload = session, editor, summary, reload
        self._exploration: Exploration | None = None
        self._seen = self._loaded = self._labelled = 0
        """How many photos the picks were chosen from, Explore has read, and the model has done."""
        self._is_touched = self._is_updating = self._was_labelling = False
        self._counts: Latest[int] = Latest(self, self._counted, session.activity.fail)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._look)
        editor.changed.connect(self.touch)

    @property
    def has_unread_photos(self) -> bool:
        return self._labelled > self._loaded

    def touch(self) -> None:
        self._is_touched = True

    def follow(self, exploration: Exploration) -> None:
        """Take note of a new reading of the project, and hold the picks if the user is working with them."""
        if not self._exploration or self._exploration.collection != exploration.collection:
            self._seen, self._is_touched = 0, False
        self._exploration = exploration
        self._loaded = self._labelled = len(exploration.photos) - exploration.unlabelled
        self._notice_use()
        if self._was_labelling and self._is_touched and self._loaded > self._seen and not self._is_updating:
            self._editor.edits = self._editor.edits.holding(self._summary.photos)
        self._is_updating, self._was_labelling = False, bool(self._session.labelling)
        if self._was_labelling:
            self._timer.start(_LOOK_EVERY_MS if self._loaded else _FIRST_LOOKS_EVERY_MS)
        else:
            self._timer.stop()

    def note_summary(self, result: PhotoSummary) -> PhotoSummary:
        """Describe a new summary, and return it without the note that this banner replaces."""
        if not (self._seen and self._editor.edits.slots):
            self._seen = self._loaded
        self._describe()
        own_note = (
            unlabelled_note(len(result.features.photos) - self._loaded) if self._session.labelling else ""
        )
        return replace(result, notes=[note for note in result.notes if note != own_note])

    def take_in_new_photos(self) -> None:
        """Choose the picks afresh from every labelled photo. Undo brings the earlier ones back."""
        if self._labelled > self._seen:
            self._is_updating = True
            self._reload()
            self._editor.start_afresh()

    def _look(self) -> None:
        if self._exploration:
            self._notice_use()
            project, collection = self._session.project, self._exploration.collection
            self._counts.request(partial(scores.labelled_count, project, collection.id))

    def _notice_use(self) -> None:
        self._is_touched |= bool(self._seen) and bool(
            self._summary.hasFocus() or QApplication.activeModalWidget() or QApplication.activePopupWidget()
        )

    def _counted(self, labelled: int) -> None:
        self._labelled = max(self._labelled, labelled)
        self._describe()
        enough = max(_PHOTOS_FOR_A_FIRST_SUMMARY, self._loaded * _GROWTH_WORTH_AN_UPDATE)
        if self._labelled >= enough and not (self._is_touched or self._is_updating):
            self._is_updating = True
            self._reload()

    def _describe(self) -> None:
        has_news = self._labelled > self._seen
        if not (self._exploration and (self._session.labelling or has_news)):
            self.say("")
            return
        text = f"This summary has seen {self._seen:,} of {counted(len(self._exploration.photos), 'photo')}."
        news = f" {self._labelled:,} are labelled now." if has_news else " More are being labelled."
        self.say(text + news, (f"Update ({UPDATE_KEY})", self.take_in_new_photos))
        self.buttons[0].setEnabled(has_news)


class LabellingProgressView(QWidget):
    """The photos, which light up as they are labelled, until there are enough for a summary."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.banner = Banner()
        self.grid = PhotoGrid(session.loader, "The collection", caption_lines=1)
        self.grid.tile_of = self._tile
        self.setLayout(column(self.banner, (self.grid, 1), margin=GAP))
        self.setFocusProxy(self.grid)
        self.labels: dict[int, str] = {}
        self._looks: Latest[dict[int, str]] = Latest(self, self._show_labels, session.activity.fail)
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._look)

    def show_photos(self, photos: list[Photo]) -> None:
        self.grid.set_photos(photos)
        if self._session.labelling:
            self.banner.say("Labelling these photos on this computer. A first summary follows in a moment.")
            self._timer.start()
        elif photos:
            self.banner.say(
                "A summary needs labels, and these photos have none yet.",
                ("Label them", self._session.label_photos),
            )
        else:
            self.banner.say("No photo of this collection can be read. Project ▸ Skipped files says why.")

    def _look(self) -> None:
        if not self._session.labelling:
            self._timer.stop()
        elif self.isVisible():
            in_view = [self.grid.photos[position] for position in self.grid.visible()]
            self._looks.request(lambda: labels_so_far(self._session.project, in_view))

    def _show_labels(self, labels: dict[int, str]) -> None:
        self.labels |= labels
        self.grid.redraw()

    def _tile(self, photo: Photo) -> Tile:
        return Tile(
            caption=self.labels.get(photo.id, ""),
            dimmed=bool(self._session.labelling) and photo.id not in self.labels,
        )
