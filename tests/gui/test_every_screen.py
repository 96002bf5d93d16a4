"""A walk through every workspace, tab and dialog of the demo, with names that look like markup."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QLineEdit, QPushButton, QTabBar

from annotator.gui.shell.help_dialogs import UnexpectedErrorDialog
from annotator.gui.widgets.basics import column
from annotator.gui.widgets.dialog import OutcomeDialog
from annotator.gui.widgets.keys import add_key
from annotator.store import people
from annotator.study.project.people import Role
from annotator.workflows.demo import demo
from annotator.workflows.project import folders
from annotator.workflows.project.instructions import set_instructions
from annotator.workflows.project.people import change_person
from annotator.workflows.project.projects import open_project
from support.correcting import wait_for_photo
from support.inspecting import MARKUP, flaws, missed_by_tab
from support.window import go_to, press, settle, type_text

DIALOG_KEYS = {
    "Overview": ["A", "P", "I", "W", "F1", "Ctrl+F1"],
    "Correct": ["Ctrl+F"],
    "Consensus": [],
    "Pick": ["Space"],
    "Verify": ["V"],
    "Gold": ["W", "P"],
    "Explore": ["Ctrl+G", "Ctrl+S"],
    "Learn": ["Ctrl+N", "Ctrl+M", *(f"Ctrl+Shift+{letter}" for letter in "TBEGKXP")],
    "Documents": [],
}


@pytest.fixture
def odd_demo(tmp_path):
    with demo.open_demo(tmp_path) as project:
        album = tmp_path / demo.ALBUM_NAME
        (other := tmp_path / MARKUP).mkdir()
        for photo in album.glob("*.jpg"):
            renamed = photo.rename(album / f"{MARKUP} {photo.name}")
        shutil.copy(renamed, other)
        (other / f"{MARKUP}.jpg").write_text("to be skipped")
        folders.add_folders(project, [other])
        folders.refresh(project)
        change_person(project, replace(people.everyone(project)[0], name=MARKUP))
        set_instructions(project, dict.fromkeys(Role, f"{MARKUP}\n" * 60))
    return open_project(str(project.file.rename(tmp_path / f"{MARKUP}.pickset")))


def test_every_screen_has_names_and_distinct_keys_fits_and_keeps_text_as_text(window, odd_demo):
    found, dialogs = set(), set()

    def inspect(top):
        title = top.windowTitle() if isinstance(top, QDialog) else window.current_name
        found.update((title, flaw) for flaw in flaws(top) | missed_by_tab(top))

    def inspect_tabs(top, bars):
        inspect(top)
        for bar in (each for each in bars if each.isVisible()):
            for place in reversed(range(bar.count())):
                bar.setCurrentIndex(place)
                settle()
                inspect(top)

    def inspect_dialog():
        dialog = QApplication.activeModalWidget()
        dialogs.add(type(dialog).__name__)
        inspect_tabs(dialog, dialog.findChildren(QTabBar))
        return dialog

    def enter(key, text):
        press(key)
        type_text(text)
        press("Return")

    inspect(window)
    window.show_project(odd_demo)
    settle()
    enter("Ctrl+F", "fish")
    enter("Alt+R", "bird")
    wait_for_photo(go_to(window, "Correct"))
    enter("/", MARKUP)
    inspect_dialog().accept()
    enter("Ctrl+F", MARKUP)
    go_to(window, "Explore")
    enter("Ctrl+F", MARKUP)
    assert list(DIALOG_KEYS) == list(window.rail.buttons)
    for name, keys in DIALOG_KEYS.items():
        workspace = go_to(window, name)
        inspect_tabs(window, workspace.findChildren(QTabBar))
        for key in keys:
            workspace.setFocus()
            press(key)
            assert QApplication.activeModalWidget(), f"{key} opens nothing in {name}"
            inspect_dialog().reject()
            settle()
    press("Ctrl+Shift+V")
    listing = inspect_dialog()
    for key in ("F2", "Ctrl+M"):
        press(key)
        inspect_dialog().reject()
        settle()
    listing.reject()
    settle()
    OutcomeDialog(window, MARKUP, MARKUP, MARKUP).open()
    settle()
    inspect_dialog().reject()
    UnexpectedErrorDialog(window, MARKUP).open()
    settle()
    inspect_dialog().reject()
    explore = go_to(window, "Explore")
    explore.controls.private.set_names([])
    settle()
    for key in ("A", "Ctrl+S", "F5"):
        press("Escape", key)
        inspect_dialog().reject()
        settle()
    press("Ctrl+]")
    for name in DIALOG_KEYS:
        go_to(window, name)
        inspect(window)
    press("Ctrl+W")
    inspect(window)
    assert not found
    assert dialogs >= set(own_dialogs(QDialog))


def own_dialogs(base):
    for each in base.__subclasses__():
        if each.__module__.startswith("annotator.") and not each.__subclasses__():
            yield each.__name__
        yield from own_dialogs(each)


def test_the_inspection_finds_each_kind_of_flaw(themed_app, qtbot):
    qtbot.addWidget(dialog := QDialog())
    dialog.setLayout(column(QLineEdit(minimumWidth=1300), QLabel(MARKUP), QPushButton(MARKUP)))
    add_key(dialog, "Alt+B", "Taken by the button", dialog.close)
    dialog.show()
    found = " ".join(flaws(dialog))
    for words, times in (("no name", 1), ("Alt+B has two uses", 1), ("it takes 1300", 1), ("as markup", 2)):
        assert found.count(words) == times
