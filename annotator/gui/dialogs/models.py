"""The Models dialog: what is installed, getting more, and which of them label the project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QPushButton,
    QTreeWidgetItem,
    QWidget,
)

from annotator.gui.runtime.activity import Activity, Job
from annotator.gui.runtime.background import in_background
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.activity_panel import ActivityPanel
from annotator.gui.widgets.basics import STRETCH, button, column, label, row
from annotator.gui.widgets.dialogs import choose_file, text_table
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.theme import GAP
from annotator.progress import Progress
from annotator.workflows.scoring import models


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
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.status = ActivityPanel(self._activity)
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
                self.status,
                row(*installing, STRETCH, button("Close", self.close), self.label_button),
                margin=2 * GAP,
            )
        )
        self.resize(760, 520)

        self._activity.jobs_changed.connect(self._show_state)
        self.table.currentItemChanged.connect(self._show_state)
        self.table.itemChanged.connect(self._show_state)
        self.destroyed.connect(self._cancel)
        add_key(self, "Ctrl+.", "Cancel or dismiss", self.status.stop)
        self._show_state()
        in_background(self, self._read, lambda answer: self._fill(*answer), self._activity.fail)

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

    def _run(self, work: Callable[[Progress], object], then: Callable[[], object] = lambda: None) -> None:
        def list_again() -> None:
            def show(states: list[models.ModelState]) -> None:
                self._fill(states, [state.model.name for state in self._ticked()])

            in_background(self, models.list_models, show, self._activity.fail)

        self.status.dismiss()
        self.table.setFocus()
        self._activity.run_job(self, "Installing", work, lambda _: then(), on_end=list_again)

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
            self._activity.fail("Photos are being labelled. Cancel that in the window, or wait for it.")
            return

        def start() -> None:
            session.label_photos(labeller)
            self.accept()

        self._run(lambda progress: models.get(labeller, progress=progress), start)
