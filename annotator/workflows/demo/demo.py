"""The demo project: a labelled album with simulated people's work, so that every screen shows something."""

import random
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from annotator.folders import data_folder
from annotator.images.finder import find_photos
from annotator.labellers import demo_album
from annotator.store import labels, opening, people, photos, scores, settings, summaries, tasks, work
from annotator.store.project import Project
from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import REASONS, Picks, Verdict
from annotator.study.labels.label_editing import LabelEditor
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.labels.simulation import Habits, Scene, simulate
from annotator.study.project.people import Role
from annotator.workflows.gold.record import BarFinder
from annotator.workflows.project import folders
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.file_changes import measure_signals
from annotator.workflows.project.projects import creating_project
from summarizer_core import PRESENT

PROJECT_NAME = "demo.pickset"
ALBUM_NAME = "demo-album"
# Each with the share of the photos that they have finished.
_TEAM = (
    (Habits(0.95, 0.01), 1.0),
    (Habits(0.8, 0.03), 1.0),
    (Habits(0.7, 0.05), 0.9),
    (Habits(0.3, 0.01), 0.7),
)
_SHOWN = 6
_FAINTEST_SHOWN = 0.15


def open_demo(home: Path | None = None) -> Project:
    """The demo project in `home`, made on first use. Work done in it is kept."""
    home = home or data_folder("demo")
    file = home / PROJECT_NAME
    if not file.exists():
        album = home / ALBUM_NAME
        album.mkdir(parents=True, exist_ok=True)
        shipped = demo_album.photo_folder()
        for source in [*shipped.iterdir(), shipped.with_name("CREDITS.csv")]:
            shutil.copyfile(source, album / source.name)
        with creating_project(file, [album]) as project:
            add_shipped_scores(project)
            add_simulated_annotators(project)
            add_demo_tasks(project)
    return opening.open_file(file)


def holds_own_photos(folder: Path) -> bool:
    """Whether the folder already holds a user's own photos, so that the demo must not be put there."""
    return folder.is_dir() and not (folder / PROJECT_NAME).exists() and bool(find_photos(folder).paths)


def add_shipped_scores(project: Project) -> None:
    """Store the scores that ship with the demo album in a project that holds its photos."""
    folders.refresh(project)
    run, by_name = demo_album.shipped_scores()
    listed = photos.list_photos(project)
    by_hash = {photo.hash: by_name[photo.path] for photo in listed if photo.hash and photo.path in by_name}
    scores.add(project, scores.start_run(project, run), by_hash)
    settings.set_labellers(project, [run.labeller])
    measure_signals(project)


def add_simulated_annotators(project: Project) -> None:
    """Add simulated people's labels. Their "truth" is drawn at random from the model's scores."""
    collection_data, chance = CollectionData(project), random.Random(0)
    editor, scenes = LabelEditor(collection_data.vocabulary), []
    for photo, row in zip(
        collection_data.photos, collection_data.model_scores.astype(np.float32), strict=True
    ):
        suggestion = editor.suggest(row, row)
        ticked, others = editor.rows(PhotoLabels(photo.id, 0), suggestion, _SHOWN)
        shown = [name for name in ticked + others if suggestion.scores[name] >= _FAINTEST_SHOWN]
        truth = {name for name in shown if chance.random() < suggestion.scores[name]}
        scenes.append((photo, Scene(photo.id, truth, frozenset(ticked), frozenset(shown))))

    def as_correct_stores(said: PhotoLabels) -> PhotoLabels:
        yes, shown, proposed = map(editor.with_implied, (said.yes, said.shown, said.proposed))
        return replace(said, yes=yes, no=said.no - yes, shown=shown, proposed=proposed)

    with project.transaction():
        for number, (habits, finished) in enumerate(_TEAM, 1):
            person = people.add(project, f"simulated annotator {number}", [Role.ANNOTATOR], simulated=True)
            entries = [
                labels.labels_entry(as_correct_stores(simulate(scene, person.id, habits, chance)), photo)
                for photo, scene in scenes[: round(finished * len(scenes))]
            ]
            work.append(project, entries)


_QUERY_AND_PRIVATE = (((), ()), (("fish",), ()), ((), ("animal",)), (("windmill", "castle"), ("person",)))
_SUMMARIZERS = 4
_VERIFIERS = 3
_CARELESS = 1
"""The place of the summarizer who pays no heed to the query."""
_VERIFIED = 2
"""The summarizers whose work has its verdicts already. The rest is left for the user."""


def add_demo_tasks(project: Project) -> None:
    """Add tasks with simulated summaries and verdicts to a scored demo album. They never vary."""
    collection = photos.all_collections(project)[0]
    collection_data = CollectionData(project, collection)
    bars, chance = BarFinder(collection_data), random.Random(5)
    with project.transaction():
        authors, verifiers = (
            [people.add(project, f"simulated {role} {n + 1}", [role], simulated=True) for n in range(count)]
            for role, count in ((Role.SUMMARIZER, _SUMMARIZERS), (Role.VERIFIER, _VERIFIERS))
        )
        entries = []
        for query, private in _QUERY_AND_PRIVATE:
            task = tasks.add(project, bars.with_bars(Task(0, collection.id, query, private)))
            columns = [collection_data.vocabulary.index(name) for name in query]
            merit = {
                photo.id: float(scores[columns].max(initial=0) >= PRESENT) + chance.random()
                for photo, scores in zip(collection_data.photos, collection_data.model_scores, strict=True)
                if photo.id not in task.barred
            }
            favourites = sorted(merit, key=merit.__getitem__)[-2 * task.size :]
            for place, author in enumerate(authors):
                careless = place == _CARELESS and bool(query)
                picks = Picks(tuple(chance.sample(list(merit) if careless else favourites, task.size)))
                entry = summaries.picks_entry(summaries.SUMMARY, author.id, task.id, picks)
                entries.append(entry)
                for verifier in verifiers if place < _VERIFIED else ():
                    accepted = chance.random() > (0.8 if careless else 0.05)
                    reason = "" if accepted else REASONS[0 if careless else 3]
                    verdict = Verdict(entry.id, verifier.id, accepted, reason)
                    entries.append(summaries.verdict_entry(task.id, verdict))
        work.append(project, entries)
