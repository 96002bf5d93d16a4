import sqlite3
from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from annotator.store import summaries
from annotator.study.gold.verification import REASONS
from annotator.workflows.gold.accepted import gold_summaries
from annotator.workflows.gold.importing import import_gold
from annotator.workflows.project.folders import add_folders
from support.gold import gold_line, json_lines, open_as
from support.projects import write_photo
from support.window import press, refusing_edits, type_text


@pytest.fixture
def verify(window, team):
    """Opens Verify on two summaries for each of two tasks, submitted in turns."""
    made = [team.task(), team.task(["fish"])]
    for start, author in enumerate(team.summarizers):
        for task in made:
            team.submit(author, task, (10 + start, 20, 30 + task.id))
    return lambda number=0: open_as(window, team.project, team.verifiers[number], "Verify")


def own_verdicts(team):
    given = summaries.list_verdicts(team.project, person_id=team.verifiers[0].id)
    return {each.summary_id: each.worded for each in given}


def test_accept_reject_skip_and_resume(team, verify):
    workspace = verify()
    first, second, third, fourth = (each.id for each in workspace.queue.summaries)
    assert [each.task_id for each in workspace.queue.summaries] == [1, 1, 2, 2]
    assert len(workspace.context.photos) == 100
    press("A", "S")
    assert workspace.title.text() == "About “fish”"
    press("R", "Escape", "R", "3")
    assert own_verdicts(team) == {first: "accepted", third: f"rejected: {REASONS[2]}"}
    workspace = verify()
    assert workspace.queue.current.id == second
    press("R", "6")
    type_text("<b>all sky</b>")
    press("Return", "Space")
    assert QApplication.activeModalWidget().view.photo == workspace.picks.photos[0]
    press("Space", "A")
    assert (own_verdicts(team)[second], own_verdicts(team)[fourth]) == (
        "rejected: <b>all sky</b>",
        "accepted",
    )
    assert workspace.finished.isVisible()


def test_a_verdict_can_be_changed_from_the_list_and_undone_even_after_a_restart(team, verify):
    workspace = verify()
    first, second = (each.id for each in workspace.queue.summaries[:2])
    press("A", "A", "V", "Return")
    assert (workspace.queue.current.id, workspace.own_verdict.text()) == (first, "Your verdict: accepted")
    press("R", "1", "Ctrl+Z")
    assert own_verdicts(team) == {first: "accepted", second: "accepted"}
    verify()
    press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert own_verdicts(team) == {}


def test_a_refused_verdict_leaves_the_screen_too(verify, monkeypatch):
    workspace = verify()
    with refusing_edits(monkeypatch):
        press("A")
    assert workspace.position.text().endswith("4 left")


def test_authors_and_other_verdicts_stay_hidden(window, team, verify):
    verify(1)
    press("R", "1", "R", "1", "A", "A")
    verify(2)
    press("R", "1", "R", "1", "A", "A")
    workspace = verify()
    assert workspace.queue.left == 4
    shown = " ".join(each.text() for each in workspace.findChildren(QLabel) if each.isVisible())
    assert not any(word in shown for word in ("summarizer", "verifier 2", "rejected", REASONS[0]))


def test_it_works_with_no_photo_files(team, verify):
    with closing(sqlite3.connect(team.project.file)) as connection, connection:
        connection.execute("UPDATE collections SET root = ''")
        connection.execute("DELETE FROM scores")
    verify()
    press("A", "A", "A", "A")
    assert list(own_verdicts(team).values()) == ["accepted"] * 4


def test_work_is_resumed_and_continued_across_collections(window, team, tmp_path):
    for seed, name in enumerate(("coast", "town")):
        write_photo(tmp_path / name / "a.jpg", seed)
    add_folders(team.project, [tmp_path / "coast", tmp_path / "town"])
    lines = [
        gold_line(collection=name, query=[], images=["a.jpg"], verdicts={}) for name in ("coast", "town")
    ]
    (tmp_path / "gold.jsonl").write_text(json_lines(*lines))
    import_gold(team.project, tmp_path / "gold.jsonl")
    workspace = open_as(window, team.project, team.verifiers[0], "Verify")
    assert workspace.collection.name == "coast"
    press("A", "G", "A")
    assert (workspace.collection.name, len(own_verdicts(team))) == ("town", 2)


def test_alone_one_verifies_ones_own_summary(window, album):
    open_as(window, album, None, "Gold")
    press("W", "Return")
    open_as(window, album, None, "Pick")
    press(*["Return", "Right"] * 5, "Ctrl+Return")
    assert gold_summaries(album) == []
    open_as(window, album, None, "Verify")
    press("A")
    assert len(gold_summaries(album)) == 1
