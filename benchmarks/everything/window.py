"""A visit to the real window: alone, and as the lead of a team."""

import gc
import shutil
import time
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication

from annotator.gui.shell.main_window import MainWindow
from annotator.gui.shell.workspace_registry import WORKSPACES
from annotator.store import labels, work
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.project.people import Role
from annotator.workflows.exchange.exporting import FORMATS
from annotator.workflows.project.people import add_person
from benchmarks.everything.figures import Figure, Figures
from benchmarks.everything.names import (
    EXPORTED,
    GOLD,
    IMPORTED,
    NEW_PHOTOS,
    PHRASE,
    SOLO_PROJECT,
    TEAM_PROJECT,
    TEXT,
)
from benchmarks.everything.visit import Visit
from benchmarks.timing import peak_megabytes
from benchmarks.window_probe import (
    is_filled,
    is_idle,
    is_painted,
    run_until,
    scroll,
    shown_window,
)


def solo(kept: Path, scratch: Path) -> Figures:
    file = Path(shutil.copy(kept / SOLO_PROJECT, scratch))
    with shown_window() as window:
        visit = Visit(window)
        explore = visit.open("Open a solo project, to the first summary", file)
        explore.tabs.setCurrentIndex(2)
        visit.figures["Scroll all photos"] = _scrolled(explore)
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
        visit.press("Ctrl+Return")
        for answer, key in {"no": "N", "yes": "Y"}.items():
            run_until(partial(is_painted, window))
            visit.key(f"Explore: answer {answer} in the privacy check", key)
        visit.dismiss()
        controls.private.set_names([])
        run_until(is_idle)
        _edit_and_share(visit, scratch)
        window.show_workspace("Documents")
        _packets(visit, scratch)
        for name in IMPORTED:
            visit.choose("Import…").accept()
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
        for stop in WORKSPACES:
            if stop.name != "Explore":
                done = partial(is_filled, window)
                visit.step(f"Open {stop.name}", partial(window.show_workspace, stop.name), done)
        _work(visit)
        for command in ("Concepts and tags…", "Withdraw or reinstate…", "Models…", "Instructions and keys"):
            visit.step(command, partial(visit.choose, command))
            visit.dismiss()
        for name in EXPORTED:
            dialog = visit.choose("Export…")
            dialog.formats.selectRow(list(FORMATS).index(name))
            dialog.accept()
            visit.with_file(f"Export {name}", scratch / name)
            visit.dismiss()
    return visit.figures


def learning(kept: Path, scratch: Path) -> Figures:
    with shown_window() as window:
        visit = Visit(window)
        _open_solo_untimed(window, kept, scratch)
        visit.go_to("Learn")
        visit.choose("Import…").accept()
        visit.with_file("Import gold", kept / GOLD)
        visit.dismiss()
        visit.key("Learn: train", "Ctrl+T")
        visit.key("Learn: evaluate", "Ctrl+Return")
    return visit.figures


def labelling(kept: Path, scratch: Path) -> Figures:
    with shown_window() as window:
        visit = Visit(window)
        _open_solo_untimed(window, kept, scratch)
        explore = visit.go_to("Explore")
        ask = partial(explore.controls.query.set_names, [PHRASE])
        visit.step("Explore: a free phrase", ask, partial(_has_changed, explore, explore.result))
        explore.controls.query.set_names([])
        run_until(is_idle)
        visit.step("Add and label 100 photos", partial(window.open_session.add_folders, [kept / NEW_PHOTOS]))
    return visit.figures


def documents(kept: Path, scratch: Path) -> Figures:
    with shown_window() as window:
        visit = Visit(window)
        page = visit.go_to("Documents")
        controls = page.controls
        for name, change in {
            "read and summarize": lambda: page.add_paths([kept / TEXT], page.sources),
            "a query": lambda: controls.query.setText("exception"),
            "no query": controls.query.clear,
            "SpOpt": lambda: controls.method.setCurrentText("SpOpt"),
            "compress": controls.compress.click,
        }.items():
            visit.step(f"Documents: {name}", change)
            assert page.result
    return visit.figures


def _open_solo_untimed(window: MainWindow, kept: Path, scratch: Path) -> None:
    window.open_location(str(shutil.copy(kept / SOLO_PROJECT, scratch)))
    run_until(lambda: window.session and is_idle())


def _edit_and_share(visit: Visit, scratch: Path) -> None:
    edits = {"ban": "B", "undo": "Ctrl+Z", "keep": "K", "move": "Shift+Right", "show more": "Ctrl+Right"}
    for name, key in (edits | {"offer another photo": "A"}).items():
        visit.key(f"Explore: {name}", key)
    if popup := QApplication.activePopupWidget():
        popup.close()
    visit.dismiss()
    visit.step("Explore: start a slideshow", partial(visit.press, "F5"), partial(is_painted, visit.window))
    visit.dismiss()
    for key, file in {"Ctrl+S": "sheet.png", "Ctrl+Shift+H": "sheet.html"}.items():
        visit.press(key)
        QApplication.activeModalWidget().accept()
        visit.with_file(f"Explore: save {file}", scratch / file)


def _work(visit: Visit) -> None:
    """What each role does most."""
    window = visit.window
    correct = visit.go_to("Correct")
    visit.step("Correct: confirm a photo", partial(visit.press, "Return"), partial(is_filled, window))
    visit.step("Correct: rank by a concept", partial(correct.go_to_subject, "fish"))
    visit.step("Overview, after that new vote", partial(window.show_workspace, "Overview"))
    project = window.open_session.project
    joining = partial(add_person, project, "annotator 6", [Role.ANNOTATOR])
    add = partial(window.open_session.writes.submit, joining, window.open_session.announce_change)
    visit.step("Overview, after an annotator has joined", add)
    visit.go_to("Consensus")
    visit.key("Consensus: rule on a label", "Y")
    visit.go_to("Gold")
    visit.key("Gold: propose tasks", "P")
    visit.dismiss()
    visit.go_to("Pick")
    visit.key("Pick: pick a photo", "Return")
    visit.key("Pick: the next task", "N")
    visit.go_to("Verify")
    visit.key("Verify: accept a summary", "A")
    visit.go_to("Documents")
    visit.step("Collect all garbage, as when the user is away", gc.collect)


def _has_changed(explore: Any, before: object) -> bool:
    return explore.result not in (None, before)


def _correct_a_pick(window: MainWindow, explore: Any) -> None:
    session, photo = window.open_session, explore.result.photos[0]
    entry = labels.labels_entry(PhotoLabels(photo.id, session.person.id, confirmed=True), photo)
    session.writes.submit(partial(work.append, session.project, [entry]), session.announce_change)


def _scrolled(explore: Any) -> Figure:
    started = time.process_time()
    seconds, held = scroll(explore.everything)
    return Figure(seconds, time.process_time() - started, peak_megabytes(), held)


def _packets(visit: Visit, scratch: Path) -> None:
    visit.choose("Packets…")
    run_until(is_idle)
    visit.press("A")
    visit.with_file("Make a packet", scratch / "packets")
    visit.press("M")
    visit.with_file("Merge it, after a backup", next((scratch / "packets").iterdir()))
    visit.dismiss()
