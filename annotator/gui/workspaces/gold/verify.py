"""The Verify screen: the task, the picks, the collection for context, and the dialogs for verdicts."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import button, column, label, named, row, shrinkable
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.grid_layout import Arrangement
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.gui.widgets.row_table import text_table
from annotator.gui.widgets.theme import GAP
from annotator.gui.widgets.tiles import Tile
from annotator.gui.workspaces.gold.assigned_work import AssignedWorkspace
from annotator.images.previews import PreviewSize
from annotator.study.gold.tasks import Task
from annotator.study.gold.verdict_queue import VerdictQueue
from annotator.study.gold.verification import REASONS, Verdict
from annotator.study.project.people import Role
from annotator.study.project.photos import Photo
from annotator.study.project.progress import Stopwatch
from annotator.study.wording import counted
from annotator.workflows.gold import member_work
from annotator.workflows.gold.member_work import Verifying

_LONGEST_REASON = 300
_CONTEXT_WIDTHS = (60, 160)
_CONTEXT_AREA = 360_000
"""About as many square tiles as fill the collection's grid at 1280 × 720."""
_PREFETCHED = 3


def ask_reason(above: QWidget, then: Callable[[str], object]) -> None:
    """Open the menu of reasons for rejecting, and call `then` with the one chosen."""
    menu = named(QMenu(above), "Reason for rejecting")
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for number, reason in enumerate(REASONS, 1):
        menu.addAction(f"&{number}   {reason}", partial(then, reason))
    menu.addAction(f"&{len(REASONS) + 1}   Another reason…", partial(_ask_in_words, above, then))
    size = menu.sizeHint()
    menu.popup(above.mapToGlobal(QPoint(above.width() - size.width(), -size.height())))


def _ask_in_words(parent: QWidget, then: Callable[[str], object]) -> None:
    words = QLineEdit(maxLength=_LONGEST_REASON)
    words.setMinimumWidth(420)
    words.setAccessibleName("Reason")
    dialog = Dialog(parent, "Why do you reject it?", words, action="Reject")
    dialog.accepted.connect(lambda: then(words.text().strip()))
    dialog.open()
    words.setFocus()


def list_verdicts(parent: QWidget, work: Verifying, then: Callable[[str], object]) -> None:
    """Open the list of the person's verdicts, and call `then` with the id of the summary chosen."""
    verdicts = work.queue.verdicts
    judged = [(place, each) for place, each in enumerate(work.queue.summaries) if each.id in verdicts]
    rows = [(str(at + 1), work.tasks[each.task_id].title, verdicts[each.id].worded) for at, each in judged]
    table = text_table("My verdicts", ["Summary", "Task", "Verdict"], rows)
    hint = label("Show a summary to change its verdict." if rows else "You have given none yet.", "faint")
    dialog = Dialog(parent, "My verdicts in this collection", hint, (table, 1), action="Show" if rows else "")
    table.setCurrentIndex(table.model().index(0, 0))
    table.itemDoubleClicked.connect(dialog.accept)
    dialog.accepted.connect(lambda: then(judged[table.currentIndex().row()][1].id))
    dialog.resize(880, 520)
    dialog.open()
    table.setFocus()


