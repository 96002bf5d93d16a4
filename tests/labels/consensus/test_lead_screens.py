from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel

from annotator.store import flags, labels, people, photos, settings, work
from annotator.study.project.people import Role
from annotator.workflows.demo.demo import add_simulated_annotators
from annotator.workflows.labels.consensus import settled_labels
from annotator.workflows.project import folders
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.instructions import instructions
from support.correcting import wait_until
from support.projects import write_photo
from support.voting import confirm, first_photos, paper_team, split_vote
from support.window import click, go_to, press, refusing_edits, rows, settle, type_text


def open_screen(window, project, name):
    window.show_project(project, people.everyone(project)[0])
    settle()
    return go_to(window, name)


def rulings(project):
    return {(each.image_id, each.concept): each.present for each in labels.current_rulings(project)}


def test_the_lead_rules_with_one_key_most_doubtful_first(window, album):
    team, (clear, tied, agreed) = paper_team(album, 4), first_photos(album, 3)
    split_vote(album, team, clear, ["tower"], 3)
    split_vote(album, team, tied, ["castle"], 2)
    split_vote(album, team, agreed, ["moat"], 4)
    page = open_screen(window, album, "Consensus").disputes
    assert rows(page.queue) == [["castle", "2 : 2", "Tied"], ["tower", "3 : 1", "Present, 75%"]]
    assert page.case.photo.photo == tied
    assert page.case.sides["No"][1].text() == "annotator 3, annotator 4"
    press("Y", "N")
    assert rulings(album) == {(tied.id, "castle"): True, (clear.id, "tower"): False}
    assert [row[2] for row in rows(page.queue)] == ["Ruled present", "Ruled absent"]
    press("F5")
    assert page.empty.heading.text() == "Nothing is disputed"
    press("Ctrl+Z")
    assert rows(page.queue) == [["tower", "3 : 1", "Present, 75%"]]
    press("L", "L", "U")
    assert rulings(album) == {}
    press("L", "/")
    type_text("moat")
    press("Return", "N")
    window.close_project()
    settle()
    assert settled_labels(album)[agreed.id].absent == {"moat"}


def test_a_ruling_carries_to_the_labels_that_follow_from_it(window, album):
    team, (one, two) = paper_team(album, 4), first_photos(album, 2)
    for photo in (one, two):
        for person, ticks in zip(team, (["animal", "fish"], ["animal"], [], []), strict=True):
            confirm(album, person, photo, ticks, shown=["animal", "fish"])
    page = open_screen(window, album, "Consensus").disputes
    press("N")
    assert rulings(album) == {(one.id, "animal"): False, (one.id, "fish"): False}
    assert not CollectionData(album).bar(["animal"]).barred[0]
    assert page.case.photo.photo == two
    press("Down", "Down", "Y")
    assert rulings(album)[two.id, "animal"] is True
    press("Ctrl+Z")
    assert len(rulings(album)) == 2


def test_a_refused_ruling_leaves_the_screen_too(window, album, monkeypatch):
    split_vote(album, paper_team(album, 4), first_photos(album, 1)[0], ["tower"], 2)
    page = open_screen(window, album, "Consensus").disputes
    with refusing_edits(monkeypatch):
        press("Y")
    assert rows(page.queue) == [["tower", "2 : 2", "Tied"]]


def test_several_selected_labels_are_ruled_together(window, album):
    team = paper_team(album, 4)
    for photo in first_photos(album, 3):
        split_vote(album, team, photo, ["tower"], 2)
    open_screen(window, album, "Consensus")
    press("Ctrl+A", "Y")
    assert list(rulings(album).values()) == [True] * 3


def test_agreement_shows_simulated_people_only_when_asked_and_sorts(window, album):
    add_simulated_annotators(album)
    confirm(album, people.everyone(album)[0], first_photos(album, 1)[0], ["tower"], seconds=3)
    page = open_screen(window, album, "Consensus").agreement
    press("G")
    assert 0 < float(page.figures[0].text()) < 1
    header = page.annotators.horizontalHeader()
    click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 20, 10))
    assert [row[1] for row in rows(page.annotators)] == ["1", "70", "90", "100", "100"]
    press("S")
    assert rows(page.annotators) == [["me", "1", "1", "-", "3.0 s", "0%"]]


