"""Dialogs that leave the window running: each opens, returns at once, and calls back."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from annotator.gui.runtime.activity import Activity
from annotator.gui.widgets.activity_panel import ActivityPanel
from annotator.gui.widgets.basics import Item, column, label, literal
from annotator.gui.widgets.theme import GAP

Chosen = Callable[[Path], object]


def choose_file(parent: QWidget, title: str, kinds: str, then: Chosen) -> QFileDialog:
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _open(dialog, then)


def choose_files(
    parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    return _open(dialog, lambda file: None)


def choose_folder(parent: QWidget, title: str, then: Chosen) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return _open(dialog, then)


def choose_new_file(parent: QWidget, title: str, suggestion: str, then: Chosen) -> QFileDialog:
    """If the file exists, the user has agreed to replace it. A suggestion with no suffix names a folder."""
    suffix = Path(suggestion).suffix
    dialog = QFileDialog(parent, title, "", f"*{suffix}" if suffix else "")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    if not suffix:  # Save would only step into a folder that exists
        names = (f"{suggestion} {number}" if number > 1 else suggestion for number in count(1))
        suggestion = next(name for name in names if not dialog.directory().exists(name))
    dialog.selectFile(suggestion)
    return _open(dialog, then)


def _open(dialog: QFileDialog, then: Chosen) -> QFileDialog:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()
    return dialog


class Dialog(QDialog):
    """A title, some content, and either `action` with Cancel, or Close.

    It puts the window's footer out of reach, so it shows new errors and jobs itself.
    """

    def __init__(self, parent: QWidget, title: str, *content: Item, action: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Cancel if action else standard.Close)
        self.action_button = QPushButton(literal(action))
        self.action_button.setProperty("role", "primary")
        if action:
            buttons.addButton(self.action_button, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        foot = column(buttons)
        if activity := _activity_behind(parent):
            self.status = ActivityPanel(activity)
            foot.insertWidget(0, self.status)
            self.addAction("Cancel or dismiss", QKeySequence("Ctrl+."), self.status.stop)
        self.setLayout(column(label(title, "heading"), *content, foot, margin=2 * GAP, spacing=2 * GAP))
        self.action_button.setDefault(True)


def _activity_behind(widget: QWidget) -> Activity | None:
    while parent := widget.parentWidget():
        widget = parent
    return widget.findChild(Activity, options=Qt.FindChildOption.FindDirectChildrenOnly)


def text_table(name: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> QTreeWidget:
    table = QTreeWidget()
    table.setAccessibleName(name)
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
