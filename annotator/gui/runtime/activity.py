"""Long jobs and messages. The window's footer shows them."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from annotator.gui.runtime.background import dispatcher, in_background
from annotator.progress import CancelledError, Progress

T = TypeVar("T")
_SECONDS_BEFORE_ESTIMATE = 1.5
_logger = logging.getLogger(__name__)


class Job:
    """The progress of one long job. The working thread writes it, and the window reads it."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.stage, self.done, self.total = title, 0, 0
        self.cancelled = False
        self.abandoned = False
        """The screen that started it is gone, so its result is dropped."""
        self.overtaken = False
        """A newer job replaces it, so its failure or cancellation is not reported."""
        self.started = time.monotonic()
        self.future: Future[Any] = Future()
        self._first_step: tuple[float, int] | None = None

    def cancel(self) -> None:
        self.cancelled = True

    def report(self, stage: str, done: int, total: int) -> None:
        if self.cancelled:
            raise CancelledError
        if stage != self.stage:
            self._first_step = None
        elif self._first_step is None and done > self.done:
            # The pace is taken from here, since the first step also pays for setting up.
            self._first_step = (time.monotonic(), done)
        self.stage, self.done, self.total = stage, done, total

    def seconds_left(self) -> float | None:
        since, done_then = self._first_step or (0.0, self.done)
        elapsed = time.monotonic() - since
        if not self.total or self.done <= done_then or elapsed < _SECONDS_BEFORE_ESTIMATE:
            return None
        return elapsed * (self.total - self.done) / (self.done - done_then)


class Activity(QObject):
    noticed = Signal(str)
    failed = Signal(str)
    dismissed = Signal()
    jobs_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self._failed_at = ""

    @property
    def is_reading(self) -> bool:
        """Whether any background work other than a job, such as a screen's read, is under way."""
        return dispatcher().unanswered > len(self.jobs)

    def notify(self, text: str) -> None:
        """Show a notice in the footer for a few seconds. Safe from any thread."""
        self.noticed.emit(text)

    def fail(self, text: str, *, at: str = "") -> None:
        """Show an error until it is dismissed, or until the action named by `at` is tried again."""
        self._failed_at = at
        self.failed.emit(text)

    def try_again(self, at: str) -> None:
        if at == self._failed_at:
            self.dismiss()

    def dismiss(self) -> None:
        self._failed_at = ""
        self.dismissed.emit()

    def run_job(
        self,
        owner: QObject,
        title: str,
        work: Callable[[Progress], T],
        on_done: Callable[[T], object] | None = None,
        *,
        on_end: Callable[[], object] | None = None,
    ) -> Job:
        """Run `work` with a progress bar and Cancel. `on_end` is called however the job ends.

        The title is logged, so it must not hold anything that a user typed.
        """
        job = Job(title)
        self.try_again(title)

        def attempt() -> list[T]:
            try:
                return [work(job.report)]
            except CancelledError:
                return []

        def end(answers: list[T], failure: str = "") -> None:
            ending = "failed" if failure else "done" if answers else "cancelled"
            _logger.info("%s: %s after %.2f s", title, ending, time.monotonic() - job.started)
            self.jobs.remove(job)
            self.jobs_changed.emit()
            if failure and not job.overtaken:
                self.fail(failure, at=title)
            elif not (answers or job.overtaken or job.abandoned):
                self.notify(f"{title}: cancelled.")
            if isValid(owner) and not job.abandoned:
                if on_done and answers:
                    on_done(answers[0])
                if on_end:
                    on_end()

        job.future = in_background(self, attempt, end, lambda failure: end([], failure))
        self.jobs.append(job)
        self.jobs_changed.emit()
        return job

    def stop_jobs(self) -> None:
        """Cancel every job, and wait until each has let go of its files. No result is delivered."""
        for job in self.jobs:
            job.cancelled = job.abandoned = True
        wait([job.future for job in self.jobs])


class LatestJob(QObject, Generic[T]):
    """Runs one job at a time. A request cancels the one that runs, and takes its place."""

    def __init__(
        self,
        owner: QObject,
        activity: Activity,
        title: str,
        on_done: Callable[[T], object],
        on_stopped: Callable[[], object] = lambda: None,
    ) -> None:
        """`on_stopped` is called after a failure, or when the user cancels."""
        super().__init__(owner)
        self._activity, self._title, self._on_done, self._on_stopped = activity, title, on_done, on_stopped
        self._job: Job | None = None
        self._waiting: Callable[[Progress], T] | None = None

    def request(self, work: Callable[[Progress], T] | None) -> None:
        """Replace the running job with `work`. None just cancels it."""
        if self._job:
            self._job.cancelled = self._job.overtaken = True
            self._waiting = work
        elif work:
            self._start(work)

    def _start(self, work: Callable[[Progress], T]) -> None:
        answers: list[T] = []

        def end() -> None:
            waiting, self._job, self._waiting = self._waiting, None, None
            if job.overtaken:
                self.request(waiting)
            elif answers:
                self._on_done(answers[0])
            else:
                self._on_stopped()

        job = self._job = self._activity.run_job(self, self._title, work, answers.append, on_end=end)
