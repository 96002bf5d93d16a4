import json
import shlex
from contextlib import contextmanager

import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from annotator.store import concepts, labels, work
from annotator.store.opening import open_file
from annotator.store.project import StoreError
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.workflows.project.unsaved_work import appending
from support.window import answer_file_dialog, press, refusing_edits, settle, tap, type_text


@pytest.fixture
def explore(window, album):
    concepts.add(album, "Rex", "tag")
    window.show_project(album)
    settle()
    return window.workspace


@pytest.fixture
def answer(explore, qtbot):
    """Press a key for each photo once it is on the screen, and return those photos."""

    def press_for_each(keys, send=press):
        photos = []
        for key in keys:
            qtbot.waitUntil(lambda: explore.check.dialog.view.painted)
            photos.append(explore.check.dialog.view.photo)
            send(key)
        return photos

    return press_for_each


def keep_private(text, *keys):
    press("Alt+R")
    type_text(text)
    press(*keys, "Return")


def shown(explore):
    return list(explore.summary.grid.photos)


def votes(album):
    return {each.image_id: (each.yes, each.no) for each in labels.current_labels(album) if each.yes | each.no}


def test_each_pick_takes_one_key_and_a_yes_replaces_that_pick_alone(explore, album, answer):
    keep_private("Rex")
    first = shown(explore)
    assert len(first) == 5
    assert explore.summary.title.text().startswith("Unchecked")
    press("Ctrl+Return")
    cleared, private, *_ = answer("NYNNNN")
    assert explore.check.dialog is None
    assert (set(first) - set(shown(explore)), len(shown(explore))) == ({private}, 5)
    assert "Unchecked" not in explore.summary.title.text()
    assert "checked every pick" in explore.summary.banner.text.text()
    assert votes(album)[private.id] == ({"Rex"}, set())
    assert votes(album)[cleared.id] == (set(), {"Rex"})


def test_answers_faster_than_the_summary_end_in_a_checked_summary(explore, answer):
    keep_private("Rex")
    press("Ctrl+Return")
    asked = answer("YYNYNNNN", tap)
    settle()
    assert explore.check.dialog is None
    assert set(shown(explore)) == {asked[2], *asked[4:]}


def test_backspace_takes_an_answer_back_and_asks_again(explore, album, answer):
    keep_private("Rex")
    first = shown(explore)
    press("Ctrl+Return")
    asked = answer("NY")
    press("Backspace", "Backspace")
    assert (votes(album), set(shown(explore))) == ({}, set(first))
    assert answer("NN") == asked


def test_enter_answers_nothing_and_neither_does_a_key_before_the_photo_shows(explore, album, answer):
    keep_private("Rex")
    press("Ctrl+Return")
    answer(["Return"])
    explore.check.dialog.view.painted = False
    tap("N")
    settle()
    assert explore.check.dialog
    assert not votes(album)


def test_saving_waits_for_the_check_and_saves_the_checked_picks(explore, answer, tmp_path):
    keep_private("person")
    press("Ctrl+Shift+S")
    answer("N")
    press("Escape")
    assert QApplication.activeModalWidget() is None
    press("Ctrl+Shift+S")
    private, *_ = answer("YNNNN")
    answer_file_dialog(tmp_path / "picks")
    saved = sorted((tmp_path / "picks").iterdir())
    assert [file.name[2:] for file in saved] == [photo.path for photo in shown(explore)]
    assert private not in shown(explore)
    assert not any(Image.open(file).getexif() for file in saved)


def test_the_copied_command_repeats_a_checked_summary(explore, answer, pickset):
    keep_private("Rex")
    press("Ctrl+Shift+C")
    answer("YNNNNN")
    command = shlex.split(QApplication.clipboard().text())
    repeated = json.loads(pickset(*command[1:], "--json").out)
    assert (repeated["images"], repeated["unchecked"]) == ([photo.path for photo in shown(explore)], [])


