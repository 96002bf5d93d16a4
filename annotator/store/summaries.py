"""Drafts, summaries and verdicts, as entries of the ledger.

A verdict's subject is the id of a summary's entry, so a summary that is changed starts with none.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Text, cast, func, select, text

from annotator.store import photos
from annotator.store import work as ledger
from annotator.store.project import Project
from annotator.store.schema import people, tasks, work
from annotator.study.gold.verification import BlindSummary, HumanSummary, Picks, Verdict, contents_of

DRAFT = "draft"
SUMMARY = "summary"
VERDICT = "verdict"


def picks_entry(
    kind: str, person_id: int, task_id: int, picks: Picks, *, imported: bool = False
) -> ledger.Entry:
    """Make the entry of a draft or a summary.

    An import may bring several summaries by one author for one task, so imported ones differ in their
    subject.
    """
    body = {"images": picks.images, "disputed": sorted(picks.disputed), "seconds": round(picks.seconds, 1)}
    subject = picks_subject(picks.images, imported=imported)
    return ledger.Entry(kind, person_id, body, task_id=task_id, subject=subject, imported=imported)


def picks_subject(image_ids: Sequence[int], *, imported: bool) -> str:
    return ",".join(map(str, sorted(image_ids))) if imported else ""


def with_contents(project: Project, entries: Sequence[ledger.Entry]) -> list[ledger.Entry]:
    """Record the current hashes of each summary's photos, so that a later edit of one is noticed."""
    picked = {image for entry in entries if entry.kind == SUMMARY for image in entry.body["images"]}
    hashes = photos.hashes(project, picked)
    return [
        replace(entry, image_hash=contents_of(map(hashes.get, entry.body["images"])))
        if entry.kind == SUMMARY
        else entry
        for entry in entries
    ]


def verdict_entry(task_id: int, verdict: Verdict, *, taken_back: bool = False) -> ledger.Entry:
    body = {
        "accepted": None if taken_back else verdict.accepted,
        "reason": verdict.reason,
        "seconds": round(verdict.seconds, 1),
    }
    return ledger.Entry(
        VERDICT,
        verdict.verifier_id,
        body,
        task_id=task_id,
        subject=verdict.summary_id,
        imported=verdict.imported,
    )


def list_summaries(
    project: Project, collection_id: int | None = None, person_id: int | None = None
) -> list[HumanSummary]:
    """Every summary ever submitted. Each comes after the ones that it replaced."""
    rows = _entries(project, [SUMMARY], collection_id, person_id)
    made_here = {(task, author): id_ for id_, task, author, _, imported, *_ in rows if not imported}
    return [
        HumanSummary(
            id_, task, author, _picks(body), made_here.get((task, author), id_) == id_, imported, seen
        )
        for id_, task, author, _, imported, seen, body in rows
    ]


def trays(project: Project, collection_id: int, person_id: int) -> dict[int, Picks]:
    """What the person last had in the tray of each task, submitted or not."""
    rows = _entries(project, [DRAFT, SUMMARY], collection_id, person_id)
    return {task_id: _picks(body) for _, task_id, *_, body in rows}


def drafters(project: Project, collection_id: int) -> set[tuple[int, int]]:
    """Who has begun which task, as (task id, person id) pairs."""
    query = select(work.c.task_id, work.c.person_id).where(work.c.kind == DRAFT, _within(collection_id))
    with project.reading() as connection:
        return {(task_id, person_id) for task_id, person_id in connection.execute(query.distinct())}


def list_verdicts(
    project: Project, collection_id: int | None = None, person_id: int | None = None
) -> list[Verdict]:
    """The verdicts that have not been taken back, each person's in the order last given."""
    current: dict[tuple[str, int], Verdict] = {}
    for _, _, verifier, subject, imported, _, body in _entries(project, [VERDICT], collection_id, person_id):
        current.pop((subject, verifier), None)
        if (accepted := body["accepted"]) is not None:
            verdict = Verdict(subject, verifier, accepted, body["reason"], body["seconds"], imported)
            current[subject, verifier] = verdict
    return list(current.values())


def blind_summaries(project: Project, collection_id: int, summary_ids: Set[str]) -> list[BlindSummary]:
    """These summaries without their authors: the only way in which a verifier reads others' work.

    They are sorted by task and then by their random ids, since any other order would hint at the authors.
    A server gives a member those that are assigned to them, and no others.
    """
    query = (
        select(work.c.id, work.c.task_id, work.c.body["images"], people.c.simulated)
        .join(people)
        .where(work.c.kind == SUMMARY, _within(collection_id), ~people.c.withdrawn)
    )
    from_server = select(text("*")).select_from(func.summaries_to_verify(collection_id))
    rows = project.rows(from_server if project.restricted else query) if summary_ids else []
    found = [BlindSummary(id_, task, tuple(images), simulated) for id_, task, images, simulated in rows]
    return sorted(
        (each for each in found if each.id in summary_ids), key=lambda each: (each.task_id, each.id)
    )


def _entries(
    project: Project, kinds: Sequence[str], collection_id: int | None, person_id: int | None
) -> list[tuple[Any, ...]]:
    """Read entries as tuples that end in the body, for speed. Each comes after those that it replaces."""
    columns = "id", "task_id", "person_id", "subject", "imported", "image_hash"
    query = (
        select(*(work.c[name] for name in columns), cast(work.c.body, Text))
        .where(work.c.kind.in_(kinds))
        .where(work.c.person_id.not_in(select(people.c.id).where(people.c.withdrawn)))
        .order_by(~work.c.imported, work.c.sequence, work.c.id)
    )
    if collection_id is not None:
        query = query.where(_within(collection_id))
    if person_id is not None:
        # "+ 0" makes SQLite use the index by task, which is far more selective here.
        query = query.where(work.c.person_id + 0 == person_id)
    with project.reading() as connection:
        rows = connection.execute(query).all()
    bodies = ledger.decode_bodies([row[-1] for row in rows])
    return [(*row[:-1], body) for row, body in zip(rows, bodies, strict=True)]


def _within(collection_id: int) -> ColumnElement[bool]:
    return work.c.task_id.in_(select(tasks.c.id).where(tasks.c.collection_id == collection_id))


def _picks(body: Mapping[str, Any]) -> Picks:
    return Picks(tuple(body["images"]), frozenset(body["disputed"]), body["seconds"])