def test_an_empty_consensus_leads_to_correct(window, album):
    page = open_screen(window, album, "Consensus").disputes
    press("Y")
    click(page.empty.button)
    assert (window.current_name, rulings(album)) == ("Correct", {})


def test_the_lead_adds_a_person_and_drops_one_out_by_keyboard(window, album):
    paper_team(album, 4)
    overview = open_screen(window, album, "Overview")
    assert overview.step_text.text().startswith("Add 1 more annotator")
    for key, name in (("N", "annotator 5"), ("A", "<b>6</b>")):
        press(key)
        type_text(name)
        press("Return")
    table = overview.team.table
    assert {row[2] for row in rows(table)[1:]} == {"0 / 83", "0 / 84"}
    click(table.viewport(), table.visualRect(table.model().index(6, 0)).center())
    press("D")
    assert rows(table)[6][:3] == ["<b>6</b>", "annotator (dropped out)", "-"]
    assert {row[2] for row in rows(table)[1:6]} == {"0 / 100"}


def test_the_chosen_person_stays_chosen_when_one_above_leaves(window, album):
    first, second, _ = paper_team(album, 3)
    team = open_screen(window, album, "Overview").team
    team.table.go_to(2)
    people.withdraw(album, first)
    press("F5")
    assert team.person == second


def test_a_refused_form_stays_open_and_says_why(window, album):
    open_screen(window, album, "Overview")
    press("P", "Up", "Down", "Down", "Return")
    dialog = QApplication.activeModalWidget()
    assert "distinct" in dialog.status.error.text()
    click(dialog.separate, QPoint(8, dialog.separate.height() // 2))
    press("Return")
    assert QApplication.activeModalWidget() is None
    assert (settings.protocol(album).annotators, settings.protocol(album).separate_roles) == (5, False)


def test_the_lead_writes_instructions(window, album):
    open_screen(window, album, "Overview")
    press("I", "Ctrl+A")
    type_text("Count statues as people.")
    press("Ctrl+Return")
    assert instructions(album, Role.ANNOTATOR) == "Count statues as people."


def test_flags_wait_in_the_inbox_until_resolved(window, album):
    [annotator], listed = paper_team(album, 1), first_photos(album, 2)
    work.append(album, [flags.flag_entry(annotator.id, photo, f"odd {photo.path}") for photo in listed])
    inbox = open_screen(window, album, "Overview").inbox
    assert (inbox.heading.text(), inbox.note.text()) == ("Inbox (2)", "annotator 1: odd photo_001.jpg")
    press("R")
    assert rows(inbox.table) == [["annotator 1: odd photo_002.jpg"]]
    assert [flag.image_id for flag in flags.open_flags(album)] == [listed[1].id]


def test_the_lead_rules_on_one_concept_across_a_page_of_photos(window, album):
    team, listed = paper_team(album, 2), first_photos(album, 3)
    settings.set_protocol(album, replace(settings.protocol(album), quorum=2))
    for photo in listed:
        split_vote(album, team, photo, ["moat", "tower"] if photo is listed[0] else ["moat"], 1)
    disputes = open_screen(window, album, "Consensus").disputes
    grid = disputes.page.grid

    def press_seeing(*keys):
        wait_until(lambda: grid.page() and all(map(grid.was_painted, grid.page())))
        press(*keys)

    press("P")
    assert (disputes.page.concept, list(grid.photos)) == ("moat", listed)
    press_seeing("2", "Return")
    assert rulings(album) == {(photo.id, "moat"): photo is listed[1] for photo in listed}
    assert disputes.page.concept == "tower"
    press("Ctrl+Z")
    assert (rulings(album), disputes.page.concept) == ({}, "moat")
    press_seeing("Return")
    press_seeing("1", "Return")
    assert rulings(album)[listed[0].id, "tower"] is True
    assert disputes.case.isVisible()


def test_consensus_points_to_disputes_in_another_collection(window, album, tmp_path):
    team = paper_team(album, 4)
    [other] = folders.add_folders(album, [write_photo(tmp_path / "more" / "1.png").parent])
    split_vote(album, team, photos.list_photos(album, other)[0], ["tower"], 2)
    disputes = open_screen(window, album, "Consensus").disputes
    assert "Other collections have 1 disputed label." in [
        each.text() for each in disputes.empty.findChildren(QLabel)
    ]
    press("C")
    assert rows(disputes.queue) == [["tower", "2 : 2", "Tied"]]
