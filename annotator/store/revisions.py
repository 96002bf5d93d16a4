"""Revision numbers, which tell what has changed in a project, and the values that are derived from it.

Database triggers give a topic a new number whenever one of its rows is written, so no caller has to.
A topic is a table ("people"), a kind of work ("work.labels"), a setting ("settings.protocol"), a role's
assignments ("assignments.verifier"), or "tasks.barred". Numbers are only compared for equality. They are
never reused, so neither a rollback nor a restored backup can make an old result look current.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, Table, func, select

from annotator.store import schema
from annotator.store.project import Project
from annotator.store.schema import derived, revisions

WHOLE_PROJECT = 0
"""The collection id of a topic, or a derived value, that belongs to no one collection."""
_UNWATCHED = (schema.revisions, schema.derived, schema.consensus, schema.previews)
# One row for each person, so that two people's edits on a server never wait for each other.
# Work on a photo counts in every collection that has a copy of it, as the privacy rule does.
_WORK = """
    SELECT collection_id, 'work.' || {row}.kind, {row}.person_id, {number} FROM images
    WHERE id = {row}.image_id
        OR hash IN ({row}.image_hash, (SELECT hash FROM images WHERE id = {row}.image_id))
    GROUP BY collection_id
"""
_WORK_ELSEWHERE = """
    SELECT coalesce((SELECT collection_id FROM tasks WHERE id = {row}.task_id), 0),
        'work.' || {row}.kind, {row}.person_id, {number}
    WHERE {row}.image_id IS NULL
"""
_CHANGED = {
    "work": (_WORK, _WORK_ELSEWHERE),
    "settings": ("VALUES (0, 'settings.' || {row}.key, 0, {number})",),
    "assignments": ("VALUES (0, 'assignments.' || {row}.role, {row}.person_id, {number})",),
    "tasks": ("VALUES ({row}.collection_id, 'tasks', 0, {number})",),
}
_BARRED = ("VALUES ({row}.collection_id, 'tasks.barred', 0, {number})",)


class _Trigger(NamedTuple):
    name: str
    event: str
    body: str


def by_collection(project: Project, collection_id: int | None = None) -> dict[int, dict[str, int]]:
    """Each topic's revision, for `WHOLE_PROJECT` and for one collection or all."""
    key = revisions.c.collection_id, revisions.c.topic
    query = select(*key, func.sum(revisions.c.number)).group_by(*key)
    if collection_id is not None:
        query = query.where(revisions.c.collection_id.in_([WHOLE_PROJECT, collection_id]))
    found: dict[int, dict[str, int]] = {WHOLE_PROJECT: {}}
    for owner, topic, number in project.rows(query):
        found.setdefault(owner, {})[topic] = int(number)
    return found


def by_topic(project: Project, person_id: int | None = None) -> dict[str, int]:
    """Each topic's revision over all collections: everyone's part of it, or one person's."""
    query = select(revisions.c.topic, func.sum(revisions.c.number)).group_by(revisions.c.topic)
    if person_id is not None:
        query = query.where(revisions.c.person_id == person_id)
    return {topic: int(number) for topic, number in project.rows(query)}


def install_in_file(connection: Connection) -> None:
    for name, event, body in _triggers("abs(random() >> 24)"):
        connection.exec_driver_sql(f"DROP TRIGGER IF EXISTS {name}")
        connection.exec_driver_sql(f"CREATE TRIGGER {name} AFTER {event} BEGIN {body} END")


def server_script() -> Iterator[str]:
    """Yield the SQL that installs the triggers on PostgreSQL.

    There the number is the transaction's id, so a bulk write updates each revision only once.
    """
    for name, event, body in _triggers("txid_current()"):
        yield (
            f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER "
            f"SET search_path = pickset, pg_temp AS $$ BEGIN {body} RETURN NULL; END $$"
        )
        yield f"CREATE TRIGGER {name} AFTER {event} FOR EACH ROW EXECUTE FUNCTION {name}()"
        yield f"REVOKE ALL ON FUNCTION {name} FROM PUBLIC"


def _triggers(number: str) -> Iterator[_Trigger]:
    def trigger(table: Table, name: str, event: str, sources: tuple[str, ...]) -> _Trigger:
        row = "OLD" if event == "DELETE" else "NEW"
        body = "".join(
            f"INSERT INTO revisions (collection_id, topic, person_id, number) "
            f"{source.format(row=row, number=number)} ON CONFLICT (collection_id, topic, person_id) "
            "DO UPDATE SET number = excluded.number WHERE revisions.number <> excluded.number;"
            for source in sources
        )
        return _Trigger(f"revise_{table.name}_{name}", f"{event} ON {table.name}", body)

    for table in schema.metadata.sorted_tables:
        if table in _UNWATCHED:
            continue
        sources = _CHANGED.get(table.name, (f"VALUES (0, '{table.name}', 0, {{number}})",))
        update = "UPDATE"
        if table is schema.tasks:
            update += " OF " + ", ".join(f'"{each.name}"' for each in table.c if each.name != "barred")
            yield trigger(table, "barred", "UPDATE OF barred", _BARRED)
        for event in ("INSERT", update, "DELETE"):
            yield trigger(table, event.split()[0].lower(), event, sources)


class Version(NamedTuple):
    """Fingerprints of one derived value."""

    sources: str
    lagging_sources: str
    """The fingerprint of the topics in `Derived.lagging`."""
    result: str


def derived_versions(project: Project, collection_id: int | None = None) -> dict[tuple[str, int], Version]:
    """Read the stored values' versions by name and collection id, with those of the whole project."""
    query = select(derived.c.name, derived.c.collection_id, *(derived.c[name] for name in Version._fields))
    if collection_id is not None:
        query = query.where(derived.c.collection_id.in_([WHOLE_PROJECT, collection_id]))
    return {(name, owner): Version(*version) for name, owner, *version in project.rows(query)}


def derived_texts(
    project: Project, name: str, collection_id: int | None = None
) -> dict[int, tuple[str, str]]:
    """Read a stored value's fingerprint and JSON, by collection id."""
    query = select(derived.c.collection_id, derived.c.result, derived.c.value).where(derived.c.name == name)
    if collection_id is not None:
        query = query.where(derived.c.collection_id == collection_id)
    return {owner: (result, text) for owner, result, text in project.rows(query)}


def put_derived(project: Project, name: str, collection_id: int, version: Version, text: str) -> None:
    key = {"name": name, "collection_id": collection_id}
    with project.transaction() as connection:
        connection.execute(derived.delete().filter_by(**key))
        connection.execute(derived.insert(), key | version._asdict() | {"value": text})
