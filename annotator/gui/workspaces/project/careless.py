"""The annotators whom the lean protocol passes over, and the lead's way to overrule that."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, column, label, row, tooltip
from annotator.gui.widgets.row_table import Column, RowTable, TableRow
from annotator.study.labels.lean import CarelessAnnotator
from annotator.workflows.project import people

_TIP = "They get photos and questions again, but their votes still count as measured (Shift+R)"


def _row(each: CarelessAnnotator) -> TableRow:
    return [each.person.name, each.outcome]


class Careless(QWidget):
    """Hidden while nobody seems careless."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        columns = [Column("Name"), Column("Outcome", 130)]
        self.table = RowTable("Annotators who seem careless", columns, _row, key=attrgetter("person.id"))
        self.table.horizontalHeader().hide()
        self._heading, self.why = label(role="danger"), label(wrap=True)
        self.button = button("Reinstate", self.toggle)
        self.setLayout(column(row(self._heading, STRETCH, self.button), self.table, self.why))
        self.table.moved.connect(self._show_current)
        self.hide()

    def set_annotators(self, annotators: Sequence[CarelessAnnotator]) -> None:
        self._heading.setText(f"Seem careless ({len(annotators):,})")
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

    def _show_current(self) -> None:
        if chosen := self.table.chosen:
            self.why.setText(chosen.why)
            self.button.setText("Pass over again" if chosen.person.reinstated else "Reinstate")
            self.button.setToolTip(tooltip("Shift+R" if chosen.person.reinstated else _TIP))
