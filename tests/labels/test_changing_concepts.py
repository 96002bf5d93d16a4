"""Renaming, merging and retiring concepts: the votes follow, and no photo is cleared for privacy."""

import csv
import json
import random
import re
import shutil

import numpy as np
import pytest

from annotator.errors import UserError
from annotator.store import concepts, labels, people, photos, scores, tasks, work
from annotator.study.gold.tasks import Task
from annotator.study.labels.photo_labels import PhotoLabels, Ruling
from annotator.study.labels.scores import ModelRun, PhotoScores
from annotator.workflows.exchange.exporting import export
from annotator.workflows.exchange.importing import import_file
from annotator.workflows.explore.checking import record_answer
from annotator.workflows.labels.consensus import settled_labels
from annotator.workflows.labels.correcting import CorrectionSession, Step, storing_step
from annotator.workflows.labels.questions import QuestionSession
from annotator.workflows.labels.review import LabelFilter, LabelReview, Rulings
from annotator.workflows.project import folders
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.concepts import merge, own_concepts, rename, restore, retire
from annotator.workflows.project.identity import identify
from annotator.workflows.project.projects import create_project, open_project
from annotator.workflows.team.packets import merging
from support.correcting import open_correct, press_seeing, wait_for_photo
from support.packets import make_study, packet_for, sent, submit, tick
from support.projects import write_photo
from support.voting import rule
from support.window import press, rows, settle, type_text


@pytest.fixture
def tagged(album):
    concepts.add_missing(album, {"host": "tag", "guest": "tag", "cousin": "person", "paper kite": "own"})
    return album


def vote(project, place, yes=(), no=(), person=None):
    photo, person = photos.list_photos(project)[place], person or identify(project)
    said = PhotoLabels(photo.id, person.id, frozenset(yes), frozenset(no))
    work.append(project, [labels.labels_entry(said, photo)])
    return photo


def barred(project, name):
    return set(np.flatnonzero(CollectionData(project).bar([name]).barred).tolist())


def test_votes_rulings_and_tasks_follow_a_rename_and_the_ledger_stays(tagged):
    first, second = vote(tagged, 0, ["host"]), vote(tagged, 1, no=["host"])
    rule(tagged, second, "host", True)
    tasks.add(tagged, Task(0, 1, ("fish",), ("host",)))
    ledger, before = work.history(tagged), barred(tagged, "host")
    rename(tagged, "HOST", "the hostess")
    assert work.history(tagged) == ledger
    assert {key: each.present for key, each in settled_labels(tagged).items()} == {
        first.id: {"the hostess"},
        second.id: {"the hostess"},
    }
    [task] = tasks.list_tasks(tagged)
    assert (task.private, {bar.concept for bar in task.bars}) == (("the hostess",), {"the hostess"})
    assert barred(tagged, "the hostess") == barred(tagged, "host") == before
    rule(tagged, second, "the hostess", False)
    assert labels.current_rulings(tagged) == [Ruling(second.id, "the hostess", False)]
    rename(tagged, "the hostess", "host")
    assert labels.current_rulings(tagged) == [Ruling(second.id, "host", False)]


@pytest.mark.parametrize("seed", range(4))
def test_no_private_name_bars_fewer_photos_after_any_changes(tagged, seed):
    chance, names = random.Random(seed), ["host", "guest", "cousin", "paper kite", "dog"]
    for place in range(40):
        yes = set(chance.sample(names, chance.randint(0, 1)))
        photo = vote(tagged, place, yes, set(chance.sample(names, 3)) - yes)
        for name in chance.sample(names, chance.randint(0, 2)):
            rule(tagged, photo, name, chance.choice([True, False, False, None]))
    before = {name: barred(tagged, name) for name in [*names, "animal"]}
    for step in range(4):
        own = [each.name for each in own_concepts(tagged) if not each.retired]
        name = chance.choice(own)
        other = chance.choice([each for each in (*own, "dog") if each != name])
        chance.choice([lambda: merge(tagged, name, other)] * 3 + [lambda: rename(tagged, name, f"n{step}")])()  # noqa: B023
        vocabulary = concepts.vocabulary(tagged)
        for term, photos_before in before.items():
            if vocabulary.find(term):
                assert barred(tagged, term) >= photos_before
            else:
                with pytest.raises(UserError, match="was merged into"):
                    barred(tagged, term)


