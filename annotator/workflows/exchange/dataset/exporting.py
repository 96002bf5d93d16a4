"""Writing a project as a data-set folder."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from annotator.exchange import dataset
from annotator.exchange.credits import Credit, write_credits
from annotator.exchange.dataset import study as files
from annotator.exchange.dataset.croissant import write_croissant
from annotator.exchange.dataset.hugging_face import write_tables
from annotator.exchange.dataset.models import scores_name, write_embeddings, write_scores
from annotator.exchange.dataset.study import ConceptRow, PhotoRow, Study, TaskLine, file_hash
from annotator.exchange.dataset.work import write_work
from annotator.exchange.gold import GoldLine, write_gold
from annotator.exchange.json_files import write_json_lines
from annotator.exchange.pages import write_page
from annotator.exchange.photo_copies import copy_names, write_copies
from annotator.progress import Progress
from annotator.store import concepts, embeddings, photos, scores
from annotator.store.project import Project
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.exchange.dataset.work_export import work_lines
from annotator.workflows.exchange.export_options import ExportOptions
from annotator.workflows.exchange.photo_export import absent_folders
from annotator.workflows.exchange.pseudonyms import Pseudonyms
from annotator.workflows.exchange.study_facts import StudyFacts
from annotator.workflows.exchange.vote_export import export_labels, export_votes
from annotator.workflows.gold.accepted import gold_lines, suspicion_notices
from annotator.workflows.learning.mixtures import mixture_document, publishable_mixtures
from annotator.workflows.project.previews import previews_of


def export_dataset(project: Project, folder: Path, options: ExportOptions, progress: Progress) -> list[str]:
    progress("Measuring the study", 0, 0)
    # Others may be working, and the files must agree with each other.
    with project.snapshot():
        names = Pseudonyms(project, real_names=options.names)
        facts = StudyFacts(project, names)
        export_votes(project, folder / dataset.VOTES, progress, names)
        notices = export_labels(project, folder / dataset.LABELS, progress, names)
        gold = _gold(project, names, progress)
        write_gold(folder / dataset.GOLD, gold)
        notices += suspicion_notices(project)
        notices += _write_embeddings_and_mixtures(project, folder, list(facts.photos.values()), gold)
        files.write_tasks(folder, _tasks(facts))
        files.write_vocabulary(folder, _vocabulary(project, names))
        progress("Writing people's work", 0, 0)
        write_work(folder, work_lines(project, names, facts, notes=options.notes))
        progress("Writing scores", 0, 0)
        score_files = _write_scores(project, folder, facts)
        pictures = photos.pictures(project)
    copies = _copy_photos(project, folder, facts, notices, progress) if options.photos else {}
    rows = [
        (row._replace(picture=pictures.get(row.sha256, "")), facts.credits.get(key, Credit()))
        for key, photo in facts.photos.items()
        for row in [PhotoRow(photo.collection.name, photo.path, photo.hash or "", *copies.get(key, ()))]
    ]
    files.write_photos(folder, rows)
    extras = {name: text for name, text in dataset.OPTIONAL.items() if (folder / name).exists()}
    contents = dataset.CONTENTS | extras
    hashes = {name: file_hash(folder / name) for name in [*contents, *score_files] if name != dataset.STUDY}
    study = Study(
        options.licence,
        not options.names,
        facts.protocol,
        facts.method,
        facts.instructions,
        {each.name: each.roles for each in facts.people},
        [each.name for each in facts.collections],
        facts.labellers,
        [each.run for each in facts.models],
        hashes,
    )
    files.write_study(folder, study, {"figures": dict(facts.figures), "labels": asdict(facts.agreement)})
    hashes[dataset.STUDY] = file_hash(folder / dataset.STUDY)
    write_croissant(folder, facts.title, facts.description, options.licence, hashes, facts.made)
    page = {
        "facts": facts,
        "options": options,
        "hashes": hashes,
        "contents": contents,
        "photos": rows,
    }
    header = write_tables(folder, facts.title, facts.collections[0].name, gold)
    write_page(folder / dataset.CARD, "card.md", header, **page)
    return notices + _omissions(project, options)


def _omissions(project: Project, options: ExportOptions) -> list[str]:
    notices = absent_folders(project)
    if not options.licence:
        notices.append("The data card says that no licence has been stated. State one before you publish.")
    return notices


def _gold(project: Project, names: Pseudonyms, progress: Progress) -> list[GoldLine]:
    """The gold under pseudonyms, sorted again, since an order by real names would identify people."""
    lines = [
        replace(
            line,
            query=names.concepts(line.query),
            private=names.concepts(line.private),
            author=names.person(line.author),
            verdicts=dict(sorted((names.person(name), word) for name, word in line.verdicts.items())),
        )
        for line in gold_lines(project, progress)
    ]
    return sorted(lines, key=lambda line: (line.collection, line.query, line.private, line.seen, line.author))


def _tasks(facts: StudyFacts) -> Iterator[TaskLine]:
    for number, (task, collection, *_) in enumerate(facts.tasks, 1):
        seen, barred = ([facts.photos[key].path for key in each] for each in (task.seen, task.barred))
        yield TaskLine(
            number, collection, list(task.query), list(task.private), seen, task.size, sorted(barred)
        )


def _vocabulary(project: Project, names: Pseudonyms) -> Iterator[ConceptRow]:
    given = concepts.own_names(project)
    for each in concepts.vocabulary(project).concepts:
        origin = {None: "standard", concepts.LISTED: "listed"}.get(given.get(each.name), "added")
        standard = each.model_name if each.kind in {"object", "scene"} else ""
        yield ConceptRow(
            names.concept(each.name), each.kind, origin, standard, "yes" if each.is_person else ""
        )


def _write_scores(project: Project, folder: Path, facts: StudyFacts) -> list[str]:
    """Write each model's scores, and return the files' names."""
    listed = list(facts.photos.values())
    runs = list(zip(scores.latest_runs(project), scores.tables(project, listed), strict=True))
    for place, (run_id, table) in enumerate(runs):
        stored = scores.every_box(project, run_id)
        boxes = {row: stored[photo.hash] for row, photo in enumerate(listed) if photo.hash in stored}
        write_scores(folder / scores_name(place), table, scores.embeddings(project, run_id, listed), boxes)
    return list(map(scores_name, range(len(runs))))


def _copy_photos(
    project: Project, folder: Path, facts: StudyFacts, notices: list[str], progress: Progress
) -> dict[int, tuple[str, str]]:
    """Copy the photos, and return each copy's name and hash by image id."""
    listed, root = list(facts.photos.values()), folder / dataset.PHOTO_FOLDER
    names = copy_names(listed)
    notices += [
        f"Skipped {each}" for each in write_copies(root, listed, names, previews_of(project), progress)
    ]
    write_credits(root, listed, names, facts.credits)
    if barred := len(facts.photos.keys() & set().union(*(each.task.barred for each in facts.tasks))):
        notices.append(
            f"The copies include {counted(barred, 'photo')} that tasks keep private. "
            "Withdraw any that must not be published."
        )
    if unlicensed := dict(facts.photo_licences).get(""):
        notices.append(f"No licence is stated for {counted(unlicensed, 'photo')}. State it in a CREDITS.csv.")
    copies = {}
    for done, (photo, name) in enumerate(zip(listed, names, strict=True)):
        progress("Hashing the copies", done, len(listed))
        if (root / name).exists():
            copies[photo.id] = f"{dataset.PHOTO_FOLDER}/{name}", file_hash(root / name)
    return copies


def _write_embeddings_and_mixtures(
    project: Project, folder: Path, listed: Sequence[Photo], gold: Sequence[GoldLine]
) -> list[str]:
    """Write the embeddings and the mixtures that may be published, and return notices."""
    if embeddings.exist(project) and (found := embeddings.vectors(project, listed))[0]:
        write_embeddings(folder, *found)
    kept, notices = publishable_mixtures(project, gold)
    if kept:
        write_json_lines(folder / dataset.MIXTURES, map(mixture_document, kept))
    return notices
