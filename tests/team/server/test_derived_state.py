"""Reading is always current and never writes; a refresh stores what changed and nothing else."""

import copy
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from annotator.store import assignments, people, photos, revisions, schema, settings, withdrawals
from annotator.study.project.people import Role
from annotator.workflows.gold.accepted import gold_lines
from annotator.workflows.gold.member_work import read_picking, read_verifying
from annotator.workflows.gold.record import barred_tasks
from annotator.workflows.gold.review import GoldStatistics, review
from annotator.workflows.labels.consensus import settled_labels
from annotator.workflows.labels.correcting import CorrectionSession
from annotator.workflows.labels.review import LabelReview
from annotator.workflows.project import folders
from annotator.workflows.project.overview import study_overview
from annotator.workflows.refresh import STORED, refresh
from support import postgres as server
from support.gold import Team
from support.projects import write_photo
from support.voting import confirm, rule


def everything_read(project):
    statistics = GoldStatistics(project, None)
    return (
        study_overview(project),
        settled_labels(project),
        barred_tasks.everywhere(project),
        (statistics.lacking, statistics.authors, statistics.verifiers, statistics.verdicts),
        gold_lines(project),
    )


def second_collection(project, folder, copy_of=None):
    write_photo(folder / "more" / "own.jpg")
    if copy_of:
        (folder / "more" / "copy.jpg").write_bytes(copy_of.file.read_bytes())
    [added] = folders.add_folders(project, [folder / "more"])
    folders.refresh(project)
    return added


def test_reading_leaves_the_file_as_it_is(album, pickset):
    team = Team(album)
    for number in range(6):
        team.add(f"another annotator {number}", Role.ANNOTATOR)
    task = team.task(private=["fish"])
    team.submit(team.summarizers[0], task, (2, 7, 11))
    team.label(2, "fish")
    before = album.file.read_bytes()
    assert everything_read(album)[0].whole.held == 1
    assert CorrectionSession(album, team.annotator, team.collection).photos
    assert team.photos[2].id in read_picking(album, team.summarizers[1], team.collection).trays[0].task.barred
    read_verifying(album, team.verifiers[0], team.collection)
    review(album, team.collection)
    LabelReview(album, None, simulated=False)
    for command in ("status", "people", "consensus", "agreement", "protocol"):
        assert pickset(command, album.file).status == 0
    assert album.file.read_bytes() == before
    assert (refresh(album), refresh(album)) == (True, False)


def test_a_command_that_changes_the_project_stores_what_follows(album, pickset):
    task = Team(album, summarizers=0).task()
    pickset("people", album.file, "add", "newcomer", "--role", "summarizer")
    assert [item for item, _ in assignments.held(album, Role.SUMMARIZER)] == [task.id]


def test_a_vote_outdates_its_own_collection_and_no_gold_that_it_leaves_alone(album, tmp_path):
    team = Team(album)
    second_collection(album, tmp_path)
    team.task(private=["fish"])
    refresh(album)
    before = revisions.derived_versions(album)
    team.label(2, "windmill")
    refresh(album)
    changed = {key for key, version in revisions.derived_versions(album).items() if version != before[key]}
    assert {collection_id for _, collection_id in changed} == {0, 1}
    assert {name for name, _ in changed} >= {"settled_labels", "label_counts", "barred_tasks"}
    assert {name for name, _ in changed}.isdisjoint({"photo_counts", "task_shares", "gold_counts"})


def test_a_quick_refresh_stores_the_shares_and_leaves_the_consensus(album):
    team = Team(album)
    refresh(album)
    before = revisions.derived_versions(album)["settled_labels", 0]
    task = team.task()
    team.label(2, "windmill")
    assert refresh(album, quick=True)
    assert {item for item, _ in assignments.held(album, Role.SUMMARIZER)} == {task.id}
    assert revisions.derived_versions(album)["settled_labels", 0] == before
    assert (refresh(album, quick=True), refresh(album)) == (False, True)


