"""Telling what a file is, and whether it is a usable photo."""

import hashlib
import os
from pathlib import Path

from PIL import ExifTags

from annotator.images.decoder import UnreadablePhotoError, decode, opened

SHEET_MARK = "Pickset contact sheet"
"""The comment in a contact sheet, so that one saved among the photos is not taken for a photo."""
_END_OF_JPEG = b"\xff\xd9"
_SIDEWAYS = {5, 6, 7, 8}


def content_hash(file: Path, *, thorough: bool = False) -> str:
    """The file's SHA-256, or `UnreadablePhotoError`. Only `thorough` decodes a JPEG that ends properly."""
    with opened(file) as stored, file.open("rb") as stream:
        if _is_marked(stored.info.get("comment")):
            raise UnreadablePhotoError(f"it is a {SHEET_MARK}")
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
        stream.seek(-len(_END_OF_JPEG), os.SEEK_END)
        is_whole_jpeg = stored.format in {"JPEG", "MPO"} and stream.read() == _END_OF_JPEG
    if thorough or not is_whole_jpeg:
        decode(file, fit=8)
    return digest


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
