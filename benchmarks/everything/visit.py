"""Steps in the real window, each timed."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from annotator.gui.shell.main_window import MainWindow
from benchmarks.everything.figures import Figure, Figures
from benchmarks.timing import peak_megabytes
from benchmarks.window_probe import act, is_idle, is_painted, pause, run_until

_SECONDS_TO_REACH_FOR_THE_MOUSE = 1.5
_SECONDS_BETWEEN_STEPS = 0.2


class Visit:
    def __init__(self, window: MainWindow) -> None:
        self.window = window
        self.figures: Figures = {}
        self._failures: list[str] = []
        window.activity.failed.connect(self._failures.append)
        pause(_SECONDS_TO_REACH_FOR_THE_MOUSE)

    def step(self, name: str, action: Callable[[], object], done: Callable[[], object] = is_idle) -> None:
        """The window is watched until all that the action set going has ended."""
        started = time.process_time()
        seconds, held = act(action, done)
        computed = time.process_time() - started
        held = max(held, pause(_SECONDS_BETWEEN_STEPS), run_until(partial(is_painted, self.window)))
        assert not self._failures, self._failures
        self.figures[name] = Figure(seconds, computed, peak_megabytes(), held)

    def open(self, name: str, file: Path) -> Any:
        """Returns Explore, where anyone with every role starts."""
        window: Any = self.window
        opening = partial(window.open_location, str(file))
        self.step(name, opening, lambda: window.session and window.workspace.result)
        return window.workspace

    def choose(self, command: str) -> Any:
        """From the menus. Returns the dialog that opens."""
        next(action for each, action in self.window.menus.actions.items() if each.text == command).trigger()
        return QApplication.activeModalWidget()

    def press(self, key: str) -> None:
        """Do what the key does in the open dialog, or else in the workspace."""
        top = QApplication.activeModalWidget() or self.window.workspace
        shown = (each for each in (top, *top.findChildren(QWidget)) if each.isVisible())
        actions = (action for each in shown for action in each.actions())
        next(action for action in actions if QKeySequence(key) in action.shortcuts()).trigger()

    def key(self, name: str, key: str) -> None:
        self.step(name, partial(self.press, key))

    def go_to(self, name: str) -> Any:
        """Untimed. Returns the workspace."""
        self.window.show_workspace(name)
        run_until(partial(is_painted, self.window))
        pause(_SECONDS_BETWEEN_STEPS)
        return self.window.workspace

    def dismiss(self) -> None:
        while dialog := QApplication.activeModalWidget():
            dialog.close()

    def with_file(self, name: str, file: Path, done: Callable[[], object] = is_idle) -> None:
        """Answer the file dialog that is open."""
        dialog: Any = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(f"{file}")
        run_until(is_idle)
        self.step(name, dialog.accept, done)
