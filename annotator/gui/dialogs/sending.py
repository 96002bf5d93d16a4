"""A packet's holder sends their work back."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QMessageBox, QWidget

from annotator.exchange.answers import SUFFIX
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.dialog import ask
from annotator.gui.widgets.files import choose_new_file
from annotator.study.wording import counted


def send_work(session: Session, parent: QWidget) -> None:
    from annotator.workflows.team.packets import receiving

    def send(file: Path) -> None:
        def tell(answers: int) -> None:
            ask(
                parent,
                "Now send this file to your lead, for instance by email.",
                f"{file}\n\nIt holds {counted(answers, 'answer')}, and no photos.",
                "Show the folder",
                lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(file.parent)),
                otherwise=QMessageBox.StandardButton.Close,
            )

        session.run_job(
            "Writing your work", lambda _: receiving.send_work(session.project, file, replace=True), tell
        )

    beside_packet = Path(session.project.location).with_suffix(SUFFIX)
    choose_new_file(parent, "Save your work, to send it to your lead", str(beside_packet), send)
