"""Keeping an open project in step: noticing others' changes, and refreshing its derived state."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.gui.runtime.activity import Activity
from annotator.gui.runtime.background import Latest
from annotator.store import concepts, photos, revisions
from annotator.store.project import Project, StoreError
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.project.photos import Collection

SECONDS_BETWEEN_POLLS = 2.0
REST_FOR_EACH_SECOND_OF_WORK = 10
_LONGEST_REST = 30
_RETRY_MS = 170
_WRITTEN_BY_REFRESH = ("assignments.", "tasks.barred")


class Poll(NamedTuple):
    """The state of a project at one moment."""

    own_work: dict[str, int]
    others: dict[str, int]
    """The revisions of everything but the person's own work."""
    image_ids: frozenset[int]
    vocabulary: Vocabulary
    collections: list[Collection]


class ChangeWatcher(QObject):
    """Polls the revisions of a project file or server. It only reads."""

    polled = Signal(bool)
    """Carries whether the project has changed since the last poll, other than by the person's own work."""
    changed = Signal(object, bool)
    """Carries the `Poll`, and whether photos have come or gone. It waits while `is_busy` says so."""
    lost = Signal(str)
    recovered = Signal()

    def __init__(
        self, project: Project, person_id: int, is_busy: Callable[[], bool], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._project, self._person_id, self._is_busy = project, person_id, is_busy
        self._last: Poll | None = None
        self._announced: Poll | None = None
        self._edited_here = self._overtaken = self._is_lost = False
        self._started = 0.0
        self._polling: Latest[Poll] = Latest(self, self._arrived, self._failed)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._poll)
        self._poll()

    def note_edit(self) -> None:
        """Record that the person made an edit in this window, so that it is not reported as a change."""
        self._edited_here = True

    def note_change(self) -> None:
        """Mark the running poll as out of date, because this window has just changed the project."""
        self._overtaken = True

    def _poll(self) -> None:
        self._started, self._overtaken = time.monotonic(), False
        if not self.signalsBlocked():
            self._polling.request(self._read)

    def _read(self) -> Poll:
        project, last = self._project, self._last
        try:
            with project.snapshot():
                everyone, own = revisions.by_topic(project), revisions.by_topic(project, self._person_id)
            own = {topic: number for topic, number in own.items() if topic.startswith("work.")}
            # Only members depend on what a refresh stores. Everyone else computes it on reading.
            others = {
                topic: rest
                for topic, number in everyone.items()
                if (rest := number - own.get(topic, 0))
                and (project.restricted or not topic.startswith(_WRITTEN_BY_REFRESH))
            }
            same_photos = last and last.others.get("images") == others.get("images")
            image_ids = last.image_ids if last and same_photos else photos.usable_ids(project)
            return Poll(own, others, image_ids, concepts.vocabulary(project), photos.all_collections(project))
        except StoreError as error:
            raise StoreError(f"The connection is lost, and Pickset keeps trying. {error}") from error

    def _arrived(self, poll: Poll) -> None:
        self._timer.start(_rest_ms(self._started))
        last, self._last = self._last, poll
        before = self._announced = self._announced or poll
        if self._is_lost:
            before = self._announced = before._replace(others={})  # so that failed reads are repeated
            self._is_lost = False
            self.recovered.emit()
        self.polled.emit(last is not None and last.others != poll.others)
        if self._overtaken or self._is_busy():
            return
        is_new = before.others != poll.others or (before.own_work != poll.own_work and not self._edited_here)
        self._edited_here, self._announced = False, poll
        if is_new:
            self.changed.emit(poll, before.image_ids != poll.image_ids)

    def _failed(self, message: str) -> None:
        self._timer.start(_rest_ms(time.monotonic()))
        if not self._is_lost:
            self._is_lost = True
            self.lost.emit(message)


class Refresher(QObject):
    """Runs `refresh` in the background soon after it is requested, and rests between runs."""

    refreshed = Signal()

    def __init__(self, project: Project, activity: Activity, parent: QObject) -> None:
        super().__init__(parent)
        self._project, self._activity = project, activity
        self.is_due = False
        self._started = 0.0
        self._running: Latest[bool] = Latest(self, self._ended, activity.fail)
        self._timer = QTimer(self, singleShot=True, interval=_rest_ms(time.monotonic()))
        self._timer.timeout.connect(self._start)

    def request(self) -> None:
        self.is_due = True
        if not (self._timer.isActive() or self._running.busy):
            self._timer.start()

    def run(self, *, quick: bool = False) -> bool:
        """Refresh on the calling thread. A read-only or unreachable project is left as it is."""
        from annotator.workflows.refresh import refresh

        with suppress(StoreError):
            return refresh(self._project, quick=quick)
        return False

    def _start(self) -> None:
        # A screen that is reading may be computing the same values, which are then found in memory.
        if self._activity.is_reading:
            self._timer.start(_RETRY_MS)
        elif not self.signalsBlocked():
            self.is_due, self._started = False, time.monotonic()
            self._running.request(self.run)

    def _ended(self, has_stored: bool) -> None:
        self._timer.setInterval(_rest_ms(self._started))
        if self.is_due:
            self.request()
        if has_stored:
            self.refreshed.emit()


def _rest_ms(started: float) -> int:
    """Return the pause before the next run: a multiple of the time that has passed since `started`."""
    seconds = (time.monotonic() - started) * REST_FOR_EACH_SECOND_OF_WORK
    return round(1000 * min(_LONGEST_REST, max(SECONDS_BETWEEN_POLLS, seconds)))
