"""Where the tiles of a grid lie."""

import math
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize

from annotator.gui.widgets.theme import GAP

_ASPECT = 4 / 3
_SMALLEST_FITTED = 96
_MOST_FITTED_COLUMNS = 40
_MOST_VISIBLE = 180
"""The loader's memory always holds a few more thumbnails than this."""


class Arrangement(Enum):
    SCROLLING = auto()
    """Rows of tiles of about the width asked for."""
    FITTED = auto()
    """As large as lets all of them show: a summary, or a tray."""
    STRIP = auto()
    """One row, with the current photo in the middle."""


class GridLayout(NamedTuple):
    places: int
    columns: int
    cell: QSize
    origin: QPoint

    @property
    def pitch(self) -> QSize:
        return self.cell + QSize(GAP, GAP)

    @property
    def lines(self) -> int:
        return math.ceil(self.places / self.columns)

    @property
    def extent(self) -> QSize:
        """The size of the whole grid, with a gap all round."""
        return QSize(self.columns * self.pitch.width() + GAP, self.lines * self.pitch.height() + GAP)

    def rect(self, place: int) -> QRect:
        line, column = divmod(place, self.columns)
        return QRect(self.origin + QPoint(column * self.pitch.width(), line * self.pitch.height()), self.cell)

    def within(self, view: QRect) -> range:
        """Return the positions of the tiles that may be visible in the rectangle."""
        view, across, down = view.translated(-self.origin), self.pitch.width(), self.pitch.height()
        first = max(0, view.top() // down) * self.columns + max(0, view.left() // across)
        line, column = (
            min(self.lines - 1, view.bottom() // down),
            min(self.columns - 1, view.right() // across),
        )
        return range(first, min(self.places, line * self.columns + column + 1))


def arrange(
    arrangement: Arrangement, places: int, room: QSize, *, tile_width: int, caption: int
) -> GridLayout:
    """Lay out `places` tiles in `room`. `caption` is the height to leave under each photo."""
    width, height, count = room.width() - GAP, room.height() - GAP, max(1, places)

    def fitted(columns: int) -> float:
        return min(width / columns - GAP, (height / math.ceil(count / columns) - GAP - caption) * _ASPECT)

    def flowing(wanted: int) -> tuple[int, float]:
        narrowest = math.sqrt(abs(width * height) * _ASPECT / _MOST_VISIBLE)
        columns = max(1, round(width / max(wanted + GAP, narrowest)))
        return columns, width / columns - GAP

    if arrangement is Arrangement.STRIP:
        columns, wide = count, (height - GAP - caption) * _ASPECT
    elif arrangement is Arrangement.SCROLLING:
        columns, wide = flowing(tile_width)
    else:
        columns = max(range(1, min(count, _MOST_FITTED_COLUMNS) + 1), key=fitted)
        wide = fitted(columns)
        if wide < _SMALLEST_FITTED and columns < count:
            columns, wide = flowing(_SMALLEST_FITTED)
    cell = QSize(max(1, int(wide)), max(1, int(wide / _ASPECT)) + caption)
    grid_layout = GridLayout(places, columns, cell, QPoint(GAP, GAP))
    if arrangement is not Arrangement.FITTED:
        return grid_layout
    unused = room - grid_layout.extent
    return grid_layout._replace(origin=QPoint(GAP + unused.width() // 2, GAP + max(0, unused.height()) // 2))
