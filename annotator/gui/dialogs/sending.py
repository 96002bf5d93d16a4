"""A packet's holder sends their work back."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.files import choose_new_file
from annotator.study.wording import counted


def send_work(session: Session, parent: QWidget) -> None:
    from annotator.exchange.answers import SUFFIX
    from annotator.workflows.team.packets import receiving

    def send(file: Path) -> None:
        def tell(answers: int) -> None:
            session.activity.notify(
                f"Send {file} to the lead. It holds {counted(answers, 'answer')}, and no photos."
            )

        session.run_job(
            "Writing your work", lambda _: receiving.send_work(session.project, file, replace=True), tell
        )

    choose_new_file(parent, "Send my work", str(Path(session.project.location).with_suffix(SUFFIX)), send)
