"""How one photo is drawn in a grid."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from annotator.gui.widgets.theme import colours

CAPTION_LINE = 18
CENTRED_TEXT = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Tile:
    caption: str = ""
    """Shown on as many lines as the grid has room for."""
    badge: str = ""
    """A number or a word on the photo's corner, so that no state shows by colour alone."""
    marked: bool = False
    dimmed: bool = False
    tip: str = ""
    stacked: bool = False
    """Drawn on a pile, for a photo that stands for several."""


def paint_tile(
    painter: QPainter,
    cell: QRect,
    image: QImage | None,
    tile: Tile,
    *,
    lines: int,
    problem: str,
    trim: bool = False,
) -> None:
    theme = colours()
    room = cell.adjusted(0, 0, 0, -lines * CAPTION_LINE)
    frame = QRect(room)
    if image is None:
        painter.fillRect(frame, QColor(theme.window))
        painter.setPen(QColor(theme.faint))
        painter.drawText(frame, CENTRED_TEXT, problem)
    else:
        part = image.rect()
        if trim:
            part.setSize(room.size().scaled(image.size(), Qt.AspectRatioMode.KeepAspectRatio))
            # Less comes off the top than the bottom, since heads are usually near the top.
            part.moveTo((image.width() - part.width()) // 2, (image.height() - part.height()) // 4)
        else:
            frame.setSize(image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
            frame.moveCenter(room.center())
            if lines:
                frame.moveBottom(room.bottom())
        if tile.stacked:
            frame = _paint_stack(painter, frame)
        painter.setOpacity(0.3 if tile.dimmed else 1.0)
        painter.drawImage(frame, image, part)
        painter.setOpacity(1.0)
    if tile.marked:
        painter.setPen(QPen(QColor(theme.accent), 4, j=Qt.PenJoinStyle.MiterJoin))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame.adjusted(2, 2, -2, -2))
    if tile.badge:
        _paint_badge(painter, frame, tile)
    for number, line in enumerate(tile.caption.split("\n")[:lines]):
        painter.setPen(QColor(theme.faint if number else theme.text))
        place = QRect(cell.left(), room.bottom() + 3 + number * CAPTION_LINE, cell.width(), CAPTION_LINE)
        shortened = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, cell.width())
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, shortened)


def paint_empty_place(painter: QPainter, cell: QRect, number: int) -> None:
    painter.setPen(QPen(QColor(colours().faint), 1, Qt.PenStyle.DashLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(cell).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, str(number))


def _paint_stack(painter: QPainter, frame: QRect) -> QRect:
    """Paint the edges of two more photos, and return the room that is left for the top one."""
    top = frame.adjusted(0, 0, -8, -8 * frame.height() // frame.width())
    painter.setPen(QColor(colours().faint))
    painter.setBrush(QColor(colours().field))
    for offset in (7, 3):
        painter.drawRect(top.translated(offset, offset))
    return top


def _paint_badge(painter: QPainter, frame: QRect, tile: Tile) -> None:
    theme = colours()
    text = painter.fontMetrics().elidedText(
        tile.badge, Qt.TextElideMode.ElideRight, max(40, frame.width() - 26)
    )
    size = QSize(max(22, painter.fontMetrics().horizontalAdvance(text) + 14), 22)
    badge = QRect(frame.topLeft(), size).translated(6, 6)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.accent) if tile.marked else QColor(0, 0, 0, 180))
    painter.drawRoundedRect(badge, 11, 11)
    painter.setPen(QColor(theme.on_accent if tile.marked else "white"))
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)
