"""The Pick screen: the task's instruction, the whole collection, and the tray of picks."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from annotator.errors import UserError
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import column, label, row, shrinkable
from annotator.gui.widgets.guidance import Banner
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.photo_grid import PhotoGrid, SizeSlider
from annotator.gui.widgets.theme import GAP
from annotator.gui.widgets.tiles import Tile
from annotator.gui.workspaces.gold.assigned_work import AssignedWorkspace
from annotator.gui.workspaces.gold.pick.panels import TaskChooser, TrayPanel
from annotator.study.gold.tray import BarredError, Tray
from annotator.study.project.people import Role
from annotator.study.project.photos import Photo
from annotator.study.project.progress import Stopwatch
from annotator.workflows.gold import member_work
from annotator.workflows.gold.member_work import Picking

_WORTH_STORING_SECONDS = 5


class PickWorkspace(AssignedWorkspace[Picking]):
    role = Role.SUMMARIZER

    def __init__(self, session: Session) -> None:
        super().__init__(session, member_work.read_picking, member_work.has_open_tasks)
        self.trays: list[Tray] = []
        self.tray: Tray | None = None
        self._photos: dict[int, Photo] = {}
        self._edited: dict[int, Tray] = {}
        """These outrank what is read from the project, since their writes may still be waiting."""
        self._stopped: int | None = None
        self._stopwatch: Stopwatch | None = None
        """Runs while the workspace is on the screen."""
        self._unstored_seconds = 0.0
        self.instruction = shrinkable(label(role="heading", wrap=True))
        self.tasks, self.notice = TaskChooser(), Banner()
        self.grid = PhotoGrid(session.loader, "The collection")
        self.grid.tile_of = self._tile
        self.photo_size = SizeSlider(self.grid, "pick/tile")
        self.panel = TrayPanel(session.loader, self._move_to, self._remove, self.submit)
        top = row((self.instruction, 1), label("Size", "faint"), self.photo_size, self.tasks, spacing=2 * GAP)
        parts = top, self.briefing, self.finished, (self.grid, 1), self.notice, self.panel
        self.content.setLayout(column(*parts, margin=(2 * GAP, GAP, 2 * GAP, GAP)))
        self.content.setFocusProxy(self.grid)
        self.grid.clicked.connect(self._toggle)
        self.grid.current_changed.connect(self._follow_grid)
        self.grid.verticalScrollBar().valueChanged.connect(self._count_time)
        self.tasks.activated.connect(lambda place: self._take_up(self.trays[place]))
        self._add_keys()

    def show_work(self, work: Picking, *, same_collection: bool) -> None:
        self._save_time_spent()
        before = self.tray if same_collection else None
        self.trays, self.tray = work.trays, None
        self._photos = work.photos
        for tray in self.trays:
            if edited := self._edited.get(tray.task.id):
                tray.carry_on_from(edited)
        if not self.trays:
            self.pages.show_page(self.empty)
            step = self.step_to("Gold", Role.LEAD, "Design tasks")
            detail = (
                "Tasks are designed in Gold. If others have answered them all, reassign one there."
                if step
                else "Your tasks appear here once the lead has made them."
            )
            self.show_finished("No task for you in this collection", detail, step)
            return
        same = next((each for each in self.trays if before and each.task.id == before.task.id), None)
        begun = sorted(self.trays, key=lambda each: (each.is_done, not each.picks.images))
        self._take_up(same or begun[0], from_the_top=same is None)
        self.pages.show_page(self.content)

    def forget_edits(self) -> None:
        self._edited.clear()
        self.tray = None
        super().forget_edits()

    def submit(self) -> None:
        if (tray := self.tray) and self._edit(tray.submit, submitted=True):
            at = self.trays.index(tray)
            if waiting := [each for each in self.trays[at:] + self.trays[:at] if not each.is_done]:
                self._take_up(waiting[0])
            held = " It waits for the lead's ruling." if tray.picks.disputed else ""
            self.session.activity.notify(f"Task {at + 1} is submitted.{held}")

    def leave(self) -> None:
        self._save_time_spent()
        self._stopwatch = None

    def showEvent(self, event: QShowEvent) -> None:
        self._stopwatch = Stopwatch()
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.leave()

    def _add_keys(self) -> None:
        content, places = self.content, self.panel.places
        add_key(self.grid, "Return | Enter", "Pick the photo, or put it back", self._toggle, repeats=False)
        self.panel.add_keys(content)
        add_key(
            content,
            "T",
            "Switch between the collection and the tray",
            lambda: (self.grid if places.hasFocus() else places).setFocus(),
        )
        add_key(content, "Ctrl+Return | Ctrl+Enter", "Submit", self.submit, repeats=False)
        add_key(content, "D", "Dispute the label that stopped a pick", self._dispute)
        add_key(content, "Escape", "", self._dismiss)
        add_key(content, "N", "Next task", lambda: self._step(1))
        add_key(content, "P", "Previous task", lambda: self._step(-1))
        self.photo_size.add_keys(content)

    def _take_up(self, tray: Tray, *, from_the_top: bool = True) -> None:
        self._save_time_spent()
        self.tray, self._stopwatch = tray, Stopwatch() if self.isVisible() else None
        self.instruction.setText(tray.task.instruction)
        self.grid.set_photos(tray.task.arranged(self._photos))
        if from_the_top:
            self.grid.set_current(0)
        self._show_tray()

    def _save_time_spent(self) -> None:
        """Store the time spent on the task since its last edit."""
        self._count_time()
        if (tray := self.tray) and not tray.is_done and self._unstored_seconds >= _WORTH_STORING_SECONDS:
            self._store(tray)
        self._unstored_seconds = 0

    def _count_time(self) -> None:
        if self.tray and self._stopwatch:
            self.tray.spend(seconds := self._stopwatch.lap())
            self._unstored_seconds += seconds

    def _step(self, by: int) -> None:
        if self.tray:
            self._take_up(self.trays[(self.trays.index(self.tray) + by) % len(self.trays)])

    def _toggle(self) -> None:
        if (tray := self.tray) and (photo := self.grid.current_photo):
            self._edit(lambda: tray.toggle(photo.id))
            self._follow_grid()

    def _remove(self) -> None:
        if (tray := self.tray) and (photo := self.panel.places.current_photo):
            self._edit(lambda: tray.toggle(photo.id))

    def _move_to(self, to: int) -> None:
        places = self.panel.places
        if (tray := self.tray) and 0 <= to < len(places.photos):
            self._edit(lambda: tray.move(places.current, to))
            places.set_current(to)

    def _dismiss(self) -> None:
        self.briefing.dismiss()
        self._show_tray()

    def _dispute(self) -> None:
        if (tray := self.tray) and (image_id := self._stopped) is not None:
            self._edit(lambda: tray.dispute(image_id))
            self._follow_grid()

    def _edit(self, change: Callable[[], None], *, submitted: bool = False) -> bool:
        """Make the change and store it, or say why the task's rules stop it."""
        assert self.tray
        self._count_time()
        try:
            change()
        except BarredError as stop:
            self._stopped = stop.image_id
            dispute = "Dispute that, and pick it (D)", self._dispute
            self.notice.say(str(stop), dispute, ("Leave it (Esc)", self._show_tray))
            # The banner takes its room from the grid, once it is laid out.
            QTimer.singleShot(0, self, lambda: self.grid.set_current(self.grid.current))
            return False
        except UserError as stop:
            self._stopped = None
            self.notice.say(str(stop))
            return False
        self._store(self.tray, submitted=submitted)
        self._show_tray()
        return True

    def _store(self, tray: Tray, *, submitted: bool = False) -> None:
        self._edited[tray.task.id] = tray
        self._unstored_seconds = 0
        write = member_work.storing_tray(self.session.project, self.session.person, tray, submitted=submitted)
        self.store(write, announce=submitted)

    def _show_tray(self) -> None:
        if not (tray := self.tray):
            return
        self._stopped = None
        self.notice.say(tray.request)
        self.panel.show_tray(tray, self._photos)
        self.grid.redraw()
        self.tasks.show_trays(self.trays, tray)
        if all(each.is_done for each in self.trays):
            step = self.step_to("Verify", Role.VERIFIER, "Verify")
            self.show_finished(
                "Every task of this collection is submitted", "You can still change them.", step
            )
        else:
            self.hide_finished()

    def _follow_grid(self) -> None:
        """If the photo selected in the collection is a pick, select it in the tray too."""
        self._count_time()
        if (photo := self.grid.current_photo) in self.panel.places.photos:
            self.panel.places.set_current(self.panel.places.photos.index(photo))

    def _tile(self, photo: Photo) -> Tile:
        if not (tray := self.tray):
            return Tile()
        if photo.id in tray.picks.images:
            return Tile(badge=self.panel.badge(photo), marked=True)
        if photo.id in tray.task.seen:
            return Tile(badge="seen")
        if bars := tray.task.bars_on(photo.id):
            return Tile(badge="barred", dimmed=True, tip=bars[0].explanation)
        return Tile()
