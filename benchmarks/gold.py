"""How fast the screens are on a study of the paper's size, and of ten times that.

python -m benchmarks.gold [--size paper|wide|deep]…
"""

import argparse
import statistics
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.gui.shell.main_window import MainWindow
from annotator.store import opening, photos, tasks
from annotator.store.project import Project
from annotator.study.project.people import Person, Role
from annotator.workflows.gold.accepted import export_gold
from annotator.workflows.gold.importing import import_gold
from annotator.workflows.gold.tasks import TaskPlanner
from annotator.workflows.project.people import add_person
from annotator.workflows.refresh import refresh
from benchmarks.large_studies import TASKS, add_votes, bare_project, simulate_study
from benchmarks.timing import duration, scratch_home, table, timed
from benchmarks.window_probe import act, is_filled, is_idle, is_painted, pause, run_until, shown_window

SIZES = {"paper": (14, 100, 10), "wide": (140, 100, 10), "deep": (14, 1000, 100)}
"""Collections, photos in each, and summaries a task."""
_SCREENS = {
    "Correct": "annotator 1",
    "Consensus": "lead",
    "Explore": "lead",
    "Learn": "lead",
    "Pick": "summarizer 1",
    "Gold": "lead",
    "Verify": "verifier 1",
}
_REPEATS = 2
_VERDICTS_TIMED = 60


def open_screen(window: MainWindow, project: Project, person: Person, name: str) -> tuple[float, float]:
    """Seconds from a click in the rail until the screen is filled and painted, and until its photos are.

    Nothing of the project is in memory, and the previews are on disk once the screen has been opened.
    """
    window.show_project(project, person)
    window.show_workspace("Documents")
    run_until(lambda: is_painted(window))
    to_data, _ = act(lambda: window.show_workspace(name), lambda: is_filled(window))
    if name == "Correct":
        return to_data, to_data
    return to_data, to_data + act(lambda: None, lambda: is_painted(window))[0]


def open_overview(window: MainWindow, project: Project, lead: Person) -> float:
    """A lead's first screen, from a project file that has just been opened."""
    opened = opening.open_file(project.file)
    seconds, _ = act(lambda: window.show_project(opened, lead), lambda: window.workspace.study_overview)
    run_until(is_idle)
    return seconds


def measure(home: Path, window: MainWindow, size: tuple[int, int, int]) -> dict[str, str]:
    project = bare_project(home / "study.pickset", *size)
    simulate_study(project)
    figures = {}
    lead = add_person(project, "lead", [Role.LEAD])
    people = {who: add_person(project, who, [Role.LEAD]) for who in _SCREENS.values()}
    collections = photos.all_collections(project)
    private = next(task.private[0] for task in tasks.list_tasks(project) if task.private)
    for when, voted_in, concept in (
        ("with no new votes", [], ""),
        ("with no new votes", [], ""),  # the first run has imported the screen
        ("after new votes in one collection", collections[1:2], "piano"),
        ("after new votes there that bar photos", collections[2:3], private),
        ("after new votes in every collection", collections, "violin"),
    ):
        window.close_project()
        run_until(is_idle)
        refresh(project)
        add_votes(project, voted_in, concept)
        figures[f"Open the project in Overview, {when}"] = duration(open_overview(window, project, lead))
    window.close_project()
    run_until(is_idle)
    refresh(project)
    add_person(project, "another lead", [Role.LEAD])
    figures["Open the project in Overview, after adding a lead"] = duration(
        open_overview(window, project, lead)
    )
    refresh(project)
    for name, who in _SCREENS.items():
        # As leads they start on another screen, so that this one is built while the clock runs.
        times = [open_screen(window, project, people[who], name) for _ in range(1 + _REPEATS)]
        to_data, to_photos = map(statistics.median, zip(*times[1:], strict=True))
        figures[f"Open {name} (until every photo in view)"] = f"{duration(to_data)} ({duration(to_photos)})"
        if name == "Gold":
            window.workspace.tabs.setCurrentIndex(0)
            figures["Next task in Gold, slowest"] = duration(_presses(window, Qt.Key.Key_Down, TASKS - 1)[-1])
            window.show_project(opening.open_file(project.file), people[who])
            act(lambda: window.show_workspace("Gold"), lambda: is_filled(window))
            run_until(is_idle)
            add_votes(project, collections[3:4], "piano")
            all_collections = partial(window.workspace.everywhere.setChecked, True)
            figures["Gold's view of all collections, after new votes in one"] = duration(
                act(all_collections)[0]
            )
    paints = _presses(window, Qt.Key.Key_A, _VERDICTS_TIMED)
    assert len(window.workspace.queue.verdicts) == _VERDICTS_TIMED
    figures["Next summary in Verify, median"] = duration(statistics.median(paints))
    figures["Next summary in Verify, 95th percentile"] = duration(paints[int(0.95 * len(paints))])
    window.close_project()
    run_until(is_idle)
    figures["Propose a collection's tasks"] = duration(
        timed(lambda: TaskPlanner(project, collections[0]).propose_all(6))[0]
    )
    figures["Export the gold"] = duration(timed(lambda: export_gold(project, home / "gold.jsonl"))[0])
    with bare_project(home / "empty.pickset", *size) as empty:
        figures["Import it into a new project"] = duration(
            timed(lambda: import_gold(empty, home / "gold.jsonl"))[0]
        )
    project.close()
    return figures


def _presses(window: MainWindow, key: Qt.Key, count: int) -> list[float]:
    """The sorted seconds from a key to the painted screen, at ten keys a second."""

    def press() -> None:
        QTest.keyClick(window.focusWidget(), key)
        QApplication.processEvents()
        while key == Qt.Key.Key_A and not all(map(window.workspace.picks.was_painted, range(5))):
            QApplication.processEvents()

    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    times = []
    for _ in range(count):
        pause(0.1)
        times.append(timed(press)[0])
    return sorted(times)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--size", action="append", choices=SIZES)
    names = parser.parse_args().size or list(SIZES)
    columns = []
    for name in names:
        with scratch_home() as home, shown_window() as window:
            columns.append(measure(home, window, SIZES[name]))
    print(table(["", *names], ([figure, *(each[figure] for each in columns)] for figure in columns[0])))


if __name__ == "__main__":
    main()
