"""Work off the window's thread, with answers delivered back on it."""

import gc
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from typing import Any, Generic, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from annotator.errors import describe

T = TypeVar("T")
OnError = Callable[[str], None]
_COLLECT_MS = 40
_FEWEST_TO_COLLECT = 700
_CALM_TICKS = 5000 // _COLLECT_MS
_AWAY_TICKS = 60_000 // _COLLECT_MS


class _Courier(QObject):
    """Lives on the window's thread, and outlives every widget."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.pool = ThreadPoolExecutor(8, thread_name_prefix="pickset")
        self.unanswered = 0
        self.posted.connect(self._run, Qt.ConnectionType.QueuedConnection)
        # Python collects garbage on whichever thread is running, and Qt objects must die on their own.
        gc.disable()
        self._calm_ticks = 0
        self._collector = QTimer(self, interval=_COLLECT_MS)
        self._collector.timeout.connect(self._collect)
        self._collector.start()

    def _run(self, call: Callable[[], None]) -> None:
        call()

    def _collect(self) -> None:
        """New objects are walked while they are few. The old can be millions, and wait for a long calm."""
        self._calm_ticks += 1
        in_use = QGuiApplication.applicationState() == Qt.ApplicationState.ApplicationActive
        is_calm = self._calm_ticks > (_AWAY_TICKS if in_use else _CALM_TICKS)
        if gc.get_count()[0] > _FEWEST_TO_COLLECT:
            self._calm_ticks = 0
            gc.collect(1)
        elif is_calm and gc.get_count()[2] > gc.get_threshold()[2]:
            gc.collect()


@cache
def courier() -> _Courier:
    """The first call must come from the window's thread."""
    return _Courier()


def post(owner: QObject, call: Callable[[], object]) -> None:
    """From any thread: make the call on the window's thread, unless `owner` is gone by then."""
    courier().posted.emit(lambda: shiboken6.isValid(owner) and call())


def explain(error: BaseException) -> str:
    if message := describe(error):
        return message
    traceback.print_exception(error)
    return f"Pickset met a fault of its own ({type(error).__name__}: {error}). Saved work is safe."


def in_background(
    owner: QObject, work: Callable[[], T], on_done: Callable[[T], object], on_error: OnError
) -> "Future[None]":
    """Run `work`, which must touch no widget, on another thread."""
    carrier = courier()

    def answer(deliver: Callable[[Any], object], outcome: object) -> None:
        carrier.unanswered -= 1
        if shiboken6.isValid(owner):
            deliver(outcome)

    # The future holds neither the result nor these calls, or a job's cycle would keep them all in memory.
    def run() -> None:
        try:
            call = partial(answer, on_done, work())
        except BaseException as error:
            call = partial(answer, lambda failure: on_error(explain(failure)), error)
        carrier.posted.emit(call)

    carrier.unanswered += 1
    return carrier.pool.submit(run)


class Latest(QObject, Generic[T]):
    """Runs one piece of work at a time; of those that wait, only the newest. Answers come in order.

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
        # Or a closed dialog, and all that it has read, would wait in a cycle for the next full collection.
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