@pytest.mark.parametrize(
    ("role", "outdated"),
    [
        (Role.LEAD, set()),
        (Role.ANNOTATOR, {"label_counts"}),
        (Role.VERIFIER, {"gold_counts"}),
    ],
)
def test_a_new_person_outdates_only_the_counts_of_their_role(album, role, outdated):
    team = Team(album)
    team.task(private=["fish"])
    refresh(album)
    before = revisions.derived_versions(album)
    team.add("newcomer", role)
    refresh(album)
    changed = {key[0] for key, version in revisions.derived_versions(album).items() if version != before[key]}
    assert changed & {"label_counts", "barred_tasks", "gold_counts"} == outdated


def test_a_vote_on_a_copy_in_another_collection_bars_the_photo(album, tmp_path):
    team = Team(album)
    other = second_collection(album, tmp_path, copy_of=team.photos[2])
    team.task(private=["fish"])
    refresh(album)
    assert team.photos[2].id not in barred_tasks(album, 1)[0].barred
    confirm(album, team.annotator, photos.list_photos(album, other)[0], ["fish"])
    assert team.photos[2].id in barred_tasks(album, 1)[0].barred


@pytest.fixture(params=["file", "server"])
def project(request, album):
    if request.param == "file":
        yield album
        return
    with server.Team(request.getfixturevalue("postgres"), album).project as pushed:
        yield pushed


def test_what_was_read_in_a_transaction_that_rolled_back_is_forgotten(project):
    team = Team(project)
    with suppress(ZeroDivisionError), project.transaction():
        for concept in ("tower", "tree"):
            rule(project, team.photos[1], concept, True)
            assert concept in settled_labels(project)[team.photos[1].id].present
        raise ZeroDivisionError
    assert settled_labels(project) == {}
    rule(project, team.photos[1], "sky", True)
    assert settled_labels(project)[team.photos[1].id].present == {"sky"}


def test_stored_values_equal_new_ones_after_any_changes(project):
    team, chance = Team(project, summarizers=3), random.Random(1)
    tasks, made = [team.task(private=["fish"]), team.task(query=["windmill"])], []
    annotators = [team.annotator, *(team.add(f"annotator {n}", Role.ANNOTATOR) for n in range(2, 5))]
    numbers = (2, 7, 11, 1, 3)

    def photo():
        return team.photos[chance.choice(numbers)]

    def change_protocol():
        settings.set_protocol(project, replace(settings.protocol(project), quorum=chance.randint(1, 2)))

    def submit():
        made.append(
            team.submit(chance.choice(team.summarizers), chance.choice(tasks), chance.sample(numbers, 3))
        )

    def change_people(**fields):
        some = chance.sample([*team.summarizers[1:], *annotators[1:], *team.verifiers], 4)
        people.update(project, *(replace(each, **fields) for each in some))

    submit()
    changes = [
        lambda: confirm(project, chance.choice(annotators), photo(), chance.sample(["fish", "sky"], 1)),
        lambda: rule(project, photo(), "fish", chance.choice([True, False, None])),
        lambda: team.judge(chance.choice(made), *(chance.random() < 0.8 for _ in range(3))),
        lambda: team.add(f"verifier {chance.random()}", Role.VERIFIER),
        lambda: withdrawals.mark_photos(project, [photo()], withdrawn=chance.random() < 0.5),
        lambda: team.add(f"annotator {chance.random()}", Role.ANNOTATOR),
        lambda: change_people(active=False),
        lambda: change_people(guest=True),
        lambda: change_people(roles=frozenset([Role.LEAD])),
        lambda: people.update(project, replace(team.summarizers[0], name=f"renamed {chance.random()}")),
        lambda: people.withdraw(project, annotators.pop()),
        change_protocol,
        submit,
    ]
    for change in changes * 2:
        refresh(project)
        everything_read(project)
        change()
        found = everything_read(project)
        with project.transaction() as connection:
            connection.execute(schema.derived.delete())
        assert everything_read(copy.copy(project)) == found  # the copy has nothing in memory


def test_every_source_is_a_topic_that_triggers_keep(album):
    team = Team(album)
    team.judge(team.submit(team.summarizers[0], team.task(), (1, 2, 3)), True)
    kept = {topic.partition(".")[0] for topic in revisions.by_topic(album)}
    named = {each.partition(".")[0] for value in STORED for each in value.sources if isinstance(each, str)}
    assert named - {"concepts"} <= kept
