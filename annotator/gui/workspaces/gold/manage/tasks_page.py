"""A collection's tasks, and for the chosen one its summaries and how often each photo was picked."""

from collections import Counter
from collections.abc import Callable
from operator import attrgetter

from PySide6.QtWidgets import QDialog, QStackedWidget, QWidget

from annotator.gui.runtime.activity import LatestJob
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, button, column, label, panel, row, shrinkable
from annotator.gui.widgets.dialog import ask
from annotator.gui.widgets.guidance import EmptyState
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.gui.widgets.row_table import Column, RowTable, TableRow
from annotator.gui.widgets.theme import GAP
from annotator.gui.widgets.tiles import Tile
from annotator.gui.workspaces.gold.manage.proposals import ProposalsDialog
from annotator.gui.workspaces.gold.manage.summary_rows import SummaryRows, summary_row
from annotator.gui.workspaces.gold.manage.task_editor import TaskEditor, store_tasks
from annotator.progress import Progress
from annotator.study.gold.agreement import pick_counts
from annotator.study.gold.tasks import Task
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.gold import tasks
from annotator.workflows.gold.review import GoldReview, TaskReview

_LIST_WIDTH = 440


class TasksPage(QWidget):
    def __init__(self, session: Session, reassign: Callable[[Task], object]) -> None:
        super().__init__()
        self._session = session
        self._review: GoldReview | None = None
        self._counts: Counter[int] = Counter()
        self._reading_labels: LatestJob[Callable[[], None]] = LatestJob(
            self, session.activity, "Reading the labels", lambda open_dialog: open_dialog()
        )
        columns = [Column("Task"), Column("Gold", 48), Column("Status", 152)]
        self.table = RowTable("Tasks", columns, _row, key=attrgetter("task.id"))
        self.title = shrinkable(label(role="heading", wrap=True))
        self.facts = shrinkable(label(role="faint", wrap=True))
        self.summaries, self.nothing = SummaryRows(session.loader), EmptyState()
        self.picked = PhotoGrid(session.loader, "How often each photo was picked")
        self.picked.set_tile_width(128)
        self.picked.tile_of = self._tile
        self.picked.clicked.connect(self.picked.enlarge)
        self.views = QStackedWidget()
        for view in (self.summaries, self.picked, self.nothing):
            self.views.addWidget(view)
        self.counts_button = button("Pick counts (C)", self._show_task, tip="How often each photo was picked")
        self.counts_button.setCheckable(True)
        self.edit_button, self.remove_button = button("Edit… (E)", self.edit), button("Remove", self.remove)
        self.reassign_button = button("Reassign (R)", lambda: reassign(self.chosen.task))
        self.reassign_button.setToolTip(
            "Give its unfinished work to other people, or ask for one more summary"
        )
        adding = row(button("Propose tasks… (P)", self.propose), button("Write one… (W)", self.write))
        side = panel(column((self.table, 1), adding), width=_LIST_WIDTH)
        actions = row(self.counts_button, STRETCH, self.reassign_button, self.edit_button, self.remove_button)
        self.setLayout(
            row(side, (column(self.title, self.facts, (self.views, 1), actions), 1), spacing=2 * GAP)
        )
        self.setFocusProxy(self.table)
        self.table.moved.connect(self._show_task)
        for keys, text, call in (
            ("C", "Switch between the summaries and the pick counts", self.counts_button.click),
            ("E", "Edit the task", self.edit_button.click),
            ("Delete", "Remove the task", self.remove_button.click),
            ("R", "Reassign the task's unfinished work", self.reassign_button.click),
        ):
            add_key(self, keys, text, call, repeats=False)

    @property
    def chosen(self) -> TaskReview:
        assert self.table.chosen
        return self.table.chosen

    def show_review(self, review: GoldReview) -> None:
        self._review = review
        self.table.set_items(review.tasks)

    def propose(self) -> None:
        self._open(lambda planner: ProposalsDialog(self._session, planner, self))

    def write(self) -> None:
        self._open_editor(Task(0, self._session.collection.id))

    def edit(self) -> None:
        self._open_editor(self.chosen.task)

    def remove(self) -> None:
        session, task = self._session, self.chosen.task

        def remove() -> None:
            session.writes.submit(lambda: tasks.remove_task(session.project, task), session.announce_change)

        ask(
            self,
            f"Remove this task?\n{task.title}",
            "Drafts that people have begun go with it.",
            "Remove",
            remove,
        )

    def _open_editor(self, task: Task) -> None:
        session, collection = self._session, self._session.collection

        def store(made: tasks.Proposal) -> None:
            store_tasks(session, collection, [made.task])

        self._open(lambda planner: TaskEditor(session, planner, task, self, store))

    def _open(self, make_dialog: Callable[[tasks.TaskPlanner], QDialog]) -> None:
        project, collection = self._session.project, self._session.collection

        def read(progress: Progress) -> Callable[[], None]:
            planner = tasks.TaskPlanner(project, collection)
            return lambda: make_dialog(planner).open()

        self._reading_labels.request(read)

    def _show_task(self) -> None:
        assert self._review
        (record, _, photos), chosen = self._review, self.chosen
        self.title.setText(chosen.task.title)
        self.facts.setText(_facts(chosen, simulated=not record.human(chosen.task)))
        self.summaries.set_rows([summary_row(each, record, photos) for each in chosen.on_record], record)
        self._counts = pick_counts(chosen.summaries)
        if self.counts_button.isChecked():
            self.picked.set_photos(sorted(photos.values(), key=lambda photo: -self._counts[photo.id]))
        self.nothing.say("No summary yet", f"Summarizers are asked: {chosen.task.instruction}")
        view = self.picked if self.counts_button.isChecked() else self.summaries
        self.views.setCurrentWidget(view if chosen.on_record else self.nothing)
        for control in (self.edit_button, self.remove_button):
            control.setEnabled(not chosen.on_record)
            control.setToolTip("This task has answers. Write a new one." if chosen.on_record else "")

    def _tile(self, photo: Photo) -> Tile:
        times = self._counts[photo.id]
        return Tile(badge=f"{times} of {len(self.chosen.summaries)}" if times else "", dimmed=not times)


def _row(review: TaskReview) -> TableRow:
    return review.task.short_title, f"{review.gold:,}", review.outstanding


def _facts(review: TaskReview, *, simulated: bool) -> str:
    task = review.task
    noun = "simulated " if simulated and review.summaries else ""
    made = counted(len(review.summaries), f"{noun}summary", f"{noun}summaries")
    facts = [f"{made} of {counted(task.size, 'photo')}"]
    if task.barred:
        facts.append(f"{counted(len(task.barred), 'photo')} barred")
    if overlap := review.overlap:
        facts.append(f"any two share {overlap.shared:.0%} ({overlap.by_chance:.0%} by chance)")
    return "  ·  ".join(facts)
