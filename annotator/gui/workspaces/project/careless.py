"""The annotators whom the lean protocol passes over, and the lead's way to overrule that."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, column, label, row
from annotator.gui.widgets.row_table import Column, RowTable, TableRow
from annotator.study.labels.lean import CarelessAnnotator
from annotator.workflows.project import people

_COLUMNS = [
    Column("Name"),
    Column("Why", 200),
    Column(
        "Evidence", 230, "The model's mistakes that they fixed, and their own, judged by everyone's votes"
    ),
    Column("So now", 210),
]
_TIP = (
    "Someone who is reinstated gets photos and questions again. Their votes still count as measured (Shift+R)"
)


def _row(each: CarelessAnnotator) -> TableRow:
    return [each.person.name, each.why, each.evidence, each.outcome]


class Careless(QWidget):
    """Hidden while nobody seems careless."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = RowTable("Annotators who seem careless", _COLUMNS, _row, key=attrgetter("person.id"))
        self.button = button("Reinstate", self.toggle, tip=_TIP)
        self.setLayout(
            column(row(label("Annotators who seem careless", "danger"), STRETCH, self.button), self.table)
        )
        self.table.moved.connect(self._name_button)
        self.hide()

    def set_annotators(self, annotators: Sequence[CarelessAnnotator]) -> None:
        self.table.set_items(annotators)
        self.table.fit_height(most_rows=3)
        self.setVisible(bool(annotators))

    def toggle(self) -> None:
        if not self.table.chosen:
            return
        session, person = self._session, self.table.chosen.person
        result = "is passed over again" if person.reinstated else "gets photos and questions again"

        def announce() -> None:
            session.activity.notify(f"{person.name} {result}.")
            session.announce_change()

        change = partial(people.set_reinstated, session.project, person, reinstated=not person.reinstated)
        session.writes.submit(change, announce)

    def _name_button(self) -> None:
        if self.table.chosen:
            self.button.setText("Pass over again" if self.table.chosen.person.reinstated else "Reinstate")
