import shutil

import numpy as np
import pytest

from annotator.labellers import demo_album
from annotator.store import concepts, photos
from annotator.study.labels.label_editing import LabelEditor, Suggestion
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.labels.similar_photos import Turn, carried_over, similar_in_a_row
from annotator.workflows.project import folders
from support.correcting import open_correct, press_seeing, stored_labels
from support.window import type_text


def test_near_duplicates_come_first_then_similar_photos_and_the_rest_keep_their_order():
    angles = np.array([0, 2, 0.3, 1.2, 3, 0.7])
    embeddings = np.stack([np.cos(angles), np.sin(angles)], 1).astype(np.float32)
    turns = similar_in_a_row(embeddings, np.array([0, 1, 2, 3, 1, 4]))
    assert turns == [Turn(0), Turn(2, True), Turn(5, True), Turn(3, True), Turn(1), Turn(4, True, True)]
    assert similar_in_a_row(None, np.array([0, 1, 0])) == [Turn(0), Turn(2, True, True), Turn(1)]


def test_an_event_opens_with_every_scene_and_keeps_its_near_duplicates_together():
    scenes = np.repeat(np.arange(6), 10)
    noise = np.random.default_rng(0).normal(0, 0.03, (60, 50))
    embeddings = np.column_stack([np.full(60, 2), np.eye(6)[scenes], noise]).astype(np.float32)
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
    turns = similar_in_a_row(embeddings, np.r_[0:59, 0])
    assert turns[:2] == [Turn(0), Turn(59, True, True)]
    assert {scenes[turn.row] for turn in turns[:6]} == set(range(6))
    assert sum(not turn.is_similar for turn in turns[20:]) < 6


@pytest.mark.parametrize(
    ("is_near_duplicate", "expected"),
    [(False, {"tree", "castle", "moat"}), (True, {"tree", "castle", "piano", "sky"})],
)
def test_what_is_carried_over(album, is_near_duplicate, expected):
    editor = LabelEditor(concepts.vocabulary(album))
    scores = {"goldfish": 0.9, "castle": 0.8, "moat": 0.6, "tree": 0.1, "sky": 0.2}
    yes, no, shown, proposed = map(frozenset, ({"tree", "piano", "sky"}, {"fish"}, {"moat"}, {"sky"}))
    before = PhotoLabels(1, 1, yes, no, shown, proposed, confirmed=True)
    suggestion = Suggestion(frozenset({"goldfish", "castle", "moat"}), scores)
    assert carried_over(editor, suggestion, before, is_near_duplicate=is_near_duplicate).ticked == expected


def test_a_copy_comes_next_and_needs_one_key(window, album, tmp_path):
    sources = sorted(demo_album.photo_folder().glob("*.jpg"))
    (folder := tmp_path / "burst").mkdir()
    for name, source in (("a.jpg", sources[0]), ("b.jpg", sources[9]), ("c.jpg", sources[0])):
        shutil.copy(source, folder / name)
    [burst] = folders.add_folders(album, [folder])
    folders.refresh(album)
    correct = open_correct(window, album)
    window.session.choose_collection(burst)
    type_text("")
    assert [photo.path for photo in correct.corrections.photos] == ["a.jpg", "c.jpg", "b.jpg"]
    press_seeing(correct, "1")
    type_text("piano")
    press_seeing(correct, "Return", "Return")
    assert "starts from your answer" in correct.by_photo.remark.text()
    press_seeing(correct, "Return")
    first, _, copy = (stored_labels(album).get(photo.id) for photo in photos.list_photos(album, burst))
    assert "piano" in copy.yes == first.yes
    assert not copy.no
