"""Turning a work file's answers into entries with this project's row numbers and concept names."""

from collections.abc import Sequence
from dataclasses import replace

from annotator.errors import UserError
from annotator.exchange.answers import Answers, PortableEntry
from annotator.store import concept_changes, concepts, tasks, transfer
from annotator.store.entry_kinds import KINDS
from annotator.store.project import Project
from annotator.store.transfer import EntryTarget
from annotator.store.work import Entry
from annotator.study.gold.tasks import MAX_SIZE, Task
from annotator.study.gold.verification import contents_of
from annotator.study.team import TaskIdentity
from annotator.workflows.team.packets.photo_matching import MatchedPhoto, PhotoIndex


class AnswerPlacer:
    """Turns answers into entries. It may add concepts and tasks, so use it inside a transaction."""

    def __init__(self, project: Project, person_id: int, answers: Answers, index: PhotoIndex) -> None:
        self._project, self._person_id, self._added_concepts = project, person_id, answers.concepts
        self._matches = index.match(photo for each in answers.items for photo in each.photos)
        self._tasks = tasks.list_tasks(project)
        self.notes: list[str] = []

    def place(self, items: Sequence[PortableEntry]) -> list[Entry]:
        """Convert the answers to entries, leaving out those whose photo, task or summary is not here."""
        referring = [each for each in items if KINDS[each.entry.kind].refers_to]
        # Drafts come last, since a summary may bring their task back.
        direct = [each for each in items if not KINDS[each.entry.kind].refers_to]
        direct.sort(key=lambda each: bool(KINDS[each.entry.kind].draft_of))
        placed = list(filter(None, map(self._placed, direct)))
        subjects = {each.entry.subject for each in referring}
        targets = transfer.targets(self._project, list(subjects))
        targets |= {
            each.id: EntryTarget(each.kind, each.person_id, each.image_id, each.task_id)
            for each in placed
            if each.id in subjects
        }
        for answer in referring:
            kind, target = KINDS[answer.entry.kind], targets.get(answer.entry.subject)
            is_allowed = target and (kind.about == "task" or target.person_id == self._person_id)
            if target and target.kind == kind.refers_to and is_allowed:
                placed += filter(None, [self._placed(answer, target)])
        return self._with_known_concepts(placed)

    def _placed(self, answer: PortableEntry, target: EntryTarget | None = None) -> Entry | None:
        entry, kind, found = answer.entry, KINDS[answer.entry.kind], self._matches.photos
        picked = kind.photos_in(entry.body)
        if not all(map(found.__contains__, picked)):
            return None
        if target:
            image_id, task_id = target.image_id, target.task_id
        elif answer.task:
            may_add = not kind.draft_of
            image_id, task_id = None, self._task_id(answer.task, [found[each] for each in picked], may_add)
        else:
            image_id, task_id = found[answer.photo].id if answer.photo in found else None, None
        if image_id is None and task_id is None:
            return None
        body = kind.with_photos(entry.body, lambda photo: found[photo].id)
        subject = kind.subject_here(entry.subject, body, imported=entry.imported)
        here = self._person_id, body, image_id, task_id, subject, self._seen(answer)
        return Entry(entry.kind, *here, entry.imported, entry.id, entry.created_at, entry.sequence)

    def _seen(self, answer: PortableEntry) -> str | None:
        """The entry's `image_hash` in this project, which may know the same pictures by other hashes."""
        if not answer.entry.image_hash:
            return answer.entry.image_hash
        if (own := answer.photo) and own.hash == answer.entry.image_hash and own in self._matches.photos:
            return self._matches.photos[own].hash
        here = {}
        for photo in answer.photos:
            if photo.hash and (found := self._matches.photos.get(photo)):
                here[photo.hash] = found.hash
                here[contents_of([photo.hash])] = contents_of([found.hash])
        return " ".join(here.get(each, each) for each in answer.entry.image_hash.split())

    def _task_id(self, named: TaskIdentity, picked: list[MatchedPhoto], may_add: bool) -> int | None:
        """Find the task by what it asks. One that was removed or reworded meanwhile is added again."""
        collection_id = self._matches.collection_ids.get(named.collection)
        seen = [self._matches.photos[each] for each in named.seen if each in self._matches.photos]
        is_whole = len(seen) == len(named.seen) and all(
            each.collection_id == collection_id for each in (*seen, *picked)
        )
        if collection_id is None or not is_whole:
            return None
        task = Task(0, collection_id, named.query, named.private, tuple(each.id for each in seen), named.size)
        wording = task.renamed(concept_changes.history(self._project).current).wording
        if same := [each.id for each in self._tasks if each.size == task.size and each.wording == wording]:
            return named.row if named.row in same else same[0]
        if not may_add:
            return None
        if not 1 <= task.size <= MAX_SIZE:
            raise UserError("It is damaged. Ask for it again, from Send my work.")
        spellings = self._add_concepts({*task.query, *task.private})
        self._tasks.append(tasks.add(self._project, task.renamed(lambda name: spellings.get(name, name))))
        self.notes.append(f"Added a task that they answered and the project lacked: {task.title}.")
        return self._tasks[-1].id

    def _with_known_concepts(self, entries: list[Entry]) -> list[Entry]:
        used = {name for each in entries for name in KINDS[each.kind].concepts_in(each.subject, each.body)}
        if not (spellings := self._add_concepts(used)):
            return entries
        renamed = (
            KINDS[each.kind].with_concepts(each.subject, each.body, lambda name: spellings.get(name, name))
            for each in entries
        )
        return [
            replace(each, subject=new[0], body=new[1]) for each, new in zip(entries, renamed, strict=True)
        ]

    def _add_concepts(self, used: set[str]) -> dict[str, str]:
        """Add the missing concepts, and return their names here. One added meanwhile keeps its spelling."""
        vocabulary = concepts.vocabulary(self._project)
        known = {*vocabulary.names, *vocabulary.history.earlier_names}
        kinds = {name: self._added_concepts.get(name, "own") for name in sorted(used - known)}
        spellings = concepts.add_missing(self._project, kinds, for_ledger=True) if kinds else {}
        for name in sorted(set(spellings.values()) - known):
            self.notes.append(
                f"Added the {'concept' if kinds.get(name, 'own') == 'own' else 'tag'} “{name}”."
            )
        return spellings
