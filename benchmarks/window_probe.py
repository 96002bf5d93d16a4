"""The real window, with stopwatches on it."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from annotator.gui.app import make_window
from annotator.gui.background import courier
from annotator.gui.main_window import MainWindow


@contextmanager
def scratch_home() -> Iterator[Path]:
    """A folder that also takes Pickset's caches, so that they start empty."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PICKSET_HOME"] = str(Path(folder, "home"))
        yield Path(folder)


@contextmanager
def shown_window() -> Iterator[MainWindow]:
    window = make_window()
    try:
        yield window
    finally:
        window.close()
        run_until(is_idle)


def is_idle() -> bool:
    return not courier().unanswered


def run_until(condition: Callable[[], object], seconds: float = 600) -> float:
    """Run the event loop until the condition holds. Returns the longest that it was held up, in seconds."""
    loop, ticks = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    started = last = time.perf_counter()
    longest = 0.0

    def tick() -> None:
        nonlocal last, longest
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        if condition() or now - started > seconds:
            loop.quit()

    ticks.timeout.connect(tick)
    ticks.start()
    loop.exec()
    if last - started > seconds:
        raise TimeoutError("the window never got there")
    return longest


def pause(seconds: float) -> None:
    end = time.perf_counter() + seconds
    run_until(lambda: time.perf_counter() >= end)


def act(action: Callable[[], object], done: Callable[[], object] = is_idle) -> tuple[float, float]:
    """The seconds until an action's result is painted, and the longest that the window was held meanwhile."""
    started = time.perf_counter()
    action()
    held = time.perf_counter() - started
    held = max(held, run_until(done))
    painting = time.perf_counter()
    QApplication.processEvents()
    ended = time.perf_counter()
    return ended - started, max(held, ended - painting)
