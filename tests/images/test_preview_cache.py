import pytest

from annotator.images.decoder import decode
from annotator.images.previews import PreviewSize
from annotator.store import photos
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
