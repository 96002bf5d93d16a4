"""The Models dialog: what is installed, getting more, and which of them label the project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QProgressBar,
    QPushButton,
    QTreeWidgetItem,
    QWidget,
)

from annotator.gui.activity import Activity, Job
from annotator.gui.background import in_background
from annotator.gui.session import Session
from annotator.gui.theme import GAP
from annotator.gui.widgets.basics import STRETCH, button, column, label, panel, row
from annotator.gui.widgets.dialogs import choose_file, text_table
from annotator.gui.workspace import add_key
from annotator.progress import Progress
from annotator.workflows import models


def _cancel(jobs: list[Job]) -> None:
    for job in jobs:
        job.cancel()


class ModelsDialog(QDialog):
    def __init__(self, session: Session | None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Models")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self._states: list[models.ModelState] = []
        self._activity = Activity(self)
        # Not a method, since it must still work when the dialog is gone.
        self._cancel = partial(_cancel, self._activity.jobs)

        self.table = text_table("Models", models.COLUMNS, [])
        self.table.setAllColumnsShowFocus(True)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.problem = label(role="danger", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._stage = label(role="faint")
        self.cancel_button = button("Cancel", self._cancel, tip="Esc")
        self._progress = panel(row(self._stage, (self._bar, 1), self.cancel_button))
        self.download_button = self._button("Download", "D", self._download)
        self.file_button = self._button("Install from a file…", "F", self._install_from_file)
        self.own_button = self._button("Add your own .pt…", "O", self._add_own)
        self.label_button = self._button("Label the photos", "Ctrl+Return", self._label, primary=True)
        self.label_button.setVisible(session is not None)

        advice = "Tick the models that label this project. What people have labelled is never changed."
        intro = "New projects use YOLOv3 with Places365 once both are installed, and SigLIP 2 until then."
        installing = self.download_button, self.file_button, self.own_button
        self.setLayout(
            column(
                label("Models", "heading"),
                label(advice if session else intro, "faint", wrap=True),
                (self.table, 1),
                self.problem,
                self._progress,
                row(*installing, STRETCH, button("Close", self.close), self.label_button),
                margin=2 * GAP,
            )
        )
        self.resize(760, 520)

        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._show_progress)
        self._activity.jobs_changed.connect(self._show_state)
        self._activity.failed.connect(self._show_problem)
        self.table.currentItemChanged.connect(self._show_state)
        self.table.itemChanged.connect(self._show_state)
        self.destroyed.connect(self._cancel)
        self._show_problem("")
        self._show_state()
        in_background(self, self._read, lambda answer: self._fill(*answer), self._show_problem)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._activity.jobs:
            self._cancel()
        else:
            super().keyPressEvent(event)

    def _button(
        self, text: str, keys: str, call: Callable[[], None], *, primary: bool = False
    ) -> QPushButton:
        made = button(text, call, primary=primary, tip=keys)
        add_key(self, keys, text, made.click)
        return made

    def _read(self) -> tuple[list[models.ModelState], list[str]]:
        return models.list_models(), models.project_models(self._session.project) if self._session else []

    def _fill(self, states: list[models.ModelState], ticked: list[str]) -> None:
        current = max(0, self.table.currentIndex().row())
        self.table.clear()
        self._states = states
        for state in states:
            item = QTreeWidgetItem(state.cells())
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            if self._session:
                used = state.model.name in ticked
                item.setCheckState(0, Qt.CheckState.Checked if used else Qt.CheckState.Unchecked)
            self.table.addTopLevelItem(item)
        self.table.setCurrentIndex(self.table.model().index(current, 0))

    def _current(self) -> models.ModelState:
        return self._states[self.table.currentIndex().row()]

    def _ticked(self) -> list[models.ModelState]:
        items = map(self.table.topLevelItem, range(len(self._states)))
        return [
            state
            for state, item in zip(self._states, items, strict=True)
            if item and item.checkState(0) == Qt.CheckState.Checked
        ]

    def _labeller(self) -> str:
        return "+".join(state.model.name for state in self._ticked())

    def _show_state(self) -> None:
        busy = bool(self._activity.jobs)
        ready = not busy and self.table.currentItem() is not None
        self.download_button.setEnabled(ready and not self._current().location)
        self.file_button.setEnabled(ready)
        self.own_button.setEnabled(ready)
        self.label_button.setEnabled(ready and bool(self._ticked()))
        lacking = any(not state.location for state in self._ticked())
        self.label_button.setText("Download and label" if lacking else "Label the photos")
        self._progress.setVisible(busy)
        if busy:
            self._ticker.start()
        else:
            self._ticker.stop()

    def _show_progress(self) -> None:
        for job in self._activity.jobs:
            self._stage.setText(f"{job.stage}: {job.done:,} of {job.total:,}" if job.total else job.stage)
            self._bar.setRange(0, job.total)
            self._bar.setValue(job.done)

    def _show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))

    def _run(self, work: Callable[[Progress], object], then: Callable[[], object] = lambda: None) -> None:
        def list_again() -> None:
            def show(states: list[models.ModelState]) -> None:
                self._fill(states, [state.model.name for state in self._ticked()])

            in_background(self, models.list_models, show, self._show_problem)

        self._show_problem("")
        self.table.setFocus()
        self._activity.run_job(self, "Installing", work, lambda _: then(), on_end=list_again)
        self._show_progress()

    def _download(self) -> None:
        name = self._current().model.name
        self._run(lambda progress: models.get(name, progress=progress))

    def _install_from_file(self) -> None:
        name = self._current().model.name

        def install(file: Path) -> None:
            self._run(lambda progress: models.add(name, file, progress=progress))

        choose_file(self, f"Choose the weights of {name}", "", install)

    def _add_own(self) -> None:
        def install(file: Path) -> None:
            self._run(lambda progress: models.add_own(file, progress=progress))

        choose_file(self, "Choose your model", "Ultralytics models (*.pt)", install)

    def _label(self) -> None:
        session, labeller = self._session, self._labeller()
        assert session
        if session.labelling:
            self._show_problem("Photos are being labelled. Cancel that in the window, or wait for it.")
            return

        def start() -> None:
            session.label_photos(labeller)
            self.accept()

        self._run(lambda progress: models.get(labeller, progress=progress), start)
