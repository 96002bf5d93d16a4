"""The dialog that asks whether one photo shows something private."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.widgets.basics import button, clear, column, label, row, shrinkable
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_view import PhotoView
from annotator.study.explore.request import unquoted
from annotator.study.project.photos import Photo
from annotator.study.wording import quoted

_DIGITS = 9


class CheckDialog(Dialog):
    """Asks whether a photo shows a private term: Y or N, or a digit if there are several terms."""

    answered = Signal(object, object)
    """The photo, and whether it shows each term that the answer is about."""
    undone = Signal()

    def __init__(self, parent: QWidget, loader: PhotoLoader) -> None:
        view, question = PhotoView(loader), label(role="title", wrap=True)
        progress, answers = shrinkable(label(role="faint")), row()
        asking = row((column(question, progress, spacing=0), 1), answers)
        super().__init__(parent, "Check the summary", (view, 1), asking)
        self.view, self.question, self.progress, self._answers = view, question, progress, answers
        self._loader = loader
        self.terms: tuple[str, ...] = ()
        self.answer_buttons: list[QPushButton] = []
        self.undo_button = button("Undo (Backspace)", self.undone.emit)
        self.buttons.addButton(self.undo_button, self.buttons.ButtonRole.ResetRole)
        for each in self.buttons.buttons():
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        view.add_zoom_keys(self)
        add_key(self, "N", "No, it shows nothing private", self._say_no, repeats=False)
        add_key(self, "Y", "Yes, it does", self._say_yes, repeats=False)
        for place in range(_DIGITS):
            add_key(self, str(place + 1), "", partial(self._say_yes_to, place), repeats=False)
        add_key(self, "Backspace | Ctrl+Z", "Take the last answer back", self.undone.emit, repeats=False)
        add_key(self, "Return | Enter", "", lambda: None)  # a habitual Enter neither answers nor closes
        self.resize(parent.window().size() * 0.92)
        view.setFocus()

    def ask(self, photo: Photo, terms: tuple[str, ...], progress: str) -> None:
        self.view.set_photo(photo)
        self.question.setText(f"Does this photo show {quoted(map(unquoted, terms), 'or')}?")
        self.progress.setText(f"{progress} + and − zoom.")
        if terms != self.terms:
            self.terms = terms
            self._make_buttons()

    def wait(self) -> None:
        self.view.set_photo(None)
        self.progress.setText("Updating the summary…")

    def _make_buttons(self) -> None:
        clear(self._answers)
        names = [f"Yes, “{unquoted(term)}”" for term in self.terms]
        texts = [f"{name} ({at})" if at <= _DIGITS else name for at, name in enumerate(names, 1)]
        self.answer_buttons = [
            button(text if len(texts) > 1 else "Yes, leave it out (Y)", partial(self._say_yes_to, place))
            for place, text in enumerate(texts)
        ]
        self.answer_buttons.append(button("No (N)", self._say_no))
        for each in self.answer_buttons:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._answers.addWidget(each)

    def _say_no(self) -> None:
        """Answer "no", but only if the photo has really been on the screen."""
        if (photo := self.view.photo) and self.view.painted:
            self.answered.emit(photo, dict.fromkeys(self.terms, False))
        elif photo and (problem := self._loader.problem(photo)):
            self.progress.setText(f"{problem} Close this and ban the photo.")

    def _say_yes(self) -> None:
        if len(self.terms) == 1:
            self._say_yes_to(0)
        else:
            self.progress.setText("Press the number of what it shows.")

    def _say_yes_to(self, place: int) -> None:
        if self.view.photo and self.view.painted and place < len(self.terms):
            self.answered.emit(self.view.photo, {self.terms[place]: True})
