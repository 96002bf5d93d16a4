import io
import itertools
import json
import shutil
from dataclasses import replace

import pytest
from PIL import Image

from annotator.errors import UserError
from annotator.exchange.answers import read_answers
from annotator.store import concepts, labels, photos, settings, summaries, tasks, withdrawals, work
from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import Picks, Verdict
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.workflows.gold.member_work import summaries_to_verify
from annotator.workflows.labels.assigning import assigned_photos
from annotator.workflows.project import folders
from annotator.workflows.project.identity import identify
from annotator.workflows.project.people import change_person, find_person, withdraw_person
from annotator.workflows.project.projects import open_project
from annotator.workflows.team.packets.making import make_packet, recipients
from annotator.workflows.team.packets.merging import merge
from annotator.workflows.team.packets.receiving import continue_in_own_copy, send_work
from support.packets import TEAM, add_task, make_study, packet_for, sent, submit, tick
from support.projects import run_sql
from support.window import settle


@pytest.fixture
def study(tmp_path):
    with make_study(tmp_path) as project:
        yield project


def test_a_packet_holds_its_persons_share_and_no_trace_of_anyone_or_anywhere_else(study):
    other = find_person(study, "annotator 2")
    tick(study, 0, "zeppelin-tag", person=other)
    submit(study, find_person(study, "summarizer 1"), add_task(study), seconds=1234.5)
    work.append(study, [summaries.verdict_entry(1, Verdict("x", other.id, False, "others-reason"))])
    for name in ("annotator 1", "verifier 1"):
        packet = packet_for(study, name)
        data = packet.file.read_bytes()
        for secret in {*TEAM, "secret-place", "camera-maker", "zeppelin-tag", "others-reason", "1234.5"} - {
            name
        }:
            assert secret.encode() not in data
        for (jpeg,) in run_sql(packet.file, "SELECT jpeg FROM previews"):
            assert not Image.open(io.BytesIO(jpeg)).getexif()
    assert len(photos.list_photos(packet)) == 7
    assert len(summaries_to_verify(packet, identify(packet), photos.all_collections(packet)[0])) == 1
    assert len(photos.list_photos(packet_for(study, "annotator 1"))) in (3, 4)


def test_merging_twice_in_any_order_and_with_any_clock_gives_the_same_work(study, tmp_path):
    first, second = packet_for(study, "annotator 1"), packet_for(study, "annotator 2")
    tick(first, 0, "cat", created_at=4e9)
    early = sent(first, "early")
    expected = {tick(first, 0, "dog", created_at=1.0), tick(second, 1, "fish")}
    for number, order in enumerate(itertools.permutations([early, sent(first, "late"), second.file])):
        with open_project(str(shutil.copy(study.file, tmp_path / f"{number}.pickset"))) as project:
            assert not merge(project, [*order, *order]).refused
            assert set(labels.current_labels(project)) == expected
            assert len(work.history(project)) == 3


def test_a_merge_survives_a_project_that_has_moved_on(study):
    task = add_task(study)
    annotator, summarizer = packet_for(study, "annotator 1"), packet_for(study, "summarizer 1")
    concepts.add(annotator, "visitor seven", "tag")
    concepts.add(annotator, "paper lantern", "own")
    said = tick(annotator, 0, "visitor seven", "paper lantern")
    submit(summarizer, identify(summarizer), task)
    concepts.add(study, "Visitor Seven", "tag")
    tasks.remove(study, task)
    change_person(study, replace(find_person(study, "annotator 1"), name="annotator 9", active=False))
    photo = next(each for each in photos.list_photos(study) if each.id == said.image_id)
    photo.file.rename(photo.file.with_stem("renamed"))
    folders.refresh(study)
    outcome = merge(study, [annotator.file, summarizer.file])
    assert [each.yes for each in labels.current_labels(study)] == [{"Visitor Seven", "paper lantern"}]
    assert "paper lantern" in concepts.vocabulary(study).names
    assert [each.task_id for each in summaries.list_summaries(study)] == [tasks.list_tasks(study)[0].id]
    assert "Added a task" in str(outcome.merged[1])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda document: document["entries"][1].update(person_id=3), "another name"),
        (lambda document: document["address"].update(name="annotator 2"), "another name"),
        (lambda document: document["address"].update(uid="3:"), "another name"),
        (lambda document: document["address"].update(name="annotator 2", signature=""), "another name"),
        (lambda document: document["entries"][1].update(kind="ruling"), "only a lead"),
        (lambda document: document["entries"][1]["body"].update(yes=7), "damaged"),
        (lambda document: document.pop("tasks"), "damaged"),
        (lambda document: document.update(format=3), "newer Pickset"),
    ],
)
def test_answers_that_are_not_the_senders_own_are_refused_whole(study, change, cause):
    packet = packet_for(study, "annotator 1")
    for place in (0, 1):
        tick(packet, place, "cat")
    file = sent(packet, "answers")
    change(document := json.loads(file.read_text()))
    file.write_text(json.dumps(document))
    assert cause in merge(study, [file]).refused[0]
    assert not work.history(study)


