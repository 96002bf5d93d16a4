"""The tray of picks, with the buttons that arrange and submit it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.widgets.basics import STRETCH, button, column, icon_button, label, panel, row
from annotator.gui.widgets.photo_grid import Arrangement, PhotoGrid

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
        """`move_to` and `remove` are about the current photo of `places`."""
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
        self.count = label(role="faint")
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.submit = button("Submit (Ctrl+Enter)", submit, primary=True)
        for control in (self.earlier, self.later, self.remove, self.submit):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        arranging = row(STRETCH, self.earlier, self.remove, self.later, STRETCH)
        side = panel(column(arranging, STRETCH, self.count, self.submit))
        side.setFixedWidth(_SIDE_WIDTH)
        self.setLayout(row((self.places, 1), side))
        self.setFixedHeight(_HEIGHT)

    def show_count(self, picked: int, size: int, state: str, *, submittable: bool) -> None:
        self.count.setText(
            f"{picked} of {size} picked" if state in {"to do", "draft"} else state.capitalize()
        )
        self.submit.setEnabled(submittable)
        for control in (self.earlier, self.later, self.remove):
            control.setEnabled(picked > 0)
