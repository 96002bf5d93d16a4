"""The signals and embeddings of folders of photos, as a project computes them."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.images.decoder import decode
from annotator.images.signals import measure_file
from annotator.study.project.signals import FINGERPRINT, PIXEL_STATISTICS
from annotator.workflows.labels.labelling import label
from annotator.workflows.project import folders
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.projects import create_project
from scripts.twins import Twin


class Measured(NamedTuple):
    statistics: NDArray[np.float32]
    fingerprints: NDArray[np.float32]
    embeddings: NDArray[np.float32]


def measured(folder: Path, cache: Path, rows: slice = slice(None)) -> Measured:
    """A row for each JPEG under the folder, in order. SigLIP 2 runs unless `cache` has its embeddings."""
    values = [measure_file(file) for file in jpegs(folder)[rows]]
    statistics, fingerprints = (
        np.array([each[signal.name] for each in values], np.float32)
        for signal in (PIXEL_STATISTICS, FINGERPRINT)
    )
    kept = cache / f"{folder.name}.npy"
    if not kept.exists():
        with (
            tempfile.TemporaryDirectory() as home,
            create_project(Path(home, "p.pickset"), [folder]) as project,
        ):
            folders.refresh(project)
            label(project, "siglip2")
            embeddings = CollectionData(project).model_embeddings
            assert embeddings is not None
            np.save(kept, embeddings)
    return Measured(statistics, fingerprints, np.load(kept)[rows])


def jpegs(folder: Path) -> list[Path]:
    return sorted((file for file in folder.rglob("*") if file.suffix.lower() in {".jpg", ".jpeg"}), key=str)


def measured_twins(files: Sequence[Path], ways: Sequence[Twin], folder: Path) -> Measured:
    """Of a twin of each photo, made in each of the ways in turn. The folder is in the cache."""
    if not folder.exists():
        folder.mkdir(parents=True)
        random = np.random.default_rng(0)
        for row, file in enumerate(files):
            ways[row % len(ways)](decode(file), random).save(folder / f"{row:04}.jpg", quality=90)
    return measured(folder, folder.parent)