def test_a_packet_of_another_project_or_of_someone_who_withdrew_is_refused(study, tmp_path):
    foreign, withdrawn = (
        packet_for(make_study(tmp_path / "other"), "annotator 1"),
        packet_for(study, "annotator 2"),
    )
    withdraw_person(study, find_person(study, "annotator 2"))
    refused = merge(study, [foreign.file, withdrawn.file, study.file]).refused
    assert ["another project" in refused[0], "withdrawn" in refused[1], "not a packet" in refused[2]] == [
        True
    ] * 3


def test_a_later_packet_brings_new_work_and_replaces_nothing_unsent(study):
    copy = packet_for(study, "annotator 1")
    stale = shutil.copy(copy.file, copy.file.with_name("stale.pickset"))
    tick(copy, 0, "cat")
    merge(study, [copy.file])
    concepts.add(copy, "visitor 7", "tag")
    unsent = {tick(copy, 0, "dog"), tick(copy, 1, "visitor 7")}
    gone = photos.list_photos(copy)[2]
    withdrawals.mark_photos(study, [gone], withdrawn=True)
    change_person(study, replace(find_person(study, "annotator 2"), active=False))
    assert not merge(copy, [packet_for(study, "annotator 1", "later").file, stale]).refused
    assert set(labels.current_labels(copy)) == unsent
    assert len(assigned_photos(copy, identify(copy), photos.all_collections(copy)[0])) == 6
    assert photos.stored_preview(copy, gone.hash) is None
    assert "annotator 1's" in merge(copy, [packet_for(study, "verifier 1").file]).refused[0]
    merge(study, [sent(copy, "answers")])
    assert set(labels.current_labels(study)) == unsent


def test_unsent_work_survives_a_later_packet_opened_by_itself_or_saved_over_the_copy(study):
    copy = packet_for(study, "annotator 1")
    said = tick(copy, 0, "cat")
    later = packet_for(study, "annotator 1", "later")
    assert continue_in_own_copy(later, [study.location, copy.location]).location == copy.location
    copy.close()
    shutil.copy(later.file, copy.file)
    assert labels.current_labels(continue_in_own_copy(open_project(copy.location), [copy.location])) == [said]


def test_work_in_a_window_that_never_closed_survives_a_later_packet_saved_over_it(study, pickset, window):
    copy = packet_for(study, "annotator 1")
    window.show_project(copy, identify(copy))
    said = set()
    for place in (0, 1):
        window.session.writes.submit(lambda place=place: said.add(tick(copy, place, "cat")))
        settle()
    withdrawals.mark_photos(study, [gone := photos.list_photos(copy)[0]], withdrawn=True)
    packet_for(study, "annotator 1", "later").file.replace(copy.file)
    pickset("packet", "send", copy.file, answers := copy.file.with_suffix(".pickset-work"))
    assert len(labels.current_labels(open_project(copy.location))) == 1
    withdrawals.mark_photos(study, [gone], withdrawn=False)
    merge(study, [answers])
    assert set(labels.current_labels(study)) == said


@pytest.mark.parametrize("save", [shutil.copyfile, shutil.move])
def test_a_later_packet_saved_over_an_open_one_keeps_the_work_and_its_order(study, window, save):
    copy = packet_for(study, "annotator 1")
    me, photo = identify(copy), photos.list_photos(copy)[0]
    window.show_project(copy, me)

    def write(photo, name):
        entry = labels.labels_entry(PhotoLabels(photo.id, me.id, frozenset([name])), photo)
        window.session.writes.submit(lambda: work.append(copy, [entry]))
        settle()
        assert window.session.writes.flush()

    write(photos.list_photos(copy)[1], "fish")
    write(photo, "cat")
    save(packet_for(study, "annotator 1", "later").file, copy.file)
    write(photo, "dog")
    assert [each.yes for each in labels.current_labels(open_project(copy.location))] == [{"dog"}, {"fish"}]


def test_a_verifiers_packet_exports_none_of_the_summaries_that_it_was_given(study, pickset, tmp_path):
    settings.set_protocol(study, replace(settings.protocol(study), verifiers=1, rejections=1))
    summary = submit(study, find_person(study, "summarizer 1"), add_task(study))
    packet = packet_for(study, "verifier 1")
    work.append(packet, [summaries.verdict_entry(1, Verdict(summary.id, identify(packet).id, True))])
    for name in ("gold", "dataset", "report"):
        assert pickset("export", packet.file, tmp_path / name, "--format", name).status == 0
    assert (tmp_path / "gold").read_text() == (tmp_path / "dataset" / "work.jsonl").read_text() == ""
    assert "no gold" in pickset("train", packet.file).err


