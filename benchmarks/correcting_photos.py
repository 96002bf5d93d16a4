"""Folders and projects for `benchmarks.correcting`, made once from the demo album."""

import io
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from annotator.labellers import demo_album
from annotator.store import photos, scores, settings
from annotator.workflows.project import folders
from annotator.workflows.project.projects import creating_project
from benchmarks.large_projects import large_project

_SIZE = (4032, 3024)
_DISTINCT = 12
_GRAIN = 5


def camera_folder(folder: Path, count: int) -> Path:
    """12-megapixel JPEGs, with enough grain to weigh what a camera's do. No two have the same bytes."""
    if not folder.exists():
        folder.mkdir(parents=True)
        grain = np.random.default_rng(0).normal(0, _GRAIN, (*_SIZE[::-1], 1)).astype(np.int16)
        for first, source in enumerate(sorted(demo_album.photo_folder().iterdir())[:_DISTINCT]):
            pixels = np.asarray(Image.open(source).convert("RGB").resize(_SIZE)) + grain
            Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(
                jpeg := io.BytesIO(), "JPEG", quality=92
            )
            for number in range(first, count, _DISTINCT):
                comment = b"\xff\xfe\x00\x08" + b"%06d" % number
                (folder / f"{number:06}.jpg").write_bytes(jpeg.getvalue()[:2] + comment + jpeg.getvalue()[2:])
    return folder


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
