"""Copies of photos that are safe to hand on: upright sRGB JPEGs without metadata."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from annotator.errors import UserError
from annotator.images.decoder import UnreadablePhotoError
from annotator.images.previews import Previews
from annotator.progress import Progress, silent
from annotator.study.project.photos import Photo, SkippedFile


def copy_names(photos: Sequence[Photo]) -> list[str]:
    """Name each photo's copy `COLLECTION/PATH.jpg`. The names are unique even if case is ignored."""
    paths = [f"{photo.collection.name}/{photo.path}" for photo in photos]
    names = [""] * len(paths)
    taken = set()
    for position in sorted(range(len(paths)), key=lambda at: not paths[at].lower().endswith(".jpg")):
        name = paths[position]
        while not name.lower().endswith(".jpg") or name.casefold() in taken:
            name += ".jpg"
        taken.add(name.casefold())
        names[position] = name
    return names


def write_copies(
    folder: Path,
    photos: Sequence[Photo],
    names: Sequence[str],
    previews: Previews,
    progress: Progress = silent,
) -> list[SkippedFile]:
    """Write each photo under its name, and return those that could not be read."""
    root = folder.resolve()
    # Ahead of the threads: on Windows, a path resolves to another form if its folder appears meanwhile.
    files = [(root / name).resolve() for name in names]
    for name, file in zip(names, files, strict=True):
        if not file.is_relative_to(root):
            raise UserError(f'The photo name "{name}" leads out of the folder. Rename the photo.')

    def write(photo: Photo, file: Path) -> SkippedFile | None:
        try:
            pixels = previews.original(photo)
        except UnreadablePhotoError as error:
            return SkippedFile(photo.collection.name, photo.path, str(error))
        file.parent.mkdir(parents=True, exist_ok=True)
        pixels.save(file, "JPEG", quality=95, subsampling=0)
        return None

    skipped = []
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        for done, failure in enumerate(pool.map(write, photos, files), 1):
            progress("Copying photos", done, len(photos))
            if failure:
                skipped.append(failure)
    finally:
        pool.shutdown(cancel_futures=True)
    return skipped
