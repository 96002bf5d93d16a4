"""Run work on other threads, and deliver its results on the window's thread."""

import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import Any, Generic, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from annotator.errors import describe
from annotator.logs import log_unexpected

T = TypeVar("T")
OnError = Callable[[str], None]
_COLLECT_MS = 40
_FEWEST_TO_COLLECT = 700
_IDLE_TICKS_IN_BACKGROUND = 5000 // _COLLECT_MS
_IDLE_TICKS_IN_FRONT = 60_000 // _COLLECT_MS


class _Dispatcher(QObject):
    """Runs posted calls, and the garbage collector, on the window's thread. It outlives every widget."""

    posted = Signal(object)
    unexpected_error = Signal(str)
    """Carries the details for a bug report."""

    def __init__(self) -> None:
        super().__init__()
        self.pool = ThreadPoolExecutor(8, thread_name_prefix="pickset")
        self.unanswered = 0
        self.posted.connect(self._run, Qt.ConnectionType.QueuedConnection)
        # Python collects garbage on whichever thread is running, but only this one may delete Qt objects.
        gc.disable()
        self._idle_ticks = 0
        self._collector = QTimer(self, interval=_COLLECT_MS)
        self._collector.timeout.connect(self._collect)
        self._collector.start()

    def _run(self, call: Callable[[], None]) -> None:
        call()

    def _collect(self) -> None:
        """Collect young objects often. A full collection can take 100 ms, so it waits for an idle spell."""
        self._idle_ticks += 1
        in_use = QGuiApplication.applicationState() == Qt.ApplicationState.ApplicationActive
        is_idle = self._idle_ticks > (_IDLE_TICKS_IN_FRONT if in_use else _IDLE_TICKS_IN_BACKGROUND)
        if gc.get_count()[0] > _FEWEST_TO_COLLECT:
            self._idle_ticks = 0
            gc.collect(1)
        elif is_idle and gc.get_count()[2] > gc.get_threshold()[2]:
            gc.collect()


@cache
def dispatcher() -> _Dispatcher:
    """Return the one dispatcher. The first call must come from the window's thread."""
    return _Dispatcher()


def post(owner: QObject, call: Callable[[], object]) -> None:
    """Run `call` on the window's thread, unless `owner` is deleted first. Safe from any thread."""
    dispatcher().posted.emit(lambda: shiboken6.isValid(owner) and call())


def explain(error: BaseException) -> str:
    """Return the message for an error. An unexpected error is also logged, and shown in a dialog."""
    if message := describe(error):
        return message
    dispatcher().unexpected_error.emit(log_unexpected(error))
    return f"Unexpected error in Pickset ({type(error).__name__}: {error}). Saved work is safe."


def in_background(
    owner: QObject, work: Callable[[], T], on_done: Callable[[T], object], on_error: OnError
) -> "Future[None]":
    """Run `work`, which must touch no widget, on another thread."""
    shared = dispatcher()

    def answer(deliver: Callable[[Any], object], outcome: object) -> None:
        shared.unanswered -= 1
        if shiboken6.isValid(owner):
            deliver(outcome)

    # The future does not hold the result: a job's reference cycle would keep it in memory.
    def run() -> None:
        try:
            call = partial(answer, on_done, work())
        except BaseException as error:
            call = partial(answer, lambda failure: on_error(explain(failure)), error)
        shared.posted.emit(call)

    shared.unanswered += 1
    return shared.pool.submit(run)


class Latest(QObject, Generic[T]):
    """Runs one request at a time in the background, and skips all waiting requests but the newest.

    An answer that a newer request has overtaken is dropped, unless `every_answer`: a moving slider wants
    each answer that it can get, a change of collection only the last.
    """

    def __init__(
        self, owner: QObject, on_done: Callable[[T], object], on_error: OnError, *, every_answer: bool = False
    ) -> None:
        super().__init__(owner)
        self._on_done, self._on_error, self._every_answer = on_done, on_error, every_answer
        self._waiting: Callable[[], T] | None = None
        self.busy = False
        # Breaks the reference cycle, so that a closed dialog frees its data before the next full collection.
        state = vars(self)
        self.destroyed.connect(lambda: state.update(_on_done=None, _on_error=None, _waiting=None))

    def request(self, work: Callable[[], T]) -> None:
        if self.busy:
            self._waiting = work
            return
        self.busy = True
        in_background(
            self,
            work,
            lambda value: self._answered(self._on_done, value),
            lambda message: self._answered(self._on_error, message),
        )

    def _answered(self, deliver: Callable[[Any], object], value: object) -> None:
        self.busy = False
        waiting, self._waiting = self._waiting, None
        if waiting:
            self.request(waiting)
        if self._every_answer or not waiting:
            deliver(value)
