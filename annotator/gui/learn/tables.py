"""Pieces that both pages use."""

from collections.abc import Sequence

from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem


def fill(table: QTreeWidget, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table.clear()
    table.setColumnCount(len(header))
    table.setHeaderLabels(list(header))
    table.addTopLevelItems([QTreeWidgetItem(list(cells)) for cells in rows])
    for place in range(len(header)):
        table.resizeColumnToContents(place)