def test_the_command_line_takes_imported_votes_there_and_back(study, pickset, tmp_path):
    assert pickset("packet", "make-all", study.file, tmp_path / "out").out.count("\n") == 2
    packet = next((tmp_path / "out").glob("*annotator 1*"))
    shutil.rmtree(tmp_path / "secret-place")
    with open_project(str(packet)) as opened:
        image = photos.list_photos(opened)[0].path
    votes = tmp_path / "votes.csv"
    votes.write_text(f"image,annotator,concept,present\n{image},annotator 2,cat,1\n")
    assert "annotator 1's own work" in pickset("import", packet, votes).err
    votes.write_text(f"image,annotator,concept,present\n{image},Annotator 1,cat,1\n")
    assert pickset("import", packet, votes).status == 0
    assert pickset("packet", "send", packet, tmp_path / "back" / "mine.pickset-work").status == 0
    assert (
        pickset("packet", "merge", study.file, tmp_path / "back").out == "annotator 1: new work on 1 photo.\n"
    )
    assert [sent and sent.is_out for _, sent in recipients(study)] == [False, True, None, None]
    for command in (["import", study.file], ["status"]):
        assert "packet merge" in pickset(*command, tmp_path / "back" / "mine.pickset-work").err
    assert pickset("packet", "list", study.file).out.count("out since") == 1
    assert pickset("packet", "merge", study.file, votes).status == 1


def test_making_a_packet_counts_only_the_work_that_is_left(study, tmp_path):
    person = find_person(study, "annotator 1")
    tick(study, 0, "cat", person=person)
    assert str(make_packet(study, person, tmp_path / "a.pickset")) == "annotator 1: 3 photos to correct"


def test_a_packet_is_never_made_over_another_file(study):
    with pytest.raises(UserError, match="not a packet of annotator 2"):
        make_packet(study, find_person(study, "annotator 2"), packet_for(study, "annotator 1").file)


def test_a_later_packet_opened_from_the_command_line_joins_the_earlier_one(
    study, pickset, window, monkeypatch
):
    monkeypatch.setattr("annotator.gui.app.run_window", lambda start: (start(window), settle()))
    copy = packet_for(study, "annotator 1")
    pickset("open", copy.file)
    said = tick(copy, 0, "cat")
    pickset("open", packet_for(study, "annotator 1", "later").file)
    assert labels.current_labels(window.session.project) == [said]


def test_a_merge_counts_only_the_drafts_that_were_not_submitted(study):
    task = add_task(study)
    packet = packet_for(study, "summarizer 1")
    work.append(packet, [summaries.picks_entry(summaries.DRAFT, identify(packet).id, task.id, Picks((1,)))])
    assert "1 draft" in str(*merge(study, [sent(packet, "early")]).merged)
    work.append(packet, [summaries.picks_entry(summaries.DRAFT, identify(packet).id, task.id, Picks((1, 2)))])
    submit(packet, identify(packet), task)
    assert str(*merge(study, [sent(packet, "late")]).merged) == "summarizer 1: new work on 1 summary."


def test_a_verifier_imports_verdicts_on_summaries_whose_authors_are_hidden(study, pickset, tmp_path):
    lines = [{"author": f"guest {number}", "images": [f"{number}.png"]} for number in (1, 2)]
    (file := tmp_path / "gold.jsonl").write_text(json.dumps(lines))
    pickset("import", study.file, file)
    packet = packet_for(study, "verifier 1")
    assert "0 of 2" in pickset("people", packet.file).out
    file.write_text(json.dumps([each | {"verdicts": {"verifier 1": each is lines[0]}} for each in lines]))
    assert "0 summaries, 2 verdicts" in pickset("import", packet.file, file).out
    merge(study, [packet.file])
    authors = {each.id: each.author_id for each in summaries.list_summaries(study)}
    assert {authors[each.summary_id]: each.accepted for each in summaries.list_verdicts(study)} == {
        find_person(study, "guest 1").id: True,
        find_person(study, "guest 2").id: False,
    }


@pytest.mark.parametrize("command", [["label"], ["withdraw", "0.png"]])
def test_a_packet_refuses_what_would_never_reach_the_lead(study, pickset, command):
    add_task(study)
    refused = pickset(command[0], packet_for(study, "summarizer 1").file, *command[1:])
    assert "Only the lead's project can" in refused.err


def test_a_verifiers_packet_does_not_keep_the_order_in_which_summaries_came(study):
    author, verifier = find_person(study, "summarizer 1"), find_person(study, "verifier 1")
    for size, key in enumerate("cab", 1):
        task = tasks.add(study, Task(0, 1, size=size))
        entry = summaries.picks_entry(summaries.SUMMARY, author.id, task.id, Picks((1, 2, 3)[:size]))
        work.append(study, [replace(entry, id=key)])
        packet = packet_for(study, verifier.name)
    assert run_sql(packet.file, "SELECT summary_id FROM assignments ORDER BY id") == [("a",), ("b",), ("c",)]


def test_a_work_file_replaces_an_earlier_one_only_if_it_has_all_its_answers(study):
    with packet_for(study, "annotator 1") as own, packet_for(study, "annotator 1", "laptop") as laptop:
        for place in range(2):
            tick(own, place, "dog")
            file = sent(own, "work")
        tick(laptop, 2, "cat")
        with packet_for(study, "annotator 2") as colleague:
            for other in (laptop, colleague):
                with pytest.raises(UserError, match="answers would be lost"):
                    send_work(other, file, replace=True)
    assert len(read_answers(file).items) == 2
