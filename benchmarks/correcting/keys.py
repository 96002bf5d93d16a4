"""Holding a key down in a window, the same way for Pickset and labelme. Needs only PySide6."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

REPEAT_SECONDS = 1 / 30


def run_until(condition: Callable[[], object], seconds: float = 120) -> None:
    """Looks after every event, since the waits here are too short for the ticks of `window_probe`."""
    deadline = time.perf_counter() + seconds
    ticks = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    ticks.start()
    while not condition():
        if time.perf_counter() > deadline:
            raise TimeoutError("the window never got there")
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def run_for(seconds: float) -> None:
    end = time.perf_counter() + seconds
    run_until(lambda: time.perf_counter() >= end)


def hold(window: QWidget, key: Qt.Key, is_painted: Callable[[int], object], presses: int) -> list[float]:
    """The seconds from each press until its photo is painted.

    A press is due 1/30 s after the one before, or as soon as that one's photo is painted if that is later.
    The time counts from when it is due, so a window that is busy then is charged for it.
    """
    run_for(1)
    waits, due = [], time.perf_counter()
    for number in range(1, presses + 1):
        run_for(due - time.perf_counter())
        QTest.keyClick(window.focusWidget() or window, key)
        run_until(lambda number=number: is_painted(number))
        painted = time.perf_counter()
        waits.append(painted - due)
        due = max(due + REPEAT_SECONDS, painted)
    return waits
