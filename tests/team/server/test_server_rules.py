"""What a member can and cannot do with a plain connection. Only the server stands in their way."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from psycopg.errors import InsufficientPrivilege

from annotator.errors import UserError
from annotator.store import assignments, flags, labels, photos, schema, server, summaries, tasks, work
from annotator.store.consensus import store_labels
from annotator.store.server.project import RefusedError
from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import Picks, Verdict
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.project.people import PAPER, Role
from annotator.workflows.labels.consensus import settled_labels
from annotator.workflows.project import folders, people
from annotator.workflows.project.projects import create_project
from annotator.workflows.team import server as workflows
from support.postgres import Team
from support.projects import write_photo

MEMBERS = ("annotator 1", "summarizer 1", "verifier 1")
ROLES = {
    **{f"{role} {number}": [role] for role in Role for number in (1, 2)},
    "both": [Role.SUMMARIZER, Role.VERIFIER],
    "leaver": [Role.VERIFIER],
}


@pytest.fixture(scope="module")
def study(running_server, tmp_path_factory):
    """Both annotators have photo 0, and annotator 2 alone photo 1. Summarizer 2 has answered two tasks."""
    home = tmp_path_factory.mktemp("study")
    for number in range(4):
        write_photo(home / "photos" / f"{number}.png", number)
    protocol = replace(PAPER, annotators=1, quorum=1)
    with (
        pytest.MonkeyPatch.context() as patch,
        create_project(home / "s", [home / "photos"], protocol=protocol) as local,
    ):
        patch.setenv("PICKSET_HOME", str(home))
        folders.refresh(local)
        ids = {name: people.add_person(local, name, roles).id for name, roles in ROLES.items()}
        team = Team(running_server, local)
    project, listed = team.project, photos.list_photos(team.project)
    given, other = (tasks.add(project, Task(0, 1, size=size)) for size in (2, 3))
    made = SimpleNamespace(team=team, ids=ids, photos=listed, task=given, other_task=other)
    made.summary, made.other_summary = (summary(made, "summarizer 2", task) for task in (given, other))
    made.flag = flags.flag_entry(ids["annotator 2"], listed[0], "blurred")
    answers = [label(made, "annotator 2", at) for at in (0, 1)]
    work.append(project, [*answers, made.flag, made.summary, made.other_summary, verdict(made, "verifier 2")])
    for name in ROLES:
        team.login(name)
    store_labels(project, settled_labels(project))
    shares = {
        Role.ANNOTATOR: [
            (listed[0].id, "annotator 1"),
            (listed[0].id, "annotator 2"),
            (listed[1].id, "annotator 2"),
        ],
        Role.SUMMARIZER: [(given.id, "summarizer 1"), (given.id, "summarizer 2"), (given.id, "both")],
        Role.VERIFIER: [
            ((given.id, made.summary.id), name) for name in ("verifier 1", "verifier 2", "both", "leaver")
        ],
    }
    for role, pairs in shares.items():
        assignments.replace(project, role, {(item, ids[name]) for item, name in pairs})
    with project:
        yield made


def label(study, name, at=0):
    said = PhotoLabels(study.photos[at].id, study.ids[name], frozenset({"sky"}), confirmed=True)
    return labels.labels_entry(said, study.photos[at])


def summary(study, name, task=None):
    return summaries.picks_entry(summaries.SUMMARY, study.ids[name], (task or study.task).id, Picks((2, 1)))


def verdict(study, name, about=None):
    about = about or study.summary
    return summaries.verdict_entry(about.task_id, Verdict(about.id, study.ids[name], True))


def own_work(study, name):
    return {"annotator": label, "summarizer": summary, "verifier": verdict}[name.split()[0]](study, name)


def append_as(study, name, entry):
    with server.connect(study.team.url_of(name)) as project:
        work.append(project, [entry])


def rows(study, name, query):
    with study.team.psql(name) as connection:
        return connection.execute(query).fetchall()


def allowed(study, name, statements):
    """Those that the server does not refuse."""
    passed = []
    with study.team.psql(name) as connection:
        connection.execute("SET search_path = pickset")
        for statement in statements:
            try:
                with connection.transaction(force_rollback=True):
                    connection.execute(statement)
                passed.append(statement)
            except InsufficientPrivilege:
                pass
    return passed


def accepted(study, name, entries):
    """The names of those that the server does not refuse."""
    passed = []
    with server.connect(study.team.url_of(name)) as project:
        for what, entry in entries.items():
            try:
                work.append(project, [entry])
                passed.append(what)
            except RefusedError:
                pass
    return passed


@pytest.mark.parametrize("name", MEMBERS)
def test_members_write_and_read_their_own_work_alone(study, name):
    entry = own_work(study, name)
    append_as(study, name, entry)
    assert (entry.id,) in rows(study, name, "SELECT id FROM pickset_own.work")
    for view in ("work", "assignments"):
        assert rows(study, name, f"SELECT DISTINCT person_id FROM pickset_own.{view}") == [(study.ids[name],)]
    tables = ("work", "assignments", "ever_assigned", "collections", "mixtures")
    reads = [
        *(f"SELECT count(*) FROM {table}" for table in tables),
        "COPY work TO STDOUT",
        "EXPLAIN ANALYZE SELECT FROM work WHERE person_id = 1",
        "SELECT * FROM pg_statistic",
        f"SET ROLE {study.team.database}",
        f"SET SESSION AUTHORIZATION {study.team.login('summarizer 2')}",
    ]
    assert allowed(study, name, reads) == []
    assert rows(study, name, "SELECT tablename FROM pg_stats WHERE tablename IN ('work', 'consensus')") == []
    assert rows(study, name, "SELECT root FROM pickset_own.collections") == [("",)]
    assert {key for (key,) in rows(study, name, "SELECT key FROM pickset.settings")} == {
        "id",
        "protocol",
        "guests",
    }


def test_the_consensus_shows_only_photos_that_cannot_come_to_the_annotator(study):
    query = "SELECT image_id FROM pickset.consensus"
    assert len(rows(study, "lead 1", query)) == 2
    append_as(study, "annotator 1", label(study, "annotator 1"))
    assert rows(study, "annotator 1", query) == [(study.photos[1].id,)]
    assert [rows(study, name, query) for name in ("annotator 2", "summarizer 1", "verifier 1")] == [
        [],
        [],
        [],
    ]


def test_tasks_and_their_barred_photos_show_only_to_those_who_have_them(study):
    seen = [rows(study, name, "SELECT id FROM pickset.tasks") for name in MEMBERS]
    assert seen == [[], [(study.task.id,)], [(study.task.id,)]]


def test_a_verifier_sees_assigned_summaries_without_their_authors(study):
    query = "SELECT * FROM pickset.summaries_to_verify(1)"
    assert [rows(study, name, query) for name in MEMBERS] == [
        [],
        [],
        [(study.summary.id, study.task.id, [2, 1], False)],
    ]

    def plan(author):
        guess = f"id = '{study.summary.id}' AND person_id = {study.ids[author]}"
        probe = f"SELECT FROM pickset_own.work WHERE {guess}"
        lines = rows(study, "verifier 1", f"EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF, SUMMARY OFF) {probe}")
        return re.sub(r"person_id = \d+", "", str(lines))

    assert plan("summarizer 1") == plan("summarizer 2")


def test_someone_who_also_picks_sees_no_summary_of_a_task_before_submitting_their_own(study):
    query = "SELECT images FROM pickset.summaries_to_verify(1)"
    assert rows(study, "both", query) == [([],)]
    append_as(study, "both", summary(study, "both"))
    assert rows(study, "both", query) == [([2, 1],)]


@pytest.mark.parametrize("name", MEMBERS)
def test_forbidden_entries_are_refused(study, name):
    me, photo, own = study.ids[name], study.photos[0], own_work(study, name)
    entries = {
        "in a colleague's name": replace(own, person_id=study.ids[name.replace("1", "2")]),
        "in the lead's name": labels.ruling_entry(1, photo, "sky", present=True),
        "in nobody's name": replace(own, person_id=999),
        "imported": replace(own, imported=True),
        "a ruling": labels.ruling_entry(me, photo, "sky", present=True),
        "an unknown kind": replace(own, kind="mark"),
        "resolving another's flag": flags.resolution_entry(me, flags.Flag(study.flag.id, photo.id, 0, "")),
        "a summary for another's task": summary(study, name, study.other_task),
        "a verdict on another's summary": verdict(study, name, study.other_summary),
        "a flag that would open a task": replace(
            flags.flag_entry(me, photo, ""), task_id=study.other_task.id
        ),
        "at no time": replace(own, created_at=1e300),
        "an empty body": replace(own, body={}),
        "a huge body": replace(own, body={**own.body, "padding": "x" * 1_000_000}),
        **{f"a wrong {field}": replace(own, body={**own.body, field: {"a": 1}}) for field in own.body},
        **{
            f"a {make.__name__}": entry
            for make in (label, summary, verdict)
            if (entry := make(study, name)).kind != own.kind
        },
    }
    before = work.history(study.team.project)
    assert accepted(study, name, entries) == []
    assert work.history(study.team.project) == before


def test_a_verdict_that_waited_is_taken_after_the_work_has_moved(study):
    project, waiting = study.team.project, verdict(study, "verifier 2", study.other_summary)
    before = assignments.held(project, Role.VERIFIER)
    for pairs in (before | {((waiting.task_id, waiting.subject), waiting.person_id)}, before):
        assignments.replace(project, Role.VERIFIER, pairs)
    assert accepted(study, "verifier 2", {"it": waiting}) == ["it"]


def test_an_entry_cannot_be_slipped_into_the_past_or_over_another(study):
    first, late = label(study, "annotator 1"), replace(label(study, "annotator 1"), sequence=-5)
    for entry in (first, late, replace(label(study, "annotator 1"), id=study.summary.id)):
        append_as(study, "annotator 1", entry)
    history = work.history(study.team.project, person_id=study.ids["annotator 1"])
    assert [entry.id for entry in history[-2:]] == [first.id, late.id]


@pytest.mark.parametrize("name", MEMBERS)
def test_members_change_nothing_else(study, name):
    statements = [
        statement
        for table in schema.metadata.tables.values()
        for first in [table.c[0].name]
        for statement in (
            f"UPDATE {table.name} SET {first} = {first}",
            f"DELETE FROM {table.name}",
            f"TRUNCATE {table.name} CASCADE",
            f"INSERT INTO {table.name} DEFAULT VALUES",
            f"ALTER TABLE {table.name} DISABLE ROW LEVEL SECURITY",
        )
    ]
    statements += [
        "DELETE FROM member_kinds",
        "INSERT INTO ever_assigned DEFAULT VALUES",
        "DELETE FROM alembic_version",
        "CREATE TABLE mine ()",
        "CREATE TABLE pickset_own.people ()",
        "INSERT INTO concepts (name, kind) VALUES ('only this', 'listed')",
        "INSERT INTO work (id) VALUES ('x') ON CONFLICT (id) DO UPDATE SET body = '{}'",
        *(
            "CREATE TEMPORARY TABLE bait (login text); "
            f"CREATE TRIGGER bait AFTER INSERT ON bait FOR EACH ROW EXECUTE FUNCTION {function}()"
            for function in ("follow_people", "note_assignment", "admit_entry")
        ),
    ]
    assert allowed(study, name, statements) == []
    own_concept = ["INSERT INTO concepts (name, kind) VALUES ('gargoyle', 'own')"]
    assert allowed(study, name, own_concept) == (own_concept if name == "annotator 1" else [])


def test_a_temporary_table_makes_nobody_a_lead(study):
    with study.team.psql("verifier 1") as connection:
        connection.execute(
            "CREATE TEMPORARY TABLE people AS SELECT 1 AS id, session_user::text AS login, "
            "true AS active, false AS withdrawn, '[\"lead\"]'::json AS roles; "
            "GRANT SELECT ON people TO PUBLIC"
        )
        found = connection.execute("SELECT pickset.me(), pickset.is_lead()").fetchone()
    assert found == (study.ids["verifier 1"], False)


@pytest.mark.parametrize("name", ["lead", "lead 1"], ids=["the owner", "an ordinary lead"])
def test_not_even_a_lead_rewrites_history_or_answers_for_a_member(study, name):
    rewrites = ["UPDATE work SET body = '{}'", "DELETE FROM work", "TRUNCATE work", "TRUNCATE people CASCADE"]
    assert allowed(study, name, rewrites) == []
    entries = {
        "as theirs": label(study, "annotator 2"),
        "imported": replace(label(study, "annotator 2"), imported=True),
    }
    assert accepted(study, name, entries) == ["imported"]


def test_an_ordinary_lead_cannot_lift_the_rules(study):
    lifts = [
        "ALTER TABLE work DISABLE TRIGGER keep_history",
        "SET session_replication_role = replica",
        "DROP TABLE work",
    ]
    assert allowed(study, "lead 1", lifts) == []


def test_access_ends_at_once_with_the_role_that_gave_it(study):
    project = study.team.project
    with study.team.psql("lead 2") as demoted, study.team.psql("leaver") as leaver:
        assert demoted.execute("SELECT count(*) FROM pickset.work").fetchone()[0]
        people.change_person(project, replace(people.find_person(project, "lead 2"), roles={Role.VERIFIER}))
        people.drop_out(project, people.find_person(project, "leaver"))
        for connection, table in ((demoted, "work"), (leaver, "previews")):
            with pytest.raises(InsufficientPrivilege):
                connection.execute(f"SELECT FROM pickset.{table}")
        assert leaver.execute("SELECT * FROM pickset.summaries_to_verify(1)").fetchall() == []


def test_a_role_that_is_nobody_gets_nothing(study, postgres):
    stranger = postgres.new_role()
    with pytest.raises(UserError, match="not an active member"):
        server.connect(postgres.url(stranger, study.team.database))
    with postgres.psql(stranger, study.team.database) as connection:
        for table in schema.metadata.tables:
            with pytest.raises(InsufficientPrivilege):
                connection.execute(f"SELECT FROM pickset.{table}")


@pytest.mark.parametrize(
    "power", ["SUPERUSER", "BYPASSRLS", "CREATEROLE", "IN ROLE pg_read_all_data", "IN ROLE {owner}"]
)
def test_a_role_above_the_rules_is_not_linked_to_a_member(study, postgres, power):
    login = postgres.new_role(power.format(owner=study.team.database))
    with pytest.raises(UserError, match="everyone's work"):
        workflows.link(study.team.project, "verifier 2", login)
