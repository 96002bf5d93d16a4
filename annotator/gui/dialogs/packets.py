"""Packets in the window: the lead makes and merges them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from annotator.exchange.answers import SUFFIX
from annotator.gui.runtime.background import in_background
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, label, row, text_box
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.files import choose_files, choose_new_file
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.row_table import Column, RowTable, TableRow
from annotator.progress import Progress
from annotator.study.project.people import Person
from annotator.study.team import Dispatch
from annotator.workflows.team.packets import making, merging

_KINDS = f"Packets, work files and zips (*.pickset *{SUFFIX} *.zip)"


def _row(recipient: tuple[Person, Dispatch | None]) -> TableRow:
    person, sent = recipient
    return person.name, person.description, making.packet_status(sent)


class PacketsDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        table = RowTable("Packets", [Column("Name"), Column("Roles"), Column("Packet")], _row)
        report = text_box("Report")
        report.setPlaceholderText("Reports on the packets that you make or merge appear here.")
        hint = (
            "A packet lets one person work on their own computer. They send back a small file of answers: "
            "merge it here, or drop it on the main window."
        )
        commands = (
            ("P", "Make this packet…", self._make),
            ("A", "Make all…", self._make_all),
            ("M", "Merge…", self._choose_work),
        )
        buttons = row(*(button(f"{text} ({key})", call) for key, text, call in commands), STRETCH)
        super().__init__(parent, "Packets", label(hint, "faint", wrap=True), (table, 2), buttons, (report, 1))
        self._session, self.table, self.report = session, table, report
        for command in commands:
            add_key(self, *command)
        self.resize(720, 560)
        table.setFocus()
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        in_background(self, lambda: making.recipients(session.project), self._show, session.activity.fail)

    def _show(self, found: Sequence[tuple[Person, Dispatch | None]]) -> None:
        self.table.set_items(found)
        if not found:
            self.report.setPlainText("Nobody has work to do yet. Add people in Overview first.")

    def _make(self) -> None:
        if not self.table.chosen:
            return
        project, (person, _) = self._session.project, self.table.chosen

        def make(file: Path) -> None:
            step = f"Send {file} to {person.name}."
            self._run(
                "Making a packet",
                lambda progress: [making.make_packet(project, person, file, progress), step],
            )

        choose_new_file(self, f"Packet for {person.name}", making.packet_name(project, person), make)

    def _make_all(self) -> None:
        project = self._session.project

        def make(folder: Path) -> None:
            step = f"The packets are in {folder}. Send each person their own."
            self._run(
                "Making packets", lambda progress: [step, *making.make_packets(project, folder, progress)]
            )

        beside = project.file.with_name("packets") if project.file else "packets"
        choose_new_file(self, "Name a new folder for the packets", str(beside), make)

    def _choose_work(self) -> None:
        choose_files(self, "Choose the files that came back", _KINDS, self.merge)

    def merge(self, files: list[Path]) -> None:
        def merge(progress: Progress) -> list[object]:
            outcome = merging.merge(self._session.project, files, progress)
            return [*outcome.refused, *outcome.merged]

        self._run("Merging", merge)

    def _run(self, title: str, work: Callable[[Progress], Sequence[object]]) -> None:
        session = self._session

        def tell(lines: Sequence[object]) -> None:
            if isValid(self):
                self.report.setPlainText("\n".join(map(str, lines)))
                self._refresh()
            else:
                session.activity.notify(" ".join(map(str, lines)))

        self.report.clear()
        session.run_job(title, work, tell, on_end=session.reload)
