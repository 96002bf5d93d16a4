"""Decoding a photo's file into upright 8-bit sRGB pixels without metadata. No other module decodes."""

import importlib.util
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageFile, ImageOps, UnidentifiedImageError

from annotator.errors import UserError, require_extra
from annotator.images import other_formats

JPEG_FORMATS = frozenset({"JPEG", "MPO"})
HEIF_SUFFIXES = frozenset({".heic", ".heif", ".hif"})
TIFF_SUFFIXES = frozenset({".tif", ".tiff"})
RAW_SUFFIXES = frozenset(
    {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".iiq", ".kdc", ".mef", ".mos", ".mrw"}
    | {".nef", ".nrw", ".orf", ".pef", ".raf", ".rw2", ".rwl", ".sr2", ".srf", ".srw"}
)
SUFFIXES = (
    HEIF_SUFFIXES
    | TIFF_SUFFIXES
    | RAW_SUFFIXES
    | {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".avif", ".jxl", ".bmp", ".gif"}
)
FORMAT_NAMES = "JPEG, PNG, WebP, AVIF, TIFF, BMP, GIF, HEIC, JPEG XL and camera RAW"
_END_OF_JPEG = b"\xff\xd9"
_BYTES_A_READ = 1 << 20
"""After each read Pillow waits for Python's lock, so with its own 64 KB many threads hold one another up."""

# Pillow's own limit is under what medium-format cameras and phones produce; `opened` applies ours.
Image.MAX_IMAGE_PIXELS = None
# Damaged metadata is common, and Pillow's warnings about it name no file.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
# Ultralytics replaces `Image.open` on import with one that installs packages when a file is unreadable.
_open_image = Image.open


class UnreadablePhotoError(UserError):
    """A file that gives no pixels. The message is the reason."""


def decode(source: Path | BinaryIO, *, shorter_side: int = 0, fit: int = 0) -> Image.Image:
    """The photo as RGB.

    `shorter_side` allows any reduced size that keeps that many pixels on both sides. `fit` scales the
    photo down into a square of that side. Both let a JPEG be decoded at a fraction of the cost.
    """
    try:
        return _decode(source, shorter_side, fit)
    except UnreadablePhotoError:
        if isinstance(source, Path) and (mended := _with_end_marker(source)):
            return _decode(mended, shorter_side, fit)
        raise


@contextmanager
def opened(source: Path | BinaryIO) -> Iterator[Image.Image]:
    """Open a photo without decoding it. Any error in the block becomes an `UnreadablePhotoError`."""
    try:
        with _open(source) as stored:
            other_formats.check_size(*stored.size)
            yield stored
    except Exception as error:  # Pillow's plugins raise many types on damaged files
        raise UnreadablePhotoError(_reason(source, error)) from error


def _open(source: Path | BinaryIO) -> Image.Image:
    if not isinstance(source, Path):
        return _open_image(source, formats=_formats())
    suffix = source.suffix.lower()
    if suffix in RAW_SUFFIXES:  # most are TIFFs, in which Pillow would find only a thumbnail
        return other_formats.open_raw(source)
    try:
        return _open_image(source, formats=_formats())
    except UnidentifiedImageError:
        if suffix == ".jxl":
            return other_formats.open_jpeg_xl(source)
        if suffix in TIFF_SUFFIXES:
            return other_formats.open_deep_tiff(source)
        if suffix in HEIF_SUFFIXES:
            require_extra("heif", "pillow_heif", purpose="HEIC")
        raise


def _decode(source: Path | BinaryIO, shorter_side: int, fit: int) -> Image.Image:
    with opened(source) as stored:
        if fit:
            scale = fit / max(stored.size)
            stored.draft(None, (max(1, int(stored.width * scale)), max(1, int(stored.height * scale))))
        elif shorter_side:
            stored.draft(None, (shorter_side, shorter_side))
        if isinstance(stored, ImageFile.ImageFile):
            stored.decodermaxblock = _BYTES_A_READ
        stored.load()
        loaded = stored
        if isinstance(source, Path) and _lost_its_low_bits(stored):
            loaded = other_formats.open_deep_tiff(source)
        ImageOps.exif_transpose(loaded, in_place=True)
        photo = _to_8_bits(loaded)
        if fit:
            photo.thumbnail((fit, fit), Image.Resampling.BICUBIC)
        elif shorter_side and (factor := min(photo.size) // (2 * shorter_side)) > 1:
            # Converting a whole photo's colours takes as long as decoding it. Twice the size loses no detail.
            photo = photo.reduce(factor)
        photo = _to_srgb(photo, stored.info.get("icc_profile"))
    photo.info = {}
    return photo


def _lost_its_low_bits(stored: Image.Image) -> bool:
    """Whether it is a colour TIFF that holds 14 bits or fewer in 16, which Pillow shows nearly black."""
    if (stored.format, stored.mode) != ("TIFF", "RGB"):
        return False
    return (
        stored.getexif().get(ExifTags.Base.BitsPerSample) == (16, 16, 16) and np.max(stored.getextrema()) < 64
    )


def _with_end_marker(file: Path) -> BinaryIO | None:
    """Repair a JPEG that lacks only its end marker. Return None if it lacks picture data too.

    To tell which, it is decoded with and without junk before the marker. Only a complete picture is the same
    both times.
    """
    with suppress(UnreadablePhotoError):
        with opened(file) as stored:
            if stored.format not in JPEG_FORMATS:
                return None
        data = file.read_bytes().removesuffix(b"\xff")
        mended, padded = (
            _decode(io.BytesIO(data + junk + _END_OF_JPEG), 0, 0) for junk in (b"", b"\xa5" * 999)
        )
        if mended == padded:
            return io.BytesIO(data + _END_OF_JPEG)
    return None


def _reason(source: Path | BinaryIO, error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror.lower()}"
    if isinstance(source, Path) and source.is_file() and source.stat().st_size == 0:
        return "the file is empty"
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, UnidentifiedImageError):
        return "it is not a photo in a format that Pickset reads"
    return f"the file is damaged: {error}"


@cache
def _formats() -> tuple[str, ...]:
    formats = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF")
    if importlib.util.find_spec("pillow_heif") is None:
        return formats
    import pillow_heif

    pillow_heif.register_heif_opener()
    return (*formats, "HEIF")


def _to_8_bits(stored: Image.Image) -> Image.Image:
    """Convert to 8-bit grey, RGB or CMYK, with white behind anything transparent."""
    if stored.mode.startswith(("I", "F")):
        return other_formats.from_levels(np.asarray(stored))
    if stored.has_transparency_data:
        white = Image.new("RGBA", stored.size, "white")
        return Image.alpha_composite(white, stored.convert("RGBA")).convert("RGB")
    return stored.copy() if stored.mode in {"L", "RGB", "CMYK"} else stored.convert("RGB")


def _to_srgb(photo: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        # A broken or mismatched profile is no reason to lose the photo.
        with suppress(ImageCms.PyCMSError, OSError):
            if transform := _srgb_transform(profile, photo.mode):
                return transform.apply(photo)
    return photo if photo.mode == "RGB" else photo.convert("RGB")


@cache
def _srgb_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    if (source.profile.profile_description or "").startswith("sRGB"):
        return None
    # Without its one-pixel cache, a transform can be shared between threads.
    return ImageCms.buildTransform(
        source, ImageCms.createProfile("sRGB"), mode, "RGB", flags=ImageCms.Flags.NOCACHE
    )
