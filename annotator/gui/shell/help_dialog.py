"""What `?` opens: the instructions and keys of the workspace in view."""

from collections.abc import Iterable

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from annotator.gui.widgets.basics import text_box
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.text_table import text_table
from annotator.gui.workspaces.base import Workspace


def _key_name(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")


class HelpDialog(Dialog):
    def __init__(self, name: str, workspace: Workspace, general: Iterable[QAction], parent: QWidget) -> None:
        widgets = [workspace, *(each for each in workspace.findChildren(QWidget) if each.isVisible())]
        actions = [action for widget in widgets for action in widget.actions() if action.isVisible()]
        rows = dict.fromkeys(
            (_key_name(action), action.iconText())
            for action in (*actions, *general)
            if action.text() and not action.shortcut().isEmpty()
        )
        self.keys = text_table("Keys", ["Key", "Does"], [*rows, ("Ctrl+1 … 9", "Go to a workspace")])
        self.instructions = text_box("Instructions", workspace.instructions())
        super().__init__(parent, name, (self.instructions, 1), (self.keys, 2))
        self.instructions.setVisible(bool(workspace.instructions()))
        self.resize(640, 640)
