"""Changing, understanding and showing the summary on screen."""

import pytest
from PIL import Image, ImageFilter
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.gui.workspaces.explore.sharing import Slideshow
from annotator.labellers import demo_album
from annotator.workflows.labels.labelling import label
from annotator.workflows.project.folders import refresh
from annotator.workflows.project.projects import open_project
from support.window import answer_file_dialog, click, click_photo, press, settle, type_text


def show(window, project):
    window.show_project(project)
    settle()
    press("Escape")
    return window.workspace


@pytest.fixture
def explore(window, album):
    return show(window, album)


@pytest.fixture
def day_out(window, tmp_path):
    """Six photos, taken in the reverse order of their names, and a blurred twin of each."""
    (folder := tmp_path / "day").mkdir()
    for place, number in enumerate((2, 10, 13, 30, 55, 80)):
        photo = Image.open(demo_album.photo_folder() / f"photo_{number:03}.jpg").convert("RGB")
        for second, (name, pixels) in enumerate(
            {"sharp": photo, "soft": photo.filter(ImageFilter.GaussianBlur(3))}.items()
        ):
            exif = Image.Exif()
            exif.get_ifd(0x8769)[0x9003] = f"2024:05:03 {18 - place}:00:0{second}"
            pixels.save(folder / f"{place}-{name}.jpg", exif=exif, quality=92)
    project = open_project(str(folder))
    refresh(project)
    label(project)
    return show(window, project)


def shown(explore):
    return [photo.path for photo in explore.summary.grid.photos]


def test_a_ban_replaces_that_one_photo_and_can_be_undone_and_redone(window, album, explore):
    before = shown(explore)
    press("Right", "Right", "B")
    after = shown(explore)
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, True, False, True, True]
    press("Ctrl+Z")
    assert (shown(explore), explore.controls.banned.photos) == (before, ())
    press("Ctrl+Shift+Z")
    assert shown(explore) == after
    assert before[2] not in shown(show(window, album))


def test_keeping_a_pick_changes_nothing_else(explore):
    before = shown(explore)
    press("End", "K")
    assert shown(explore) == before
    assert "kept" in explore.summary.grid.tile_of(explore.summary.grid.photos[-1]).badge


def test_photos_are_moved_by_keys_and_by_dragging_and_saved_in_that_order(explore, tmp_path):
    a, b, c, d, e = shown(explore)
    press("Shift+Right", "Shift+Right")
    assert shown(explore) == [b, c, a, d, e]
    grid = explore.summary.grid
    QTest.mousePress(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.cell_rect(4).center())
    QTest.mouseMove(grid.viewport(), grid.cell_rect(0).center())
    QTest.mouseRelease(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.cell_rect(0).center())
    settle()
    assert shown(explore) == [e, b, c, a, d]
    press("Ctrl+Shift+S")
    answer_file_dialog(tmp_path / "picks")
    assert [file.name[2:] for file in sorted((tmp_path / "picks").iterdir())] == [e, b, c, a, d]
    press("Escape", "Ctrl+Z")
    assert shown(explore) == [b, c, a, d, e]


@pytest.mark.models
def test_a_summary_is_in_time_order_explains_its_picks_and_offers_the_rest_of_a_burst(day_out):
    before = shown(day_out)
    assert len(before) == 5
    assert before == sorted(before, reverse=True)
    assert all("sharp" in name for name in before)
    assert "Sharpest of 2" in day_out.reasons.text.text()
    assert "Taken 03 May 2024" in day_out.reasons.text.text()
    twin = before[0].replace("sharp", "soft")
    assert day_out.reasons.strip.photos[0].path == twin
    press("A", "Return")
    assert shown(day_out) == [twin, *before[1:]]


@pytest.mark.models
def test_all_photos_fill_the_window_with_near_duplicates_stacked(day_out):
    press("Ctrl+E")
    everything = day_out.everything
    assert everything.width() > 0.95 * day_out.width()
    assert [photo.path for photo in everything.photos] == [f"{place}-sharp.jpg" for place in range(6)]
    click_photo(everything, 1)
    press("Return")
    assert [photo.path for photo in everything.photos[1:4]] == ["1-sharp.jpg", "1-soft.jpg", "2-sharp.jpg"]
    press("Return", "Escape")
    assert len(everything.photos) == 6
    assert day_out.summary.grid.hasFocus()


def test_a_slideshow_steps_and_pauses(explore):
    click(explore.slideshow)
    slideshow = QApplication.activeModalWidget()
    assert isinstance(slideshow, Slideshow)
    assert slideshow.isFullScreen()
    press("Space", "Left")
    assert (slideshow.position, slideshow.timer.isActive()) == (4, False)
    press("Escape")
    assert QApplication.activeModalWidget() is None


def test_a_gallery_takes_the_users_title(explore, tmp_path):
    press("Ctrl+Shift+H")
    type_text("Summer & sea")
    press("Return")
    answer_file_dialog(tmp_path / "summer.html")
    page = (tmp_path / "summer.html").read_text("utf-8")
    assert "<h1>Summer &amp; sea</h1>" in page
    assert page.count("data:image/jpeg") == 5
    assert "photo_" not in page


@pytest.mark.parametrize("key", ["F5", "Ctrl+S", "Ctrl+Shift+H", "Ctrl+Shift+S"])
def test_every_way_to_show_a_private_summary_begins_with_the_check(explore, key):
    explore.controls.private.set_names(["person"])
    settle()
    press(key)
    assert type(QApplication.activeModalWidget()).__name__ == "CheckDialog"
    press("Escape")
    assert QApplication.activeModalWidget() is None
