"""Bringing summaries and their verdicts in from a `gold` file."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.gold import GoldLine, read_gold
from annotator.progress import Progress, silent
from annotator.store import concepts, packets, photos, summaries, tasks, work
from annotator.store.project import Project
from annotator.study.gold.tasks import MAX_SIZE, Task
from annotator.study.gold.verification import Picks, Verdict
from annotator.study.project.people import Role, name_key
from annotator.study.project.photo_names import PhotoFinder, loose_key
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.gold.record import GoldRecord
from annotator.workflows.project.people import register


@dataclass
class GoldImport:
    summaries: int = 0
    verdicts: int = 0
    tasks: int = 0
    people: int = 0
    repeats: int = 0
    outranked: int = 0
    """Summaries left out, because their authors have since answered the task in Pickset."""

    def __str__(self) -> str:
        text = (
            f"Added {counted(self.summaries, 'summary', 'summaries')}, {counted(self.verdicts, 'verdict')}, "
            f"{counted(self.tasks, 'task')} and {counted(self.people, 'person', 'people')}."
        )
        if self.repeats:
            text += f" The project had {counted(self.repeats, 'summary', 'summaries')} already."
        if self.outranked:
            text += f" Left out {self.outranked:,} whose authors have answered the task in Pickset."
        return text


def import_gold(project: Project, file: Path, progress: Progress = silent) -> GoldImport:
    """Import the whole file or, if a line is bad, none of it. Repeats add nothing."""
    return import_lines(project, read_gold(file), progress)


def import_lines(
    project: Project, lines: Sequence[tuple[int, GoldLine]], progress: Progress = silent
) -> GoldImport:
    """Import parsed lines. Each comes with its line number, for error messages."""
    names = _NameResolver(project)
    resolved = []
    for done, (number, line) in enumerate(lines):
        progress("Reading summaries", done, len(lines))
        try:
            resolved.append((*names.resolve(line), line))
        except UserError as error:
            raise UserError(f"Line {number}: {error}") from error
    with project.transaction():
        return _store(project, resolved)


def _store(project: Project, lines: Sequence[tuple[Task, tuple[int, ...], GoldLine]]) -> GoldImport:
    record, report = GoldRecord(project), GoldImport()
    task_ids = {task.wording: task.id for task in record.tasks}
    # A verifier's packet hides the authors, so its summaries go by their photos alone.
    given = defaultdict(list)
    for summary, *_ in record:
        if packets.is_hidden_author(summary.author_id):
            given[summary.task_id, frozenset(summary.picks.images)].append(summary.id)

    def verified(task: Task, images: tuple[int, ...], line: GoldLine) -> list[str]:
        return given.get((task_ids.get(task.wording, 0), frozenset(images)), []) if line.verdicts else []

    authors = register(project, (each[-1].author for each in lines if not verified(*each)), Role.SUMMARIZER)
    verifiers = register(project, (name for _, _, line in lines for name in line.verdicts), Role.VERIFIER)
    report.people = len({each.id for each in (*authors.values(), *verifiers.values())} - record.people.keys())
    summary_ids: dict[Hashable, str] = {
        (summary.task_id, summary.author_id, frozenset(summary.picks.images)): summary.id
        for summary, *_ in record
    }
    made_here = {(summary.task_id, summary.author_id) for summary, *_ in record if not summary.imported}
    entries = []
    said: dict[tuple[int, str, int], bool] = {}
    for task, images, line in lines:
        if task.wording not in task_ids:
            task_ids[task.wording] = tasks.add(project, task).id
            report.tasks += 1
        task_id = task_ids[task.wording]
        if not (subjects := verified(task, images, line)):
            author_id = authors[line.author].id
            key = task_id, author_id, frozenset(images)
            if key in summary_ids:
                report.repeats += 1
            elif (task_id, author_id) in made_here:
                report.outranked += 1
                continue
            else:
                entries.append(
                    summaries.picks_entry(summaries.SUMMARY, author_id, task_id, Picks(images), imported=True)
                )
                summary_ids[key] = entries[-1].id
            subjects = [summary_ids[key]]
        for name, accepted in line.verdicts.items():
            said |= {(task_id, subject, verifiers[name].id): accepted for subject in subjects}
    report.summaries = len(entries)
    current = {(each.summary_id, each.verifier_id): each for each in summaries.list_verdicts(project)}
    for (task_id, summary_id, verifier_id), accepted in said.items():
        before = current.get((summary_id, verifier_id))
        if before is None or (before.imported and before.accepted != accepted):
            verdict = Verdict(summary_id, verifier_id, accepted, imported=True)
            entries.append(summaries.verdict_entry(task_id, verdict))
    report.verdicts = len(entries) - report.summaries
    work.append(project, summaries.with_contents(project, entries))
    return report


class _NameResolver:
    """Turns a line's names into the project's collections, photos and concepts."""

    def __init__(self, project: Project) -> None:
        self._collections = {loose_key(each.name): each for each in photos.all_collections(project)}
        self._finder = PhotoFinder(photos.list_photos(project))
        self._vocabulary = concepts.vocabulary(project)
        self._found: dict[tuple[str, str], tuple[int, int]] = {}

    def resolve(self, line: GoldLine) -> tuple[Task, tuple[int, ...]]:
        if len(line.images) > MAX_SIZE:
            raise UserError(f"the summary has over {MAX_SIZE} photos, which is the limit. Shorten it.")
        if len(set(map(name_key, line.verdicts))) < len(line.verdicts):
            raise UserError("one verifier has two verdicts, under two spellings. Keep one.")
        images, seen = (
            [self._photo(name, line.collection) for name in each] for each in (line.images, line.seen)
        )
        if len(set(images)) < len(images):
            raise UserError("the summary has the same photo twice. Remove one.")
        if len({owner for owner, _ in (*images, *seen)}) > 1:
            raise UserError('the photos are from several collections. Name one as "collection".')
        query, private = (
            tuple(dict.fromkeys(self._vocabulary.resolve(name).name for name in each))
            for each in (line.query, line.private)
        )
        task = Task(0, images[0][0], query, private, tuple(sorted({each for _, each in seen})), len(images))
        return task, tuple(image for _, image in images)

    def _photo(self, name: str, place: str) -> tuple[int, int]:
        """Look up a photo by name, and return its collection's id and its own."""
        if (name, place) not in self._found:
            photo = self._find(name, place)
            self._found[name, place] = photo.collection.id, photo.id
        return self._found[name, place]

    def _find(self, name: str, place: str) -> Photo:
        """Find a photo within `place`: a collection's name, its folder's path, or one of its subfolders."""
        if not place:
            return self._finder.find(name)
        for spelling in (loose_key(place), loose_key(place).rstrip("/").rpartition("/")[2]):
            if spelling in self._collections:
                return self._finder.find(name, self._collections[spelling].name)
        if self._finder.has(within := f"{place}/{name}"):
            return self._finder.find(within)
        known = ", ".join(each.name for each in list(self._collections.values())[:8])
        raise UserError(f'there is no collection "{place}". Add its folder, or write one of: {known}.')
