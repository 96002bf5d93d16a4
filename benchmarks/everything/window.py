"""A visit to the real window: alone, and as the lead of a team."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QLineEdit

from annotator.gui.shell.main_window import MainWindow
from annotator.gui.shell.stops import STOPS
from annotator.store import labels, work
from annotator.study.labels import PhotoLabels
from annotator.workflows.transfer.exporting import FORMATS
from benchmarks.everything.figures import Figure, Figures
from benchmarks.everything.names import EXPORTED, IMPORTED, SOLO_PROJECT, TEAM_PROJECT
from benchmarks.timing import peak_megabytes
from benchmarks.window_probe import (
    act,
    is_filled,
    is_idle,
    is_painted,
    pause,
    run_until,
    scroll,
    shown_window,
)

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
        seconds, held = act(action, done)
        held = max(held, pause(_SECONDS_BETWEEN_STEPS), run_until(partial(is_painted, self.window)))
        assert not self._failures, self._failures
        self.figures[name] = Figure(seconds, peak_megabytes(), held)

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

    def dismiss(self) -> None:
        while dialog := QApplication.activeModalWidget():
            dialog.close()

    def with_file(self, name: str, file: Path, done: Callable[[], object] = is_idle) -> None:
        """Answer the file dialog that is open."""
        dialog: Any = QApplication.activeModalWidget()
        dialog.findChild(QLineEdit, "fileNameEdit").setText(f"{file}")
        run_until(is_idle)
        self.step(name, dialog.accept, done)


def solo(kept: Path, scratch: Path) -> Figures:
    file = Path(shutil.copy(kept / SOLO_PROJECT, scratch))
    with shown_window() as window:
        visit = Visit(window)
        explore = visit.open("Open a solo project, to the first summary", file)
        explore.tabs.setCurrentIndex(2)
        visit.figures["Scroll all photos"] = Figure(*_scrolled(explore))
        explore.tabs.setCurrentIndex(0)
        controls = explore.controls
        for name, change in {
            "a query": lambda: controls.query.set_names(["fish", "windmill"]),
            "a private concept": lambda: controls.private.set_names(["person"]),
            "a new η": lambda: controls.parameters["eta"].slider.setValue(70),
            "catch up with other work": window.open_session.announce_change,
            "catch up with a corrected photo": partial(_correct_a_pick, window, explore),
        }.items():
            visit.step(f"Explore: {name}", change, partial(_has_changed, explore, explore.result))
        window.show_workspace("Documents")
        _packets(visit, scratch)
        for name in IMPORTED:
            visit.choose("Import…")
            visit.with_file(
                f"Import {name}", kept / name / "study.json" if name == "dataset" else kept / name
            )
            visit.dismiss()
        visit.step("Close, with a backup", window.close_project)
        visit.choose("Restore a backup…").accept()
        visit.with_file("Restore a backup, and open it", scratch / "restored.pickset", lambda: window.session)
    return visit.figures


def team(kept: Path, scratch: Path) -> Figures:
    file = Path(shutil.copy(kept / TEAM_PROJECT, scratch))
    with shown_window() as window:
        visit = Visit(window)
        visit.open("Open a team's project, to the first summary", file)
        for stop in STOPS:
            if stop.name != "Explore":
                done = partial(is_filled, window)
                visit.step(f"Open {stop.name}", partial(window.show_workspace, stop.name), done)
        for command in ("Withdraw or reinstate…", "Models…", "Instructions and keys"):
            visit.step(command, partial(visit.choose, command))
            visit.dismiss()
        for name in EXPORTED:
            dialog = visit.choose("Export…")
            dialog.formats.selectRow(list(FORMATS).index(name))
            dialog.accept()
            visit.with_file(f"Export {name}", scratch / name)
            visit.dismiss()
    return visit.figures


def _has_changed(explore: Any, before: object) -> bool:
    return explore.result not in (None, before)


def _correct_a_pick(window: MainWindow, explore: Any) -> None:
    session, photo = window.open_session, explore.result.photos[0]
    entry = labels.labels_entry(PhotoLabels(photo.id, session.person.id, confirmed=True), photo)
    session.writes.submit(partial(work.append, session.project, [entry]), session.announce_change)


def _scrolled(explore: Any) -> tuple[float, float, float]:
    seconds, held = scroll(explore.everything)
    return seconds, peak_megabytes(), held


def _packets(visit: Visit, scratch: Path) -> None:
    dialog = visit.choose("Packets…")
    run_until(is_idle)
    keys = {action.shortcut().toString(): action for action in dialog.actions()}
    keys["A"].trigger()
    visit.with_file("Make a packet", scratch / "packets")
    keys["M"].trigger()
    visit.with_file("Merge it, after a backup", next((scratch / "packets").iterdir()))
    visit.dismiss()
