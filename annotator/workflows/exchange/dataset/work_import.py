"""Turning a data set's lines of work back into entries of the ledger."""

import itertools
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from annotator.batches import BATCH_SIZE
from annotator.errors import UserError
from annotator.exchange.dataset import STUDY, VOCABULARY, WORK
from annotator.exchange.dataset.study import CURE, ConceptRow, Study
from annotator.exchange.dataset.work import WorkLine
from annotator.progress import Progress
from annotator.store import concepts, people, transfer, work
from annotator.store.entry_kinds import KINDS
from annotator.store.project import Project
from annotator.study.gold.verification import contents_of
from annotator.study.project.people import Role, name_key
from annotator.workflows.exchange.dataset.matching import DatasetPhotos
from annotator.workflows.project.people import MAX_NAME_LENGTH, register

_EDITED = "an earlier version"
"""Stands for the hash of a picture that has been replaced. It matches no photo."""


class ConceptNames:
    """The project's name for each of a data set's concepts. One that it lacks is added when first used."""

    def __init__(self, project: Project, rows: Sequence[ConceptRow]) -> None:
        self._project, self._rows = project, {row.concept: row for row in rows}
        vocabulary = concepts.vocabulary(project)
        self._exact, self._by_meaning = (
            {each.name: each for each in vocabulary.concepts},
            vocabulary.by_model_name,
        )
        self.find = cache(self._find)

    def _find(self, name: str) -> str:
        if (row := self._rows.get(name)) is None:
            raise UserError(f'The concept "{name[:100]}" is not in {VOCABULARY}. {CURE}')
        if name in self._exact and row.standard_name in {"", self._exact[name].model_name}:
            return name
        if row.standard_name in self._by_meaning:
            return self._by_meaning[row.standard_name].name
        # A list's "mouse" may be the standard "computer mouse".
        wanted = row.standard_name if name in self._exact else name
        return concepts.add_missing(self._project, {wanted: row.added_kind}, for_ledger=True)[wanted]


def add_entries(
    project: Project,
    study: Study,
    lines: list[WorkLine],
    known: Mapping[str, int],
    found: DatasetPhotos,
    tasks: Mapping[int, tuple[int, str]],
    names: ConceptNames,
    progress: Progress,
) -> int:
    """Add the new entries whose photos the project has, and count them. This empties `lines`.

    `known` gives the author of each entry that the project has already.
    """
    new = [
        (line, entry)
        for line in lines
        if line.id not in known
        if (entry := _entry(line, found, tasks, names))
    ]
    ids = {line.id for line, _ in new} | known.keys()
    # Without a person's last answer, the one that it replaced would count again.
    last = {_question(line): line.id for line in lines if not line.imported}
    ids -= {line.id for line, _ in new if not line.imported and last[_question(line)] not in ids}
    new = [
        (line, entry)
        for line, entry in new
        if line.id in ids and (not KINDS[line.kind].refers_to or line.subject in ids)
    ]
    person_ids = {line.person: known[line.id] for line in lines if line.id in known}
    wanted = {line.person for line, _ in new} - person_ids.keys()
    if unlisted := wanted - study.people.keys():
        raise UserError(f'{WORK} names "{min(unlisted)[:100]}", who is not in {STUDY}. {CURE}')
    person_ids |= _add_people(project, study, [name for name in study.people if name in wanted])
    count = len(new)
    lines.clear()
    while new:
        progress("Importing people's work", count - len(new), count)
        work.append(project, [entry(person_id=person_ids[line.person]) for line, entry in new[:BATCH_SIZE]])
        del new[:BATCH_SIZE]  # freeing them all at once would hold the window
    return count


def _question(line: WorkLine) -> Hashable:
    if KINDS[line.kind].accumulates:
        return line.id
    return line.kind, line.person, line.collection, line.image, line.task, line.subject


def _entry(
    line: WorkLine, found: DatasetPhotos, tasks: Mapping[int, tuple[int, str]], names: ConceptNames
) -> partial[work.Entry] | None:
    """The line's entry, still without its person. None if the project lacks one of its photos."""
    kind = KINDS[line.kind]
    task_id, collection = tasks.get(line.task, (None, line.collection))
    photo = None if line.task else found.photo(collection, line.image)
    named = {name: found.photo_in_task(collection, name) for name in kind.photos_in(line.body)}
    picked = {name: each for name, each in named.items() if each}
    if (photo is None and task_id is None) or len(picked) < len(named):
        return None
    subject, body = kind.with_concepts(line.subject, line.body, names.find)
    body = kind.with_photos(body, lambda name: picked[name].id)
    seen = photo.hash if photo else contents_of(each.hash for each in picked.values()) or None
    return partial(
        work.Entry,
        line.kind,
        body=body,
        image_id=photo.id if photo else None,
        task_id=task_id,
        subject=kind.subject_here(subject, body, imported=line.imported),
        image_hash=_EDITED if line.edited_since else seen,
        imported=line.imported,
        id=line.id,
        sequence=line.sequence,
    )


def _add_people(project: Project, study: Study, names: Sequence[str]) -> dict[str, int]:
    """Add the data set's people as guests. A real name joins a member of that name who has no work."""
    team, working = people.everyone(project), transfer.working_people(project)
    idle = {
        name_key(each.name): each.id
        for each in team
        if not (study.pseudonymous or each.simulated or each.id in working)
    }
    taken = set(map(name_key, [*(each.name for each in team), *people.withdrawn_names(project)]))
    found = {}
    for name in names:
        if name_key(name) in idle:
            found[name] = idle.pop(name_key(name))
            continue
        numbered = (f"{name[: MAX_NAME_LENGTH - 10]} ({number})" for number in itertools.count(2))
        free = next(each for each in itertools.chain([name], numbered) if name_key(each) not in taken)
        taken.add(name_key(free))
        guest = register(project, [free], Role.ANNOTATOR)[free]
        people.update(project, replace(guest, roles=study.people[name] or guest.roles))
        found[name] = guest.id
    return found
