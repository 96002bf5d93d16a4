import json
import shlex
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.workflows.exchange.importing import import_embeddings
from annotator.workflows.explore.explorer import Explorer
from annotator.workflows.explore.exploring import Exploration
from annotator.workflows.gold.importing import import_gold
from support.demo_truth import ANIMALS, FISH, photo_name
from support.window import click, click_photo, press, settle, tap, type_text


def reopen(window, album):
    window.show_project(album)
    settle()
    return window.workspace


@pytest.fixture
def explore(window, album):
    return reopen(window, album)


def shown(explore):
    return [int(photo.path[6:9]) for photo in explore.summary.grid.photos]


def enter(key, text):
    press(key)
    type_text(text)
    press("Return")


def choose_model(explore, name):
    explore.controls.model.setCurrentIndex(explore.controls.model.findData(name))
    settle()


def test_a_mistyped_query_finds_its_concept_and_backspace_removes_it(explore):
    generic = shown(explore)
    press("Ctrl+F")
    type_text("Fsh")
    press("Down", "Return")
    assert explore.controls.query.names == ("fish",)
    assert len(set(shown(explore)) & FISH) >= 3
    assert "fish" in explore.reasons.text.text()
    press("Backspace", "Backspace")
    assert shown(explore) == generic


def test_a_list_typed_into_private_adds_all_its_names_or_stays_a_phrase(explore):
    private = explore.controls.private
    click(private.box)
    type_text("person, dog")
    press("Return", "Backspace")
    assert private.names == ("person", "dog")
    press("Backspace")
    type_text("cat; qqq")
    press("Return")
    assert private.names == ("person", '"cat; qqq"')


def test_the_summary_changes_while_the_slider_is_held_and_new_picks_are_marked(explore):
    enter("Ctrl+F", "fish")
    press("Alt+E", "Home")
    before = set(explore.summary.grid.photos)
    slider = explore.controls.parameters["eta"].slider
    middle = slider.height() // 2
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(6, middle))
    QTest.mouseMove(slider, QPoint(slider.width() - 2, middle))
    settle()
    assert slider.isSliderDown()
    assert explore.summary.entered == set(explore.summary.grid.photos) - before != set()
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
    click(explore.controls.parameters["eta"].reset_button)
    assert explore.result.request.eta is None
    assert slider.value() == slider.mark


def test_the_window_goes_on_during_a_slow_solve_and_ends_on_the_newest_request(explore, monkeypatch):
    gate, real = threading.Event(), Explorer.summarize
    monkeypatch.setattr(Explorer, "summarize", lambda *arguments: gate.wait(30) and real(*arguments))
    for _ in range(6):
        QTest.keyClick(explore.controls.k.slider, Qt.Key.Key_Right)
        QApplication.processEvents()
    assert len(shown(explore)) == 5
    gate.set()
    settle()
    assert len(shown(explore)) == 11


def test_a_control_that_does_nothing_says_why(explore):
    eta, nu = (explore.controls.parameters[name] for name in ("eta", "nu"))
    assert (eta.slider.isEnabled(), eta.reason.text()) == (False, "Needs a query.")
    choose_model(explore, "FL1MI")
    assert not shown(explore)
    assert "query" in explore.summary.banner.text.text()
    enter("Ctrl+F", "fish")
    assert eta.slider.isEnabled()
    assert (nu.slider.isEnabled(), nu.reason.text()) == (False, "FL1MI has no ν.")


@pytest.mark.parametrize("model", ["default", "SpOpt", "DisparityMin"])
def test_private_bars_under_any_model_and_beats_keep(explore, model):
    click_photo(
        explore.summary.grid, next(place for place, number in enumerate(shown(explore)) if number in ANIMALS)
    )
    press("K")
    choose_model(explore, model)
    enter("Alt+R", "animals")
    press("Alt+K", "End")
    assert len(shown(explore)) >= 20
    assert not set(shown(explore)) & ANIMALS
    assert "Unchecked" in explore.summary.banner.text.text()


def test_kept_and_banned_photos_last_and_the_copied_command_repeats_the_summary(
    window, album, explore, pickset
):
    banned, kept = shown(explore)[:2]
    press("Escape", "Right", "K", "Left", "B")
    explore = reopen(window, album)
    enter("Ctrl+F", "fish")
    enter("Alt+A", "castle")
    press("Alt+E", "PgUp", "Alt+N", "PgDown", "Ctrl+Shift+C")
    assert shown(explore)[0] == kept
    assert banned not in shown(explore)
    command = shlex.split(QApplication.clipboard().text())
    assert f"--ban={photo_name(banned)}" in command
    assert pickset(*command[1:]).out.split() == [photo_name(number) for number in shown(explore)]


