"""Pick's list of tasks, and its tray with the buttons that arrange and submit it."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter, QWidget

from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.widgets.basics import STRETCH, button, column, icon_button, label, panel, row
from annotator.gui.widgets.grid_layout import Arrangement
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.gui.widgets.tiles import Tile
from annotator.study.gold.tasks import BarReason
from annotator.study.gold.tray import Tray
from annotator.study.project.photos import Photo


class TaskChooser(QComboBox):
    def __init__(self) -> None:
        super().__init__(maxVisibleItems=20)
        self.setAccessibleName("Task")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedWidth(264)
        self.view().setMinimumWidth(520)

    def show_trays(self, trays: Sequence[Tray], current: Tray) -> None:
        self.clear()
        for place, tray in enumerate(trays):
            self.addItem(f"{place + 1} of {len(trays)}  ·  {tray.state}  ·  {tray.task.short_title}")
            if tray is current:
                self.setCurrentIndex(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        """End a long title with an ellipsis. Qt would cut it in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        field = self.style().subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        elide = Qt.TextElideMode.ElideRight
        option.currentText = self.fontMetrics().elidedText(self.currentText(), elide, field.width() - 4)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(box, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


_HEIGHT = 128
_SIDE_WIDTH = 184


class _Places(PhotoGrid):
    dragged = Signal(int)
    """Where the current photo was dropped."""
    _holding = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._holding:
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._holding = self.position_at(event.position().toPoint()) is not None
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.viewport().unsetCursor()
        place = self.position_at(event.position().toPoint())
        if self._holding and place not in {None, self.current}:
            self.dragged.emit(place)
        self._holding = False


class TrayPanel(QWidget):
    def __init__(
        self,
        loader: PhotoLoader,
        move_to: Callable[[int], object],
        remove: Callable[[], object],
        submit: Callable[[], object],
    ) -> None:
        """`move_to` and `remove` act on the current photo of `places`."""
        super().__init__()
        self.places = _Places(loader, "Your picks", Arrangement.FITTED)
        self.places.dragged.connect(move_to)
        self.earlier = icon_button(
            "arrow-left", "Move earlier (Ctrl+Left)", lambda: move_to(self.places.current - 1)
        )
        self.later = icon_button(
            "arrow-right", "Move later (Ctrl+Right)", lambda: move_to(self.places.current + 1)
        )
        self.remove = icon_button("close", "Remove from the tray (Delete)", remove)
        self.places.tile_of = self._tile
        self._tray: Tray | None = None
        self.count = label(role="faint")
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.submit = button("Submit (Ctrl+Enter)", submit, primary=True)
        for control in (self.earlier, self.later, self.remove, self.submit):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        arranging = row(STRETCH, self.earlier, self.remove, self.later, STRETCH)
        side = panel(column(arranging, STRETCH, self.count, self.submit), width=_SIDE_WIDTH)
        self.setLayout(row((self.places, 1), side))
        self.setFixedHeight(_HEIGHT)

    def add_keys(self, scope: QWidget) -> None:
        add_key(scope, "Delete | Backspace", "Remove the marked pick", self.remove.click)
        add_key(scope, "Ctrl+Left", "Move the marked pick earlier", self.earlier.click)
        add_key(scope, "Ctrl+Right", "Move the marked pick later", self.later.click)

    def show_tray(self, tray: Tray, photos: Mapping[int, Photo]) -> None:
        self._tray, picked, size = tray, len(tray.picks.images), tray.task.size
        self.places.set_photos([photos[image] for image in tray.picks.images], places=size)
        self.count.setText(tray.state.capitalize() if tray.submitted else f"{picked} of {size} picked")
        self.submit.setEnabled(picked == size and tray.is_changed)
        for control in (self.earlier, self.later, self.remove):
            control.setEnabled(picked > 0)

    def badge(self, photo: Photo) -> str:
        """The badge of a photo in the tray."""
        assert self._tray
        place, bars = self.places.photos.index(photo) + 1, self._tray.task.bars_on(photo.id)
        if not bars:
            return str(place)
        in_dispute = photo.id in self._tray.picks.disputed and bars[0].reason is not BarReason.RULED
        return f"{place} {'disputed' if in_dispute else 'barred'}"

    def _tile(self, photo: Photo) -> Tile:
        return Tile(badge=self.badge(photo), marked=photo == self.places.current_photo)
