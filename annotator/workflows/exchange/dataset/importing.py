"""Bringing a data-set folder into a project, whole or not at all."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from annotator.batches import BATCH_SIZE
from annotator.errors import UserError
from annotator.exchange import dataset
from annotator.exchange.dataset import study as files
from annotator.exchange.dataset.models import read_embeddings, read_mixtures, read_scores, scores_name
from annotator.exchange.dataset.study import ConceptRow, Study, TaskLine, file_hash
from annotator.exchange.dataset.work import read_work
from annotator.progress import Progress, silent
from annotator.store import concepts, embeddings, opening, people, photos, scores, settings, tasks, transfer
from annotator.store.project import Project
from annotator.study.gold.tasks import Task
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.project.people import SOLO, Role
from annotator.study.wording import counted
from annotator.workflows.exchange.dataset.matching import DatasetPhotos
from annotator.workflows.exchange.dataset.work_import import ConceptNames, add_entries
from annotator.workflows.exchange.import_report import ImportReport
from annotator.workflows.labels.consensus import project_method
from annotator.workflows.learning.mixtures import keep, model_names
from annotator.workflows.project import folders
from annotator.workflows.project.instructions import DEFAULTS, instructions, set_instructions
from annotator.workflows.project.people import change_protocol
from annotator.workflows.project.projects import creating_project


def create_from_dataset(file: Path, folder: Path, progress: Progress = silent) -> ImportReport:
    """Make a project over the photos that the folder brings."""
    study, root = files.read_study(folder), folder / dataset.PHOTO_FOLDER
    there = {each.name: each for each in root.glob("*") if each.is_dir()}
    if not (albums := [there[name] for name in study.collections if name in there]):
        raise UserError(
            f"{folder} was exported without its photos. Make a project from them with pickset new, "
            "then import the folder into that."
        )
    with creating_project(opening.with_suffix(file), albums, SOLO, progress) as project:
        folders.refresh(project, progress)
        return import_dataset(project, folder, progress)


def import_dataset(project: Project, folder: Path, progress: Progress = silent) -> ImportReport:
    """Import a data set, whose people become guests. Importing it again adds only what is new."""
    progress("Reading the data set", 0, 0)
    study = files.read_study(folder)
    found = DatasetPhotos(files.read_photos(folder), photos.list_photos(project), photos.pictures(project))
    if not found.by_row:
        raise UserError(
            f"This project has none of the photos of {folder}, which are known by their content. "
            "Add their folder first, or import into a new project if the data set brings them."
        )
    report = ImportReport(notices=_changed_files(folder, study))
    report.add_list("Photos not in the project, or with other content", found.missing)
    lines, task_lines, vocabulary = read_work(folder), files.read_tasks(folder), files.read_vocabulary(folder)
    with project.transaction():
        targets = transfer.targets(project, [line.id for line in lines])
        known = {key: each.person_id for key, each in targets.items()}
        report.notices += _add_embeddings_and_mixtures(project, folder, study, found)
        if not (unknown := len(lines) - len(known)) and lines:
            report.summary = "The project has all of this work already."
            return report
        untouched = transfer.is_untouched(project)
        report.notices += _adopt_settings(project, study, untouched=untouched)
        names = _adopt_concepts(project, vocabulary, untouched=untouched)
        task_count = len(tasks.list_tasks(project))
        made = _add_tasks(project, task_lines, found, names)
        added = add_entries(project, study, lines, known, found, made, names, progress)
        report.notices += _add_scores(project, folder, study, found, progress)
        task_count = len(tasks.list_tasks(project)) - task_count
    report.summary = (
        f"Added {counted(added, 'answer')} and {counted(task_count, 'task')} "
        f"about {counted(len(found.by_row), 'photo')}."
    )
    if left_out := unknown - added:
        report.notices.append(f"Left out {counted(left_out, 'answer')} about photos that are not here.")
    return report


def _changed_files(folder: Path, study: Study) -> list[str]:
    """Notices about files that were edited after the export, since some of them are not read."""
    changed = [
        name
        for name in dataset.CONTENTS
        if name in study.files and (folder / name).is_file() and file_hash(folder / name) != study.files[name]
    ]
    return [
        f"{name} has changed since it was exported"
        + (f", and is not read: the work comes from {dataset.WORK}." if name in dataset.DERIVED else ".")
        for name in changed
    ]


def _adopt_settings(project: Project, study: Study, *, untouched: bool) -> list[str]:
    """Take the data set's protocol and instructions, unless the project has chosen its own."""
    team, own = people.everyone(project), (settings.protocol(project), project_method(project))
    if untouched:
        texts = study.instructions.items()
        set_instructions(
            project,
            {role: text for role, text in texts if instructions(project, role) == DEFAULTS[role] != text},
        )
    if own == (study.protocol, study.consensus_method):
        return []
    if not (untouched and own[0] == SOLO and len(team) == 1 and Role.LEAD in team[0].roles):
        return ["The project keeps its own protocol, so its labels and gold may differ from the data set's."]
    if study.protocol.separate_roles:
        people.update(project, replace(team[0], roles=frozenset([Role.LEAD])))
    change_protocol(project, study.protocol, study.consensus_method)
    lead = f', in which "{team[0].name}" is the lead alone' if study.protocol.separate_roles else ""
    return [f"The project now has the data set's protocol{lead}."]