def test_with_several_private_terms_a_digit_says_which(explore, album, answer):
    keep_private("Rex, beach")
    press("Ctrl+Return")
    first, again, second = answer("Y2N")
    assert first == again
    assert votes(album) == {first.id: ({"beach"}, set()), second.id: (set(), {"Rex", "beach"})}


def test_a_new_person_is_asked_about_only_where_there_may_be_people(explore, album):
    keep_private("Guest one", "Up")
    assert explore.controls.private.names == ("Guest one",)
    assert concepts.vocabulary(album).resolve("Guest one").is_person
    assert len(explore.result.unchecked) < len(shown(explore)) == 5


def test_a_false_alarm_is_offered_and_a_no_brings_the_photo_in(explore, answer):
    keep_private("dog")
    press("Ctrl+Return")
    answer("NNNNN")
    checked = shown(explore)
    assert "suspicion" in explore.summary.banner.text.text()
    press("Ctrl+Return")
    [suspect] = answer("N")
    assert set(shown(explore)) - set(checked) == {suspect}
    assert not explore.result.unchecked


def test_p_marks_an_example_and_takes_it_back(explore, album):
    keep_private("Rex")
    example = shown(explore)[0]
    explore.summary.grid.set_current(0)
    press("Escape", "P")
    assert example not in shown(explore)
    assert votes(album) == {example.id: ({"Rex"}, set())}
    explore.check.toggle_example(example)
    settle()
    assert not votes(album)


def test_a_refused_answer_ends_the_check_and_saves_nothing(explore, answer, monkeypatch):
    keep_private("Rex")
    with refusing_edits(monkeypatch):
        press("Ctrl+S")
        answer("N")
    assert QApplication.activeModalWidget() is None
    assert len(explore.result.unchecked) == 5


@contextmanager
def drive_away(monkeypatch):
    def unreachable(project, entries):
        raise StoreError("The drive is away.")

    with monkeypatch.context() as patch:
        patch.setattr(work, "append", unreachable)
        yield


def close_and_keep_edits(window):
    window.close()
    buttons = {each.text(): each for each in QApplication.activeModalWidget().buttons()}
    assert "Discard and go on" not in buttons
    buttons["Keep them and go on"].click()
    settle()


def test_answers_that_wait_for_a_drive_outlive_their_window(explore, album, answer, window, monkeypatch):
    keep_private("Rex")
    press("Ctrl+Return")
    with drive_away(monkeypatch):
        cleared, private = answer("NY", tap)
        tap("Escape")
        close_and_keep_edits(window)
        window.show()
        window.show_project(open_file(album.file))
        close_and_keep_edits(window)
    assert not votes(album)
    window.show()
    window.show_project(project := open_file(album.file))
    settle()
    assert votes(project) == {cleared.id: (set(), {"Rex"}), private.id: ({"Rex"}, set())}


def test_nothing_is_shown_while_a_yes_waits_to_be_stored(explore, answer, window, monkeypatch):
    keep_private("Rex")
    press("Ctrl+Return")
    answer("NNNNN")
    explore.summary.grid.set_current(0)
    with drive_away(monkeypatch):
        press("Escape", "P", "F5")
        assert QApplication.activeModalWidget() is None
    window.session.writes.retry()
    settle()
    press("F5")
    assert QApplication.activeModalWidget() is explore.check.dialog is not None
    press("Escape")


def test_nor_while_a_yes_from_another_screen_waits(explore, album, answer, window, monkeypatch):
    keep_private("Rex")
    press("Ctrl+Return")
    answer("NNNNN")
    pick, session = shown(explore)[0], window.session
    said = PhotoLabels(pick.id, session.person.id, frozenset({"Rex"}))
    with drive_away(monkeypatch):
        session.writes.submit(appending(album, [labels.labels_entry(said, pick)]))
        press("Escape", "F5")
        assert QApplication.activeModalWidget() is None
    session.writes.retry()
    settle()
