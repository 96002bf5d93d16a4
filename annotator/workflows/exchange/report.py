"""The report of a study: one HTML file that needs nothing else."""

import base64
import io
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from annotator.errors import UserError
from annotator.exchange.pages import write_page
from annotator.images.decoder import UnreadablePhotoError
from annotator.images.previews import PreviewSize
from annotator.progress import Progress
from annotator.store.flags import FLAG
from annotator.store.project import Project
from annotator.study.gold.verification import REASONS
from annotator.study.project.photos import Photo
from annotator.study.wording import SYMBOLS, counted
from annotator.workflows.exchange.dataset.work_export import work_lines
from annotator.workflows.exchange.export_options import ExportOptions
from annotator.workflows.exchange.pseudonyms import Pseudonyms
from annotator.workflows.exchange.study_facts import GoldFacts, StudyFacts, TaskFacts
from annotator.workflows.exchange.vote_export import left_out
from annotator.workflows.gold.accepted import gold_lines
from annotator.workflows.learning.evaluating import evaluate_project, last_evaluation
from annotator.workflows.learning.mixtures import plain_name, publishable_mixtures
from annotator.workflows.learning.mixtures_view import view_mixture
from annotator.workflows.learning.training_data import Setup
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.previews import previews_of
from summarizer_core import PRESENT

MOST_TASKS_SHOWN = 12
_EXAMPLES_A_TASK = 2
_MOST_THUMBNAILS = 240
_COMMONEST = 15


class _Thumbnail(NamedTuple):
    number: int
    jpeg: str


def export_report(project: Project, file: Path, options: ExportOptions, progress: Progress) -> list[str]:
    progress("Measuring the study", 0, 0)
    with project.snapshot():
        names = Pseudonyms(project, real_names=options.names)
        facts = StudyFacts(project, names)
        notes = _notes(project, names, facts) if options.notes else []
    results = _gather_results(project, progress)
    examples = _examples(facts.tasks)
    shown = dict.fromkeys(photo for _, golds in examples for each in golds for photo in each.photos)
    thumbnails = _thumbnails(project, list(shown)[:_MOST_THUMBNAILS], progress) if options.photos else {}
    write_page(
        file,
        "report.html",
        facts=facts,
        options=options,
        results=results,
        examples=examples,
        thumbnails=thumbnails,
        notes=notes,
        model_counts=[] if facts.agreement.concepts else _model_counts(project),
        credits=[(facts.photos[key], facts.credits[key]) for key in thumbnails if key in facts.credits],
    )
    pictured = f"It shows {counted(len(thumbnails), 'photo')} from the gold summaries."
    return left_out(project) + results.notices + [pictured] * bool(thumbnails)


def _examples(tasks: Sequence[TaskFacts]) -> list[tuple[TaskFacts, list[GoldFacts]]]:
    """Choose the tasks to illustrate, covering every kind and collection before repeating one."""
    met: Counter[str] = Counter()
    turns = {}
    for place, each in enumerate(tasks):
        if each.gold:
            turns[place] = met[each.task.kind] + met[f"/{each.collection}"]
            met.update([each.task.kind, f"/{each.collection}"])
    chosen = sorted(sorted(turns, key=turns.__getitem__)[:MOST_TASKS_SHOWN])
    return [(tasks[place], tasks[place].gold[:_EXAMPLES_A_TASK]) for place in chosen]


def _thumbnails(project: Project, photos: Sequence[Photo], progress: Progress) -> dict[int, _Thumbnail]:
    """Encode the photos' thumbnails, by image id. A photo that cannot be read is left out."""
    previews = previews_of(project)

    def encoded(photo: Photo) -> str:
        stream = io.BytesIO()
        try:
            previews.original(photo, fit=PreviewSize.THUMBNAIL).save(stream, "JPEG", quality=75)
        except UnreadablePhotoError:
            return ""
        return base64.b64encode(stream.getvalue()).decode()

    found = {}
    with ThreadPoolExecutor(4) as pool:
        for done, (photo, jpeg) in enumerate(zip(photos, pool.map(encoded, photos), strict=True)):
            progress("Making thumbnails", done, len(photos))
            if jpeg:
                found[photo.id] = _Thumbnail(done, jpeg)
    return found


def _model_counts(project: Project) -> list[tuple[str, int]]:
    collection_data = CollectionData(project)
    counts = (collection_data.model_scores >= PRESENT).sum(axis=0).tolist()
    return (+Counter(dict(zip(collection_data.vocabulary.names, counts, strict=True)))).most_common(
        _COMMONEST
    )


def _notes(project: Project, names: Pseudonyms, facts: StudyFacts) -> list[tuple[str, str, str]]:
    """Each note's author, the photo or task that it is about, and its text."""
    return [
        (line.person, line.image if line.kind == FLAG else facts.tasks[line.task - 1].task.title, text)
        for line in work_lines(project, names, facts, notes=True)
        if (text := line.body.get("note") or line.body.get("reason")) and text not in REASONS
    ]


class ComponentFacts(NamedTuple):
    title: str
    label: str
    weight: float
    parameters: str


class MixtureFacts(NamedTuple):
    name: str
    mode: str
    note: str
    components: list[ComponentFacts]


class Results(NamedTuple):
    evaluation: dict[str, Any] | None
    """`Report.as_plain_data`."""
    no_evaluation: str
    """Why there is none."""
    mixtures: Sequence[MixtureFacts]
    notices: list[str]


def _gather_results(project: Project, progress: Progress) -> Results:
    """Collect the learned mixtures and the evaluation. If none is cached, run one with the defaults."""
    gold = gold_lines(project, progress)
    kept, notices = publishable_mixtures(project, gold)
    mixtures = [facts for each in reversed(kept) for facts in _learned_modes(project, each.name)]
    if not gold:
        return Results(None, "There is no gold yet to evaluate with.", mixtures, notices)
    try:
        evaluation = (
            last_evaluation(project) or evaluate_project(project, Setup(), progress=progress).as_plain_data()
        )
    except UserError as error:
        return Results(None, "No evaluation could be run.", mixtures, [*notices, f"Not evaluated: {error}"])
    return Results(evaluation, "", mixtures, notices)


def _learned_modes(project: Project, name: str) -> list[MixtureFacts]:
    """The modes that were learned in this project, each with its heaviest components first."""
    view = view_mixture(project, name)
    found = []
    for mode in view.as_kept().training.get("results", {}):
        mixture = view.modes[mode]
        components = [
            ComponentFacts(
                plain_name(part.name),
                label,
                part.weight,
                ", ".join(f"{SYMBOLS[each]} {getattr(part, each):.2f}" for each in part.traits.parameters),
            )
            for label, part in zip(mixture.labels, mixture.components, strict=True)
        ]
        found.append(
            MixtureFacts(name, mode, view.notes[mode], sorted(components, key=lambda each: -each.weight))
        )
    return found
