"""Writes the demo as contact sheets, for a machine with no display."""

from pathlib import Path

from annotator.progress import Notify, Progress
from annotator.store.project import Project
from annotator.study.explore.request import SummaryRequest
from annotator.workflows.explore.explorer import PhotoSummary
from annotator.workflows.explore.saving import save_sheet
from annotator.workflows.explore.summarizing import read_folders, summarize
from summarizer_core import PRESENT

_K = 6


def write_sheets(project: Project, *, own_photos: bool, progress: Progress, notify: Notify) -> list[Path]:
    """Write a generic, a query and a private summary beside the project's file."""
    read_folders(project, progress, notify)
    results = {"generic": summarize(project, SummaryRequest(_K), progress=progress, notify=notify)}
    query, private = (_commonest(results["generic"]), "person") if own_photos else ("fish", "animal")
    results["query"] = summarize(project, SummaryRequest(_K, query=(query,)))
    results["private"] = summarize(project, SummaryRequest(_K, private=(private,)))
    notify(results["private"].privacy_note())
    sheets = {
        Path(project.location).with_name(f"{name}.png"): result
        for name, result in results.items()
        if result.photos
    }
    for file, result in sheets.items():
        save_sheet(project, result, file)
    return list(sheets)


def _commonest(result: PhotoSummary) -> str:
    return result.features.names[int((result.features.matrix >= PRESENT).sum(axis=0).argmax())]
