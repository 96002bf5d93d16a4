"""Which rows of a project go into a person's packet, and how a later packet renews their copy."""

from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AnySet
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Table, select, true

from annotator.batches import batches
from annotator.store import flags, schema, scores, settings, summaries
from annotator.store.assignments import QUESTION
from annotator.store.entry_kinds import KINDS, member_kinds
from annotator.store.project import Project
from annotator.study.gold.verification import BlindSummary
from annotator.study.project.people import Person, Role
from annotator.study.project.photos import Photo
from annotator.study.project.signals import SHARED_SIGNALS
from annotator.study.team import Dispatch, PacketAddress

_DISPATCHES = "dispatches"
_HIDDEN_AUTHORS = {False: (-1, "(author hidden)"), True: (-2, "(simulated author)")}
_ROWS_A_STEP = 200


def address(project: Project) -> PacketAddress | None:
    """Return whose packet this is, or None if it is a whole project."""
    stored = settings.get(project, settings.PACKET)
    return PacketAddress.from_fields(stored) if stored else None


def is_hidden_author(person_id: int) -> bool:
    return person_id < 0


def dispatches(project: Project) -> dict[int, Dispatch]:
    """The state of each person's packets, by person id."""
    return {int(key): Dispatch(**fields) for key, fields in settings.get(project, _DISPATCHES, {}).items()}


def set_dispatch(project: Project, person_id: int, dispatch: Dispatch) -> None:
    with project.transaction():
        settings.put(
            project, _DISPATCHES, {**settings.get(project, _DISPATCHES, {}), str(person_id): asdict(dispatch)}
        )


def own_task_ids(project: Project, person: Person) -> set[int]:
    """The ids of the tasks that the person holds, verifies or has worked on."""
    with project.reading() as connection:
        return {
            task_id
            for table in (schema.assignments, schema.work)
            for task_id in connection.scalars(
                select(table.c.task_id).where(table.c.person_id == person.id).distinct()
            )
            if task_id is not None
        }


def fill(
    packet: Project,
    project: Project,
    person: Person,
    to: PacketAddress,
    *,
    shown: Sequence[Photo],
    to_correct: Sequence[Photo],
    to_answer: Sequence[tuple[str, Photo]],
    to_verify: Sequence[BlindSummary],
) -> None:
    """Copy the person's part of the project into a new file, which never holds any other row."""
    roles = sorted(person.roles - {Role.LEAD})
    own_work = (schema.work.c.person_id == person.id) & schema.work.c.kind.in_(member_kinds())
    has_photos = schema.work.c.kind.in_([name for name, kind in KINDS.items() if kind.photo_fields])
    with project.reading() as connection:
        worked_on = set(connection.scalars(select(schema.work.c.image_id).where(own_work).distinct()))
        for kind, body in connection.execute(
            select(schema.work.c.kind, schema.work.c.body).where(own_work & has_photos)
        ):
            worked_on.update(KINDS[kind].photos_in(body))
    task_ids = own_task_ids(project, person)
    task_rows = _rows(project, schema.tasks, among=("id", task_ids))
    image_ids = worked_on.union((photo.id for photo in shown), *(row["seen"] for row in task_rows))
    images = _rows(project, schema.images, among=("id", image_ids))
    collections = _rows(project, schema.collections)
    needed = {row["collection_id"] for row in (*images, *task_rows)} or {collections[0]["id"]}
    keys = ["protocol", "labellers", *(f"instructions_{role}" for role in roles)]
    held = schema.assignments.c
    with packet.transaction():
        _put(packet, schema.settings, _rows(project, schema.settings, among=("key", set(keys))))
        _put(packet, schema.concepts, _rows(project, schema.concepts))
        _put(
            packet, schema.people, [_person_row(person.id, person.name, roles, active=True) | {"uid": to.uid}]
        )
        _put(packet, schema.collections, [row | {"root": ""} for row in collections if row["id"] in needed])
        # The reason that a file is unreadable may quote its path on the lead's machine.
        plain = {"size": None, "modified_ns": None}
        _put(
            packet,
            schema.images,
            [row | plain | {"problem": row["problem"] and "set aside by the lead"} for row in images],
        )
        shared, shown_ids = schema.signals.c.name.in_(SHARED_SIGNALS), {photo.id for photo in shown}
        _put(packet, schema.signals, _rows(project, schema.signals, shared, ("image_id", shown_ids)))
        _put(packet, schema.tasks, task_rows)
        given = _rows(project, schema.assignments, (held.person_id == person.id) & held.image_id.is_(None))
        # Summaries are handed out as each author's arrive, so their order would group them by author.
        given.sort(key=lambda row: row["summary_id"] or "")
        blank = dict.fromkeys(held.keys()) | {"person_id": person.id, "role": Role.ANNOTATOR}
        given += [blank | {"image_id": photo.id} for photo in to_correct]
        given += [
            blank | {"role": QUESTION, "concept": name, "image_id": photo.id} for name, photo in to_answer
        ]
        _put(packet, schema.assignments, [row | {"id": None} for row in given])
        _put_blind(packet, to_verify)
        _put(packet, schema.work, _rows(project, schema.work, own_work))
        if hashes := {photo.hash for photo in to_correct}:
            run_ids = set(scores.latest_runs(project))
            _put(packet, schema.runs, _rows(project, schema.runs, among=("id", run_ids)))
            _put(
                packet,
                schema.scores,
                _rows(project, schema.scores, schema.scores.c.run_id.in_(run_ids), ("hash", hashes)),
            )
        flags.copy_answers(project, packet, person.id)
        settings.put(packet, "id", to.seal)
        settings.put(packet, settings.PACKET, asdict(to))