def _adopt_concepts(project: Project, rows: Sequence[ConceptRow], *, untouched: bool) -> ConceptNames:
    listed = [row.concept for row in rows if row.origin == "listed"]
    if listed and untouched and not concepts.own_names(project):
        concepts.set_own_list(project, Vocabulary.from_names(listed).names)
    added = [row for row in rows if row.origin == "added"]
    concepts.add_missing(project, {row.concept: row.added_kind for row in added}, for_ledger=True)
    return ConceptNames(project, rows)


def _add_tasks(
    project: Project, lines: Sequence[TaskLine], found: DatasetPhotos, names: ConceptNames
) -> dict[int, tuple[int, str]]:
    """Each task's id and the name of its collection, by its number. A task that is there already is used."""
    there = defaultdict(list)
    for task in tasks.list_tasks(project):
        there[task.wording].append(task.id)
    made = {}
    for line in lines:
        if collection_id := found.collection_id(line.collection):
            seen = tuple(
                each.id for name in line.seen if (each := found.photo_in_task(line.collection, name))
            )
            query, private = (tuple(map(names.find, each)) for each in (line.query, line.private))
            task = Task(0, collection_id, query, private, seen, line.size)
            same = there[task.wording]
            made[line.task] = same.pop(0) if same else tasks.add(project, task).id, line.collection
    return made


def _add_scores(
    project: Project, folder: Path, study: Study, found: DatasetPhotos, progress: Progress
) -> list[str]:
    """Add each model's scores, unless the project has its own run of that model with other settings."""
    own, notices = {run.labeller: run for run in scores.latest_runs(project).values()}, []
    for place, run in enumerate(study.runs):
        if own.get(run.labeller, run) != run:
            notices.append(f"The project keeps its own scores by {run.labeller}, whose settings differ.")
            continue
        run_id = scores.start_run(project, run)
        scored = read_scores(folder / scores_name(place), run, len(found.rows))
        here = ((photo.hash or "", each) for row, each in scored if (photo := found.by_row.get(row)))
        while step := dict(islice(here, BATCH_SIZE)):
            progress("Reading scores", place, len(study.runs))
            scores.add(project, run_id, step)
    if not settings.labellers(project):
        settings.set_labellers(project, study.labellers)
    return notices


def _add_embeddings_and_mixtures(
    project: Project, folder: Path, study: Study, found: DatasetPhotos
) -> list[str]:
    """Add the embeddings and mixtures, unless the project has its own, and return notices."""
    notices = []
    if dataset.EMBEDDINGS in study.files and embeddings.exist(project):
        notices.append("The project keeps its own embeddings.")
    elif dataset.EMBEDDINGS in study.files:
        by_row = read_embeddings(folder)
        if by_image := {photo.id: by_row[row] for row, photo in found.by_row.items() if row in by_row}:
            embeddings.put(project, by_image)
    for kept in read_mixtures(folder) if dataset.MIXTURES in study.files else ():
        if kept.name.casefold() in map(str.casefold, model_names(project)):
            notices.append(f"The project keeps its own mixture “{kept.name}”.")
        else:
            keep(project, kept)
    return notices
