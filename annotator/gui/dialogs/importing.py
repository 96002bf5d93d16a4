"""Importing a file or a data set from the window."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from annotator.gui.dialogs.outcome import OutcomeDialog
from annotator.gui.widgets.dialogs import choose_file, choose_folder, choose_new_file
from annotator.progress import Progress
from annotator.store.opening import SUFFIX
from annotator.workflows.transfer.import_report import ImportReport

if TYPE_CHECKING:
    from annotator.gui.shell.main_window import MainWindow

_KINDS = "Votes, gold, embeddings, COCO, Open Images, Label Studio, or a data set's study.json (*)"


def choose_import(window: "MainWindow") -> None:
    choose_file(window, "Import", _KINDS, partial(_import, window))


def choose_dataset(window: "MainWindow") -> None:
    """For a new project."""

    def choose_place(folder: Path) -> None:
        choose_new_file(window, "New project file", f"{folder}{SUFFIX}", partial(_create, window, folder))

    choose_folder(window, "Choose a data set that has its photos", choose_place)


def _import(window: "MainWindow", file: Path, *, add_concepts: bool = False) -> None:
    session = window.open_session

    def work(progress: Progress) -> tuple[ImportReport, str]:
        from annotator.workflows.transfer.importing import import_file

        report = import_file(session.project, file, progress, add_concepts=add_concepts)
        return report, report.details()

    def tell(outcome: tuple[ImportReport, str]) -> None:
        report, details = outcome
        session.reload()
        if not details:
            session.activity.notify(report.summary)
            return
        action = "Add these concepts too" if report.can_add_concepts else ""
        dialog = OutcomeDialog(window, f"Imported {file.name}", report.summary, details, action=action)
        dialog.accepted.connect(lambda: _import(window, file, add_concepts=True))
        dialog.open()

    session.activity.run_job(session, "Importing", work, tell)


def _create(window: "MainWindow", folder: Path, file: Path) -> None:
    def work(progress: Progress) -> tuple[str, str]:
        from annotator.workflows.transfer.dataset.importing import create_from_dataset

        report = create_from_dataset(file, folder, progress)
        return report.summary, report.details()

    def show(outcome: tuple[str, str]) -> None:
        window.open_location(str(file))
        if outcome[1]:
            OutcomeDialog(window, f"Imported {folder.name}", *outcome).open()

    window.activity.run_job(window, "Importing", work, show)