def test_a_ban_holds_against_a_reading_that_began_before_it(window, explore, monkeypatch):
    read, gate, real = threading.Event(), threading.Event(), Exploration.__init__

    def slow(*arguments, **options):
        real(*arguments, **options)
        read.set()
        gate.wait(30)

    monkeypatch.setattr(Exploration, "__init__", slow)
    press("Escape")
    banned = shown(explore)[0]
    window.session.announce_change()
    assert read.wait(30)
    tap("B")
    gate.set()
    settle()
    assert len(shown(explore)) == 5
    assert banned not in shown(explore)


def test_a_photo_serves_as_the_query_and_show_more_brings_others(explore):
    explore.tabs.setCurrentIndex(3)
    click_photo(explore.everything, 9)
    press("Q", "Alt+E", "End")
    first = set(shown(explore))
    assert len(first & FISH) >= 3
    click(explore.more)
    assert len(shown(explore)) == 5
    assert not first & set(shown(explore))


def test_the_map_and_the_curves_follow_the_request(explore, qtbot):
    press("Ctrl+T")
    enter("Ctrl+F", "fish")
    enter("Alt+A", "windmill")
    qtbot.waitUntil(lambda: explore.insights.chart.curves is not None)
    relevance = explore.insights.chart.curves.qualities["relevance"]
    assert relevance[-1] > relevance[0]
    press("Alt+N", "Right")
    qtbot.waitUntil(lambda: explore.insights.chart.curves is not None)
    assert explore.insights.chart.curves.parameter == "nu"
    points = explore.insights.map.points
    assert points[[number - 1 for number in FISH]].std(axis=0).sum() < points.std(axis=0).sum() / 2
    assert sum(explore.insights.bars.gains.values()) == pytest.approx(explore.result.summary.gains[0])


def test_a_pinned_setting_and_the_tasks_gold_stand_beside_the_summary(window, album, explore, tmp_path):
    line = {
        "query": [],
        "author": "a",
        "images": list(map(photo_name, shown(explore))),
        "verdicts": {"v": True},
    }
    (file := tmp_path / "gold.jsonl").write_text(json.dumps(line))
    import_gold(album, file)
    explore = reopen(window, album)
    assert "F 1.00" in explore.summary.score.text()
    assert explore.comparison.choice.currentText() == "Gold summary 1"
    generic = explore.summary.grid.photos
    click(explore.pin)
    enter("Ctrl+F", "fish")
    assert explore.comparison.grid.photos == generic != explore.summary.grid.photos
    assert not explore.summary.score.text()


def test_nothing_is_saved_while_a_private_concept_is_typed_but_not_entered(window, explore):
    press("Alt+R")
    type_text("animal")
    assert not explore.controls.private.box.matches.verticalScrollBar().maximum()
    press("Ctrl+S")
    assert QApplication.activeModalWidget() is None
    assert "not in Private yet" in window.footer.error.text()
    press("Return")
    assert not window.footer.error.text()


def test_imported_embeddings_replace_the_similarity_until_switched_off(window, album, explore, tmp_path):
    by_concepts = shown(explore)
    groups = np.eye(5)[np.arange(100) % 5]
    np.savez(
        file := tmp_path / "mine.npz", **{photo_name(number + 1): row for number, row in enumerate(groups)}
    )
    import_embeddings(album, file)
    explore = reopen(window, album)
    choose_model(explore, "FL")
    assert {number % 5 for number in shown(explore)} == set(range(5))
    choose_model(explore, "default")
    explore.controls.embeddings.setFocus()
    press("Space")
    assert shown(explore) == by_concepts


def test_in_the_playground_the_picks_follow_a_dragged_query(explore):
    press("Ctrl+G")
    playground = QApplication.activeModalWidget()
    board = playground.board
    playground.model.setCurrentText("GCMI")
    click(playground.use_private, QPoint(8, 8))
    target = np.array([0.35, 0.7])
    start, end = (QPoint(*map(round, place)) for place in board.pixels(np.array([board.handles[0], target])))
    assert np.linalg.norm(board.points[board.picks[0]] - target) > 0.2
    QTest.mousePress(board, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(board, end)
    assert np.median(np.linalg.norm(board.points[board.picks] - target, axis=1)) < 0.1
    QTest.mouseRelease(board, Qt.MouseButton.LeftButton)
    for place in range(playground.model.count()):
        playground.model.setCurrentIndex(place)
        assert len(set(board.picks)) == 4