def add_previews(packet: Project, by_hash: Mapping[str, bytes]) -> None:
    _put(packet, schema.previews, [{"hash": digest, "jpeg": jpeg} for digest, jpeg in by_hash.items()])


def replace_contents(copy: Project, packet: Project) -> None:
    """Replace everything in the copy but its own settings by the later packet's rows.

    The caller has read the person's work, and puts it back.
    """
    tables = [each for each in schema.metadata.sorted_tables if each is not schema.revisions]
    with copy.transaction() as connection, packet.reading() as source:
        connection.exec_driver_sql("PRAGMA secure_delete = ON")  # for the previews of withdrawn photos
        for table in reversed(tables):
            if table is not schema.settings:
                connection.execute(table.delete())
        for table in tables:
            for rows in source.execute(select(table)).mappings().partitions(_ROWS_A_STEP):
                _put(copy, table, [dict(row) for row in rows])


def _put_blind(packet: Project, to_verify: Sequence[BlindSummary]) -> None:
    """Add the summaries to verify, without the times, pace or order that could identify their authors."""
    authors = {summary.simulated: _HIDDEN_AUTHORS[summary.simulated] for summary in to_verify}
    _put(
        packet,
        schema.people,
        [_person_row(*author, [], active=False) | {"simulated": key} for key, author in authors.items()],
    )
    # Marked as imported, since only then can one author have several that stand for a task.
    blank = {"kind": summaries.SUMMARY, "sequence": 1, "created_at": 0.0, "imported": True, "subject": ""}
    _put(
        packet,
        schema.work,
        [
            blank
            | {"id": summary.id, "person_id": authors[summary.simulated][0], "task_id": summary.task_id}
            | {"body": {"images": summary.images, "disputed": [], "seconds": 0}}
            for summary in sorted(to_verify, key=lambda summary: summary.id)
        ],
    )


def _person_row(person_id: int, name: str, roles: Iterable[Role], *, active: bool) -> dict[str, Any]:
    return {"id": person_id, "name": name, "roles": list(roles), "active": active}


def _rows(
    project: Project,
    table: Table,
    where: ColumnElement[bool] | None = None,
    among: tuple[str, AnySet[Any]] | None = None,
) -> list[dict[str, Any]]:
    """Read rows as dictionaries. `among` is a column and the values wanted, however many there are."""
    query = select(table).where(true() if where is None else where).order_by(*table.primary_key)
    queries = [query]
    if among:
        queries = [query.where(table.c[among[0]].in_(step)) for step in batches(sorted(among[1] - {None}))]
    with project.reading() as connection:
        return [dict(row) for each in queries for row in connection.execute(each).mappings()]


def _put(packet: Project, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        with packet.transaction() as connection:
            connection.execute(table.insert().prefix_with("OR REPLACE"), rows)
