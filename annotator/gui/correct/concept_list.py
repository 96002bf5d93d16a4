"""The numbered concepts beside a photo."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from annotator.gui.theme import GAP, colours

KEYS = "1234567890"
_ROW_HEIGHT, _HEADING_HEIGHT, _BOX = 28, 26, 16
_Index = QModelIndex | QPersistentModelIndex


class Row(NamedTuple):
    name: str
    heading: str
    """That of its section."""
    score: float | None = None


class ConceptList(QListWidget):
    """Rows keep their places, and so their keys, for as long as a photo is shown."""

    toggled = Signal(str)
    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Concepts")
        self.rows: list[Row] = []
        self.ticks: frozenset[str] = frozenset()
        self.painted = False
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QListView { border: none; background: transparent; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_RowPainter(self))
        self.itemPressed.connect(lambda item: self.toggle(self.row(item)))

    @property
    def names(self) -> list[str]:
        return [row.name for row in self.rows]

    def set_sections(self, sections: Mapping[str, Sequence[str]], scores: Mapping[str, float]) -> None:
        self.clear()
        self.rows, self.painted = [], False
        for heading, names in sections.items():
            for name in names:
                self.add(Row(name, heading, scores.get(name)))
        self.setCurrentRow(0)
        self.viewport().update()

    def add(self, row: Row) -> None:
        self.rows.append(row)
        item = QListWidgetItem(row.name)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        item.setSizeHint(QSize(0, _ROW_HEIGHT + _HEADING_HEIGHT * self.opens_section(len(self.rows) - 1)))
        self.addItem(item)

    def set_ticks(self, ticks: frozenset[str]) -> None:
        self.ticks = ticks
        for place, row in enumerate(self.rows):
            ticked = row.name in ticks
            self.item(place).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def opens_section(self, place: int) -> bool:
        return place == 0 or self.rows[place].heading != self.rows[place - 1].heading

    def toggle(self, place: int) -> None:
        if 0 <= place < len(self.rows):
            self.setCurrentRow(place)
            self.toggled.emit(self.rows[place].name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalpha():
            self.typed.emit(event.text())
        elif event.key() in {Qt.Key.Key_Up, Qt.Key.Key_Down}:
            super().keyPressEvent(event)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted = True


class _RowPainter(QStyledItemDelegate):
    def __init__(self, owner: ConceptList) -> None:
        super().__init__(owner)
        self._list = owner

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        place, theme = index.row(), colours()
        row, area = self._list.rows[place], QRect(option.rect)
        ticked = row.name in self._list.ticks
        left, right = (Qt.AlignmentFlag.AlignVCenter | side for side in _SIDES)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._list.opens_section(place):
            bold = QFont(option.font)
            bold.setWeight(QFont.Weight.DemiBold)
            painter.setFont(bold)
            painter.setPen(QColor(theme.faint))
            painter.drawText(QRect(area.left(), area.top(), area.width(), _HEADING_HEIGHT), left, row.heading)
            painter.setFont(option.font)
            area.setTop(area.top() + _HEADING_HEIGHT)
        if place == self._list.currentRow() and self._list.hasFocus():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.tint))
            painter.drawRoundedRect(area, 6, 6)
        inner = area.adjusted(GAP, 0, -GAP, 0)
        painter.setPen(QColor(theme.faint))
        painter.drawText(inner, left, KEYS[place : place + 1])
        painter.drawText(inner, right, "" if row.score is None else f"{row.score:.2f}")
        _paint_box(painter, QRect(inner.left() + 18, area.center().y() - _BOX // 2 + 1, _BOX, _BOX), ticked)
        room = inner.adjusted(44, 0, -36, 0)
        painter.setPen(QColor(theme.text if ticked else theme.faint))
        name = painter.fontMetrics().elidedText(row.name, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(room, left, name)
        painter.restore()


_SIDES = (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)


def _paint_box(painter: QPainter, box: QRect, ticked: bool) -> None:
    theme = colours()
    painter.setPen(QColor(theme.accent if ticked else theme.faint))
    painter.setBrush(QColor(theme.accent if ticked else theme.field))
    painter.drawRoundedRect(box, 4, 4)
    if ticked:
        painter.setPen(QPen(QColor(theme.on_accent), 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawPolyline([box.topLeft() + QPoint(x, y) for x, y in ((4, 8), (7, 11), (12, 5))])
