"""Labelled projects over the public photo sets, kept in a cache folder."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np

from annotator.images.decoder import decode
from annotator.labellers import siglip_run
from annotator.labellers.siglip_evidence import WHOLE
from annotator.store import photos, scores, settings
from annotator.store.project import Project
from annotator.study.explore.request import SummaryRequest
from annotator.study.labels.scores import PhotoScores
from annotator.workflows.explore.explorer import Explorer
from annotator.workflows.labels.labelling import label
from annotator.workflows.project import folders, projects
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.file_changes import measure_signals
from benchmarks.labelling.quality import cross_validated
from scripts import twins
from scripts.measured_photos import jpegs
from scripts.siglip_calibration import FITTED_SETS
from scripts.siglip_files import window_embeddings
from summarizer_core import Measure, resolve_model

SPOILED = "spoiled"
_cross_validated = cache(cross_validated)


@dataclass(frozen=True)
class Sets:
    data: Path
    cache: Path

    def albums(self) -> list[Path]:
        return [*_subfolders(self.data / "albums"), self.data / "beach-album" / "photos"]

    def folders(self, name: str) -> list[Path]:
        if name == "albums":
            return self.albums()
        if name == "twins":
            return [self._with_twins(album) for album in self.albums()]
        photo_folder = self.data / name / "photos"
        return _subfolders(photo_folder) or [photo_folder]

    def explorers(self, name: str) -> Iterator[tuple[str, Explorer]]:
        """Yield each collection of a set. The photos are labelled the first time."""
        file = self.cache / f"{name}.pickset"
        if not file.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            with projects.creating_project(file, self.folders(name)) as project:
                folders.refresh(project)
                if name in FITTED_SETS:
                    self._add_cross_validated_scores(project, name)
        with projects.open_project(str(file)) as project:
            if name not in FITTED_SETS and not CollectionData(project).scored.all():
                label(project)
            for collection in photos.all_collections(project):
                yield collection.name, Explorer(CollectionData(project, collection))

    def earlier_default(self, request: SummaryRequest) -> SummaryRequest:
        """Return the request with the first release's default model: qfvs, plus COM for a query."""
        learned = resolve_model("qfvs", request.mode)
        file = self.cache / f"earlier-{request.mode}.json"
        replace(learned, components=[*learned.components, Measure("COM", 0.35, eta=0)]).save(file)
        return replace(request, model=str(file))

    def _add_cross_validated_scores(self, project: Project, name: str) -> None:
        """The shipped scoring was fitted on these photos, so each gets a calibration that has not seen it."""
        scored, run = _cross_validated(self.data, self.cache)[name], siglip_run.describe([])
        windows = window_embeddings(scored.labelled.photos, self.cache)
        hashes = {photo.path: photo.hash for photo in photos.list_photos(project)}
        by_hash = {
            hashes[file.name]: PhotoScores(row[: len(run.concepts)], embedding=embeddings[WHOLE])
            for file, row, embeddings in zip(scored.labelled.photos, scored.scores, windows, strict=True)
        }
        scores.add(project, scores.start_run(project, run), by_hash)
        settings.set_labellers(project, [run.labeller])
        measure_signals(project)

    def _with_twins(self, album: Path) -> Path:
        folder = self.cache / "twins" / album.name
        if not folder.exists():
            shutil.copytree(album, folder)
            (folder / SPOILED).mkdir()
            random = np.random.default_rng(0)
            for file, spoil in zip(jpegs(album), cycle(twins.SPOILED.values())):
                spoil(decode(file), random).save(folder / SPOILED / file.name, quality=90)
        return folder


def picked_rows(explorer: Explorer, request: SummaryRequest) -> list[int]:
    return explorer.summarize(request).summary.indices


def variety(embeddings: np.ndarray, rows: list[int]) -> float:
    """Return the mean cosine distance between the picks."""
    cosines = embeddings[rows] @ embeddings[rows].T
    return float(1 - cosines[np.triu_indices(len(rows), 1)].mean())


def _subfolders(folder: Path) -> list[Path]:
    return sorted(each for each in folder.iterdir() if each.is_dir())
