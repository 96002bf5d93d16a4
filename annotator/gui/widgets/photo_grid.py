"""The photo grid. It touches only the visible photos, so its speed does not depend on their number."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QSlider, QToolTip, QWidget

from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.runtime.preferences import preferences
from annotator.gui.widgets.basics import tooltip
from annotator.gui.widgets.grid_layout import Arrangement, GridLayout, arrange
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_view import PhotoDialog
from annotator.gui.widgets.theme import GAP, colours
from annotator.gui.widgets.tiles import CAPTION_LINE, Tile, paint_empty_place, paint_tile
from annotator.images.previews import PreviewSize
from annotator.study.project.photos import Photo

_MOST_LARGE = 8
"""The loader's memory always holds a few more large previews than this."""
_TILE_WIDTHS = (88, 112, 140, 176, 224, 288, 384)
_USUAL_STEP = 2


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
        """Returns a photo's caption, badge and state at each painting. Call `redraw` if they change."""
        self.always_shows_current = arrangement is Arrangement.STRIP
        self.trims_photos = False
        """Whether a photo is trimmed to fill its cell, rather than shown whole inside it."""
        self._loader, self._arrangement, self._caption_lines = loader, arrangement, caption_lines
        self._places = 0
        self._painted: set[int] = set()
        self._tile_width = 176
        self._grid_layout = GridLayout(0, 1, QSize(1, 1), QPoint())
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
        """Show the photos. If `places` is more than their number, empty tiles follow, as in a tray."""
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
        """Return the tile's rectangle, in the viewport's coordinates."""
        return self._grid_layout.rect(position).translated(-self._scrolled())

    def position_at(self, point: QPoint) -> int | None:
        return next(
            (at for at in self.visible() if at < len(self.photos) and self.cell_rect(at).contains(point)),
            None,
        )

    def visible(self) -> range:
        return self._grid_layout.within(self.viewport().rect().translated(self._scrolled()))

    def paintEvent(self, event: QPaintEvent) -> None:
        visible = self.visible()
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
                pixels = max(cell.width(), cell.height()) * self.devicePixelRatioF()
                large = pixels > PreviewSize.THUMBNAIL and len(visible) <= _MOST_LARGE
                image = self._loader.image(photo, PreviewSize.LARGE if large else PreviewSize.THUMBNAIL)
                if image is not None:
                    self._painted.add(position)
                tile, problem = self.tile_of(photo), self._loader.problem(photo)
                paint_tile(
                    painter,
                    cell,
                    image,
                    tile,
                    lines=self._caption_lines,
                    problem=problem,
                    trim=self.trims_photos,
                )
            if self.photos and (self.hasFocus() or self.always_shows_current):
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
        """Ignore a second click on the same photo, which would undo the first."""
        if self.position_at(event.position().toPoint()) != self.current:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        line = 1 if self._arrangement is Arrangement.STRIP else self._grid_layout.columns
        page = line * max(1, self.viewport().height() // self._grid_layout.pitch.height())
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

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.redraw()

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

    def _scrolled(self) -> QPoint:
        if self._arrangement is not Arrangement.STRIP:
            return QPoint(0, self.verticalScrollBar().value())
        centred = self._grid_layout.rect(self.current).center().x() - self.width() // 2
        return QPoint(max(0, min(centred, self._grid_layout.extent.width() - self.width())), 0)

    def _arrange(self) -> None:
        room, caption = self.viewport().size(), self._caption_lines * CAPTION_LINE
        self._grid_layout = arrange(
            self._arrangement, self._places, room, tile_width=self._tile_width, caption=caption
        )
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, self._grid_layout.extent.height() - room.height()))
        bar.setPageStep(room.height() - GAP)
        bar.setSingleStep(self._grid_layout.cell.height() // 4)
        self.redraw()
        self.page_changed.emit()

    def _reveal(self) -> None:
        cell, bar = self.cell_rect(self.current), self.verticalScrollBar()
        below = max(0, cell.bottom() + GAP - self.viewport().height())
        bar.setValue(bar.value() + min(below, cell.top() - GAP))
        self.redraw()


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
