"""The formats in which a project leaves Pickset."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from annotator.errors import UserError
from annotator.exchange.arrays import write_features
from annotator.exchange.output import new_file, new_folder
from annotator.exchange.photo_copies import copy_names, write_copies
from annotator.progress import Progress, silent
from annotator.store import photos
from annotator.store.project import Project
from annotator.study.wording import counted
from annotator.workflows.gold import export_gold
from annotator.workflows.knowledge import Knowledge
from annotator.workflows.projects import previews_of
from annotator.workflows.vote_export import export_labels, export_votes


class Format(NamedTuple):
    description: str
    suffix: str
    """Empty for a folder."""
    write: Callable[[Project, Path, Progress], list[str] | None]
    """Fills the file or folder, and may return notices."""


def _features(project: Project, file: Path, progress: Progress) -> list[str]:
    knowledge = Knowledge(project)
    if not knowledge.features.any():
        raise UserError("No photo is labelled yet. Run: pickset label PROJECT")
    write_features(file, knowledge.features, knowledge.photos, knowledge.vocabulary.names)
    empty = int((~knowledge.scored & ~knowledge.features.any(axis=1)).sum())
    return [f"The rows of {counted(empty, 'photo')} with no labels yet are zero."] if empty else []


def _images(project: Project, folder: Path, progress: Progress) -> list[str]:
    listed = photos.list_photos(project)
    return [
        f"Skipped {each}"
        for each in write_copies(folder, listed, copy_names(listed), previews_of(project), progress)
    ]


FORMATS = {
    "features": Format("Photos × concepts, for NumPy", ".npz", _features),
    "labels": Format("The consensus, as CSV", ".csv", export_labels),
    "votes": Format("Each person's labels, as CSV", ".csv", export_votes),
    "gold": Format("The summaries that passed, as JSON Lines", ".jsonl", export_gold),
    "images": Format("Upright sRGB JPEGs without metadata", "", _images),
}


def export(
    project: Project, name: str, target: Path, *, replace: bool = False, progress: Progress = silent
) -> list[str]:
    """Write the whole export or nothing, and return the notices."""
    chosen = FORMATS.get(name.lower())
    if chosen is None:
        raise UserError(f'There is no format "{name}". Choose from: {", ".join(FORMATS)}.')
    if target.resolve() == project.file:
        raise UserError(f"{target} is the project itself. Choose another name.")
    with new_file(target, replace=replace) if chosen.suffix else new_folder(target) as draft:
        return chosen.write(project, draft, progress) or []
