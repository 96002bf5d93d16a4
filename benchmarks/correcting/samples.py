"""Folders and projects that are made once, and kept for the next run."""

from itertools import cycle
from pathlib import Path

from annotator.labellers import demo_album
from annotator.store import photos, scores, settings
from annotator.workflows.project import folders
from annotator.workflows.project.projects import creating_project
from benchmarks.large_projects import large_project


def linked_folder(folder: Path, source: Path, count: int) -> Path:
    """`count` hard links to the source's files."""
    if not folder.exists():
        folder.mkdir(parents=True)
        files = sorted(source.iterdir())
        for number in range(count):
            (folder / f"{number:06}.jpg").hardlink_to(files[number % len(files)])
    return folder


def labelled_project(file: Path, folder: Path) -> Path:
    """Each photo gets a demo photo's scores and embedding."""
    if not file.exists():
        run, shipped = demo_album.shipped_scores()
        with creating_project(file, [folder]) as project:
            folders.refresh(project)
            hashes = [str(photo.hash) for photo in photos.list_photos(project)]
            scores.add(project, scores.start_run(project, run), dict(zip(hashes, cycle(shipped.values()))))
            settings.set_labellers(project, [run.labeller])
    return file


def kept_large_project(home: Path, count: int) -> Path:
    if not home.exists():
        large_project(home, count).close()
    return next(home.glob("*.pickset"))
