"""What an annotator waits for, each in a window and a process of its own."""

import shutil
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt

from annotator.folders import data_folder
from annotator.gui.shell.main_window import MainWindow
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.images.previews import PreviewSize
from annotator.store import photos
from annotator.study.project.people import Role
from annotator.workflows.project import identity, people
from annotator.workflows.project.previews import previews_of
from annotator.workflows.project.projects import open_project
from benchmarks.correcting.keys import hold, run_for, run_until
from benchmarks.timing import peak_megabytes, scratch_home, timed
from benchmarks.window_probe import act, is_idle, scroll, shown_window

PRESSES = 120
FRAMES = 300


def open_as_annotator(window: MainWindow, file: Path) -> Any:
    """Correct, for the one annotator of a project. A solo project gets one in place of its owner."""
    project = open_project(str(file))
    team = identity.selectable_people(project)
    if len(team) == 1:
        team.append(people.add_person(project, "annotator", [Role.ANNOTATOR]))
        people.change_person(project, replace(team[0], roles=frozenset([Role.LEAD])))
    window.show_project(project, team[-1])
    correct: Any = window.workspace
    run_until(lambda: correct.by_photo.is_seen)
    return correct


def next_photo(window: MainWindow, file: Path, key: Qt.Key, built: bool) -> list[float]:
    copy = Path(shutil.copy(file, data_folder("copies")))
    if built:
        with open_project(str(copy)) as project:
            previews = previews_of(project)
            for photo in photos.list_photos(project):
                previews.build(photo, PreviewSize.LARGE)
    correct = open_as_annotator(window, copy)
    pane, listed = correct.by_photo, correct.corrections.photos
    return hold(window, key, lambda number: pane.photo == listed[number] and pane.is_seen, PRESSES)


def first_photos(window: MainWindow, folder: Path) -> list[float]:
    """The seconds until the first photo, and the whole first screen, are painted."""

    def painted() -> list[bool]:
        grids = [grid for grid in window.findChildren(PhotoGrid) if grid.isVisible()]
        return [grid.was_painted(position) for grid in grids for position in grid.page()]

    start = time.perf_counter()
    window.open_location(str(folder))
    run_until(lambda: any(painted()))
    first = time.perf_counter() - start
    run_until(lambda: all(painted()))
    return [first, time.perf_counter() - start]


def scrolling(window: MainWindow, file: Path) -> list[float]:
    """The seconds to open and to rank, the longest stall while scrolling, and the peak memory in MB."""
    opened, correct = timed(lambda: open_as_annotator(window, file))
    run_until(is_idle)
    ranked, _ = act(lambda: correct.go_to_subject("fish"), lambda: correct.by_concept.ranking)
    return [opened, ranked, scroll(correct.by_concept.grid, FRAMES)[1], peak_megabytes()]


def in_window(measure: Callable[..., list[float]], *arguments: object) -> list[float]:
    with scratch_home(), shown_window() as window:
        run_for(2)
        return measure(window, *arguments)
