"""A digest of the picture in a file, which editing the file's metadata does not change."""

from pathlib import Path
from typing import IO

import numpy as np
import xxhash
from PIL import ExifTags, Image, ImageFile

from annotator.images.boxes import picture_parts
from annotator.images.decoder import JPEG_FORMATS

_CHUNK_BYTES = 120_000
_START_OF_SCAN = 0xDA
_METADATA_MARKERS = frozenset({*range(0xE0, 0xF0), 0xFE})


def picture_digest(file: Path, stored: Image.Image) -> tuple[str, bool]:
    """Digest an opened file's picture, and say whether it ends properly.

    The formats that cameras write are not decoded, since that takes ten to a hundred times as long.
    """
    if isinstance(stored, ImageFile.ImageFile) and stored.format in JPEG_FORMATS and stored.fp:
        return _jpeg_digest(stored.fp, stored)  # of a RAW file, this is the embedded JPEG
    if stored.format in {"HEIF", "AVIF"} and (parts := picture_parts(file.read_bytes())):
        return xxhash.xxh3_128_hexdigest(b"".join(parts)), True
    stored.load()
    return _pixel_digest(stored), True


def _jpeg_digest(stream: IO[bytes], stored: Image.Image) -> tuple[str, bool]:
    """Digest the tables and scans. What follows the end marker, such as a phone's video, is left out."""
    digest = xxhash.xxh3_128(_orientation(stored))
    stream.seek(2)
    while (marker := _next_marker(stream)) != _START_OF_SCAN:
        segment = stream.read(max(0, int.from_bytes(stream.read(2)) - 2))
        if marker not in _METADATA_MARKERS:
            digest.update(bytes([marker]) + segment)
    while chunk := stream.read(_CHUNK_BYTES):
        while chunk.endswith(b"\xff") and (more := stream.read(1)):  # a marker must not be split
            chunk += more
        end = _end_marker(chunk)
        digest.update(memoryview(chunk)[:end])
        if end < len(chunk):
            return digest.hexdigest(), True
    return digest.hexdigest(), False


def _next_marker(stream: IO[bytes]) -> int:
    previous = b""
    while byte := stream.read(1):
        if previous == b"\xff" and byte not in b"\0\xff":
            return byte[0]
        previous = byte
    raise EOFError("it is cut short")


def _pixel_digest(stored: Image.Image) -> str:
    pixels = stored.convert("RGBA") if stored.mode == "P" else stored
    digest = xxhash.xxh3_128(_orientation(stored) + f"{pixels.mode} {pixels.size}".encode())
    digest.update(pixels.tobytes())
    return digest.hexdigest()


def _orientation(stored: Image.Image) -> bytes:
    """Return the EXIF orientation. It is digested because a model sees a turned photo differently."""
    turn = stored.getexif().get(ExifTags.Base.Orientation, 1)
    return bytes([int(turn) if turn in range(2, 9) else 1])


def _end_marker(data: bytes) -> int:
    """Find the JPEG end marker, or else the end of the data. NumPy is faster here than `bytes.find`."""
    values = np.frombuffer(data, np.uint8)
    is_marker = (values[:-1] == 0xFF) & (values[1:] == 0xD9)
    return int(is_marker.argmax()) if is_marker.any() else len(data)
