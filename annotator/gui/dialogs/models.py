"""The Models dialog: what is installed, getting more, and which of them label the project."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QPushButton,
    QTreeWidgetItem,
    QWidget,
)

from annotator.gui.runtime.background import in_background
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import button, label, row
from annotator.gui.widgets.dialog import Form
from annotator.gui.widgets.files import choose_file
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.row_table import text_table
from annotator.progress import Progress
from annotator.workflows.labels import models

_IN_A_PROJECT = "Tick the models that label this project. People's own labels are never changed."
_WITHOUT_ONE = "New projects use YOLOv3 with Places365 once both are installed, and SigLIP 2 until then."


class ModelsDialog(Form):
    def __init__(self, session: Session | None, parent: QWidget) -> None:
        self._session = session
        self._states: list[models.ModelState] = []
        self.table = text_table("Models", models.COLUMNS, [])
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.setTextElideMode(Qt.TextElideMode.ElideNone)
        advice, installing = label(_IN_A_PROJECT if session else _WITHOUT_ONE, "faint", wrap=True), row()
        action = "Label the photos" if session else ""
        super().__init__(parent, "Models", advice, (self.table, 1), installing, action=action)
        self.download_button = self._button("Download", "D", self._download)
        self.file_button = self._button("Install from a file…", "F", self._install_from_file)
        self.own_button = self._button("Add your own .pt…", "O", self._add_own)
        for each in (self.download_button, self.file_button, self.own_button):
            installing.addWidget(each)
        installing.addStretch()
        self.resize(760, 560)
        self.table.setFocus()
        self.table.currentItemChanged.connect(self.show_state)
        self.table.itemChanged.connect(self.show_state)
        add_key(self, "Ctrl+Return", "Label the photos", self.accept)
        self.show_state()
        in_background(self, self._read, lambda answer: self._fill(*answer), self.activity.fail)

    def show_state(self) -> None:
        ready = self.job is None and self.table.currentItem() is not None
        self.download_button.setEnabled(ready and not self._current().location)
        self.file_button.setEnabled(ready)
        self.own_button.setEnabled(ready)
        self.action_button.setEnabled(ready and bool(self._ticked()))
        lacking = any(not state.location for state in self._ticked())
        self.action_button.setText("Download and label" if lacking else "Label the photos")

    def submit(self) -> None:
        session, labeller = self._session, "+".join(state.model.name for state in self._ticked())
        assert session
        self.run_and_close(
            "Installing",
            lambda progress: models.get(labeller, progress=progress),
            lambda _: session.label_photos(labeller),
        )

    def _button(self, text: str, key: str, call: Callable[[], None]) -> QPushButton:
        made = button(f"{text} ({key})", call)
        add_key(self, key, text, made.click)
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

    def _install(self, install: Callable[..., object], *arguments: object) -> None:
        def work(progress: Progress) -> list[models.ModelState]:
            install(*arguments, progress=progress)
            return models.list_models()

        self.table.setFocus()
        self.run(
            "Installing", work, lambda states: self._fill(states, [s.model.name for s in self._ticked()])
        )

    def _download(self) -> None:
        self._install(models.get, self._current().model.name)

    def _install_from_file(self) -> None:
        name = self._current().model.name
        choose_file(self, f"Choose the weights of {name}", "", partial(self._install, models.add, name))

    def _add_own(self) -> None:
        choose_file(
            self, "Choose your model", "Ultralytics models (*.pt)", partial(self._install, models.add_own)
        )
