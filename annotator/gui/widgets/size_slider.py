"""The size of a grid's photos, remembered on this machine."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from annotator.gui.runtime.preferences import preferences
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import PhotoGrid

_TILE_WIDTHS = (88, 112, 140, 176, 224, 288, 384)
_USUAL_STEP = 2


class SizeSlider(QSlider):
    def __init__(self, grid: PhotoGrid, preference: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._grid, self._preference = grid, preference
        self.setAccessibleName("Photo size")
        self.setToolTip("Photo size (+ −)")
        self.setRange(0, len(_TILE_WIDTHS) - 1)
        self.setPageStep(1)
        self.setFixedWidth(104)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setValue(int(str(preferences().value(preference, _USUAL_STEP))))
        grid.set_tile_width(_TILE_WIDTHS[self.value()])
        self.valueChanged.connect(self._resize)

    def add_keys(self, scope: QWidget) -> None:
        add_key(scope, "+ | =", "Larger photos", lambda: self.setValue(self.value() + 1))
        add_key(scope, "-", "Smaller photos", lambda: self.setValue(self.value() - 1))

    def _resize(self, step: int) -> None:
        self._grid.set_tile_width(_TILE_WIDTHS[step])
        preferences().setValue(self._preference, step)
