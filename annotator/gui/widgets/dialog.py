"""Dialogs that leave the window running: each opens, returns at once, and calls back."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QMessageBox, QPushButton, QWidget

from annotator.gui.runtime.activity import Activity, Job
from annotator.gui.widgets.activity_panel import ActivityPanel
from annotator.gui.widgets.basics import LayoutItem, column, label, literal, text_box
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.theme import GAP
from annotator.progress import Progress

T = TypeVar("T")
QUIT_KEY = "Ctrl+Q"


def make_transient(dialog: QDialog) -> None:
    """Delete the dialog once it closes, and give it a Quit key, since it blocks the window's keys."""
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    add_key(dialog, QUIT_KEY, "Quit", QApplication.closeAllWindows)


def activity_of(widget: QWidget) -> Activity:
    """Find the `Activity` of the main window that holds the widget."""
    while parent := widget.parentWidget():
        widget = parent
    activity = widget.findChild(Activity, options=Qt.FindChildOption.FindDirectChildrenOnly)
    assert activity
    return activity


def ask(
    parent: QWidget,
    question: str,
    detail: str,
    action: str,
    then: Callable[[], object],
    *,
    otherwise: QMessageBox.StandardButton = QMessageBox.StandardButton.Cancel,
) -> None:
    """Call `then` if the user chooses `action` over the other button."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Pickset", f"{question}\n\n{detail}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.addButton(literal(action), QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(otherwise))
    box.accepted.connect(then)
    make_transient(box)
    box.open()


class Dialog(QDialog):
    """A title, some content, and either `action` with Cancel, or Close.

    The window's footer is out of reach while it is open, so it shows new errors and jobs itself.
    """

    def __init__(self, parent: QWidget, title: str, *content: LayoutItem, action: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        make_transient(self)
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Cancel if action else standard.Close)
        self.action_button = QPushButton(literal(action))
        self.action_button.setProperty("role", "primary")
        if action:
            self.buttons.addButton(self.action_button, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.activity = activity_of(parent)
        self.status = ActivityPanel(self.activity)
        add_key(self, "Ctrl+.", "Cancel or dismiss", self.status.stop)
        foot = column(self.status, self.buttons)
        self.setLayout(column(label(title, "heading"), *content, foot, margin=2 * GAP, spacing=2 * GAP))
        self.action_button.setDefault(True)
        self.activity.failed.connect(self._make_room)

    def _make_room(self) -> None:
        """Grow to fit an error message. Qt does not grow a window for text that wraps."""
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


class Form(Dialog):
    """A dialog that stays open until its job succeeds, so an error loses no input. Closing it cancels."""

    job: Job | None = None
    can_cancel = True
    """False if the job is one short write. That cannot be stopped, so the form waits for its outcome."""

    def submit(self) -> None:
        """Called by the action button. Start the job here, with `run` or `run_and_close`."""
        raise NotImplementedError

    def show_state(self) -> None:
        """Enable or disable the controls. Called when the job begins and ends."""
        self.action_button.setEnabled(self.job is None)

    def run(self, title: str, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        def end() -> None:
            self.job = None
            self.show_state()

        self.job = self.activity.run_job(self, title, work, then, on_end=end)
        self.show_state()

    def run_and_close(self, title: str, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        def close(outcome: T) -> None:
            self.job = None
            self.done(QDialog.DialogCode.Accepted)
            then(outcome)

        self.run(title, work, close)

    def accept(self) -> None:
        if self.action_button.isEnabled():
            self.submit()

    def reject(self) -> None:
        if self.job and not self.can_cancel:
            return
        if self.job:
            self.job.cancelled = self.job.abandoned = True
        if self.status.error.text():
            self.activity.dismiss()
        super().reject()


class OutcomeDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, summary: str, details: str, *, action: str = "") -> None:
        self.summary = label(summary, wrap=True)
        self.details = text_box("Details", details)
        super().__init__(parent, title, self.summary, (self.details, 1), action=action)
        # "Cancel" would promise to undo what is done.
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        self.resize(640, min(520, 260 + 18 * details.count("\n")))
