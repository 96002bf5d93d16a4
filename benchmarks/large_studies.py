"""Simulated studies of any size, with every stage done."""

import random
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from annotator.images.signals import measure_file
from annotator.labellers import demo_album
from annotator.store import labels, opening, people, photos, scores, settings, signals, summaries, tasks, work
from annotator.store.project import Project
from annotator.study.gold.verification import Picks, Verdict
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.project.people import PAPER, Role
from annotator.study.project.photos import Collection
from annotator.workflows.gold.tasks import TaskPlanner
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.people import find_person
from annotator.workflows.project.projects import creating_project
from annotator.workflows.refresh import refresh
from benchmarks.large_projects import as_if_read
from summarizer_core import PRESENT

TASKS = 13


def bare_project(file: Path, collections: int, photo_count: int, summarizers: int) -> Project:
    """Its photos are links to the demo album's, with their scores and signals."""
    home = file.parent
    roots = [home / f"collection {number + 1}" for number in range(collections)]
    if not (album := home / "album").exists():
        sources = sorted(shutil.copytree(demo_album.photo_folder(), album).iterdir())
        for root in roots:
            for number in range(photo_count):
                link = root / str(number // len(sources)) / sources[number % len(sources)].name
                link.parent.mkdir(parents=True, exist_ok=True)
                link.hardlink_to(sources[number % len(sources)])
    with creating_project(file, roots, replace(PAPER, summarizers=summarizers)) as project:
        for collection, root in zip(photos.all_collections(project), roots, strict=True):
            records = photos.file_records(project, collection)
            photos.update_records(project, [as_if_read(root, record) for record in records])
        run, shipped = demo_album.shipped_scores()
        names = {photo: Path(photo.path).name for photo in photos.list_photos(project)}
        measured = {name: measure_file(album / name) for name in shipped}
        signals.put(project, {photo: measured[name] for photo, name in names.items()})
        by_hash = {photo.hash: shipped[name] for photo, name in names.items()}
        scores.add(project, scores.start_run(project, run), by_hash)
        settings.set_labellers(project, [run.labeller])
    return opening.open_file(file)


def simulate_study(project: Project) -> None:
    """Every stage is finished, but for summarizer 1's and verifier 1's work in the first collection."""
    chance, protocol = random.Random(0), settings.protocol(project)
    annotators, summarizers, verifiers = (
        [people.add(project, f"{role} {number + 1}", [role]) for number in range(count)]
        for role, count in zip(
            Role, (protocol.annotators, protocol.summarizers, protocol.verifiers), strict=False
        )
    )
    collections = photos.all_collections(project)
    designed = [each.task for each in TaskPlanner(project, collections[0]).propose_all()][:TASKS]
    with project.transaction():
        for collection in collections:
            collection_data, entries = CollectionData(project, collection), []
            for photo, row in zip(collection_data.photos, collection_data.model_scores, strict=True):
                ticked = frozenset(
                    collection_data.vocabulary.names[at] for at in (row >= PRESENT).nonzero()[0]
                )
                for person in annotators:
                    said = PhotoLabels(photo.id, person.id, ticked, frozenset(), ticked, ticked, True, 4.0)
                    entries.append(labels.labels_entry(said, photo))
            for design in designed:
                task = tasks.add(project, replace(design, collection_id=collection.id))
                columns = list(map(collection_data.vocabulary.index, task.private))
                private = (collection_data.model_scores[:, columns] >= 0.1).any(axis=1)
                allowed = [
                    photo.id for photo, out in zip(collection_data.photos, private, strict=True) if not out
                ]
                for author in summarizers[1:] if collection is collections[0] else summarizers:
                    picks = Picks(tuple(chance.sample(allowed, task.size)), seconds=60)
                    for count in range(1, task.size + 1):
                        draft = picks._replace(images=picks.images[:count])
                        entries.append(summaries.picks_entry(summaries.DRAFT, author.id, task.id, draft))
                    entries.append(
                        summary := summaries.picks_entry(summaries.SUMMARY, author.id, task.id, picks)
                    )
                    for verifier in verifiers[1:] if collection is collections[0] else verifiers:
                        verdict = Verdict(summary.id, verifier.id, chance.random() < 0.9, seconds=8)
                        entries.append(summaries.verdict_entry(task.id, verdict))
            work.append(project, entries)
    refresh(project)


def add_votes(project: Project, collections: Sequence[Collection], concept: str) -> None:
    """In each collection, annotator 2 adds the concept to 20 photos. Nothing is refreshed."""
    person = find_person(project, "annotator 2")
    for collection in collections:
        by_id = {photo.id: photo for photo in photos.list_photos(project, collection)}
        own = labels.current_labels(project, collection_id=collection.id, person_id=person.id)[:20]
        voted = [each.voting(concept, present=True) for each in own]
        work.append(project, [labels.labels_entry(each, by_id[each.image_id]) for each in voted])