class VerifyWorkspace(AssignedWorkspace[Verifying]):
    role = Role.VERIFIER

    def __init__(self, session: Session) -> None:
        super().__init__(session, member_work.read_verifying, member_work.has_open_summaries)
        self.work = Verifying(VerdictQueue([], []), {}, {}, 0)
        self._task: Task | None = None
        self._images: tuple[int, ...] = ()
        self._stopwatch, self._seconds = Stopwatch(), 0.0
        self.title = shrinkable(label(role="heading", wrap=True))
        self.simulated = label("Simulated: a program made this summary", "danger")
        self.position, self.own_verdict = label(role="faint"), shrinkable(label())
        self.picks = PhotoGrid(session.loader, "The summary", Arrangement.FITTED)
        self.picks.tile_of = self._pick_tile
        self.context = PhotoGrid(session.loader, "The collection")
        self.context.tile_of = self._context_tile
        self.context_title = label(role="section")
        self.undo_button = button("Undo (Ctrl+Z)", self.undo)
        self.skip_button = button("Skip (S)", self.skip)
        self.list_button = button("My verdicts (V)", self.list_verdicts)
        self.reject_button = button("Reject (R)", self.reject)
        self.accept_button = button("Accept (A)", self.accept, primary=True)
        left = (self.undo_button, self.skip_button, self.list_button)
        for control in (*left, self.reject_button, self.accept_button):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = column(
            row((self.title, 1), self.simulated, self.position, spacing=2 * GAP),
            self.briefing,
            self.finished,
            (self.picks, 3),
            self.context_title,
            (self.context, 5),
            row(*left, (self.own_verdict, 1), self.reject_button, self.accept_button),
            margin=(2 * GAP, GAP, 2 * GAP, GAP),
        )
        self.content.setLayout(layout)
        self.content.setFocusProxy(self.picks)
        # Painted last, so that the loader, which serves the latest request first, starts with the picks.
        self.picks.raise_()
        self.own_verdict.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._connect()

    @property
    def queue(self) -> VerdictQueue:
        return self.work.queue

    def show_work(self, work: Verifying, *, same_collection: bool) -> None:
        if same_collection and work.queue.summaries and self.queue.summaries:
            work.queue.carry_on_from(self.queue)
        self.work, self._task = work, None
        if work.queue.summaries:
            self._show_summary()
        else:
            self._say_why_nothing_is_left("Nothing to verify in this collection")
        self.pages.show_page(self.content if work.queue.summaries else self.empty)

    def accept(self) -> None:
        self._give(self.queue.current.id, accepted=True, reason="")

    def reject(self) -> None:
        summary_id = self.queue.current.id
        ask_reason(self.reject_button, lambda why: self._give(summary_id, accepted=False, reason=why))

    def skip(self) -> None:
        self.queue.skip()
        self._show_summary()

    def undo(self) -> None:
        if self.queue.can_undo:
            undone = self.queue.undo()
            restored = self.queue.verdicts.get(undone.summary_id)
            project, task_id = self.session.project, self.queue.current.task_id
            self.store(
                member_work.storing_verdict(project, task_id, restored or undone, taken_back=not restored)
            )
            self._show_summary()

    def list_verdicts(self) -> None:
        list_verdicts(self, self.work, self._go_to)

    def showEvent(self, event: QShowEvent) -> None:
        self._stopwatch.lap()
        super().showEvent(event)

    def _connect(self) -> None:
        for grid in (self.picks, self.context):
            grid.clicked.connect(grid.enlarge)
            grid.current_changed.connect(self._count_time)
        for keys, text, call in (
            ("A", "Accept", self.accept),
            ("R", "Reject, then a number for the reason", self.reject),
            ("S", "Skip for now", self.skip),
            ("Ctrl+Z | U", "Undo the last verdict", self.undo),
            ("V", "List my verdicts", self.list_verdicts),
            ("N", "Next summary", partial(self._step, 1)),
            ("P", "Previous summary", partial(self._step, -1)),
            ("Escape", "", self.briefing.dismiss),
            ("C", "Switch between the summary and the collection", self._switch_grids),
        ):
            # A key that is held down must not give verdicts on summaries that nobody has seen.
            add_key(self.content, keys, text, call, repeats=keys in {"S", "N", "P"})

    def _switch_grids(self) -> None:
        (self.picks if self.context.hasFocus() else self.context).setFocus()

    def _go_to(self, summary_id: str) -> None:
        if self.queue.go_to(summary_id):
            self._show_summary()

    def _step(self, by: int) -> None:
        self.queue.step(by)
        self._show_summary()

    def _count_time(self) -> None:
        self._seconds += self._stopwatch.lap()

    def _give(self, summary_id: str, *, accepted: bool, reason: str) -> None:
        if self.queue.go_to(summary_id):
            self._count_time()
            verdict = Verdict(summary_id, self.session.person.id, accepted, reason, self._seconds)
            self.store(member_work.storing_verdict(self.session.project, self.queue.current.task_id, verdict))
            self.queue.give(verdict)
            self._show_summary()

    def _show_summary(self) -> None:
        queue, photos = self.queue, self.work.photos
        summary, before = queue.current, self._images
        self._stopwatch.lap()
        self._seconds, self._images = 0.0, summary.images
        if (task := self.work.tasks[summary.task_id]) is not self._task:
            self._show_task(task)
        for position in self.context.visible():
            if self.context.photos[position].id in (*before, *summary.images):
                self.context.viewport().update(self.context.cell_rect(position))
        self.picks.set_photos([photos[image] for image in summary.images])
        self.simulated.setVisible(summary.simulated)
        self.position.setText(f"{queue.place + 1:,} of {len(queue.summaries):,}  ·  {queue.left:,} left")
        verdict = queue.verdicts.get(summary.id)
        self.own_verdict.setText(f"Your verdict: {verdict.worded}" if verdict else "")
        self.undo_button.setEnabled(queue.can_undo)
        coming = [photos[image] for at in queue.coming(_PREFETCHED) for image in queue.summaries[at].images]
        self.session.loader.prefetch(coming, PreviewSize.THUMBNAIL)
        if queue.left:
            self.hide_finished()
        else:
            self._say_why_nothing_is_left("Every summary of this collection has your verdict")

    def _show_task(self, task: Task) -> None:
        self._task = task
        self.title.setText(task.title)
        seen = set(task.seen)
        self.context.set_photos(sorted(self.work.photos.values(), key=lambda photo: photo.id not in seen))
        least, most = _CONTEXT_WIDTHS
        self.context.set_tile_width(min(most, max(least, math.isqrt(_CONTEXT_AREA // len(self.work.photos)))))
        self.context_title.setText(f"The collection, {counted(len(self.work.photos), 'photo')}")

    def _say_why_nothing_is_left(self, heading: str) -> None:
        if held_back := self.work.held_back:
            detail = f"Another {held_back:,} will be shown once you have answered their tasks yourself."
            self.show_finished(heading, detail, self.step_to("Pick", Role.SUMMARIZER, "Pick"))
        else:
            step = self.step_to("Gold", Role.LEAD, "See the gold")
            self.show_finished(heading, "Summaries appear here as they are submitted.", step)

    def _pick_tile(self, photo: Photo) -> Tile:
        return Tile(badge=str(self._images.index(photo.id) + 1))

    def _context_tile(self, photo: Photo) -> Tile:
        if photo.id in self._images:
            return Tile(badge=self._pick_tile(photo).badge, marked=True)
        return Tile(badge="seen" if self._task and photo.id in self._task.seen else "")
