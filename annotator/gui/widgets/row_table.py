"""A table of text and progress bars, which asks only for the rows in view."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from annotator.gui.widgets.basics import tooltip
from annotator.gui.widgets.theme import GAP, colours

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROW_HEIGHT = 4 * GAP
_BAR_HEIGHT = 3


class Column(NamedTuple):
    title: str
    width: int = 0
    """0 shares the room that is left."""
    tip: str = ""


class Cell(NamedTuple):
    text: str
    bar: float | None = None
    """From 0 to 1."""
    value: float | None = None
    """What it sorts by, if not its text."""


Row = Sequence[Cell | str]


class RowTable(QTableView):
    moved = Signal()
    """Another row became the current one."""

    def __init__(self, name: str, columns: Sequence[Column]) -> None:
        super().__init__()
        self._model = _Model(columns, self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        for place, column in enumerate(columns):
            if column.width:
                header.resizeSection(place, column.width)
            else:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().currentRowChanged.connect(self.moved)

    @property
    def current(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    @property
    def count(self) -> int:
        return self._model.count

    def set_rows(self, count: int, row: Callable[[int], Row], current: int | None = None) -> None:
        """Without `current`, the table keeps its place."""
        before, scrolled = self.current or 0, self.verticalScrollBar().value()
        self._model.reset(count, row)
        self.go_to(before if current is None else current)
        if current in {None, before}:
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)

    def set_sortable_rows(self, rows: Sequence[Row]) -> None:
        """For a table that is only read: a click on a heading sorts it."""
        header = self.horizontalHeader()
        if not self.isSortingEnabled():
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            header.setSectionsClickable(True)
            self.setSortingEnabled(True)
        self._model.sortable = rows
        ordered = _sorted(rows, header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.set_rows(len(ordered), ordered.__getitem__)

    def go_to(self, place: int) -> None:
        self.setCurrentIndex(self._model.index(max(0, min(place, self.count - 1)), 0))

    def fit_height(self, *, most_rows: int) -> None:
        frame = self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()
        self.setFixedHeight(frame + min(self.count, most_rows) * _ROW_HEIGHT)

    def redraw(self) -> None:
        """After the rows' contents have changed."""
        self._model.cells.cache_clear()
        self.viewport().update()

    def texts(self, place: int) -> list[str]:
        return [cell.text for cell in self._model.cells(place)]


class _Model(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column], parent: RowTable) -> None:
        super().__init__(parent)
        self._columns = columns
        self.sortable: Sequence[Row] = ()
        self.reset(0, lambda place: ())

    def reset(self, count: int, row: Callable[[int], Row]) -> None:
        self.beginResetModel()
        self.count = count
        self.cells = lru_cache(256)(lambda place: _cells(row(place)))
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return self.count

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self._columns)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if role in {_Role.DisplayRole, _Role.ToolTipRole}:
            text = self.cells(index.row())[index.column()].text
            return text if role == _Role.DisplayRole else tooltip(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in {_Role.DisplayRole, _Role.ToolTipRole} or orientation != Qt.Orientation.Horizontal:
            return None
        column = self._columns[section]
        return column.title if role == _Role.DisplayRole else tooltip(column.tip)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.reset(len(self.sortable), _sorted(self.sortable, column, order).__getitem__)


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: RowTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        theme, table = colours(), self._table
        cell: Cell = table._model.cells(index.row())[index.column()]
        whole = table.visualRect(index)
        room = whole.adjusted(GAP, 0, -GAP, 0)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, QColor(theme.tint))
        if cell.bar is not None:
            track = QRectF(room.left(), room.bottom() - _BAR_HEIGHT - 1, room.width(), _BAR_HEIGHT)
            painter.fillRect(track, QColor(theme.line))
            track.setWidth(track.width() * max(0, cell.bar))
            painter.fillRect(track, QColor(theme.accent))
        painter.setPen(QColor(theme.text))
        text = " ".join(cell.text.splitlines())
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)


def _cells(row: Row) -> list[Cell]:
    return [Cell(cell) if isinstance(cell, str) else cell for cell in row]


def _sorted(rows: Sequence[Row], column: int, order: Qt.SortOrder) -> Sequence[Row]:
    def key(row: Row) -> tuple[bool, float, str]:
        cell = _cells(row)[column]
        return cell.value is None, cell.value or 0, cell.text.casefold()

    return sorted(rows, key=key, reverse=order == Qt.SortOrder.DescendingOrder) if column >= 0 else rows
