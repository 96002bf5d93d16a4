"""Filling a table anew."""

from collections.abc import Sequence

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from annotator.gui.theme import GAP


def fill(table: QTreeWidget, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table.clear()
    table.setColumnCount(len(header))
    table.setHeaderLabels(list(header))
    table.addTopLevelItems([QTreeWidgetItem(list(cells)) for cells in rows])
    for place in range(len(header)):
        table.resizeColumnToContents(place)
    for place in range(len(header) - 1):  # the last one stretches
        table.setColumnWidth(place, table.columnWidth(place) + 2 * GAP)
