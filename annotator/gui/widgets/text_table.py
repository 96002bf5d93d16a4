"""A short table of text, whose columns fit what they hold."""

from collections.abc import Sequence

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from annotator.gui.widgets.basics import named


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
