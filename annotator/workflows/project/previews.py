"""A project's previews: made from its files, or carried as JPEGs in packets and on servers."""

import io
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from annotator.images.decoder import UnreadablePhotoError
from annotator.images.previews import Previews, PreviewSize
from annotator.progress import Progress
from annotator.store import photos
from annotator.store.project import Project
from annotator.study.project.photos import Photo, SkippedFile

_PHOTOS_A_STEP = 32


def previews_of(project: Project) -> Previews:
    return Previews(partial(photos.stored_preview, project), partial(photos.file_stamp, project))


def portable_previews(
    project: Project, wanted: Sequence[Photo], stage: str, progress: Progress
) -> Iterator[tuple[dict[str, bytes], list[SkippedFile]]]:
    """Yield batches of JPEGs without metadata, by hash, each with the photos that could not be read."""
    previews = previews_of(project)

    def encode(photo: Photo) -> bytes | SkippedFile:
        encoded = io.BytesIO()
        try:
            previews.get(photo, PreviewSize.LARGE).save(encoded, "JPEG", quality=82)
        except UnreadablePhotoError as error:
            return SkippedFile(photo.collection.name, photo.path, str(error))
        return encoded.getvalue()

    distinct = list({photo.hash: photo for photo in wanted if photo.hash}.items())
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        for start in range(0, len(distinct), _PHOTOS_A_STEP):
            progress(stage, start, len(distinct))
            step = dict(distinct[start : start + _PHOTOS_A_STEP])
            made = dict(zip(step, pool.map(encode, step.values()), strict=True))
            yield (
                {digest: jpeg for digest, jpeg in made.items() if isinstance(jpeg, bytes)},
                [failure for failure in made.values() if isinstance(failure, SkippedFile)],
            )


def send_previews(project: Project, progress: Progress) -> None:
    """Upload the previews that a server lacks, batch by batch. A project file needs none."""
    if project.file or project.restricted or not (missing := photos.without_preview(project)):
        return
    wanted = [photo for photo in photos.list_photos(project) if photo.hash in missing]
    for previews, _ in portable_previews(project, wanted, "Sending previews", progress):
        photos.add_previews(project, previews)
