"""The dialogs that end by opening a project: a new one, one on a server, or a restored backup."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QListWidget, QWidget

from annotator.gui.runtime.preferences import recent_projects
from annotator.gui.widgets.basics import STRETCH, button, column, label, named, row
from annotator.gui.widgets.dialog import Dialog, Form
from annotator.gui.widgets.files import choose_file, choose_folder, choose_new_file
from annotator.gui.widgets.row_table import text_table
from annotator.progress import Progress
from annotator.store import server
from annotator.store.backups import all_backups
from annotator.store.opening import SUFFIX
from annotator.store.project import Project
from annotator.store.server.address import EXAMPLE
from annotator.study.project.people import LEAN, PAPER, PROTOCOLS, SOLO
from annotator.workflows.project import backups, identity, projects
from annotator.workflows.project.projects import create_project

_ABOUT = (
    "The project's lead gives you the address and a password. Pickset keeps the password only while the "
    "project is open. Leave it empty if ~/.pgpass has it."
)


class NewProjectDialog(Form):
    def __init__(self, parent: QWidget, then: Callable[[Project], object]) -> None:
        form = QFormLayout()
        super().__init__(parent, "New project", form, action="Create")
        self._then = then
        self.folders = named(QListWidget(), "Folders")
        self.folders.setMaximumHeight(120)
        self.file = named(QLineEdit(placeholderText=f"study{SUFFIX}"), "Project file")
        self.concepts = named(QLineEdit(placeholderText="The standard concepts"), "Concept list")
        self.protocol = named(QComboBox(), "Protocol")
        self.protocol.addItem("Solo: I do everything myself", SOLO.name)
        self.protocol.addItem("Lean: a team, asked only what is in doubt. About half the work", LEAN.name)
        self.protocol.addItem("Paper: 5 annotators, 10 summarizers, 3 verifiers", PAPER.name)
        add = button("Add…", lambda: choose_folder(self, "Add a folder of photos", self.add_folder))
        remove = button("Remove", self._remove_folder)
        save_as = partial(
            choose_new_file, self, "Project file", f"study{SUFFIX}", lambda file: self.file.setText(str(file))
        )
        pick_list = partial(
            choose_file,
            self,
            "Concept list",
            "Lists (*.txt *.csv *.tsv *.xlsx *.yaml *.yml *.names)",
            lambda file: self.concepts.setText(str(file)),
        )
        form.addRow("Folders", row((self.folders, 1), column(add, remove, STRETCH)))
        form.addRow("Project file", row((self.file, 1), button("Choose…", save_as)))
        form.addRow("Protocol", self.protocol)
        form.addRow("Concepts", row((self.concepts, 1), button("Choose…", pick_list)))
        self.file.textChanged.connect(self.show_state)
        self.setMinimumWidth(620)
        add.setFocus()
        self.show_state()

    def add_folder(self, folder: Path) -> None:
        self.folders.addItem(str(folder))
        if not self.file.text():
            self.file.setText(f"{folder}{SUFFIX}")
        self.show_state()

    def show_state(self) -> None:
        self.action_button.setEnabled(
            bool(self.folders.count() and self.file.text().strip() and not self.job)
        )

    def submit(self) -> None:
        listed = self.concepts.text().strip()
        create = partial(
            create_project,
            Path(self.file.text().strip()).expanduser(),
            [Path(self.folders.item(place).text()) for place in range(self.folders.count())],
            concept_list=Path(listed).expanduser() if listed else None,
            protocol=PROTOCOLS[self.protocol.currentData()],
        )
        self.run_and_close("Creating", lambda progress: create(progress=progress), self._then)

    def _remove_folder(self) -> None:
        self.folders.takeItem(max(0, self.folders.currentRow()))
        self.show_state()


class ConnectDialog(Form):
    def __init__(self, parent: QWidget, then: Callable[[Project], object], url: str = "") -> None:
        """Given a `url`, as from the recent list, it tries that at once."""
        form = QFormLayout()
        super().__init__(
            parent, "Connect to a server", label(_ABOUT, "faint", wrap=True), form, action="Connect"
        )
        self._then = then
        self.url = QLineEdit(
            url or next(filter(server.is_url, recent_projects()), ""), placeholderText=EXAMPLE
        )
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        for name, field in (("Address", self.url), ("Password", self.password)):
            form.addRow(name, named(field, name))
        self.setMinimumWidth(560)
        (self.password if self.url.text() else self.url).setFocus()
        if url:
            self.submit()

    def submit(self) -> None:
        url, password = self.url.text(), self.password.text()

        def connect(progress: Progress) -> Project:
            project = server.connect(url, password)
            identity.identify(project)
            return project

        self.password.selectAll()
        self.run_and_close("Connecting", connect, self._then)


class BackupsDialog(Dialog):
    def __init__(self, parent: QWidget, open_with: Callable[[Callable[[], Project]], object]) -> None:
        """`open_with` is called with a function that restores the backup and opens it."""
        found = all_backups()
        rows = [
            (
                Path(each.original).stem,
                f"{datetime.fromtimestamp(each.made_at):%d %b %Y, %H:%M}",
                each.reason,
                each.original,
            )
            for each in found
        ]
        table = text_table("Backups", ["Project", "Made", "Reason", "Original file"], rows)
        hint = "A backup is restored as a new file, and the current project stays as it is."
        hint = (
            hint
            if found
            else "There are no backups yet. One is made whenever a changed project is opened or closed."
        )
        super().__init__(parent, "Restore a backup", label(hint, "faint"), (table, 1), action="Restore…")
        self.action_button.setEnabled(bool(found))
        table.setCurrentIndex(table.model().index(0, 0))
        self.resize(860, 440)

        def choose_place() -> None:
            backup = found[table.currentIndex().row()]

            def restore(file: Path) -> Project:
                backups.restore(backup, file)
                return projects.open_project(str(file))

            suggestion = str(backups.restored_name(backup))
            choose_new_file(parent, "Restore as", suggestion, lambda file: open_with(lambda: restore(file)))

        self.accepted.connect(choose_place)
