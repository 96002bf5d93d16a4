import hashlib

import pytest
from PIL import Image
from PySide6.QtCore import QObject, Qt
from PySide6.QtTest import QTest

from annotator.errors import UserError
from annotator.gui.runtime.photo_loader import PhotoLoader, to_qimage
from annotator.gui.runtime.writes import WriteQueue
from annotator.gui.widgets.grid_layout import Arrangement
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.images.previews import Previews, PreviewSize
from annotator.store.project import StoreError
from annotator.study.project.photos import Collection, Photo
from support.correcting import wait_until
from support.projects import write_photo
from support.window import settle

LARGE, THUMBNAIL = PreviewSize.LARGE, PreviewSize.THUMBNAIL


def stamp_now(photo):
    return photo.file.stat().st_size, photo.file.stat().st_mtime_ns


@pytest.fixture
def photo(tmp_path):
    file = write_photo(tmp_path / "a.jpg", size=(3200, 2400))
    return Photo(
        1, Collection(1, "photos", str(tmp_path)), file.name, hashlib.sha256(file.read_bytes()).hexdigest()
    )


@pytest.fixture
def loader(themed_app):
    owner = QObject()
    made = PhotoLoader(Previews(lambda digest: None, stamp_now), owner)
    yield made
    made.close()


@pytest.mark.window
def test_colours_survive_the_way_to_qt():
    image = to_qimage(Image.new("RGB", (3, 2), (200, 100, 50)))
    assert image.pixelColor(2, 1).getRgb() == (200, 100, 50, 255)


def test_a_rough_preview_comes_first_and_is_sharpened_once_looked_at(loader, photo):
    loader.prefetch([photo], LARGE)
    wait_until(lambda: loader.has(photo, LARGE))
    assert loader.has(photo, THUMBNAIL)
    assert loader.image(photo, LARGE).width() == 800
    wait_until(lambda: loader.image(photo, LARGE).width() == 1600)


def test_idle_building_passes_over_a_bad_photo(loader, photo, pickset_home):
    loader.build_when_idle([photo._replace(path="gone.jpg", hash="0123"), photo], LARGE)
    wait_until(lambda: list(pickset_home.rglob(f"{photo.hash}*")))


@pytest.mark.parametrize("arrangement", list(Arrangement))
def test_a_grid_touches_only_what_is_in_view(loader, photo, qtbot, arrangement):
    grid, asked = PhotoGrid(loader, "Photos", arrangement), set()
    qtbot.addWidget(grid)
    tile_of = grid.tile_of
    grid.tile_of = lambda each: asked.add(each.id) or tile_of(each)
    grid.set_photos([photo._replace(id=number) for number in range(100_000)])
    grid.resize(900, 300)
    grid.show()
    QTest.keyClick(grid, Qt.Key.Key_End)
    wait_until(lambda: grid.was_painted(99_999))
    assert grid.position_at(grid.cell_rect(99_999).center()) == 99_999
    assert len(asked) < 100


def test_writes_keep_their_order_through_a_failure_and_a_refusal_stops_no_other(themed_app):
    owner = QObject()
    writes, stored, refusals, failures = WriteQueue(owner), [], [], [StoreError("full")]
    writes.refused.connect(refusals.append)

    def first():
        if failures:
            raise failures.pop()
        stored.append(1)

    def refused():
        raise UserError("no")

    for write in (first, refused, lambda: stored.append(2)):
        writes.submit(write)
    settle()
    assert (writes.failure, writes.unsaved, stored) == ("full", 3, [])
    assert writes.flush()
    assert (writes.failure, stored, refusals) == ("", [1, 2], ["no"])
