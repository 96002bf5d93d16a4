"""Tables: `RowTable` asks only for the rows in view, and `text_table` fits its columns to a few rows."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QTreeWidget,
    QTreeWidgetItem,
)

from annotator.gui.widgets.basics import named, tooltip
from annotator.gui.widgets.theme import GAP, colours

ModelIndex = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROW_HEIGHT = 4 * GAP
_BAR_HEIGHT = 3


class Column(NamedTuple):
    title: str
    width: int = 0
    """Columns of width 0 share the remaining room."""
    tip: str = ""


class Cell(NamedTuple):
    text: str
    bar: float | None = None
    """From 0 to 1."""
    value: float | None = None
    """What it sorts by, if not its text."""


TableRow = Sequence[Cell | str]
T = TypeVar("T")


def number_cell(value: float | None, pattern: str = "{:,}") -> Cell:
    return Cell("-" if value is None else pattern.format(value), value=value)


def share_cell(value: float | None) -> Cell:
    return number_cell(value, "{:.0%}")._replace(bar=value)


class RowTable(QTableView, Generic[T]):
    moved = Signal()
    """Another row became the current one."""

    def __init__(
        self,
        name: str,
        columns: Sequence[Column],
        row: Callable[[T], TableRow],
        *,
        key: Callable[[T], object] | None = None,
        sortable: bool = False,
    ) -> None:
        """`row` gives an item's cells. `key` identifies an item, so that a reload keeps the selection."""
        super().__init__()
        self._model, self._key = _Model(columns, row, self), key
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
        header.setSectionsClickable(sortable)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(sortable)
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
    def items(self) -> Sequence[T]:
        return self._model.items

    @property
    def count(self) -> int:
        return len(self.items)

    @property
    def chosen(self) -> T | None:
        return None if self.current is None else self.items[self.current]

    def set_items(self, items: Sequence[T], place: int | None = None) -> None:
        """Show the items and select row `place`. By default, the same item or else row stays selected."""
        chosen, before, scrolled = self.chosen, self.current or 0, self.verticalScrollBar().value()
        self._model.reset(items)
        if place is None and (key := self._key) and chosen is not None:
            place = next((at for at, item in enumerate(self.items) if key(item) == key(chosen)), None)
        self.go_to(before if place is None else place)
        if place in {None, before}:
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)

    def go_to(self, place: int) -> None:
        self.setCurrentIndex(self._model.index(max(0, min(place, self.count - 1)), 0))

    def fit_height(self, *, most_rows: int) -> None:
        self.ensurePolished()  # the theme sets the frame and the header
        header = self.horizontalHeader()
        frame = (0 if header.isHidden() else header.sizeHint().height()) + 2 * self.frameWidth()
        self.setFixedHeight(frame + min(self.count, most_rows) * _ROW_HEIGHT)

    def redraw(self) -> None:
        """Repaint after the rows' contents have changed."""
        self._model.cells.cache_clear()
        self.viewport().update()


class _Model(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column], row: Callable[[Any], TableRow], parent: QTableView) -> None:
        super().__init__(parent)
        self._columns, self._row = columns, row
        self._sorted_by, self._descending = -1, False
        self.items: Sequence[Any] = ()
        self.cells = lru_cache(256)(lambda place: self._cells(self.items[place]))

    def reset(self, items: Sequence[Any]) -> None:
        self.beginResetModel()
        self.items = (
            sorted(items, key=self._rank, reverse=self._descending) if self._sorted_by >= 0 else items
        )
        self.cells.cache_clear()
        self.endResetModel()

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.items)

    def columnCount(self, parent: ModelIndex | None = None) -> int:
        return len(self._columns)

    def data(self, index: ModelIndex, role: int = _Role.DisplayRole) -> Any:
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
        self._sorted_by, self._descending = column, order == Qt.SortOrder.DescendingOrder
        self.reset(self.items)

    def _cells(self, item: object) -> list[Cell]:
        return [Cell(cell) if isinstance(cell, str) else cell for cell in self._row(item)]

    def _rank(self, item: object) -> tuple[bool, float, str]:
        cell = self._cells(item)[self._sorted_by]
        return cell.value is None, cell.value or 0, cell.text.casefold()


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: RowTable[Any]) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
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


def text_table(name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> QTreeWidget:
    table = named(QTreeWidget(), name)
    table.setRootIsDecorated(False)
    table.setUniformRowHeights(True)
    table.setAllColumnsShowFocus(True)
    table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    fill(table, header, rows)
    return table


def fill(table: QTreeWidget, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table.clear()
    table.setColumnCount(len(header))
    table.setHeaderLabels(list(header))
    table.addTopLevelItems([QTreeWidgetItem(list(cells)) for cells in rows])