def test_a_no_from_before_a_merge_is_a_vote_but_only_a_new_one_is_a_check(tagged):
    one, both = vote(tagged, 0, no=["guest"]), vote(tagged, 1, no=["guest", "host"])
    seen = vote(tagged, 2, ["host"], ["guest"])
    rule(tagged, seen, "guest", False)
    merge(tagged, "host", "guest")
    settled = settled_labels(tagged)
    assert (settled[one.id].absent, settled[both.id].absent) == ({"guest"}, {"guest"})
    assert settled[seen.id].present == {"guest"}
    record_answer(tagged, identify(tagged), one, {"cousin": False})
    assert barred(tagged, "guest") & {0, 1, 2} == {0, 2}
    record_answer(tagged, identify(tagged), one, {"guest": False})
    rule(tagged, seen, "guest", False)
    assert not barred(tagged, "guest") & {0, 1, 2}


def test_a_ruling_that_is_stored_after_a_merge_covers_only_what_the_lead_saw(tagged):
    before, after = (vote(tagged, place, ["host", "guest"]) for place in range(2))

    def ruling_absent(photo):
        review = LabelReview(tagged, None, simulated=False)
        pair = next(
            each for each in review.pairs(LabelFilter.ALL, "guest") if review.case(each).photo == photo
        )
        return Rulings(tagged, identify(tagged).id).rule(review, {pair: False})

    waiting = ruling_absent(before)
    merge(tagged, "host", "guest")
    waiting()
    ruling_absent(after)()
    assert labels.current_rulings(tagged) == [Ruling(after.id, "guest", False)]
    assert barred(tagged, "guest") & {0, 1} == {0}


def test_a_no_from_a_window_that_has_not_seen_the_merge_is_no_check(tagged):
    me, listed = identify(tagged), photos.list_photos(tagged)

    def windows():
        return (each(tagged, me, listed[0].collection) for each in (CorrectionSession, QuestionSession))

    def deny(corrections, questions, first, second):
        storing_step(corrections, Step([(first, PhotoLabels(first.id, me.id, no=frozenset(["guest"])))]))()
        questions.answer("guest", {second: False}, 1)()

    stale = list(windows())
    merge(tagged, "host", "guest")
    deny(*stale, *listed[:2])
    deny(*windows(), *listed[2:4])
    assert barred(tagged, "guest") & {0, 1, 2, 3} == {0, 1}


def test_a_retired_concept_still_bars_for_its_parent_and_comes_back_whole(tmp_path):
    write_photo(tmp_path / "photos" / "0.png")
    (listed := tmp_path / "list.txt").write_text("person\nboy\ncake")
    with create_project(tmp_path / "own.pickset", [tmp_path / "photos"], concept_list=listed) as project:
        folders.refresh(project)
        vote(project, 0, ["boy"], ["person"])
        retire(project, "boy")
        vote(project, 0, ["cake"], ["person"])
        assert concepts.vocabulary(project).names == ("person", "cake")
        assert [each.yes for each in labels.current_labels(project)] == [{"cake"}]
        assert barred(project, "person") == {0}
        for refused in (lambda: barred(project, "boy"), lambda: concepts.add(project, "Boy", "tag")):
            with pytest.raises(UserError, match="is retired"):
                refused()
        restore(project, "boy")
        assert [each.yes for each in labels.current_labels(project)] == [{"boy", "cake"}]


def test_model_scores_follow(tagged):
    concepts.add(tagged, "box kite", "own")
    run = ModelRun("siglip2", "", {}, ("dog", "paper kite", "box kite"))
    given = {photos.list_photos(tagged)[0].hash: PhotoScores(np.array([0.125, 0.75, 0.25], np.float32))}
    scores.add(tagged, scores.start_run(tagged, run), given)
    rename(tagged, "box kite", "flying toy")
    merge(tagged, "paper kite", "flying toy")
    data = CollectionData(tagged)
    assert data.model_scores[0, [data.vocabulary.index(name) for name in ("dog", "flying toy")]].tolist() == [
        0.125,
        0.75,
    ]


def test_exports_have_only_the_present_names_and_a_data_set_bars_as_much(tagged, album_file, tmp_path):
    scored = {photos.list_photos(tagged)[0].hash: PhotoScores(np.array([0.125, 0.75], np.float32))}
    scores.add(tagged, scores.start_run(tagged, ModelRun("siglip2", "", {}, ("dog", "paper kite"))), scored)
    vote(tagged, 0, ["host", "paper kite"])
    rule(tagged, vote(tagged, 1, no=["guest"]), "host", True)
    rule(tagged, vote(tagged, 2, no=["guest"]), "paper kite", True)
    merge(tagged, "host", "guest")
    rename(tagged, "guest", "visitor")
    retire(tagged, "paper kite")
    export(tagged, "dataset", folder := tmp_path / "set")
    text = "".join(file.read_text() for file in folder.glob("*.*") if file.suffix in {".csv", ".jsonl"})
    assert not re.findall(r".*\b(?:host|guest|paper kite|visitor)\b.*", text)
    assert "paper kite" not in (folder / "study.json").read_text()
    assert {row["concept"] for row in csv.DictReader((folder / "votes.csv").open())} == {"tag 1"}
    with open_project(str(shutil.copy(album_file, tmp_path / "other.pickset"))) as other:
        import_file(other, folder)
        assert barred(other, "tag 1") == barred(tagged, "visitor")
        assert len(labels.current_rulings(other)) == 1


