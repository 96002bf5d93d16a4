"""Reading a file to learn whether it is a usable photo, and which picture it holds."""

import hashlib
import os
import zlib
from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags

from annotator.images import metadata, signals
from annotator.images.decoder import UnreadablePhotoError, decode, opened
from annotator.images.identity import picture_digest
from annotator.study.project.signals import SignalValues

SHEET_MARK = "Pickset contact sheet"
"""The comment in a contact sheet, so that one saved among the photos is not taken for a photo."""
_SIDEWAYS = {5, 6, 7, 8}


class FileStamp(NamedTuple):
    """A file's size and time. The file is read again only when these change."""

    size: int
    modified_ns: int
    sidecars: int
    """A checksum of the sizes and times of the photo's sidecars."""


class Inspection(NamedTuple):
    stamp: FileStamp
    file_hash: str
    """SHA-256 of the whole file."""
    picture: str
    """The digest of its picture alone."""
    signals: SignalValues
    """Those that come from metadata."""

    def shows(self, photo_hash: str | None, picture: str | None) -> bool:
        """Whether the file holds the picture that a project knows by this hash and digest."""
        return self.picture == picture or self.file_hash == photo_hash


def inspect(
    file: Path, *, thorough: bool = False, listed_sidecars: Container[str] | None = None
) -> Inspection:
    """Read a file, or raise `UnreadablePhotoError`. Only `thorough` always decodes it."""
    sidecars = metadata.sidecars(str(file), listed_sidecars)
    stamp = file_stamp(str(file), sidecars)
    with opened(file) as stored, file.open("rb") as stream:
        if _is_marked(stored.info.get("comment")):
            raise UnreadablePhotoError(f"it is a {SHEET_MARK}")
        file_hash = hashlib.file_digest(stream, "sha256").hexdigest()
        picture, is_whole = picture_digest(file, stored)
        found = metadata.read_metadata(stored, sidecars)
    if thorough or not is_whole:
        decode(file, fit=8)
    return Inspection(stamp, file_hash, picture, signals.from_metadata(found))


def file_stamp(file: str, sidecars: Sequence[str]) -> FileStamp:
    try:
        own = os.stat(file)  # noqa: PTH116 - building 100,000 paths costs more than asking about them
        others = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, sidecars)]
    except OSError:
        return FileStamp(-1, -1, 0)
    return FileStamp(own.st_size, own.st_mtime_ns, zlib.crc32(repr(others).encode()) if others else 0)


def upright_size(file: Path) -> tuple[int, int]:
    """The width and height that `decode` would give, or `UnreadablePhotoError`."""
    with opened(file) as stored:
        # Pillow gives a TIFF's size upright already.
        sideways = stored.format != "TIFF" and stored.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS
        return (stored.height, stored.width) if sideways else stored.size


def is_contact_sheet(file: Path) -> bool:
    try:
        with opened(file) as stored:
            return _is_marked(stored.info.get("comment"))
    except UnreadablePhotoError:
        return False


def _is_marked(comment: object) -> bool:
    return comment in (SHEET_MARK, SHEET_MARK.encode())
