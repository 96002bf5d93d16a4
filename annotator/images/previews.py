"""Reduced copies of photos, cached by the photo's hash. The cache can be deleted at any time."""

import io
import uuid
from collections.abc import Callable
from contextlib import suppress
from enum import IntEnum
from pathlib import Path

from PIL.Image import Image

from annotator.errors import UserError
from annotator.folders import cache_folder
from annotator.images.decoder import JPEG_FORMATS, UnreadablePhotoError, decode, opened
from annotator.study.project.photos import Photo

_ROUGH_SIDE = 700


class PreviewSize(IntEnum):
    """The longer side, in pixels."""

    THUMBNAIL = 400
    LARGE = 1600


class Previews:
    """Makes and caches previews. Safe to use from several threads."""

    def __init__(
        self, stored: Callable[[str], bytes | None], stamp: Callable[[Photo], tuple[int, int] | None]
    ) -> None:
        """Both functions read from the project.

        `stored` returns the JPEG that it carries for a hash, which is used if the file is not here. `stamp`
        returns the size and the time that a photo's file had when it was hashed.
        """
        self._stored = stored
        self._stamp = stamp
        self._folder = cache_folder("previews")

    def get(self, photo: Photo, size: PreviewSize) -> Image:
        if cached := self._cached(photo, size):
            return cached
        preview = self._cached(photo, PreviewSize.LARGE, fit=size) or self.original(photo, fit=size)
        if file := self._file(photo, size):
            draft = file.with_name(f"{uuid.uuid4().hex}.part")
            try:
                if not self._has_changed(photo):
                    file.parent.mkdir(parents=True, exist_ok=True)
                    preview.save(draft, "JPEG", quality=88)
                    draft.replace(file)
            except (OSError, UserError):  # a full disk or a lost server only makes previews slower
                with suppress(OSError):
                    draft.unlink()
        return preview

    def rough(self, photo: Photo) -> Image | None:
        """A quick, smaller decode of a big JPEG, to show until its large preview is cached."""
        file = self._file(photo, PreviewSize.LARGE)
        if (file and file.exists()) or not (photo.file and photo.file.is_file()):
            return None
        with opened(photo.file) as stored:
            if stored.format not in JPEG_FORMATS or max(stored.size) < 2 * _ROUGH_SIDE:
                return None
            shorter_side = min(stored.size) * _ROUGH_SIDE // max(stored.size)
        # A JPEG can be decoded at a half, a quarter or an eighth. Resampling costs as much again.
        return decode(photo.file, shorter_side=max(1, shorter_side))

    def build(self, photo: Photo, size: PreviewSize) -> None:
        """Cache the preview ahead of need."""
        file = self._file(photo, size)
        if file and not file.exists():
            self.get(photo, size)

    def original(self, photo: Photo, *, fit: int = 0) -> Image:
        """Decode the photo's file or, if that is absent, the project's stored JPEG or a cached preview."""
        if photo.file and photo.file.is_file():
            return decode(photo.file, fit=fit)
        if photo.hash and (jpeg := self._stored(photo.hash)):
            return decode(io.BytesIO(jpeg), fit=fit)
        if cached := self._cached(photo, PreviewSize.LARGE, fit=fit):
            return cached
        raise UnreadablePhotoError("the file is missing; plug in its drive, or relink its folder")

    def _has_changed(self, photo: Photo) -> bool:
        """Whether the file changed since it was read. Its preview must not be cached under the old hash."""
        if not (photo.file and photo.file.is_file()):
            return False
        status = photo.file.stat()
        return (status.st_size, status.st_mtime_ns) != self._stamp(photo)

    def _cached(self, photo: Photo, size: PreviewSize, *, fit: int = 0) -> Image | None:
        if file := self._file(photo, size):
            with suppress(UnreadablePhotoError):
                return decode(file, fit=fit)
        return None

    def _file(self, photo: Photo, size: PreviewSize) -> Path | None:
        # The hash comes from a project file, which may come from anyone.
        if not (photo.hash and photo.hash.isalnum()):
            return None
        return self._folder / photo.hash[:2] / f"{photo.hash}-{size}.jpg"
