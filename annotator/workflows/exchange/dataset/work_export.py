"""Turning the ledger into a data set's lines of work, without what must not be published."""

import json
from collections.abc import Container, Hashable, Iterable, Iterator

from annotator.exchange.dataset.work import WorkLine
from annotator.store import concept_changes, transfer
from annotator.store.entry_kinds import KINDS, Subject, kind_named
from annotator.store.labels import LABELS, RULING
from annotator.store.project import Project
from annotator.store.transfer import StoredEntry
from annotator.study.gold.verification import is_edited
from annotator.study.labels.concept_history import ConceptHistory
from annotator.workflows.exchange.pseudonyms import Pseudonyms
from annotator.workflows.exchange.study_facts import StudyFacts


def work_lines(project: Project, names: Pseudonyms, facts: StudyFacts, *, notes: bool) -> Iterator[WorkLine]:
    """Yield the lines of work.jsonl. They have no timestamps, which could identify people."""
    numbers = {each.task.id: number for number, each in enumerate(facts.tasks, 1)}
    entries = _current(transfer.human_entries(project), facts.photos)
    if history := concept_changes.history(project):
        entries = list(_under_present_names(entries, history))
    for entry in entries:
        kind, body, photo = KINDS[entry.kind], json.loads(entry.body), facts.photos.get(entry.image_id or 0)
        seen = [photo] if photo else map(facts.photos.__getitem__, kind.photos_in(body))
        subject = "" if kind.subject is Subject.IMPORTED_PICKS else entry.subject
        if names.tags:
            subject, body = kind.with_concepts(subject, body, names.concept)
        if kind.photo_fields:
            body = kind.with_photos(body, lambda image_id: facts.photos[image_id].path)
        for name, field in kind.body.items():
            if not notes and field.presets is not None and name in body and body[name] not in field.presets:
                body[name] = ""
        yield WorkLine(
            entry.id,
            entry.kind,
            names.people[entry.person_id],
            entry.sequence,
            body,
            photo.collection.name if photo else "",
            photo.path if photo else "",
            numbers[entry.task_id] if entry.task_id else 0,
            subject,
            entry.imported,
            any(is_edited(each.hash, entry.image_hash) for each in seen),
        )


def _under_present_names(entries: list[StoredEntry], history: ConceptHistory) -> Iterator[StoredEntry]:
    """Translate entries to today's concept names, dropping each "no" that covers only part of a merge."""
    rulings: dict[Hashable, list[StoredEntry]] = {}
    for each in entries:
        if each.kind == RULING:
            about = (
                each.person_id,
                each.imported,
                each.image_id,
                each.image_hash,
                history.current(each.subject),
            )
            rulings.setdefault(about, []).append(each)
        else:
            is_labels = each.kind == LABELS
            yield each._replace(body=json.dumps(history.labels(json.loads(each.body)))) if is_labels else each
    for same in rulings.values():
        by_source = {history.source(each.subject): json.loads(each.body)["present"] for each in same}
        for name, present in history.rulings(by_source).items():
            if name not in history.retired:
                yield same[-1]._replace(subject=name, body=json.dumps({"present": present}))


def _current(history: Iterable[StoredEntry], usable: Container[int]) -> list[StoredEntry]:
    """Select the entries to export: the latest, and replaced ones that a verdict or such may refer to.

    Entries that name an unusable photo are left out.
    """
    referred_to = {kind.refers_to for kind in KINDS.values()}
    by_question: dict[Hashable, list[StoredEntry]] = {}
    for each in history:
        if each.image_id is None or each.image_id in usable:
            about = each.kind, each.person_id, each.imported, each.image_id, each.task_id, each.subject
            picture = each.image_id and each.image_hash  # an answer replaces only those about the same one
            question = each.id if kind_named(each.kind).accumulates else (about, picture)
            earlier = by_question.get(question, []) if each.kind in referred_to else []
            by_question[question] = [*earlier, each]

    def is_whole(entry: StoredEntry) -> bool:
        kind = KINDS[entry.kind]
        return not kind.photo_fields or all(each in usable for each in kind.photos_in(json.loads(entry.body)))

    # Without a person's last answer, the one that it replaced would count again.
    kept = [each for its in by_question.values() if is_whole(its[-1]) for each in filter(is_whole, its)]
    ids = {each.id for each in kept}
    kept.sort(key=lambda each: (each.person_id, each.sequence, each.id))
    return [each for each in kept if not KINDS[each.kind].refers_to or each.subject in ids]
