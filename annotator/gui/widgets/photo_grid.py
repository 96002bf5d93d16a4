"""The one photo grid. It touches only the visible photos, so its speed does not depend on their number."""

import math
from collections.abc import Callable, Sequence
from enum import Enum, auto

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.widgets.basics import tooltip
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_view import PhotoDialog
from annotator.gui.widgets.theme import GAP, colours
from annotator.gui.widgets.tiles import CAPTION_LINE, Tile, paint_empty_place, paint_tile
from annotator.images.previews import PreviewSize
from annotator.study.photos import Photo

_ASPECT = 4 / 3
_SMALLEST_FITTED = 96
# The loader's memory holds about this many large previews, and 200 thumbnails.
_MOST_LARGE = 8
_MOST_VISIBLE = 180


class Arrangement(Enum):
    SCROLLING = auto()
    """Rows of tiles about `tile_width` wide."""
    FITTED = auto()
    """As large as lets all of them show: a summary, or a tray."""
    STRIP = auto()
    """One row, with the current photo in the middle."""


class PhotoGrid(QAbstractScrollArea):
    clicked = Signal(int)
    """A position in `photos`. `QApplication.keyboardModifiers()` tells of Shift and Ctrl."""
    current_changed = Signal(int)
    page_changed = Signal()

    def __init__(
        self,
        loader: PhotoLoader,
        name: str,
        arrangement: Arrangement = Arrangement.SCROLLING,
        *,
        caption_lines: int = 0,
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.photos: Sequence[Photo] = ()
        self.current = 0
        self.tile_of: Callable[[Photo], Tile] = lambda photo: Tile()
        """Asked at each painting; call `redraw` when its answers change."""
        self._loader, self._arrangement, self._caption_lines = loader, arrangement, caption_lines
        self._places = 0
        self._painted: set[int] = set()
        self._tile_width = 176
        self._columns, self._cell, self._origin = 1, QSize(1, 1), QPoint()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if arrangement is Arrangement.SCROLLING:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.enlarge_action = add_key(self, "Space", "Enlarge the photo", self.enlarge)
        loader.loaded.connect(self._photo_loaded)

    @property
    def current_photo(self) -> Photo | None:
        return self.photos[self.current] if self.photos else None

    def set_photos(self, photos: Sequence[Photo], *, places: int = 0) -> None:
        """`places` beyond the photos are drawn empty, as in a tray."""
        self.photos, self._places = photos, max(places, len(photos))
        self.current = max(0, min(self.current, len(photos) - 1))
        self._painted.clear()
        self._arrange()

    def set_tile_width(self, width: int) -> None:
        self._tile_width = width
        self._arrange()
        self._reveal()

    def set_current(self, position: int) -> None:
        position = max(0, min(position, len(self.photos) - 1))
        moved, self.current = position != self.current, position
        self._reveal()
        if photo := self.current_photo:
            self.setAccessibleDescription(f"{photo.path}, {position + 1} of {len(self.photos)}")
        if moved:
            self.current_changed.emit(position)

    def scroll_to(self, position: int) -> None:
        """Make the photo the current one, with its row at the top."""
        self.set_current(position)
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cell_rect(self.current).top() - GAP)

    def was_painted(self, position: int) -> bool:
        """Whether the photo has been on the screen since `set_photos`."""
        return position in self._painted

    def page(self) -> list[int]:
        """The positions of the photos that are wholly in view."""
        view = self.viewport().rect()
        return [at for at in self.visible() if at < len(self.photos) and view.contains(self.cell_rect(at))]

    def redraw(self) -> None:
        self.viewport().update()

    def enlarge(self) -> None:
        if self.photos:
            dialog = PhotoDialog(self._loader, self.photos, self.current, self)
            dialog.moved.connect(self.set_current)
            dialog.open()

    def cell_rect(self, position: int) -> QRect:
        """In the viewport's coordinates."""
        line, place = divmod(position, self._columns)
        corner = QPoint(place * (self._cell.width() + GAP), line * (self._cell.height() + GAP))
        return QRect(self._origin + corner - QPoint(0, self.verticalScrollBar().value()), self._cell)

    def position_at(self, point: QPoint) -> int | None:
        return next(
            (at for at in self.visible() if at < len(self.photos) and self.cell_rect(at).contains(point)),
            None,
        )

    def visible(self) -> range:
        if self._arrangement is Arrangement.STRIP:
            first = max(0, -self._origin.x() // (self._cell.width() + GAP))
            return range(first, min(self._places, first + self.width() // (self._cell.width() + GAP) + 2))
        pitch = self._cell.height() + GAP
        top = self.verticalScrollBar().value() - self._origin.y()
        last_line = (top + self.viewport().height()) // pitch
        return range(max(0, top // pitch) * self._columns, min(self._places, (last_line + 1) * self._columns))

    def paintEvent(self, event: QPaintEvent) -> None:
        visible = self.visible()
        sharp_width = self._cell.width() * self.devicePixelRatioF()
        large = sharp_width > PreviewSize.THUMBNAIL and len(visible) <= _MOST_LARGE
        size = PreviewSize.LARGE if large else PreviewSize.THUMBNAIL
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
            )
            painter.fillRect(event.rect(), QColor(colours().canvas))
            # Backwards, because the loader serves the latest request first.
            for position in reversed(visible):
                cell = self.cell_rect(position)
                if not event.region().intersects(cell.adjusted(-GAP, -GAP, GAP, GAP)):
                    continue
                if position >= len(self.photos):
                    paint_empty_place(painter, cell, position + 1)
                    continue
                photo = self.photos[position]
                image, problem = self._loader.image(photo, size), self._loader.problem(photo)
                if image is not None:
                    self._painted.add(position)
                paint_tile(
                    painter, cell, image, self.tile_of(photo), lines=self._caption_lines, problem=problem
                )
            if self.photos and (self.hasFocus() or self._arrangement is Arrangement.STRIP):
                painter.setPen(QPen(QColor(colours().text), 1.5))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(self.cell_rect(self.current).adjusted(-3, -3, 3, 3), 4, 4)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().scroll(dx, dy)
        self.page_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self.position_at(event.position().toPoint())
        if position is not None:
            self.set_current(position)
            if event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit(position)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click has acted already, and a second would take it back."""
        if self.position_at(event.position().toPoint()) != self.current:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        line = 1 if self._arrangement is Arrangement.STRIP else self._columns
        page = line * max(1, self.viewport().height() // (self._cell.height() + GAP))
        key = Qt.Key
        steps: dict[int, int] = {
            key.Key_Left: -1, key.Key_Right: 1, key.Key_Up: -line, key.Key_Down: line,
            key.Key_PageUp: -page, key.Key_PageDown: page,
            key.Key_Home: -len(self.photos), key.Key_End: len(self.photos),
        }  # fmt: skip
        if event.key() in steps:
            self.set_current(self.current + steps[event.key()])
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if event.type() in {QEvent.Type.FocusIn, QEvent.Type.FocusOut}:
            self.redraw()
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (position := self.position_at(event.pos())) is not None:
            photo = self.photos[position]
            QToolTip.showText(event.globalPos(), tooltip(self.tile_of(photo).tip or photo.path), self)
            return True
        return super().viewportEvent(event)

    def _photo_loaded(self, image_id: int) -> None:
        for position in self.visible() if self.isVisible() else ():
            if position < len(self.photos) and self.photos[position].id == image_id:
                self.viewport().update(self.cell_rect(position))

    def _arrange(self) -> None:
        width, height = self.viewport().width() - GAP, self.viewport().height() - GAP
        caption = self._caption_lines * CAPTION_LINE
        count = max(1, self._places)

        def fitted_width(columns: int) -> float:
            return min(width / columns - GAP, (height / math.ceil(count / columns) - GAP - caption) * _ASPECT)

        if self._arrangement is Arrangement.STRIP:
            columns, tile_width = count, (height - GAP - caption) * _ASPECT
        else:
            columns = max(range(1, min(count, 40) + 1), key=fitted_width)
            tile_width = fitted_width(columns)
            fits = tile_width >= _SMALLEST_FITTED or columns == count
            if self._arrangement is Arrangement.SCROLLING or not fits:
                wanted = self._tile_width if self._arrangement is Arrangement.SCROLLING else _SMALLEST_FITTED
                columns = max(
                    1,
                    round(
                        width / max(wanted + GAP, math.sqrt(abs(width * height) * _ASPECT / _MOST_VISIBLE))
                    ),
                )
                tile_width = width / columns - GAP
        self._columns = columns
        self._cell = QSize(max(1, int(tile_width)), max(1, int(tile_width / _ASPECT)) + caption)
        spare = height - math.ceil(count / columns) * (self._cell.height() + GAP)
        self._origin = QPoint(GAP, GAP)
        if self._arrangement is Arrangement.FITTED:
            self._origin += QPoint((width - columns * (self._cell.width() + GAP)) // 2, max(0, spare) // 2)
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, -spare))
        bar.setPageStep(height)
        bar.setSingleStep(self._cell.height() // 4)
        if self._arrangement is Arrangement.STRIP:
            self._reveal()
        self.redraw()
        self.page_changed.emit()

    def _reveal(self) -> None:
        if self._arrangement is Arrangement.STRIP:
            pitch = self._cell.width() + GAP
            centred = (self.width() - pitch) // 2 - self.current * pitch
            self._origin.setX(min(GAP, max(centred, self.width() - self._places * pitch)))
        else:
            cell, bar = self.cell_rect(self.current), self.verticalScrollBar()
            below = max(0, cell.bottom() + GAP - self.viewport().height())
            bar.setValue(bar.value() + min(below, cell.top() - GAP))
        self.redraw()
