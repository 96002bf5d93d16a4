"""One concept and a page of photos, each to be answered yes or no. Annotators and the lead both use it."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.widgets.basics import button, column, label, row, shrinkable
from annotator.gui.widgets.grid_layout import Arrangement
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.gui.widgets.theme import GAP
from annotator.gui.widgets.tiles import Tile
from annotator.study.project.photos import Photo

_KEYS = "1234567890"
PHOTOS_A_PAGE = len(_KEYS)


class YesNoPage(QWidget):
    """Asks which photos show a concept. None starts ticked, so that no earlier answer sways this one."""

    answered = Signal(object)
    """Carries a dict from each photo of the page to True or False, or to None if it cannot be shown."""

    def __init__(self, loader: PhotoLoader, name: str) -> None:
        super().__init__()
        self._loader = loader
        self.concept = ""
        self._ticked: set[int] = set()
        self._tips: Mapping[Photo, str] = {}
        self.grid = PhotoGrid(loader, name, Arrangement.FITTED)
        self.grid.tile_of = self._tile
        self.title = shrinkable(label(role="title"))
        self._hint = shrinkable(label(role="faint"))
        self.confirm_button = button("", self.confirm, primary=True)
        self.confirm_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        top = row((column(self.title, self._hint, spacing=2), 1), self.confirm_button, margin=GAP)
        self.setLayout(column(top, (self.grid, 1), spacing=0))
        self.setFocusProxy(self.grid)
        self.grid.clicked.connect(self.toggle)
        add_key(
            self.grid, "X", "Tick or untick the photo", lambda: self.toggle(self.grid.current), repeats=False
        )
        for place, key in enumerate(_KEYS):
            text = "" if place else "Tick or untick the photo with that number (0 is the tenth)"
            add_key(self.grid, key, text, partial(self.toggle, place), repeats=False)
        add_key(self.grid, "Ctrl+A", "Tick or untick the whole page", self._toggle_page, repeats=False)
        add_key(self.grid, "Return | Enter", "Confirm the page", self.confirm, repeats=False)

    def ask(self, concept: str, photos: Sequence[Photo], tips: Mapping[Photo, str] | None = None) -> None:
        """Show the first ten photos. Ticks on photos that stay, under the same concept, are kept."""
        self._tips, photos = tips or {}, photos[:PHOTOS_A_PAGE]
        if (concept, list(photos)) == (self.concept, list(self.grid.photos)):
            return
        self._ticked &= {photo.id for photo in photos} if concept == self.concept else set()
        self.concept = concept
        if len(photos) == 1:
            self.title.setText(f"Does this photo show “{concept}”?")
            self._hint.setText("If it does, click it or press 1. Enter alone says no.")
        else:
            self.title.setText(f"Which show “{concept}”?")
            self._hint.setText("Click the photos that do, or press their numbers. The others get a no.")
        self.grid.set_photos(photos)
        self._show_ticks()

    def toggle(self, position: int) -> None:
        if 0 <= position < len(self.grid.photos) and self.grid.was_painted(position):
            self._ticked ^= {self.grid.photos[position].id}
            self._show_ticks()

    def confirm(self) -> None:
        """Answer for the page, once all its photos have been painted."""
        page = dict(enumerate(self.grid.photos))
        unreadable = {at for at, photo in page.items() if self._loader.problem(photo)}
        if page and all(map(self.grid.was_painted, page.keys() - unreadable)):
            self.answered.emit(
                {photo: None if at in unreadable else photo.id in self._ticked for at, photo in page.items()}
            )

    def _toggle_page(self) -> None:
        seen = {photo.id for at, photo in enumerate(self.grid.photos) if self.grid.was_painted(at)}
        self._ticked = set() if seen <= self._ticked else seen
        self._show_ticks()

    def _show_ticks(self) -> None:
        yeses = len(self._ticked)
        self.confirm_button.setText(f"{yeses} yes, {len(self.grid.photos) - yeses} no (Enter)")
        self.grid.redraw()

    def _tile(self, photo: Photo) -> Tile:
        is_ticked = photo.id in self._ticked
        badge = _KEYS[self.grid.photos.index(photo)] + " ✓ yes" * is_ticked
        return Tile(badge=badge, marked=is_ticked, tip=self._tips.get(photo, ""))
