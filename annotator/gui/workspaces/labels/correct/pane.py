"""What Correct's panes have in common: their base class and their dialogs."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import column, label
from annotator.gui.widgets.concept_box import ConceptBox
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.keys import add_key
from annotator.store import concepts
from annotator.store.concepts import AddedKind
from annotator.study.labels.vocabulary import Concept
from annotator.workflows.labels.correcting import CorrectionSession, Step

_LONGEST_NOTE = 500


class Pane(QWidget):
    """The base of Correct's panes. It has a search box, which gives the focus back when it is emptied."""

    stepped = Signal(object)
    """A `Step` to take and store."""

    def __init__(self, session: Session, search_name: str, placeholder: str) -> None:
        super().__init__()
        self.session = session
        self.corrections: CorrectionSession | None = None
        self.search = ConceptBox(lambda: session.vocabulary, search_name, placeholder, other="Add “{}”…")
        self.search.chosen.connect(self.choose)
        self.search.other_chosen.connect(self._offer_to_add)
        self.search.textChanged.connect(lambda text: text or self.setFocus())
        add_key(self, "/", "Search the concepts", self.search.setFocus)

    def set_corrections(self, corrections: CorrectionSession) -> None:
        raise NotImplementedError

    def choose(self, name: str) -> None:
        """Act on the concept that was picked in the search box."""
        raise NotImplementedError

    def subject(self) -> int | None:
        """The id of the photo that `choose` would act on, if it acts on one."""
        return None

    def show_step(self, step: Step) -> None:
        """Bring into view what undo or redo has just done."""
        raise NotImplementedError

    def _offer_to_add(self, text: str) -> None:
        session, subject = self.session, self.subject()
        added: list[Concept] = []

        def chosen() -> None:
            session.reload()
            if self.subject() == subject:
                self.choose(added[0].name)
            if added[0].kind != "tag":
                session.activity.notify(
                    f"A model will suggest “{text}” once the lead has labelled the photos again."
                )

        def add(kind: concepts.AddedKind) -> None:
            session.writes.submit(lambda: added.append(concepts.add(session.project, text, kind)), chosen)

        ask_for_kind(self, text, add)


def ask_for_note(parent: QWidget, note: str | None, then: Callable[[str | None], object]) -> None:
    """Ask for a flag's note, starting from `note`. `then` gets None if the flag is taken back."""
    field = QLineEdit(note or "", maxLength=_LONGEST_NOTE)
    field.setMinimumWidth(420)
    field.setAccessibleName("Note")
    field.setPlaceholderText("What is wrong or unclear?")
    hint = "The lead will see it." if note is None else "Empty the note to take the flag back."
    dialog = Dialog(
        parent, "Flag this photo", field, label(hint, "faint"), action="Flag" if note is None else "OK"
    )
    dialog.accepted.connect(lambda: then(field.text() if field.text().strip() or note is None else None))
    field.selectAll()
    field.setFocus()
    dialog.open()


def ask_for_kind(parent: QWidget, name: str, then: Callable[[AddedKind], object]) -> None:
    person = QRadioButton("A person's name: a tag for photos with people in them")
    tag = QRadioButton("A tag: only people can tell which photos have it")
    own = QRadioButton("A concept: a model can recognize it by its name")
    tag.setChecked(True)
    note = label("It is added for everyone in the project. The lead can rename, merge or retire it.", "faint")
    dialog = Dialog(parent, f"Add “{name}”", column(tag, person, own), note, action="Add")
    dialog.accepted.connect(
        lambda: then("tag" if tag.isChecked() else "person" if person.isChecked() else "own")
    )
    tag.setFocus()
    dialog.open()
