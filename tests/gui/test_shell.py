import shutil
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QComboBox

from annotator.errors import UserError
from annotator.gui.widgets import theme
from annotator.images.previews import PreviewSize
from annotator.labellers import demo_album
from annotator.store import people, photos, settings
from annotator.store.project import StoreError
from annotator.study.project.people import PAPER, Role
from annotator.workflows.project.instructions import set_instructions
from support.projects import album_project, write_photo
from support.window import answer_file_dialog, click, drop, press, settle, tap, type_text


def test_the_demo_opens_in_explore_and_is_then_among_the_recent_projects(window):
    click(window.workspace.demo)
    assert window.current_name == "Explore"
    assert len(window.workspace.summary.grid.photos) == 5
    press("Ctrl+W")
    assert window.workspace.recent.item(0).text().startswith("demo")
    window.workspace.recent.setFocus()
    press("Return")
    assert window.session.project.name == "demo"


def test_a_file_that_is_no_project_gets_a_message_in_plain_text(window, tmp_path):
    (file := tmp_path / "<b>notes<b>.pickset").write_text("notes")
    press("Ctrl+O")
    answer_file_dialog(file)
    assert "<b>notes<b>.pickset is not a Pickset project" in window.footer.error.text()
    assert window.footer.error.textFormat() == Qt.TextFormat.PlainText
    assert window.session is None


def test_a_dropped_folder_shows_its_photos_while_labelling_and_can_be_cancelled(
    window, qtbot, tmp_path, monkeypatch
):
    def endless(project, labeller, *, progress, **options):
        while not threading.Event().wait(0.01):
            progress("Labelling", 1, 3)

    monkeypatch.setattr("annotator.workflows.labels.labelling.label", endless)
    for seed in range(3):
        write_photo(tmp_path / "trip" / f"{seed}.jpg", seed)
    drop(window, tmp_path / "trip")
    qtbot.waitUntil(
        lambda: any(
            "1 of 3" in row.text.text() and row.isVisible() for row in window.footer.job_rows.values()
        )
    )
    qtbot.waitUntil(lambda: len(window.workspace.waiting.grid.photos) == 3)
    click(next(iter(window.footer.job_rows.values())).cancel)
    assert not window.activity.jobs
    assert window.workspace.waiting.banner.buttons[0].text() == "Label them"


def test_a_dropped_folder_shows_the_studys_workspaces_only_once_a_study_is_started(
    window, tmp_path, monkeypatch
):
    monkeypatch.setattr("annotator.workflows.labels.labelling.label", lambda *arguments, **options: None)
    folder = write_photo(tmp_path / "trip" / "a.jpg").parent
    drop(window, folder)
    settle()
    assert list(window.rail.buttons) == ["Explore", "Documents"]
    click(window.rail.start_study)
    assert (window.current_name, len(window.rail.buttons)) == ("Overview", 9)
    press("Ctrl+W")
    assert window.workspace.recent.item(0).text() == "trip"
    drop(window, folder)
    settle()
    assert (len(window.rail.buttons), window.rail.start_study) == (9, None)


def test_a_second_folder_replaces_an_album_but_may_join_a_study(window, tmp_path, monkeypatch):
    monkeypatch.setattr("annotator.workflows.labels.labelling.label", lambda *arguments, **options: None)
    trip, zoo = (write_photo(tmp_path / name / "a.jpg").parent for name in ("trip", "zoo"))
    for folder in (trip, zoo):
        drop(window, folder)
        settle()
    assert (window.session.project.name, QApplication.activeModalWidget()) == ("zoo", None)
    click(window.rail.start_study)
    drop(window, trip)
    assert "Add “trip” to the project “zoo”?" in QApplication.activeModalWidget().text()


def test_the_file_of_a_dropped_folders_project_can_be_found(window, tmp_path, monkeypatch):
    monkeypatch.setattr("annotator.workflows.labels.labelling.label", lambda *arguments, **options: None)
    opened = []
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", opened.append)
    drop(window, write_photo(tmp_path / "trip" / "a.jpg").parent)
    settle()
    press("Ctrl+Shift+F")
    assert Path(opened[0].toLocalFile(), "trip.pickset").is_file()


@pytest.mark.models
def test_a_chosen_folder_is_labelled_and_lands_in_a_summary(window, tmp_path):
    (folder := tmp_path / "trip").mkdir()
    for number in (2, 10, 13):
        shutil.copy(demo_album.photo_folder() / f"photo_{number:03}.jpg", folder)
    click(window.workspace.choose)
    answer_file_dialog(folder)
    type_text("fish")
    press("Return")
    assert window.workspace.summary.grid.photos[0].path == "photo_010.jpg"
    assert len(list(folder.iterdir())) == 3


def test_a_new_project_is_made_from_the_form(window, tmp_path, monkeypatch):
    monkeypatch.setattr("annotator.workflows.labels.labelling.label", lambda *arguments, **options: None)
    write_photo(tmp_path / "trip" / "a.jpg")
    (listed := tmp_path / "mine.txt").write_text("Sofa\nKite Surfer\n")
    press("Ctrl+N")
    form = QApplication.activeModalWidget()
    assert not form.action_button.isEnabled()
    form.add_folder(tmp_path / "trip")
    form.protocol.setFocus()
    press("Down")
    form.concepts.setFocus()
    type_text(str(listed))
    press("Return")
    assert not window.footer.error.text()
    assert window.session.project.file == tmp_path / "trip.pickset"
    assert window.session.vocabulary.names == ("Sofa", "Kite Surfer")
    assert window.current_name == "Overview"


