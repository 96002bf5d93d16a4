"""What `?` opens: the instructions and keys of the workspace in view."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from annotator.gui.widgets.basics import label
from annotator.gui.widgets.dialogs import Dialog, text_table
from annotator.gui.workspace import Workspace


class HelpDialog(Dialog):
    def __init__(self, name: str, workspace: Workspace, general: Iterable[QAction], parent: QWidget) -> None:
        widgets = [workspace, *(each for each in workspace.findChildren(QWidget) if each.isVisible())]
        actions = [action for widget in widgets for action in widget.actions() if action.isVisible()]
        rows = dict.fromkeys(
            (action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), action.iconText())
            for action in (*actions, *general)
            if action.text() and not action.shortcut().isEmpty()
        )
        self.keys = text_table("Keys", ["Key", "Does"], [*rows, ("Ctrl+1 … 9", "Go to a workspace")])
        self.instructions = label(workspace.instructions(), wrap=True)
        super().__init__(parent, name, self.instructions, (self.keys, 1))
        self.instructions.setVisible(bool(self.instructions.text()))
        self.resize(600, 600)
