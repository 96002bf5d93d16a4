"""Showing what an import or an export has to say."""

from PySide6.QtWidgets import QDialogButtonBox, QPlainTextEdit, QWidget

from annotator.gui.widgets.basics import label
from annotator.gui.widgets.dialogs import Dialog


class OutcomeDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, summary: str, details: str, *, action: str = "") -> None:
        self.summary = label(summary, wrap=True)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Details")
        self.details.setPlainText(details)
        super().__init__(parent, title, self.summary, (self.details, 1), action=action)
        for buttons in self.findChildren(QDialogButtonBox):  # "Cancel" would promise to undo what is done
            buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        self.resize(640, min(520, 260 + 18 * details.count("\n")))