def test_a_person_sees_only_their_workspaces_and_the_leads_words(window, tmp_path):
    project = album_project(tmp_path / "team.pickset", PAPER)
    annotator = people.add(project, "annotator 1", [Role.ANNOTATOR])
    set_instructions(project, {Role.ANNOTATOR: "Mind the <i>small</i> things."})
    window.show_project(project, annotator)
    settle()
    assert list(window.rail.buttons) == ["Correct"]
    press("F1")
    assert "small" in QApplication.activeModalWidget().instructions.toPlainText()


def test_a_project_that_fails_to_open_in_place_of_another_leaves_the_start_screen(window, album, monkeypatch):
    def fail(project):
        raise StoreError("It is damaged.")

    window.show_project(album)
    settle()
    monkeypatch.setattr("annotator.workflows.project.identity.selectable_people", fail)
    with pytest.raises(StoreError):
        window.show_project(album)
    assert window.workspace.demo.isVisible()


def test_a_workspace_that_loads_out_of_sight_leaves_the_keyboard_alone(window, album):
    window.show_project(album)
    window.show_workspace("Documents")
    settle()
    assert window.workspace.isAncestorOf(window.focusWidget())


def test_a_moved_folder_is_found_again(window, tmp_path, album):
    photos.set_root(album, photos.all_collections(album)[0], str(tmp_path / "unplugged"))
    window.show_project(album)
    settle()
    click(window.header.moved.buttons[0])
    answer_file_dialog(demo_album.photo_folder())
    assert not window.header.moved.isVisible()


def test_a_truncated_project_is_restored_with_its_last_work(window, album, tmp_path):
    window.show_project(album)
    settle()
    settings.put(album, "note", "done today")
    press("Ctrl+W")
    album.file.write_bytes(album.file.read_bytes()[:150_000])
    window.open_location(album.location)
    settle()
    assert "Restore a backup" in window.footer.error.text()
    press("Ctrl+Shift+B", "Return")
    answer_file_dialog(tmp_path / "restored.pickset")
    assert settings.get(window.session.project, "note") == "done today"


def test_closing_with_edits_that_cannot_be_saved_asks_first(window, album):
    def fail():
        raise StoreError("The disk is full.")

    window.show_project(album)
    window.session.writes.submit(fail)
    settle()
    window.close()
    assert "1 edit could not be saved" in QApplication.activeModalWidget().text()
    press("Escape")
    assert window.isVisible()
    assert window.session.writes.unsaved == 1
    window.close()
    click(next(each for each in QApplication.activeModalWidget().buttons() if "Discard" in each.text()))
    assert not window.isVisible()


def test_the_header_names_who_is_still_working_when_a_change_of_person_is_called_off(window, album):
    def fail():
        raise StoreError("The disk is full.")

    people.add(album, "annotator 1", [Role.ANNOTATOR])
    window.show_project(album)
    window.session.writes.submit(fail)
    settle()
    window.header.people.setFocus()
    press("Down", "Escape")
    assert window.header.people.currentText() == window.session.person.name == "me"
    window.close()
    QApplication.activeModalWidget().accept()


def test_a_dialog_shows_and_cancels_the_jobs_and_errors_that_begin_behind_it(window, qtbot):
    def endless(progress):
        while not threading.Event().wait(0.01):
            progress("Packing", 1, 3)

    def refuse(progress):
        raise UserError("The disk is full.")

    earlier = window.activity.run_job(window, "Earlier", endless)
    tap("F1")
    status = QApplication.activeModalWidget().status
    later = window.activity.run_job(window, "Later", endless)
    window.activity.run_job(window, "Refused", refuse)
    qtbot.waitUntil(lambda: status.error.isVisible() and status.job_rows[later].isVisible())
    assert earlier not in status.job_rows
    earlier.cancel()
    press("Ctrl+.")
    assert later.cancelled
    assert not status.error.isVisible()


def test_a_dark_palette_gives_the_dark_theme_where_qt_knows_no_colour_scheme(themed_app):
    assert themed_app.styleHints().colorScheme() == Qt.ColorScheme.Unknown
    themed_app.setPalette(QPalette(QColor("#303030")))
    theme.apply_theme(themed_app)
    shown = themed_app.palette().window().color().name()
    theme.apply_theme(themed_app, dark=False)
    assert shown == theme.DARK.window


def test_the_highlighted_row_of_a_drop_down_list_can_be_read(themed_app, qtbot):
    qtbot.addWidget(box := QComboBox())
    box.addItems(["first", "second"])
    box.show()
    box.showPopup()
    view = box.view()
    row = view.viewport().grab(view.visualRect(view.currentIndex()).adjusted(2, 2, -2, -2)).toImage()
    box.hidePopup()
    shades = [row.pixelColor(x, y).lightness() for x in range(row.width()) for y in range(row.height())]
    assert min(shades) < 128 < max(shades) < 255


def test_a_photo_says_no_connection_while_the_store_is_away(window, album, qtbot, monkeypatch):
    def fail(photo, size):
        raise StoreError("A long address and its cause.")

    window.show_project(album)
    loader, photo = window.session.loader, photos.list_photos(album)[-1]
    monkeypatch.setattr(loader.previews, "get", fail)
    loader.image(photo, PreviewSize.THUMBNAIL)
    qtbot.waitUntil(lambda: loader.problem(photo) == "No connection")


def test_a_folder_added_during_labelling_is_labelled_next(window, album, qtbot, tmp_path, monkeypatch):
    gate, calls = threading.Event(), []
    monkeypatch.setattr(
        "annotator.workflows.labels.labelling.label", lambda *_, **__: calls.append(gate.wait(30))
    )
    window.show_project(album)
    window.session.label_photos()
    window.session.add_folders([write_photo(tmp_path / "more" / "a.jpg").parent])
    qtbot.waitUntil(lambda: "These follow" in window.footer.notice.text())
    gate.set()
    qtbot.waitUntil(lambda: calls == [True, True])
