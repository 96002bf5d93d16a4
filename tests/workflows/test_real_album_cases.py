"""Folders as owners have them: bursts with a blurred frame, a black frame, edited copies, capture times."""

import json

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageFilter

from annotator.images.decoder import decode
from annotator.labellers import demo_album
from annotator.store import photos, scores, settings
from annotator.study.explore.request import SummaryRequest
from annotator.workflows.explore.explorer import Explorer
from annotator.workflows.labels.labelling import label
from annotator.workflows.project import folders
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.file_changes import measure_signals
from annotator.workflows.project.projects import create_project, creating_project, open_project
from scripts.twins import blocked

SHOTS = (98, 11, 50, 42, 12, 81)
"""Demo photos, in the order of their capture times."""


@pytest.fixture(scope="module")
def project_file(tmp_path_factory):
    """Each file has the scores of the demo photo that it was made from, so no model runs."""
    folder = tmp_path_factory.mktemp("album")
    for hour, number in enumerate(SHOTS):
        photo, exif = Image.open(demo_album.photo_folder() / f"photo_{number:03}.jpg"), Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"2024:05:01 1{hour}:00:00"
        versions = {"_blurred": photo.filter(ImageFilter.GaussianBlur(4)), "_sharp": photo}
        if number == 42:
            versions = {"": photo.rotate(90, expand=True), "-edited": photo}
        for suffix, version in versions.items():
            version.save(folder / f"{number:03}{suffix}.jpg", exif=exif, quality=90)
    Image.new("RGB", (400, 300), (3, 2, 2)).save(folder / "007_pocket.jpg")
    file = folder.with_name("album.pickset")
    with creating_project(file, [folder]) as project:
        folders.refresh(project)
        run, shipped = demo_album.shipped_scores()
        by_hash = {
            photo.hash: shipped[f"photo_{photo.path[:3]}.jpg"] for photo in photos.list_photos(project)
        }
        scores.add(project, scores.start_run(project, run), by_hash)
        settings.set_labellers(project, [run.labeller])
        measure_signals(project)
    return file


@pytest.fixture
def explorer(project_file):
    with open_project(str(project_file)) as project:
        yield Explorer(CollectionData(project))


def test_each_shot_appears_once_at_its_best_and_in_order_of_time_on_request(pickset, project_file):
    def listed(*options):
        return json.loads(pickset("summarize", project_file, "-k", "6", "--json", *options).out)["images"]

    expected = [f"{number:03}{'-edited' if number == 42 else '_sharp'}.jpg" for number in SHOTS]
    assert listed("--order", "time") == expected
    assert listed() == listed("--order", "pick") != expected


def test_a_gallery_takes_the_title(pickset, project_file, tmp_path):
    pickset("summarize", project_file, "--sheet", tmp_path / "out.html", "--title", "May & June")
    assert "May &amp; June" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_a_pick_stands_for_its_burst_and_offers_it_first(explorer):
    result = explorer.summarize(SummaryRequest(6))
    place = [photo.path for photo in result.photos].index("011_sharp.jpg")
    assert result.stands_for(place)[0].path == result.alternatives(place)[0].path == "011_blurred.jpg"


def test_a_banned_pick_is_replaced_by_another_shot_and_the_others_stay(explorer):
    banned, *others = explorer.summarize(SummaryRequest(4)).photos
    *kept, new = explorer.summarize(SummaryRequest(4, keep=tuple(others), ban=(banned,))).photos
    assert kept == others
    assert new.path[:3] not in {photo.path[:3] for photo in (banned, *others)} | {"007"}


@pytest.fixture
def give_labels(pickset, album, tmp_path):
    def give(photo, *names):
        votes = "".join(f"{photo.path},me,{name},1\n" for name in names)
        (tmp_path / "votes.csv").write_text(f"image,annotator,concept,vote\n{votes}")
        assert pickset("import", album.file, tmp_path / "votes.csv").status == 0

    return give


@pytest.mark.parametrize(("food", "is_picked"), [("cake", True), ("pizza", False)])
def test_a_summary_shows_the_cake_although_only_one_photo_does(album, give_labels, food, is_picked):
    data = CollectionData(album)
    average_photo = data.photos[data.signals.appeal.argsort()[len(data.photos) // 2]]
    give_labels(average_photo, food)
    picks = Explorer(CollectionData(album)).summarize(SummaryRequest(10)).photos
    assert (average_photo in picks) == is_picked


def test_a_pick_is_described_first_by_what_sets_it_apart(album, give_labels):
    photo = photos.list_photos(album)[0]
    give_labels(photo, "trousers", "tree", "balloon")
    result = Explorer(CollectionData(album)).summarize(SummaryRequest(1, keep=(photo,)))
    names = [name for name, _ in result.concepts(0)]
    assert names[0] == "balloon"
    assert "trousers" not in names


@pytest.mark.models
def test_a_view_blocked_by_heads_has_less_appeal(tmp_path):
    random = np.random.default_rng(0)
    for number in SHOTS:
        photo = decode(demo_album.photo_folder() / f"photo_{number:03}.jpg")
        photo.save(tmp_path / f"{number:03}_clear.jpg")
        blocked(photo, random).save(tmp_path / f"{number:03}_blocked.jpg")
    with create_project(tmp_path / "p.pickset", [tmp_path]) as project:
        folders.refresh(project)
        label(project)
        with_heads, clear = CollectionData(project).signals.appeal.reshape(-1, 2).T
    assert (with_heads < clear).all()
