"""Importing a researcher's own embeddings."""

from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.arrays import read_embeddings
from annotator.store import embeddings, photos
from annotator.store.project import Project
from annotator.study.photo_names import PhotoFinder
from annotator.study.wording import counted


def import_embeddings(project: Project, file: Path) -> str:
    """Replace the project's embeddings, and say what came of it. A collection must be covered whole."""
    names, vectors = read_embeddings(file)
    listed = photos.list_photos(project)
    finder = PhotoFinder(listed)
    unknown = [name for name in names if not finder.matches(name)]
    passed_over = set(unknown)
    found = {
        finder.find(name): vector
        for name, vector in zip(names, vectors, strict=True)
        if name not in passed_over
    }
    if not found:
        raise UserError(f'{file.name} names none of this project\'s photos. Its first name is "{names[0]}".')
    touched = {photo.collection for photo in found}
    if missing := [photo.path for photo in listed if photo.collection in touched and photo not in found]:
        raise UserError(
            f"{file.name} has no vector for {counted(len(missing), 'photo')}, such as {missing[0]}. Add them."
        )
    embeddings.replace_all(project, {photo.id: vector for photo, vector in found.items()})
    report = f"Imported embeddings for {counted(len(found), 'photo')}. They now decide how alike photos are."
    return f"{report} Not in the project: {', '.join(unknown)}." if unknown else report
