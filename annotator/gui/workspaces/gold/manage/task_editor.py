"""Writing or rewording one task, with its matching photos in view."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QSpinBox, QWidget

from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, column, label, named, panel, row
from annotator.gui.widgets.concept_box import ConceptField
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.gui.widgets.theme import GAP
from annotator.gui.widgets.tiles import Tile
from annotator.study.gold.tasks import MAX_SIZE, Task
from annotator.study.project.photos import Collection, Photo
from annotator.workflows.gold.tasks import Proposal, TaskPlanner, add_tasks


def store_tasks(session: Session, collection: Collection, tasks: Sequence[Task]) -> None:
    session.writes.submit(lambda: add_tasks(session.project, collection, tasks), session.announce_change)


def size_box(size: int) -> QSpinBox:
    box = named(QSpinBox(), "Photos in a summary")
    box.setRange(1, MAX_SIZE)
    box.setValue(size)
    return box


def task_tile(proposal: Proposal, photo: Photo) -> Tile:
    if photo.id in proposal.task.seen:
        return Tile(badge="seen", marked=True)
    if bars := proposal.task.bars_on(photo.id):
        return Tile(badge="barred", tip=bars[0].explanation)
    return Tile(badge="match" if photo.id in proposal.wanted else "")


class TaskEditor(Dialog):
    def __init__(
        self,
        session: Session,
        planner: TaskPlanner,
        task: Task,
        parent: QWidget,
        then: Callable[[Proposal], object],
    ) -> None:
        self._planner, self._task = planner, task
        self._examined: Proposal | None = None
        self.query = ConceptField(lambda: session.vocabulary, "Query", "Type a concept")
        self.private = ConceptField(lambda: session.vocabulary, "Private", "Type a concept")
        self.summary_size = size_box(task.size)
        self.instruction, self.case = label(wrap=True), label(role="faint", wrap=True)
        self.refusal = label(role="danger", wrap=True)
        self.grid = PhotoGrid(session.loader, "The collection")
        self.grid.set_tile_width(120)
        hint = "For an update task, click the photos that were seen, or press S on them."
        form = column(
            *(label("Query", "section"), self.query, label("Private", "section"), self.private),
            row(label("Photos in a summary", "section"), self.summary_size),
            *(label(hint, "faint", wrap=True), STRETCH, self.instruction, self.case, self.refusal),
        )
        side = panel(form, width=296)
        title = "Edit the task" if task.id or task.kind != "generic" else "Write a task"
        super().__init__(
            parent, title, (row(side, (self.grid, 1), spacing=2 * GAP), 1), action="Keep the task"
        )
        self.resize(parent.window().size() * 0.92)
        self._examining: Latest[Proposal] = Latest(self, self._show, self.refusal.setText)
        self.query.set_names(task.query)
        self.private.set_names(task.private)
        for signal in (self.query.changed, self.private.changed, self.summary_size.valueChanged):
            signal.connect(self._examine)
        self.grid.clicked.connect(self._toggle_seen)
        add_key(self.grid, "S", "Mark as seen", self._toggle_seen)
        self.accepted.connect(lambda: self._examined and then(self._examined))
        self.query.setFocus()
        self._examine()

    def accept(self) -> None:
        if warning := self.private.unentered() or self.query.unentered():
            self.refusal.setText(warning)
        else:
            super().accept()

    def _toggle_seen(self) -> None:
        if photo := self.grid.current_photo:
            self._task = replace(
                self._task, seen=tuple(sorted({photo.id}.symmetric_difference(self._task.seen)))
            )
            self._examine()

    def _examine(self) -> None:
        size = self.summary_size.value()
        task = self._task = replace(self._task, query=self.query.names, private=self.private.names, size=size)
        self.action_button.setEnabled(False)
        self._examining.request(lambda: self._planner.examine(task))

    def _show(self, examined: Proposal) -> None:
        before, self._examined = self._examined, examined
        task = examined.task
        self.instruction.setText(task.instruction)
        self.case.setText(examined.account)
        self.refusal.setText(examined.refusal)
        self.action_button.setEnabled(not examined.refusal)
        self.grid.tile_of = lambda photo: task_tile(examined, photo)
        # Marking a photo as seen must not move it from under the pointer.
        if before is None or (before.task.query, before.task.private) != (task.query, task.private):
            first = {photo.id: place for place, photo in enumerate(examined.matching)}
            self.grid.set_photos(
                sorted(self._planner.photos, key=lambda photo: first.get(photo.id, len(first)))
            )
            self.grid.set_current(0)
        self.grid.redraw()
