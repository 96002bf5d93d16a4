"""What the rest of Pickset relies on, from a file and from a server alike."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from annotator.errors import UserError
from annotator.store import (
    assignments,
    concepts,
    consensus,
    embeddings,
    flags,
    labels,
    mixtures,
    people,
    photos,
    revisions,
    scores,
    server,
    settings,
    summaries,
    tasks,
    work,
)
from annotator.study.gold.tasks import Bar, BarReason, Task
from annotator.study.gold.verification import Picks, Verdict
from annotator.study.labels.photo_labels import PhotoLabels, Ruling, Settled
from annotator.study.labels.scores import Box, ModelRun, PhotoScores
from annotator.study.project.people import Role
from annotator.workflows.project.people import add_person

AWKWARD = 'O\'Hara "100%" %s :name \\ ; -- 李 🐟'


@pytest.fixture(params=["file", "server, as its owner", "server, as an ordinary lead"])
def project(request, local):
    if request.param == "file":
        yield local
        return
    team = request.getfixturevalue("team")
    if request.param.endswith("owner"):
        yield team.project
        return
    add_person(team.project, "second lead", [Role.LEAD])
    with server.connect(team.url_of("second lead")) as opened:
        yield opened


@pytest.fixture
def ann(project):
    return people.add(project, "annotator 1", [Role.ANNOTATOR])


def said(project, person, *yes, imported=False):
    photo = photos.list_photos(project)[0]
    return labels.labels_entry(PhotoLabels(photo.id, person.id, frozenset(yes)), photo, imported=imported)


def test_the_ledger_numbers_entries_and_stores_each_once(project, ann):
    first, second, third = (said(project, ann, name) for name in ("sky", AWKWARD, "tree"))
    work.append(project, [first, replace(second, created_at=0.125)])
    work.append(project, [second, third, third])
    history = work.history(project, person_id=ann.id)
    assert [entry.id for entry in history] == [first.id, second.id, third.id]
    assert history[:2] == [replace(first, sequence=1), replace(second, sequence=2, created_at=0.125)]

    work.append(
        project, [replace(said(project, ann, "fish"), sequence=50), said(project, ann, "cat", imported=True)]
    )
    assert [each.yes for each in labels.current_labels(project)] == [{"fish", "cat"}]
    assert work.latest_entries(work.history(project))[0].sequence == 50
    people.withdraw(project, ann)
    assert work.history(project) == labels.current_labels(project) == []


def test_writes_happen_together_or_not_at_all(project, ann):
    with pytest.raises(Exception, match=r"(?i)foreign key"):
        work.append(project, [said(project, ann, "sky"), replace(said(project, ann), image_id=999)])

    def fail_halfway():
        with project.transaction():
            work.append(project, [said(project, ann, "sky")])
            settings.put(project, "key", 1)
            assert len(work.history(project)) == 1
            with ThreadPoolExecutor(1) as elsewhere:
                assert elsewhere.submit(work.history, project).result() == []
            raise UserError("no")

    with pytest.raises(UserError, match="no"):
        fail_halfway()
    assert (work.history(project), settings.get(project, "key")) == ([], None)


def test_threads_take_turns(project, ann):
    def count_and_edit(number):
        with project.transaction():
            settings.put(project, "count", settings.get(project, "count", 0) + 1)
        work.append(project, [said(project, ann, str(number))])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count_and_edit, range(20)))
    assert settings.get(project, "count") == 20
    assert [entry.sequence for entry in work.history(project)] == list(range(1, 21))


def test_text_and_numbers_come_back_as_they_went_in(project):
    value = {"text": AWKWARD, "numbers": [0.1, 2**60, -1e-9], "nothing": None}
    settings.put(project, AWKWARD, value)
    assert settings.get(project, AWKWARD) == value
    person = people.add(project, AWKWARD, [Role.VERIFIER], simulated=True)
    assert people.everyone(project)[-1] == person
    assert concepts.add(project, "Opa's 100%", "tag") == concepts.vocabulary(project).concepts[-1]

    collection = photos.add_collection(project, AWKWARD, "")
    photos.add_paths(project, collection, ["b.jpg", "B.jpg", "é.jpg", "a b.jpg", "b.jpg"])
    assert [each.path for each in photos.list_photos(project, collection)] == [
        "B.jpg",
        "a b.jpg",
        "b.jpg",
        "é.jpg",
    ]
    one, other, *_ = photos.file_records(project, collection)
    swapped = [one._replace(path=other.path, size=2**40, modified_ns=2**62), other._replace(path=one.path)]
    photos.update_records(project, swapped)
    assert set(swapped) <= set(photos.file_records(project, collection))

    kept = mixtures.KeptMixture(AWKWARD, {}, {"curve": [0.5, 0.25]})
    mixtures.add(project, kept)
    assert mixtures.names(project) == [AWKWARD]
    mixtures.remove(project, AWKWARD)
    assert mixtures.get(project, AWKWARD) is None


def test_scores_and_embeddings(project):
    listed = photos.list_photos(project)
    run = ModelRun("model", "weights", {"side": 224}, ("sky", "tree"))
    run_id = scores.start_run(project, run)
    assert scores.start_run(project, run) == run_id
    box = Box("sky", 0.5, 0, 0, 1, 0.5)
    for first in (0.25, 0.75):
        scores.add(project, run_id, {listed[1].hash: PhotoScores(np.float32([first, 1]), (box,), np.ones(3))})
    [table] = scores.tables(project, listed)
    assert table.scores[:2].tolist() == [[0, 0], [0.25, 1]]
    assert scores.boxes(project, listed[1], [run_id]) == [box]
    assert scores.embeddings(project, run_id, listed).sum() == 3
    embeddings.put(project, {photo.id: np.float32([photo.id, 0.1]) for photo in listed})
    assert embeddings.matrix(project, listed)[:, 0].tolist() == [photo.id for photo in listed]


def test_rulings_flags_and_the_stored_consensus(project, ann):
    photo, lead = photos.list_photos(project)[0], people.add(project, "lead 3", [Role.LEAD])
    before = revisions.by_topic(project)
    work.append(project, [flags.flag_entry(ann.id, photo, AWKWARD)])
    assert dict(revisions.by_topic(project).items() - before.items()).keys() == {"work.flag"}
    [flag] = flags.open_flags(project)
    assert flag.note == AWKWARD
    ruling = labels.ruling_entry(lead.id, photo, "sky", present=False)
    work.append(project, [flags.resolution_entry(lead.id, flag), ruling])
    assert (flags.open_flags(project), labels.current_rulings(project)) == (
        [],
        [Ruling(photo.id, "sky", False)],
    )
    for present in ("tree", "sky"):
        settled = {photo.id: Settled(frozenset({present}), frozenset(), True)}
        consensus.store_labels(project, settled)
        assert consensus.stored_labels(project) == settled


def test_tasks_summaries_and_verdicts(project, ann):
    wanted = Task(0, 1, ("sky",), ("person",), (1,), 2, (Bar("person", BarReason.LABELLED, frozenset({3})),))
    task, dropped = tasks.add(project, wanted), tasks.add(project, Task(0, 1))
    work.append(project, [summaries.picks_entry(summaries.DRAFT, ann.id, dropped.id, Picks((1,)))])
    assert summaries.drafters(project, 1) == {(dropped.id, ann.id)}
    tasks.remove(project, dropped)
    assert tasks.list_tasks(project) == [task]

    picks = Picks((4, 2), frozenset({3}), 1.5)
    entry = summaries.picks_entry(summaries.SUMMARY, ann.id, task.id, picks)
    verdict = Verdict(entry.id, ann.id, False, AWKWARD)
    work.append(project, [entry, summaries.verdict_entry(task.id, verdict)])
    assert {"work.summary", "work.verdict", "tasks"} <= revisions.by_collection(project)[1].keys()
    assert [each.picks for each in summaries.list_summaries(project, 1)] == [picks]
    assert summaries.list_verdicts(project, 1, ann.id) == [verdict]
    pairs = {((task.id, entry.id), ann.id)}
    assignments.replace(project, Role.VERIFIER, pairs)
    assert assignments.held(project, Role.VERIFIER, collection_id=1) == pairs
    assert summaries.blind_summaries(project, 1, {entry.id}) == [(entry.id, task.id, (4, 2), False)]
