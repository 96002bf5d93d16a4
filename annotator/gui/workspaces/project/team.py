"""The people of the study, each with their progress."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter

from PySide6.QtWidgets import QWidget

from annotator.gui.dialogs.packets import PacketsDialog
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import button, column, label, row, shrinkable
from annotator.gui.widgets.dialog import ask
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.row_table import Cell, Column, RowTable, TableRow
from annotator.gui.workspaces.project.dialogs import PersonDialog
from annotator.store.project import Project
from annotator.study.project.people import Person, Role
from annotator.study.project.progress import STAGE_OF, Completion, Workload, time_left
from annotator.workflows.project import people

_QUESTIONS_COLUMN = 3


def part_cell(part: Completion) -> Cell:
    return Cell(f"{part.done:,} / {part.total:,}", part.done / part.total) if part.total else Cell("-")


def _row(workload: Workload) -> TableRow:
    person, (photos, *others), questions = workload.person, workload.parts.values(), workload.questions
    parts = photos, questions, *others
    return [person.name, person.description, *map(part_cell, parts), time_left(parts)]


class Team(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        stages = [Column(stage, 104) for stage in STAGE_OF.values()]
        stages.insert(1, Column("Questions", 104, "Yes-or-no questions about single labels"))
        columns = [Column("Name"), Column("Roles"), *stages, Column("Time left", 84)]
        self.table = RowTable("People", columns, _row, key=attrgetter("person.id"))
        self._heading = shrinkable(label("People", "section"))
        self.share_button = button("Drop out", self.toggle_share, tip="D")
        self.packets_button = button(
            "Packets…",
            lambda: PacketsDialog(session, self).open(),
            tip="Send people their work, and merge their answers (Ctrl+Shift+P)",
        )
        tools = row(
            (self._heading, 1),
            button("Add…", self.add, tip="A"),
            button("Edit…", self.edit, tip="E"),
            self.share_button,
            button("Withdraw…", self.withdraw, tip="Shift+W"),
            self.packets_button,
        )
        self.setLayout(column(tools, (self.table, 1)))
        self.table.moved.connect(self._name_button)
        self.table.doubleClicked.connect(lambda: self.edit())

    def add_keys(self, scope: QWidget) -> None:
        add_key(scope, "A", "Add a person", self.add)
        add_key(scope, "E", "Edit the person", self.edit)
        add_key(scope, "D", "Deactivate or reactivate the person", self.toggle_share)
        add_key(scope, "Shift+W", "Withdraw the person and their work", self.withdraw)

    @property
    def person(self) -> Person | None:
        return self.table.chosen.person if self.table.chosen else None

    def set_workloads(self, workloads: Sequence[Workload], collection_name: str, *, is_lean: bool) -> None:
        self.table.setColumnHidden(_QUESTIONS_COLUMN, not is_lean)
        self._heading.setText(f"People in {collection_name}" if collection_name else "People")
        self.table.set_items(workloads)

    def add(self, role: Role = Role.ANNOTATOR) -> None:
        PersonDialog(self._session, role, self).open()

    def edit(self) -> None:
        if self.person:
            PersonDialog(self._session, self.person, self).open()

    def toggle_share(self) -> None:
        if not (person := self.person):
            return
        if person.status == "active":
            self._change(
                partial(people.drop_out, person=person),
                f"{person.name} keeps their finished work. The rest has moved to the others.",
            )
        else:
            self._change(
                partial(people.add_person, name=person.name, roles=()), f"{person.name} has a share now."
            )

    def withdraw(self) -> None:
        if person := self.person:
            ask(
                self,
                f"Withdraw {person.name}?",
                "Their votes, summaries and verdicts leave every result and export. To keep their finished "
                "work, choose Drop out instead.",
                "Withdraw",
                lambda: self._change(
                    partial(people.withdraw_person, person=person), f"{person.name} has withdrawn."
                ),
            )

    def _change(self, change: Callable[[Project], object], report: str) -> None:
        session = self._session
        if self.person and self.person.id == session.person.id:
            session.activity.fail("You are working as this person. Have another lead do that.")
            return

        def announce() -> None:
            session.activity.notify(report)
            session.announce_change()

        session.writes.submit(partial(change, session.project), announce)

    def _name_button(self) -> None:
        if person := self.person:
            self.share_button.setText("Drop out" if person.status == "active" else "Give a share")
            self.share_button.setEnabled(not person.simulated)
