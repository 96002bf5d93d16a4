import itertools

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.store import summaries
from annotator.study.gold.verification import SummaryStatus
from annotator.study.project import progress
from annotator.workflows.demo.demo import add_demo_tasks
from annotator.workflows.gold import decisions, tasks
from annotator.workflows.gold.member_work import summaries_to_verify
from annotator.workflows.gold.review import review
from annotator.workflows.project.people import withdraw_person
from support.gold import open_as
from support.study import click_on
from support.window import click, press, settle


@pytest.fixture
def pick(window, team):
    """Opens Pick for a summarizer."""
    return lambda number=0: open_as(window, team.project, team.summarizers[number], "Pick")


def in_tray(workspace):
    return [int(photo.path[6:9]) for photo in workspace.panel.places.photos]


def test_keys_alone_add_remove_reorder_and_submit(team, pick):
    team.task(["fish"])
    workspace = pick()
    assert workspace.instruction.text() == "Pick 3 photos to sum up what this collection shows of “fish”."
    first, second, third, fourth = (photo.id for photo in workspace.grid.photos[:4])
    press("Return", "Right", "Return", "Ctrl+Return")
    assert "needs exactly 3" in workspace.notice.text.text()
    assert not workspace.panel.submit.isEnabled()
    press("Right", "Return", "Right", "Return")
    assert "tray is full" in workspace.notice.text.text()
    press("T", "Home", "Delete", "T", "Return", "Ctrl+Left", "Ctrl+Left")
    assert workspace.tray.picks.images == (fourth, second, third)
    assert summaries.list_summaries(team.project) == []
    press("Ctrl+Return", "Ctrl+Return")
    [summary] = summaries.list_summaries(team.project)
    assert summary.picks.images == (fourth, second, third)
    assert first not in summary.picks.images


def test_clicks_alone_do_the_same(team, pick):
    team.task()
    workspace = pick()
    for number in (1, 2, 3, 2, 4):
        click_on(workspace.grid, number)
    places = workspace.panel.places
    click(workspace.panel.earlier)
    assert in_tray(workspace) == [1, 4, 3]
    QTest.mousePress(places.viewport(), Qt.MouseButton.LeftButton, pos=places.cell_rect(0).center())
    QTest.mouseRelease(places.viewport(), Qt.MouseButton.LeftButton, pos=places.cell_rect(2).center())
    click(workspace.panel.submit)
    assert summaries.list_summaries(team.project)[0].picks.images == team.ids(4, 3, 1)


def test_a_draft_its_time_and_the_photo_size_survive_a_restart(team, pick, monkeypatch):
    monkeypatch.setattr(progress.Stopwatch, "lap", lambda self: 2.0)
    team.task()
    team.task(["fish"])
    workspace = pick()
    width = workspace.grid.cell_rect(0).width()
    press("N", "+", "Space")
    assert QApplication.activeModalWidget().view.photo == workspace.grid.photos[0]
    press("Space")
    click_on(workspace.grid, 10)
    workspace = pick()
    assert (workspace.tray.task.query, in_tray(workspace)) == (("fish",), [10])
    assert workspace.tray.picks.seconds >= 4
    assert workspace.grid.cell_rect(0).width() > width


def test_each_person_has_a_stable_order_and_sees_nobody_elses_picks(window, team, pick):
    team.submit(team.summarizers[0], team.task(), (1, 2, 3))
    orders = [[photo.path for photo in pick(number).grid.photos] for number in (0, 0, 1)]
    assert orders[0] == orders[1]
    assert all(one != other for one, other in itertools.combinations([*orders[1:], sorted(orders[0])], 2))
    assert sorted(orders[0]) == sorted(orders[2])
    assert (list(window.rail.buttons), in_tray(window.workspace)) == (["Pick"], [])


def test_a_private_photo_is_stopped_and_a_dispute_waits_for_the_lead(team, pick):
    team.label(7, "fish")
    team.task(private=["fish"], seen=[15])
    workspace = pick()
    for number in (2, 11, 15):
        click_on(workspace.grid, number)
    assert "seen already" in workspace.notice.text.text()
    click_on(workspace.grid, 7)
    assert workspace.notice.text.text() == "This photo is labelled “fish”. This task keeps that private."
    press("Escape", "D")
    assert in_tray(workspace) == [2, 11]
    press("Return", "D", "Ctrl+Return")
    [summary] = summaries.list_summaries(team.project)
    assert team.status(summary) is SummaryStatus.HELD
    assert summaries_to_verify(team.project, team.verifiers[0], team.collection) == []

    [question] = decisions.open_questions(team.project, review(team.project, team.collection))
    decisions.ruling(team.project, team.lead, question, present=True)()
    workspace = pick()
    assert "Replace it" in workspace.notice.text.text()
    click_on(workspace.grid, 7)
    press("Return", "D")
    assert in_tray(workspace) == [2, 11]
    click_on(workspace.grid, 16)
    press("Ctrl+Return")
    assert team.status(summaries.list_summaries(team.project)[-1]) is SummaryStatus.WAITING


def test_a_draft_whose_photo_was_labelled_meanwhile_is_stopped_on_submitting(team, pick):
    team.task(private=["fish"])
    workspace = pick()
    for number in (2, 7, 11):
        click_on(workspace.grid, number)
    team.label(7, "fish")
    workspace = pick()
    press("Ctrl+Return")
    assert workspace.notice.text.text().startswith("Pick 2: This photo is labelled “fish”")
    assert summaries.list_summaries(team.project) == []


def test_an_answer_to_a_task_that_was_removed_meanwhile_is_not_stored(window, team, pick, qtbot):
    task = team.task(size=1)
    workspace = pick()
    tasks.remove_task(team.project, task)
    team.task(["fish"], size=1)
    with qtbot.waitSignal(window.activity.failed, check_params_cb=lambda text: "reworded or removed" in text):
        press("Return", "Ctrl+Return")
    assert summaries.list_summaries(team.project) == []
    assert (workspace.tray.task.query, workspace.tray.state) == (("fish",), "to do")


def test_alone_one_is_led_from_an_empty_screen_to_tasks_and_the_demo_has_some(window, album):
    workspace = open_as(window, album, None, "Pick")
    click(workspace.empty.button)
    assert window.current_name == "Gold"
    add_demo_tasks(album)
    assert [tray.state for tray in open_as(window, album, None, "Pick").trays] == ["to do"] * 4
    assert open_as(window, album, None, "Verify").simulated.isVisible()


def test_the_question_about_a_barred_photo_does_not_cover_it(team, pick):
    team.task(private=["fish"])
    workspace = pick()
    press("End", "Return")
    assert workspace.notice.isVisible()
    assert workspace.grid.current in workspace.grid.page()


def test_a_task_given_meanwhile_comes_up_once_the_others_are_submitted(team, pick, window):
    team.task(size=1)
    workspace = pick()
    team.task(size=2)
    window.session.changed_elsewhere.emit()
    press("Return", "Ctrl+Return")
    assert [tray.is_done for tray in workspace.trays] == [True, False]
    assert not workspace.finished.isVisible()


def test_someone_who_was_withdrawn_is_told_and_not_shown_as_another(team, pick, window):
    pick()
    withdraw_person(team.project, team.summarizers[0])
    window.session.changed_elsewhere.emit()
    settle()
    assert (window.header.people.currentText(), window.header.moved.isVisible()) == ("", True)
