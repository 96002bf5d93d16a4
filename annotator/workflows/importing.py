"""Bringing a file into a project. Its name says what it is."""

from pathlib import Path

from annotator.progress import Progress, silent
from annotator.store.project import Project
from annotator.workflows.embeddings import import_embeddings
from annotator.workflows.gold import import_gold
from annotator.workflows.vote_import import import_votes


def import_file(project: Project, file: Path, progress: Progress = silent) -> str:
    """Take the whole file or nothing, and say what came of it."""
    suffix = file.suffix.lower()
    if suffix == ".npz":
        return import_embeddings(project, file)
    importer = import_gold if suffix in {".json", ".jsonl"} else import_votes
    return str(importer(project, file, progress))
