"""The lead's inbox: flagged photos, and summaries that wait for a decision."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import button, column, label, named, row, shrinkable
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_view import PhotoDialog, PhotoView
from annotator.gui.widgets.row_table import Column, RowTable
from annotator.workflows.project.flags import LONGEST_ANSWER, resolving
from annotator.workflows.project.overview import Message

_NOTE_LETTERS = 400


class Inbox(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.heading = label("Inbox", "section")
        self.table: RowTable[Message] = RowTable(
            "Inbox", [Column("")], lambda each: [each.text], key=lambda each: each
        )
        self.table.horizontalHeader().hide()
        self._view = PhotoView(session.loader)
        self._view.setFixedHeight(180)
        self._where, self.note = shrinkable(label(role="faint")), label(wrap=True)
        self.open_button = button("Open", self.open, tip="O")
        self.answer_button = button("Answer…", self.answer, tip="Write to the person who flagged it (W)")
        self.resolve_button = button("Resolve", self.resolve, tip="Close the flag without an answer (R)")
        self._empty = label(
            "Nothing waits for you. Photos that annotators flag appear here, as do summaries that may show "
            "something private.",
            "faint",
            wrap=True,
        )
        self._full = QWidget()
        actions = row(self.open_button, self.answer_button, self.resolve_button, spacing=4)
        self._full.setLayout(column((self.table, 1), self._view, self._where, self.note, actions))
        self._full.hide()
        layout = column(self.heading, self._empty, (self._full, 100))
        layout.addStretch()
        self.setLayout(layout)
        self.table.moved.connect(self._show_current)
        self.table.doubleClicked.connect(lambda: self.open())

    def add_keys(self, scope: QWidget) -> None:
        add_key(scope, "O", "Open the inbox's item", self.open)
        add_key(scope, "W", "Write an answer to the flag", self.answer)
        add_key(scope, "R", "Resolve the flag", self.resolve, repeats=False)

    def set_messages(self, messages: Sequence[Message]) -> None:
        self.table.set_items(messages)
        self.heading.setText(f"Inbox ({len(messages):,})" if messages else "Inbox")
        self._empty.setVisible(not messages)
        self._full.setVisible(bool(messages))

    def open(self) -> None:
        if not (message := self.table.chosen):
            return
        if message.photo:
            PhotoDialog(self._session.loader, [message.photo], 0, self).open()
        else:
            self._session.choose_collection(message.collection)
            self._session.show_workspace("Gold", f"Decisions {message.held_image_id}")

    def answer(self) -> None:
        if not ((message := self.table.chosen) and message.flag):
            return
        field = named(QLineEdit(maxLength=LONGEST_ANSWER), "Answer")
        field.setMinimumWidth(420)
        hint = "They see your answer beside the photo in Correct. With packets, it comes with their next one."
        question = label(message.text[:_NOTE_LETTERS], wrap=True)
        dialog = Dialog(
            self, "Answer the flag", question, field, label(hint, "faint", wrap=True), action="Answer"
        )
        dialog.action_button.setEnabled(False)
        field.textChanged.connect(lambda text: dialog.action_button.setEnabled(bool(text.strip())))
        dialog.accepted.connect(lambda: self._close(message, field.text()))
        field.setFocus()
        dialog.open()

    def resolve(self) -> None:
        self._close(self.table.chosen)

    def _close(self, message: Message | None, answer: str = "") -> None:
        session = self._session
        if message and message.flag:
            session.writes.submit(
                resolving(session.project, session.person, message.flag, answer), session.announce_change
            )
            self.set_messages([each for each in self.table.items if each != message])

    def _show_current(self) -> None:
        if message := self.table.chosen:
            photo = message.photo
            self._view.set_photo(photo)
            self._view.setVisible(photo is not None)
            self._where.setText(photo.path if photo else message.collection.name)
            self.note.setText(message.text[:_NOTE_LETTERS] + "…" * (len(message.text) > _NOTE_LETTERS))
            self.open_button.setText("Enlarge" if photo else "Open in Gold")
            self.answer_button.setVisible(message.flag is not None)
            self.resolve_button.setVisible(message.flag is not None)
