"""Giving a server the previews that it lacks."""

import io
import os
from concurrent.futures import ThreadPoolExecutor

from annotator.images.decoder import UnreadablePhotoError, decode
from annotator.images.previews import PreviewSize
from annotator.progress import Progress
from annotator.store import photos
from annotator.store.project import Project
from annotator.store.server import previews
from annotator.study.photos import Photo

_PHOTOS_A_STEP = 32


def send_previews(project: Project, progress: Progress) -> None:
    """Of the photos whose files are here. Stopping loses one step at most. A project file needs none."""
    if project.file or project.restricted or not (missing := previews.missing_hashes(project)):
        return
    here = [photo for photo in photos.list_photos(project) if photo.hash in missing and _is_here(photo)]
    wanted = list({photo.hash: photo for photo in here}.values())
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        for start in range(0, len(wanted), _PHOTOS_A_STEP):
            progress("Sending previews", start, len(wanted))
            step = wanted[start : start + _PHOTOS_A_STEP]
            made = zip(step, pool.map(_jpeg, step), strict=True)
            previews.add(project, {photo.hash: jpeg for photo, jpeg in made if photo.hash and jpeg})


def _is_here(photo: Photo) -> bool:
    return photo.file is not None and photo.file.is_file()


def _jpeg(photo: Photo) -> bytes | None:
    assert photo.file
    encoded = io.BytesIO()
    try:
        decode(photo.file, fit=PreviewSize.LARGE).save(encoded, "JPEG", quality=85)
    except UnreadablePhotoError:
        return None
    return encoded.getvalue()
