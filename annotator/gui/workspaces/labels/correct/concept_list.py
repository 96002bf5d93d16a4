"""The numbered concepts beside a photo."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter, QPaintEvent, QPen, QPolygon
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QWidget

from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.theme import GAP, colours

KEYS = "1234567890"
_ROW_HEIGHT, _HEADING_HEIGHT, _BOX = 28, 26, 16
_LEFT = (Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft).value
_RIGHT = (Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight).value
_ELIDE = Qt.TextElideMode.ElideRight
_TICK = QPolygon([QPoint(4, 8), QPoint(7, 11), QPoint(12, 5)])
_CHOOSABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class ConceptListRow(NamedTuple):
    name: str
    heading: str
    """The heading of the row's section."""
    score: float | None = None


class ConceptList(QListWidget):
    """A photo's concepts. While it is shown, rows keep their order, and so their number keys."""

    toggled = Signal(str)
    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Concepts")
        self.rows: list[ConceptListRow] = []
        self.ticks: frozenset[str] = frozenset()
        self.painted = False
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QListView { border: none; background: transparent; }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemPressed.connect(lambda item: self.toggle(self.row(item)))

    @property
    def names(self) -> list[str]:
        return [row.name for row in self.rows]

    def add_keys(self, scope: QWidget) -> None:
        for place, key in enumerate(KEYS):
            text = "" if place else "Tick or untick that row (1 to 9, and 0)"
            add_key(scope, key, text, partial(self.toggle, place), repeats=False)
        text = "Tick or untick the row chosen with ↑ ↓"
        add_key(scope, "Space", text, lambda: self.toggle(self.currentRow()), repeats=False)

    def set_sections(self, sections: Mapping[str, Sequence[str]], scores: Mapping[str, float]) -> None:
        self.clear()
        self.rows, self.painted = [], False
        for heading, names in sections.items():
            for name in names:
                self.add(ConceptListRow(name, heading, scores.get(name)))
        self.doItemsLayout()
        self.setCurrentRow(0)
        self.viewport().update()

    def add(self, row: ConceptListRow) -> None:
        self.rows.append(row)
        item = QListWidgetItem(row.name)
        item.setFlags(_CHOOSABLE)
        item.setSizeHint(QSize(0, _ROW_HEIGHT + _HEADING_HEIGHT * self._opens_section(len(self.rows) - 1)))
        self.addItem(item)

    def set_ticks(self, ticks: frozenset[str]) -> None:
        self.ticks = ticks
        for place, row in enumerate(self.rows):
            ticked = row.name in ticks
            self.item(place).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _opens_section(self, place: int) -> bool:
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
        """Paint all rows in one pass, since a delegate for each row would cost a third of a frame."""
        theme = colours()
        faint, text, accent = QColor(theme.faint), QColor(theme.text), QColor(theme.accent)
        bold = self.font()
        bold.setWeight(QFont.Weight.DemiBold)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, row in enumerate(self.rows):
                area, ticked = self.visualItemRect(self.item(place)), row.name in self.ticks
                if self._opens_section(place):
                    painter.setFont(bold)
                    painter.setPen(faint)
                    painter.drawText(area.adjusted(0, 0, 0, -_ROW_HEIGHT), _LEFT, row.heading)
                    painter.setFont(self.font())
                    area.setTop(area.top() + _HEADING_HEIGHT)
                if place == self.currentRow() and self.hasFocus():
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(theme.tint))
                    painter.drawRoundedRect(area, 6, 6)
                area.adjust(GAP, 0, -GAP, 0)
                painter.setPen(faint)
                painter.drawText(area, _LEFT, KEYS[place : place + 1])
                painter.drawText(area, _RIGHT, "" if row.score is None else f"{row.score:.2f}")
                box = QRect(area.left() + 18, area.top() + (_ROW_HEIGHT - _BOX) // 2, _BOX, _BOX)
                painter.setBrush(accent if ticked else QColor(theme.field))
                painter.drawRoundedRect(box, 4, 4)
                if ticked:
                    painter.setPen(QPen(QColor(theme.on_accent), 2))
                    painter.drawPolyline(_TICK.translated(box.topLeft()))
                    painter.setPen(text)
                area.adjust(44, 0, -36, 0)
                painter.drawText(area, _LEFT, self.fontMetrics().elidedText(row.name, _ELIDE, area.width()))
        self.painted = True