def test_work_that_was_out_under_the_old_names_follows(tmp_path):
    study = make_study(tmp_path)
    concepts.add_missing(study, dict.fromkeys(["host", "guest", "hat stand"], "tag"))
    tasks.add(study, Task(0, 1, ("host",), (), (), 2))
    annotator, summarizer = packet_for(study, "annotator 1"), packet_for(study, "summarizer 1")
    tick(annotator, 0, "host", "hat stand")
    submit(summarizer, identify(summarizer), tasks.list_tasks(summarizer)[0])
    merge(study, "host", "guest")
    rename(study, "guest", "visitor")
    retire(study, "hat stand")
    merging.merge(study, [sent(annotator, "a"), sent(summarizer, "s")])
    assert [each.yes for each in labels.current_labels(study)] == [{"visitor"}]
    assert [task.query for task in tasks.list_tasks(study)] == [("visitor",)]
    assert [each.name for each in own_concepts(study)] == ["visitor", "hat stand"]
    assert [each.yes for each in labels.current_labels(packet_for(study, "annotator 1"))] == [{"visitor"}]
    with pytest.raises(UserError, match="Only the lead's project"):
        rename(annotator, "visitor", "caller")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rename", "dog", "hound"], "not one of the project's own"),
        (["rename", "host", "Guest"], "already the concept"),
        (["rename", "host", " "], "needs a name"),
        (["rename", "guest", "paper kite"], "Earlier votes"),
        (["rename", "host"], "NAME OTHER"),
        (["merge", "host", "host"], "another concept"),
        (["merge", "host", "guest"], "asks for one of them"),
        (["merge", "host", "cousin"], "unchecked photos"),
        (["retire", "host"], "uses “host”"),
        (["restore", "host"], "No retired concept"),
    ],
)
def test_the_command_refuses_with_the_cause(tagged, pickset, arguments, cause):
    tasks.add(tagged, Task(0, 1, ("guest",), ("host",)))
    assert pickset("concepts", tagged.file, "rename", "paper kite", "box kite").status == 0
    before = pickset("concepts", tagged.file, "--json").out
    outcome = pickset("concepts", tagged.file, *arguments)
    assert (outcome.status, cause in outcome.err) == (1, True), outcome.err
    assert pickset("concepts", tagged.file, "--json").out == before
    assert json.loads(before)[0]["earlier_names"] == ["paper kite"]


def test_the_window_changes_concepts_while_a_photo_is_being_corrected(qapp, window, tagged):
    workspace = open_correct(window, tagged, people.everyone(tagged)[0])
    for name in ("host", "paper kite"):
        press("/")
        type_text(name)
        press("Return")
    press("Ctrl+Shift+V")
    dialog = qapp.activeModalWidget()
    press("Down", "Down", "Ctrl+M")
    type_text("guest")
    press("Return")
    if qapp.activeModalWidget() is not dialog:  # the first Enter only closed the completions
        press("Return")
    dialog.table.selectRow(1)
    press("F2")
    type_text("visitor")
    press("Return")
    dialog.table.selectRow(1)
    press("Delete")
    assert rows(dialog.table)[1:] == [
        ["visitor", "tag", "1", "host, guest"],
        ["paper kite", "concept (retired)", "1", ""],
    ]
    dialog.reject()
    settle()
    wait_for_photo(workspace)
    assert workspace.by_photo.concepts.ticks & {"host", "guest", "visitor", "paper kite"} == {"visitor"}
    press_seeing(workspace, "Return")
    assert "visitor" in labels.current_labels(tagged)[0].yes


def test_escape_during_a_rename_does_not_hide_that_it_happened(qapp, window, tagged):
    window.show_project(tagged)
    settle()
    press("Ctrl+Shift+V")
    dialog = qapp.activeModalWidget()
    press("F2")
    type_text("visitor")
    form = qapp.activeModalWidget()
    form.accept()
    form.reject()
    settle()
    assert "visitor" in [name for name, *_ in rows(dialog.table)]
    assert "visitor" in window.session.vocabulary.names
