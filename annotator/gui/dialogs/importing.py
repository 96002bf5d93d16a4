"""Importing a file, a folder or a data set from the window."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from annotator.errors import UserError
from annotator.exchange.label_formats.reading import LABEL_FORMATS
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import button, label, named
from annotator.gui.widgets.dialog import Form, OutcomeDialog, activity_of
from annotator.gui.widgets.files import choose_file, choose_folder, choose_new_file
from annotator.gui.widgets.keys import add_key
from annotator.progress import Progress
from annotator.store.opening import SUFFIX
from annotator.workflows.exchange.import_report import ImportOptions, ImportReport
from annotator.workflows.exchange.importing import create_project_from, import_file

_READABLE = {
    "A file or a zip": "Votes (CSV or Excel), gold, embeddings, COCO, Open Images, CVAT XML, Label Studio "
    "JSON, or the results of Mechanical Turk or Toloka",
    "A folder or a zip": "A Pickset data set, Pascal VOC, YOLO, labelme, class folders, or photos with "
    "XMP or IPTC keywords",
}
_FIELDS = {
    r"--format ([a-z-]+)": r"the format “\1”",
    r"--format\b": "the format",
    r"--concept\b": "“Yes/no answers are about”",
    r"--as\b": "“Count the labels as”",
    r"--resized\b": "“People labelled resized copies”",
    r"--add-concepts\b": "“Add the concepts that the project lacks”",
}


class ImportDialog(Form):
    """Stays open after a refusal, so that the user can set the option which it asks for."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session, self._window = session, parent
        self.annotator = named(QLineEdit(placeholderText="As the file says"), "Whose labels")
        self.concept = named(QLineEdit(placeholderText="As the file says"), "Concept")
        self.label_format = named(QComboBox(), "Format")
        for name, title in {"": "Detect automatically", **LABEL_FORMATS}.items():
            self.label_format.addItem(title, name)
        self.resized = QCheckBox("People labelled &resized copies of the photos")
        self.add_concepts = QCheckBox("A&dd the concepts that the project lacks")
        form = QFormLayout()
        for source, formats in _READABLE.items():
            form.addRow(label(source), label(formats, "faint", wrap=True))
        form.addRow(label("Options", "section"))
        form.addRow("Count the labels &as those of", self.annotator)
        form.addRow("Yes/no answers are about the &concept", self.concept)
        form.addRow("For&mat of a folder's labels", self.label_format)
        form.addRow("", self.resized)
        form.addRow("", self.add_concepts)
        super().__init__(parent, "Import", form, action="Choose a file…")
        self.folder_button = button("Choose a folder…", self._choose_folder, tip="Ctrl+O")
        self.buttons.addButton(self.folder_button, QDialogButtonBox.ButtonRole.ActionRole)
        add_key(self, "Ctrl+O", "Choose a folder", self.folder_button.click)
        self.setMinimumWidth(720)
        self.action_button.setFocus()

    def submit(self) -> None:
        choose_file(self, "Import a file", "All files (*)", self._start)

    def show_state(self) -> None:
        super().show_state()
        self.folder_button.setEnabled(self.job is None)
        if self.job is None:  # a button loses the focus while it is disabled
            self.action_button.setFocus()

    def _choose_folder(self) -> None:
        choose_folder(self, "Import a folder", self._start)

    def _start(self, source: Path) -> None:
        options = ImportOptions(
            annotator=self.annotator.text().strip(),
            add_concepts=self.add_concepts.isChecked(),
            concept=self.concept.text().strip(),
            resized=self.resized.isChecked(),
            label_format=self.label_format.currentData(),
        )
        self.run_and_close("Importing", *_import_steps(self._session, self._window, source, options))


def choose_dataset(window: QWidget, open_location: Callable[[str], object]) -> None:
    """Ask for a data set, and make a new project from it."""

    def choose_place(folder: Path) -> None:
        create = partial(_create, window, open_location, folder)
        choose_new_file(window, "New project file", f"{folder}{SUFFIX}", create)

    choose_folder(window, "Choose a data set that has its photos", choose_place)


def _import_steps(
    session: Session, window: QWidget, source: Path, options: ImportOptions
) -> tuple[Callable[[Progress], tuple[ImportReport, str]], Callable[[tuple[ImportReport, str]], None]]:
    """The job that imports, and what shows its outcome."""

    def work(progress: Progress) -> tuple[ImportReport, str]:
        try:
            report = import_file(session.project, source, progress, options)
        except UserError as error:
            raise UserError(_for_the_window(str(error))) from error
        return report, _for_the_window(report.details())

    def import_with_concepts() -> None:
        session.run_job(
            "Importing", *_import_steps(session, window, source, options._replace(add_concepts=True))
        )

    def show(outcome: tuple[ImportReport, str]) -> None:
        report, details = outcome
        session.reload()
        if not details:
            session.activity.notify(report.summary)
            return
        action = "Add these concepts too" if report.can_add_concepts else ""
        dialog = OutcomeDialog(window, f"Imported {source.name}", report.summary, details, action=action)
        dialog.accepted.connect(import_with_concepts)
        dialog.open()

    return work, show


def _for_the_window(message: str) -> str:
    """Name the dialog's fields in place of the command's options."""
    for option, field in _FIELDS.items():
        message = re.sub(option, field, message)
    return message


def _create(window: QWidget, open_location: Callable[[str], object], folder: Path, file: Path) -> None:
    def work(progress: Progress) -> tuple[str, str]:
        report = create_project_from(file, folder, progress)
        return report.summary, report.details()

    def show(outcome: tuple[str, str]) -> None:
        open_location(str(file))
        if outcome[1]:
            OutcomeDialog(window, f"Imported {folder.name}", *outcome).open()

    activity_of(window).run_job(window, "Importing", work, show)
