"""How long an annotator waits: `python -m benchmarks.correcting SCRATCH [PART…] [--labelme PYTHON]`.

SCRATCH is a folder for about 1 GB of made-up photos and projects, which are kept for the next run. PYTHON has
labelme 7.9 installed. Each measurement has a new process, an empty cache and a 1280 × 720 window.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from annotator.folders import data_folder
from annotator.gui.shell.main_window import MainWindow
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.images.previews import PreviewSize
from annotator.store import photos
from annotator.study.people import Role
from annotator.workflows.project import identity, people
from annotator.workflows.project.projects import open_project, previews_of
from benchmarks.correcting_keys import hold, run_for, run_until
from benchmarks.correcting_photos import camera_folder, kept_large_project, labelled_project, linked_folder
from benchmarks.timing import duration, in_new_process, peak_megabytes, table, timed
from benchmarks.window_probe import act, is_idle, scratch_home, scroll, shown_window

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
    pane, listed = correct.by_photo, correct.desk.photos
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
    ranked, _ = act(lambda: correct.check_concept("fish"), lambda: correct.by_concept.ranking)
    return [opened, ranked, scroll(correct.by_concept.grid, FRAMES)[1], peak_megabytes()]


def _in_window(measure: Callable[..., list[float]], *arguments: object) -> list[float]:
    with scratch_home(), shown_window() as window:
        window.activateWindow()
        run_for(2)
        return measure(window, *arguments)


def in_labelme(python: str, folder: Path, presses: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as home:
        command = [python, "-m", "benchmarks.correcting_labelme", str(folder), str(presses)]
        environment = os.environ | {"HOME": home, "XDG_CONFIG_HOME": home}
        run = subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
    answer: dict[str, Any] = json.loads(run.stdout.splitlines()[-1])
    return answer


def report_keys(scratch: Path, camera: Path, labelme: str | None) -> str:
    file = labelled_project(scratch / "camera.pickset", camera)
    waits = {
        name: in_new_process(_in_window, next_photo, file, key, built)
        for name, key, built in (
            ("Pickset, →, previews built", Qt.Key.Key_Right, True),
            ("Pickset, Enter (confirms and stores), previews built", Qt.Key.Key_Return, True),
            ("Pickset, →, no previews", Qt.Key.Key_Right, False),
        )
    }
    if labelme:
        waits["labelme"] = in_labelme(labelme, camera, PRESSES)["waits"]
    rows = [[name, *map(duration, np.percentile(each, [50, 95]))] for name, each in waits.items()]
    return table(["next photo", "median", "p95"], rows)


def report_folder(scratch: Path, camera: Path, labelme: str | None) -> str:
    folder = linked_folder(scratch / "ten-thousand", camera, 10_000)
    ours = np.median([in_new_process(_in_window, first_photos, folder) for _ in range(3)], axis=0)
    rows = [["Pickset", *map(duration, ours)]]
    if labelme:
        theirs = np.median([in_labelme(labelme, folder, 0)["first"] for _ in range(3)])
        rows.append(["labelme", duration(theirs), "it has no grid"])
    return table(["10,000 photos", "first photo", "a whole screen of them"], rows)


def report_scrolling(scratch: Path, camera: Path, labelme: str | None) -> str:
    rows = []
    for count in (10_000, 100_000):
        file = in_new_process(kept_large_project, scratch / f"large-{count}", count)
        *seconds, peak = in_new_process(_in_window, scrolling, file)
        rows.append([f"{count:,}", *map(duration, seconds), f"{peak:.0f} MB"])
    return table(["photos", "open", "rank for a concept", "longest stall scrolling", "peak memory"], rows)


PARTS = {"keys": report_keys, "folder": report_folder, "scrolling": report_scrolling}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--labelme", metavar="PYTHON")
    arguments = parser.parse_args()
    scratch = arguments.scratch.resolve()
    camera = in_new_process(camera_folder, scratch / "camera", PRESSES + 1)
    print(f"A 12-megapixel photo is {np.mean([f.stat().st_size for f in camera.iterdir()]) / 1e6:.1f} MB.")
    for part in arguments.parts or PARTS:
        print("", PARTS[part](scratch, camera, arguments.labelme), sep="\n", flush=True)


if __name__ == "__main__":
    main()
