"""The projects and files that every part starts from."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from pydoc_data.topics import topics
from random import Random

import numpy as np

from annotator.exchange.gold import GoldLine, write_gold
from annotator.labellers import demo_album
from annotator.store import people, photos, scores, settings, tasks
from annotator.store.project import Project
from annotator.study.gold.tasks import Task
from annotator.study.project.people import SOLO, Role
from annotator.workflows.demo.demo import add_demo_tasks
from annotator.workflows.exchange import exporting
from annotator.workflows.project import folders
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.people import add_person
from annotator.workflows.project.projects import open_project
from annotator.workflows.refresh import refresh
from benchmarks.camera_photos import distinct
from benchmarks.everything import other_tools
from benchmarks.everything.names import (
    GOLD,
    GUEST,
    IMPORTED,
    NEW_PHOTOS,
    SCORES,
    SOLO_PROJECT,
    TEAM_PROJECT,
    TEXT,
)
from benchmarks.large_projects import add_team, large_project

_ONE_CONFIRMED_IN = 10


def build(folder: Path, count: int) -> None:
    if (folder / SCORES).exists():
        return
    with large_project(folder, count) as solo:
        model_scores = CollectionData(solo).model_scores
        with open_project(str(shutil.copy(folder / SOLO_PROJECT, folder / TEAM_PROJECT))) as team:
            _add_study(team)
            for name in IMPORTED:
                exporting.export(team, name, folder / name)
        _write_gold(solo, folder / GOLD)
        _add_guests_work(solo, folder / "album")
    _write_new_photos(folder / NEW_PHOTOS)
    _write_text(folder / TEXT, count)
    other_tools.write_labels(folder)
    other_tools.write_documents(folder / TEXT)
    np.save(folder / SCORES, model_scores)


def _add_study(project: Project) -> None:
    add_team(project, every=_ONE_CONFIRMED_IN)
    add_demo_tasks(project)
    add_person(project, people.everyone(project)[0].name, Role)
    refresh(project)


def _write_gold(project: Project, file: Path) -> None:
    """Two query tasks, each with three summaries drawn from the photos that match best."""
    collection_data, random, lines = CollectionData(project), np.random.default_rng(0), []
    for query in ("fish", "windmill"):
        best = np.argsort(-collection_data.model_scores[:, collection_data.vocabulary.index(query)])[:15]
        for number in range(1, 4):
            images = tuple(collection_data.photos[row].path for row in random.choice(best, 5, replace=False))
            author, verdicts = f"simulated author {number}", {"simulated judge": True}
            lines.append(GoldLine("photos", (query,), (), (), author, images, verdicts))
    write_gold(file, lines)


def _add_guests_work(project: Project, album: Path) -> None:
    """One task on a small collection, since a packet of the large one would only time the JPEG encoder."""
    [collection] = folders.add_folders(project, [album])
    folders.refresh(project)
    run, shipped = demo_album.shipped_scores()
    by_hash = {str(photo.hash): shipped[photo.path] for photo in photos.list_photos(project, collection)}
    scores.add(project, scores.start_run(project, run), by_hash)
    settings.set_protocol(project, replace(SOLO, summarizers=2))
    tasks.add(project, Task(0, collection.id, (), ()))
    add_person(project, GUEST, [Role.SUMMARIZER])
    refresh(project)


def _write_new_photos(folder: Path) -> None:
    """The demo album with each picture changed a little, so that no score is known."""
    folder.mkdir()
    for photo in demo_album.photo_folder().glob("*.jpg"):
        (folder / photo.name).write_bytes(distinct(photo.read_bytes(), 1))


def _write_text(file: Path, sentences: int) -> None:
    """Each is spliced from halves of two in Python's own reference, which every installation has."""
    prose = " ".join(" ".join(topics.values()).split())
    found = [each.split() for each in re.findall(r"(?<=\. )[A-Z][a-z ,]{40,160}\.", prose)]
    chance = Random(0)
    pairs = (chance.sample(found, 2) for _ in range(sentences))
    lines = (" ".join(first[: len(first) // 2] + last[len(last) // 2 :]) for first, last in pairs)
    file.write_text("\n\n".join(lines), encoding="utf-8")
