"""The lean protocol in a project file, and by packets."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from annotator.store import labels, people, photos, scores, settings
from annotator.study.gold.verification import SummaryStatus
from annotator.study.labels.consensus import State
from annotator.study.labels.lean import AUDIT_SHARE, estimate_accuracy, lottery
from annotator.study.project.people import LEAN, Role
from annotator.study.project.progress import Stage
from annotator.workflows.exchange.pseudonyms import Pseudonyms
from annotator.workflows.exchange.study_facts import StudyFacts
from annotator.workflows.gold.task_shares import task_shares
from annotator.workflows.labels.assigning import assigned_photos
from annotator.workflows.labels.consensus import settled_labels, tally
from annotator.workflows.labels.questions import QuestionSession, label_questions, open_questions
from annotator.workflows.project.identity import identify
from annotator.workflows.project.overview import study_overview
from annotator.workflows.project.people import add_person, drop_out
from annotator.workflows.project.projects import open_project
from annotator.workflows.refresh import refresh
from annotator.workflows.team.packets.making import make_packet, make_packets
from annotator.workflows.team.packets.merging import merge
from support.correcting import press_seeing, stored_labels, wait_for_photo, wait_until
from support.gold import Team
from support.lean import CAREFUL, ENTER_ONLY, LAZY, SLOPPY, LeanStudy
from support.projects import write_photo
from support.voting import confirm, first_photos, rule
from support.window import click, go_to, press, rows, settle


def corrected(project, team):
    study = LeanStudy(project, team)
    refresh(project)
    while sum(study.correct(project, person) for person in study.team):
        refresh(project)
    return study


def answer_everything(study, project):
    answers = 0
    while count := sum(study.answer(project, person) for person in study.team):
        answers += count
        refresh(project)
    return answers


def test_a_study_ends_with_few_votes_few_mistakes_and_an_estimate_that_leaves_with_it(
    album, pickset, tmp_path
):
    study = corrected(album, [CAREFUL] * 4 + [LAZY])
    assert "quick questions" in study_overview(album).next_step(None)[1].text
    assert answer_everything(study, album) < len(tally(album).consensus.state)
    before, after = study.mistakes(album)
    assert after < before / 10
    overview = study_overview(album)
    assert (overview.whole.questions.left, overview.whole.stages[Stage.CORRECT][:2]) == (0, (240, 240))
    assert [(each.person, each.is_looking) for each in overview.careless] == [(study.team[4], False)]
    assert overview.accuracy.low < 0.97 <= overview.accuracy.high
    [collection] = photos.all_collections(album)
    assert len(assigned_photos(album, study.team[4], collection)) == 40
    assert pickset("export", album.file, "--format", "dataset", tmp_path / "set").status == 0
    assert pickset("export", album.file, "--format", "report", tmp_path / "report.html").status == 0
    for page in ("set/README.md", "report.html"):
        assert "Verdicts on a summary stop once" in (tmp_path / page).read_text("utf-8")
    for file in ("set/README.md", "report.html"):
        assert str(overview.accuracy) in (tmp_path / file).read_text(encoding="utf-8")
    pickset("new", tmp_path / "copy.pickset", collection.root)
    assert pickset("import", tmp_path / "copy.pickset", tmp_path / "set").status == 0
    with open_project(str(tmp_path / "copy.pickset")) as copy:
        assert (settings.protocol(copy), label_questions(copy, 1)) == (LEAN, [])
        assert settled_labels(copy) == settled_labels(album)


@pytest.mark.parametrize("others", [0, 3])
def test_two_people_who_only_press_enter_settle_no_tick(album, others):
    study = LeanStudy(album, [ENTER_ONLY] * 2)
    for person in study.team:
        study.correct(album, person)
    for number in range(others):
        add_person(album, f"newcomer {number}", [Role.ANNOTATOR])
    found = tally(album).consensus
    ticked = found.votes.was_ticked
    assert ticked.sum() > 100
    assert set(found.state[ticked]) == {State.OPEN if others else State.DOUBTFUL}
    assert [each.person for each in study_overview(album).careless if not each.is_looking] == study.team


def test_photos_move_away_from_the_careless_and_those_of_the_lazy_are_corrected_again(album):
    study, lazy, sloppy = with_two_passed_over(album)
    assert [each.person for each in study_overview(album).careless if not each.gets_photos] == [lazy, sloppy]
    assert (study.correct(album, lazy), study.correct(album, sloppy)) == (0, 0)
    assert not {each.image_id for each in label_questions(album, 1)} & stored_labels(album, lazy.id).keys()
    drop_out(album, lazy)
    refresh(album)
    for person in study.team[::2]:
        study.correct(album, person)
    corrections = Counter(each.image_id for each in labels.current_labels(album) if each.person_id != lazy.id)
    assert list(corrections.values()) == [2] * 100


def with_two_passed_over(project):
    study = LeanStudy(project, [CAREFUL, LAZY, CAREFUL, SLOPPY, CAREFUL])
    refresh(project)
    for person in study.team:
        study.correct(project, person, most=25)
    refresh(project)
    return study, study.team[1], study.team[3]


def test_the_lead_sees_why_someone_is_passed_over_and_reinstates_them_with_a_click(window, album):
    _, lazy, sloppy = with_two_passed_over(album)
    [collection] = photos.all_collections(album)
    window.show_project(album, people.everyone(album)[0])
    settle()
    careless = go_to(window, "Overview").careless
    table = careless.table

    def has_photos_left():
        return [len(assigned_photos(album, person, collection)) > 25 for person in (lazy, sloppy)]

    assert rows(table) == [[lazy.name, "gets no work"], [sloppy.name, "gets no photos"]]
    assert careless.why.text().startswith("Confirms without looking: fixed ")
    click(table.viewport(), table.visualRect(table.model().index(1, 0)).center())
    assert careless.why.text().startswith("Mends far less than the others: fixed ")
    click(careless.button)
    wait_until(lambda: rows(table) == [[lazy.name, "gets no work"], [sloppy.name, "reinstated"]])
    assert (has_photos_left(), careless.button.text()) == ([False, True], "Pass over again")
    press("Shift+R")
    wait_until(lambda: rows(table)[1][1] == "gets no photos")
    assert has_photos_left() == [False, False]


def test_someone_reinstated_gets_photos_and_questions_in_a_packet_that_does_not_say_so(
    album, pickset, tmp_path
):
    study, lazy, _ = with_two_passed_over(album)
    assert f"{lazy.name} (gets no work). Confirms without looking: fixed" in pickset("people", album.file).out
    assert "(reinstated)" in pickset("people", album.file, "reinstate", lazy.name).out
    for person in study.team[::2]:
        study.correct(album, person)
    left = make_packet(album, lazy, tmp_path / "packet.pickset").left
    assert left.photos
    assert left.questions
    assert b"reinstated" not in (tmp_path / "packet.pickset").read_bytes()
    pickset("people", album.file, "judge", lazy.name)
    assert not any(make_packet(album, lazy, tmp_path / "packet.pickset").left)
    assert (
        "not an active annotator"
        in pickset("people", album.file, "reinstate", people.everyone(album)[0].name).err
    )


def test_people_who_add_what_the_others_overlook_put_nobody_behind(album):
    study = LeanStudy(album, [CAREFUL] * 5)
    refresh(album)
    for person in study.team[2:]:
        study.correct(album, person)
    unlisted = {"windmill", "castle", "kite", "pizza", "violin"}
    study.scenes = {key: each._replace(truth=each.truth | unlisted) for key, each in study.scenes.items()}
    for person in study.team[:2]:
        study.correct(album, person)
    refresh(album)
    assert not study_overview(album).careless


def test_an_open_window_follows_when_its_photos_go_to_others(window, album):
    study = LeanStudy(album, [LAZY] + [CAREFUL] * 4)
    refresh(album)
    study.correct(album, study.team[0], most=29)
    window.show_project(album, study.team[0])
    settle()
    correct = go_to(window, "Correct")
    wait_for_photo(correct)
    assert len(correct.corrections.photos) == 40
    for person in study.team[1:]:
        study.correct(album, person, most=30)
    press_seeing(correct, "Return")
    wait_until(lambda: len(correct.corrections.photos) == 30)
    assert correct.finished.isVisible()


def test_by_packets_a_parent_is_asked_about_together_with_its_child(album, tmp_path):
    study, [photo] = LeanStudy(album, [CAREFUL] * 3), first_photos(album, 1)
    make_packet(album, study.team[0], tmp_path / "first.pickset")
    confirm(album, study.team[0], photo, ["goldfish", "fish"])
    confirm(album, study.team[1], photo)
    assert {each.concept for each in label_questions(album, 1)} == {"goldfish", "fish"}


@pytest.mark.parametrize("order", [1, -1])
def test_answers_that_contradict_each_other_both_stand_and_are_not_asked_again(album, tmp_path, order):
    study, [photo] = LeanStudy(album, [CAREFUL] * 3), first_photos(album, 1)
    make_packet(album, study.team[0], tmp_path / "first.pickset")
    confirm(album, study.team[0], photo, ["goldfish", "fish"])
    confirm(album, study.team[1], photo)
    session = QuestionSession(album, study.team[2], photo.collection)
    for concept, present in [("goldfish", True), ("fish", False)][::order]:
        session.answer(concept, {photo: present}, 1)()
    said = stored_labels(album, study.team[2].id)[photo.id]
    assert (said.yes, said.no, label_questions(album, 1)) == ({"goldfish"}, {"fish"}, [])


def test_a_question_stays_with_its_person_until_they_drop_out(album):
    study = corrected(album, [CAREFUL] * 5)
    first, second = study.team[:2]
    held = {each for each in label_questions(album, 1) if each.person_id == first.id}
    assert held
    assert not {each.image_id for each in held} & stored_labels(album, first.id).keys()
    study.answer(album, second)
    refresh(album)
    assert held <= set(label_questions(album, 1))
    drop_out(album, first)
    assert first.id not in {each.person_id for each in label_questions(album, 1)}


@pytest.mark.parametrize(("lazy", "most_rounds"), [(0, 2), (2, 3)])
def test_by_packets_it_takes_few_rounds_and_no_packet_tells_of_others(album, tmp_path, lazy, most_rounds):
    study, rounds = LeanStudy(album, [CAREFUL] * (5 - lazy) + [LAZY] * lazy), 0
    while (whole := study_overview(album).whole).stages[Stage.CORRECT].left or whole.questions.left:
        rounds += 1
        make_packets(album, folder := tmp_path / str(rounds))
        for file in folder.glob("*.pickset"):
            with open_project(str(file)) as packet:
                person = identify(packet)
                assert {each.person_id for each in labels.current_labels(packet)} <= {person.id}
                asked = open_questions(packet, person, photos.all_collections(packet)[0])
                shown = {photo.hash for each in asked.values() for photo in each}
                assert all(photos.stored_preview(packet, digest) for digest in shown)
                assert not shown & scores.labelled_hashes(packet)
                assert study.correct(packet, person) + study.answer(packet, person)
        assert not merge(album, [folder]).refused
    assert rounds == most_rounds
    before, after = study.mistakes(album)
    assert after < before / 5


def test_an_annotator_answers_pages_by_number_and_can_undo(window, album):
    study = corrected(album, [CAREFUL] * 5)
    person = study.team[0]
    correct = open_correct_at_questions(window, album, person)
    page, left = correct.questions.page, correct.questions.left
    concept, asked = page.concept, [page.grid.photos[at] for at in page.grid.page()]
    assert not any(page.grid.tile_of(photo).marked for photo in asked)
    press("1", "Return")
    stored = stored_labels(album, person.id)
    assert [(stored[each.id].yes, stored[each.id].no) for each in asked] == [({concept}, set())] + [
        (set(), {concept})
    ] * (len(asked) - 1)
    assert correct.tabs.tabText(2) == f"Questions ({left - len(asked)})"
    press("Ctrl+Z")
    assert (page.concept, correct.questions.left) == (concept, left)
    assert not stored_labels(album, person.id)[asked[0].id].yes
    while correct.questions.left:
        wait_until(lambda: all(map(page.grid.was_painted, page.grid.page())))
        press("Return")
    assert correct.empty.isVisible()
    assert not open_questions(album, person, correct.corrections.collection)


def open_correct_at_questions(window, project, person):
    window.show_project(project, person)
    settle()
    correct = go_to(window, "Correct")
    grid = correct.questions.page.grid
    wait_until(lambda: grid.isVisible() and grid.page() and all(map(grid.was_painted, grid.page())))
    return correct


def test_verification_stops_when_the_outcome_is_fixed_unless_the_task_is_private(album):
    team = Team(album)
    settings.set_protocol(album, replace(LEAN, summarizers=2))
    plain, private = team.task(), team.task(private=["fish"])

    def verifiers(summary):
        refresh(album)
        holders = {person_id for (_, key), person_id in task_shares(album, 1).verifying if key == summary.id}
        return [person for person in team.verifiers if person.id in holders]

    agreed, split = (team.submit(author, plain, (2, 7, 11)) for author in team.summarizers)
    guarded = team.submit(team.summarizers[0], private, (2, 7, 11))
    assert [len(verifiers(each)) for each in (agreed, split, guarded)] == [2, 2, 3]
    for summary, accepts in ((agreed, (True, True)), (split, (True, False)), (guarded, (True, True))):
        team.judge(summary, *accepts, by=verifiers(summary))
    assert [team.status(each) for each in (agreed, split, guarded)] == [
        SummaryStatus.PASSED, SummaryStatus.WAITING, SummaryStatus.WAITING,
    ]  # fmt: skip
    assert [len(verifiers(each)) for each in (agreed, split, guarded)] == [2, 3, 3]


def test_the_command_line_makes_and_adjusts_a_lean_project(pickset, tmp_path):
    file = tmp_path / "lean.pickset"
    pickset("new", file, write_photo(tmp_path / "photos" / "1.png").parent, "--protocol", "lean")
    shown = json.loads(pickset("protocol", file, "--most-voters", 4, "--json").out)
    assert (shown["name"], shown["annotators"], shown["most_voters"]) == ("lean", 2, 4)
    assert "at least 2" in pickset("protocol", file, "--most-voters", 1).err
    assert "questions" in pickset("people", file).out
    assert "most_voters" not in pickset("protocol", file, "paper").out


def test_the_audit_draws_its_share_of_every_photo_and_concept():
    picture, concept = np.indices((300, 300)).reshape(2, -1)
    drawn = lottery([f"photo {n}" for n in range(300)], picture, [f"c{n}" for n in range(300)], concept)
    chosen = (drawn < AUDIT_SHARE).reshape(300, 300)
    assert chosen.mean() == pytest.approx(AUDIT_SHARE, rel=0.1)
    assert max(chosen.mean(axis=0).max(), chosen.mean(axis=1).max()) < 3 * AUDIT_SHARE


@pytest.mark.parametrize(("audited", "accuracy"), [(20, 0.9), (60, 0.998), (400, 0.97)])
def test_the_interval_covers_the_accuracy(audited, accuracy):
    found = [
        estimate_accuracy(audited, each)
        for each in np.random.default_rng(0).binomial(audited, 1 - accuracy, 500)
    ]
    assert np.mean([each.low <= accuracy <= each.high for each in found]) > 0.94


def test_a_parent_is_asked_about_when_its_child_turns_out_wrong(album):
    study, [photo] = LeanStudy(album, [CAREFUL] * 3), first_photos(album, 1)
    confirm(album, study.team[0], photo, ["goldfish", "fish"])
    confirm(album, study.team[1], photo)
    assert {each.concept for each in label_questions(album, 1)} == {"goldfish"}
    rule(album, photo, "goldfish", False)
    assert {each.concept for each in label_questions(album, 1)} == {"fish"}


def test_every_total_of_votes_and_every_alpha_agree(album, pickset, tmp_path):
    study = corrected(album, [CAREFUL] * 4)
    assert sum(study.answer(album, person) for person in study.team)
    pickset("export", album.file, file := tmp_path / "votes.csv", "--format", "votes")
    rows = Counter(line.split(",")[1] for line in file.read_text(encoding="utf-8").splitlines()[1:])
    found = json.loads(pickset("agreement", album.file, "--json").out)
    facts = StudyFacts(album, Pseudonyms(album, real_names=True))
    assert {each["name"]: each["votes"] for each in found["annotators"]} == rows
    assert {each.name: each.votes for each in facts.people if each.votes} == rows
    assert facts.totals["votes"] == rows.total()
    said = pickset("consensus", album.file).err
    assert f"from {rows.total():,} votes. Krippendorff's alpha: {found['alpha']:.2f}" in said
