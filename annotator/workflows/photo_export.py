"""The photos themselves, as copies or as rows of numbers."""

from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.arrays import write_features
from annotator.exchange.credits import read_credits, write_credits
from annotator.exchange.photo_copies import copy_names, write_copies
from annotator.progress import Progress
from annotator.store import photos
from annotator.store.project import Project
from annotator.study.wording import counted
from annotator.workflows.knowledge import Knowledge
from annotator.workflows.projects import previews_of


def export_features(project: Project, file: Path, progress: Progress) -> list[str]:
    knowledge = Knowledge(project)
    if not knowledge.features.any():
        raise UserError("No photo is labelled yet. Run: pickset label PROJECT")
    write_features(file, knowledge.features, knowledge.photos, knowledge.vocabulary.names)
    empty = int((~knowledge.scored & ~knowledge.features.any(axis=1)).sum())
    return [f"The rows of {counted(empty, 'photo')} with no labels yet are zero."] if empty else []


def export_images(project: Project, folder: Path, progress: Progress) -> list[str]:
    listed = photos.list_photos(project)
    names, credits = copy_names(listed), read_credits(listed)
    skipped = write_copies(folder, listed, names, previews_of(project), progress)
    write_credits(folder, listed, names, credits)
    return [f"Skipped {each}" for each in skipped]
