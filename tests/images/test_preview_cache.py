import io

import pytest
from PIL import Image

from annotator.images.decoder import UnreadablePhotoError, decode
from annotator.images.previews import Previews, PreviewSize
from annotator.store import photos
from annotator.study.project.photos import Collection, Photo
from annotator.workflows.project import folders
from annotator.workflows.project.previews import previews_of
from annotator.workflows.project.projects import create_project
from support.projects import write_photo


@pytest.fixture
def project(tmp_path):
    write_photo(tmp_path / "photos" / "1.png")
    with create_project(tmp_path / "trip.pickset", [tmp_path / "photos"]) as made:
        folders.refresh(made)
        yield made


def test_the_preview_of_an_unchanged_file_is_cached(project, pickset_home):
    [photo] = photos.list_photos(project)
    previews_of(project).get(photo, PreviewSize.LARGE)
    assert list(pickset_home.rglob(f"{photo.hash}*"))


def test_a_photo_never_keeps_the_picture_of_the_file_that_took_its_name(project):
    [photo], previews = photos.list_photos(project), previews_of(project)
    renamed = photo.file.rename(photo.file.with_name("2.png"))
    write_photo(photo.file, size=(30, 60))
    previews.get(photo, PreviewSize.LARGE)
    folders.refresh(project)
    [followed] = (each for each in photos.list_photos(project) if each.id == photo.id)
    assert previews.get(followed, PreviewSize.LARGE).size == decode(renamed).size


def test_a_cached_preview_outlives_its_file_and_a_damaged_one_is_made_again(project, tmp_path, pickset_home):
    write_photo(tmp_path / "photos" / "2.jpg", size=(3200, 2400))
    folders.refresh(project)
    photo, previews = photos.list_photos(project)[1], previews_of(project)
    previews.build(photo, PreviewSize.LARGE)
    [cached] = pickset_home.rglob(f"{photo.hash}*")
    cached.write_bytes(cached.read_bytes()[:700])
    assert previews.get(photo, PreviewSize.LARGE).size == (1600, 1200)
    photo.file.unlink()
    assert previews.get(photo, PreviewSize.THUMBNAIL).size == (400, 300)


def test_a_project_without_files_shows_the_previews_that_it_carries():
    Image.new("RGB", (800, 600)).save(jpeg := io.BytesIO(), "JPEG")
    previews = Previews({"abc": jpeg.getvalue()}.get, lambda photo: None)
    photo = Photo(1, Collection(1, "packet", ""), "a.jpg", "abc")
    assert previews.rough(photo) is None
    assert previews.get(photo, PreviewSize.LARGE).size == (800, 600)
    with pytest.raises(UnreadablePhotoError, match="missing"):
        previews.get(photo._replace(hash="../other"), PreviewSize.LARGE)
