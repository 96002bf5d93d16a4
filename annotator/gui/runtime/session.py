"""One person's open project: what the workspaces share."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from annotator.gui.runtime.activity import Activity, Job
from annotator.gui.runtime.background import in_background
from annotator.gui.runtime.change_watcher import ChangeWatcher, Poll, Refresher
from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.runtime.writes import WriteQueue
from annotator.progress import Progress
from annotator.store import concepts, packets, photos
from annotator.store.project import Project
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.project.people import Person, Role
from annotator.study.project.photos import Collection
from annotator.workflows.project import folders
from annotator.workflows.project.backups import try_back_up
from annotator.workflows.project.previews import previews_of
from annotator.workflows.project.unsaved_work import UnsavedWork

T = TypeVar("T")
_LEAST_HEAD_START_SECONDS, _MOST_HEAD_START_SECONDS = 0.2, 2.0
_SECONDS_BETWEEN_CHECKS = 0.02


def _recovery_log_keeper(packet: Project) -> Callable[[], None]:
    from annotator.workflows.team.packets.recovery_log import RecoveryLog

    return RecoveryLog(packet).sync


class Session(QObject):
    changed = Signal(object)
    """Something in the project changed. Carries the workspace that did it, or None."""
    changed_elsewhere = Signal()
    """Another person or program has changed the project."""
    collection_chosen = Signal()
    workspace_requested = Signal(str, str)

    def __init__(self, project: Project, person: Person, activity: Activity, parent: QObject) -> None:
        super().__init__(parent)
        self.project = project
        self.person = person
        self.activity = activity
        self.is_packet = packets.address(project) is not None
        self.loader = PhotoLoader(previews_of(project), self)
        self.writes = WriteQueue(self, _recovery_log_keeper(project)) if self.is_packet else WriteQueue(self)
        self.writes.refused.connect(activity.fail)
        self.vocabulary: Vocabulary = concepts.vocabulary(project)
        self.collections: list[Collection] = photos.all_collections(project)
        self.collection: Collection = self.collections[0]
        self.labelling: Job | None = None
        self._labelling_next: Callable[[], None] | None = None
        self.refresher = Refresher(project, activity, self)
        self.refresher.request()
        self.changed.connect(self.refresher.request)
        self._watcher = watcher = ChangeWatcher(project, person.id, self._is_busy, self)
        watcher.polled.connect(self._after_poll)
        watcher.changed.connect(self._follow_others)
        watcher.lost.connect(activity.fail)
        watcher.recovered.connect(self._recover)
        self.writes.changed.connect(watcher.note_edit)
        self.changed.connect(watcher.note_change)
        self.writes.use_unsaved_work_file(UnsavedWork(project, person), self.reload)

    def choose_collection(self, collection: Collection) -> None:
        if collection != self.collection:
            self.collection = collection
            self.collection_chosen.emit()

    def show_workspace(self, name: str, subject: str = "") -> None:
        """Show a workspace, and pass `subject` to its `go_to_subject`."""
        self.workspace_requested.emit(name, subject)

    def announce_change(self, source: QObject | None = None) -> None:
        """Have every workspace but `source` read the project again, when it is next shown."""
        self.changed.emit(source)

    def reload(self) -> None:
        """Read the collections and the vocabulary again, and tell every workspace."""
        self.adopt(concepts.vocabulary(self.project), photos.all_collections(self.project))
        self.loader.forget_problems()
        self.announce_change()

    def adopt(self, vocabulary: Vocabulary, collections: list[Collection]) -> None:
        self.vocabulary, self.collections = vocabulary, collections
        self.collection = next(each for each in collections if each.id == self.collection.id)

    def run_job(
        self,
        title: str,
        work: Callable[[Progress], T],
        on_done: Callable[[T], object] | None = None,
        *,
        on_end: Callable[[], object] | None = None,
    ) -> Job:
        """Start a job on the project, once the edits made before it are stored."""

        def after_edits(progress: Progress) -> T:
            while self.writes.unsaved:
                progress(f"{title}, once your edits are saved", 0, 0)
                time.sleep(_SECONDS_BETWEEN_CHECKS)
            return work(progress)

        return self.activity.run_job(self, title, after_edits, on_done, on_end=on_end)

    def check_folders(self) -> None:
        """Pick up photos that were added, renamed or edited while the project was closed."""

        def check(progress: Progress) -> str:
            self._wait_for_first_screen(progress)
            try_back_up(self.project, "on opening", self.activity.fail)
            return folders.refresh(self.project, progress)

        def show(found: str) -> None:
            if found:
                self.reload()
                self._notify_of_photo_changes(found)

        self.run_job("Checking photos", check, show)

    def relink(self, collection: Collection, folder: Path) -> None:
        relink = partial(folders.relink, self.project, collection, folder)
        self.run_job("Relinking", relink, self._notify_of_photo_changes, on_end=self.reload)

    def add_folders(self, paths: Sequence[Path]) -> None:
        def show_and_label(added: list[Collection]) -> None:
            self.collection = added[0]
            self.reload()
            self.label_photos()

        self.run_job("Adding photos", partial(folders.add_folders, self.project, paths), show_and_label)

    def label_photos(self, labeller: str | None = None) -> None:
        """Read the folders, then label what is new."""
        if self.labelling:
            self._labelling_next = partial(self.label_photos, labeller)
            self.activity.notify("Other photos are being labelled. These follow when they are done.")
            return

        def work(progress: Progress) -> str:
            from annotator.workflows.labels.labelling import read_and_label

            read_and_label(self.project, labeller, progress=progress, notify=self.activity.notify)
            return folders.left_out_notice(self.project)

        def report(left_out: str) -> None:
            if self._labelling_next:
                QTimer.singleShot(0, self, self._labelling_next)
            if left_out:
                self.activity.notify(f"{left_out} Project ▸ Skipped files says why.")

        def end() -> None:
            self.labelling = self._labelling_next = None
            self.reload()

        self.labelling = self.run_job("Labelling", work, report, on_end=end)
        self.announce_change()

    def screen_with_siglip(self) -> None:
        """Add scores that only the privacy rule reads."""
        from annotator.workflows.labels.labelling import screen_with_siglip

        self.run_job(
            "Screening",
            lambda progress: screen_with_siglip(self.project, progress=progress, notify=self.activity.notify),
            on_end=self.reload,
        )

    def _notify_of_photo_changes(self, found: str) -> None:
        if found:
            is_lead = Role.LEAD in self.person.roles
            self.activity.notify(f"{found} Ctrl+L labels those that are new or edited." if is_lead else found)

    def _wait_for_first_screen(self, progress: Progress) -> None:
        """Wait until the screen has its data and photos, since reading a whole folder takes every core."""
        started = time.monotonic()
        while (waited := time.monotonic() - started) < _MOST_HEAD_START_SECONDS:
            if waited > _LEAST_HEAD_START_SECONDS and not (self.loader.busy or self.activity.is_reading):
                return
            progress("Opening", 0, 0)
            time.sleep(_SECONDS_BETWEEN_CHECKS)

    def _is_busy(self) -> bool:
        """Whether the person is in the middle of something that others' changes must not disturb."""
        return bool(
            self.writes.unsaved
            or self.activity.jobs
            or QApplication.activeModalWidget()
            or QApplication.activePopupWidget()
            or QApplication.mouseButtons() != Qt.MouseButton.NoButton
        )

    def _after_poll(self, has_changed: bool) -> None:
        if has_changed and Role.LEAD in self.person.roles:
            self.refresher.request()
        if self.project.file is None:
            self.loader.forget_problems()  # a preview may have been out of reach, or not sent yet

    def _follow_others(self, poll: Poll, photos_changed: bool) -> None:
        """React to others' changes: at once if photos came or went, or else when a screen is next shown."""
        self.adopt(poll.vocabulary, poll.collections)
        if photos_changed:
            self.announce_change()
        else:
            self.changed_elsewhere.emit()

    def _recover(self) -> None:
        self.activity.dismiss()
        self.activity.notify(f"{self.project.name} can be reached again.")
        self.writes.retry()
        self.refresher.request()

    def close(self) -> None:
        for each in (self, self._watcher, self.refresher):
            each.blockSignals(True)
        self.loader.close()
        self.project.close()
        project, refresher, fail = self.project, self.refresher, self.activity.fail

        def closing() -> None:
            if refresher.is_due:
                with project:
                    # A server's members read the stored consensus. A file's readers compute it themselves.
                    refresher.run(quick=project.file is not None)
            try_back_up(project, "on closing", fail)

        in_background(self.activity, closing, lambda _: None, self.activity.fail)
        self.deleteLater()
