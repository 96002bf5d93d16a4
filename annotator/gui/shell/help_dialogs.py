"""Help with Pickset itself: the manual, the keys, the log, and the details of an unexpected error."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QFontDatabase, QKeySequence, QTextCursor
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QPlainTextEdit, QWidget

from annotator.gui.runtime.activity import Activity
from annotator.gui.widgets.basics import button, label, text_box
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.row_table import text_table
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import Workspace
from annotator.logs import log_file, system_description

MANUAL = Path(str(files("annotator")), "manual", "index.html")


def open_manual(activity: Activity) -> None:
    """Open the installed copy of the manual in the user's browser."""
    if not MANUAL.exists():
        activity.fail("The manual is missing. Installing Pickset again builds it.")
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(MANUAL)):
        activity.fail(f"No web browser could be started. The manual is in {MANUAL}")


def _key_name(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")


class HelpDialog(Dialog):
    """Shows the instructions and keys of the workspace in view."""

    def __init__(self, name: str, workspace: Workspace, general: Iterable[QAction], parent: QWidget) -> None:
        widgets = [workspace, *(each for each in workspace.findChildren(QWidget) if each.isVisible())]
        actions = [action for widget in widgets for action in widget.actions() if action.isVisible()]
        rows = dict.fromkeys(
            (_key_name(action), action.iconText())
            for action in (*actions, *general)
            if action.text() and not action.shortcut().isEmpty()
        )
        # Plain keys do a screen's own work, so they come before those with Ctrl or Alt.
        listed = sorted(rows, key=lambda row: "+" in row[0][1:])
        self.keys = text_table("Keys", ["Key", "Does"], [*listed, ("Ctrl+1 … 9", "Go to a workspace")])
        self.instructions = text_box("Instructions", workspace.instructions())
        super().__init__(parent, name, (self.instructions, 1), (self.keys, 2))
        self.instructions.setVisible(bool(workspace.instructions()))
        self.resize(640, 640)
        text = self.fontMetrics().boundingRect(
            0, 0, self.width() - 8 * GAP, 0, Qt.TextFlag.TextWordWrap, workspace.instructions()
        )
        self.instructions.setMaximumHeight(text.height() + 3 * GAP)


class _ReportDialog(Dialog):
    """Shows technical text, with a button that copies it."""

    def __init__(self, parent: QWidget, title: str, introduction: str, text: str) -> None:
        self.details = text_box("Details", text)
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.details.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        super().__init__(parent, title, label(introduction, wrap=True), (self.details, 1))
        self.copy = button("Copy", lambda: QApplication.clipboard().setText(text), primary=True)
        self.buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        self.resize(760, 480)


class LogDialog(_ReportDialog):
    def __init__(self, parent: QWidget) -> None:
        file = log_file()
        text = file.read_text("utf-8", "replace") if file.exists() else ""
        super().__init__(
            parent, "Log", f"The log holds no passwords or private terms. It is in {file}.", text
        )
        self.details.moveCursor(QTextCursor.MoveOperation.End)


class UnexpectedErrorDialog(_ReportDialog):
    def __init__(self, parent: QWidget, details: str) -> None:
        introduction = (
            "This is a bug in Pickset. Your saved work is safe, and you can carry on. "
            "To report the bug, copy these details and say what you were doing."
        )
        super().__init__(parent, "Something went wrong", introduction, f"{system_description()}\n{details}")
