"""The one way from a file to pixels: upright, sRGB, 8 bits, with no metadata."""

import importlib.util
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from annotator.errors import UserError, require_extra

MAX_PIXELS = 250_000_000
HEIF_SUFFIXES = frozenset({".heic", ".heif"})
SUFFIXES = HEIF_SUFFIXES | {
    ".jpg",
    ".jpeg",
    ".jpe",
    ".jfif",
    ".png",
    ".webp",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
}

# Pillow's own limit is under what medium-format cameras and phones produce; `opened` applies ours.
Image.MAX_IMAGE_PIXELS = None
# Ultralytics replaces `Image.open` on import with one that installs packages when a file is unreadable.
_open_image = Image.open


class UnreadablePhotoError(UserError):
    """A file that gives no pixels. The message is the reason."""


def decode(source: Path | BinaryIO, *, shorter_side: int = 0, fit: int = 0) -> Image.Image:
    """The photo as RGB.

    `shorter_side` allows any reduced size that keeps that many pixels on both sides. `fit` scales the
    photo down into a square of that side. Both let a JPEG be decoded at a fraction of the cost.
    """
    with opened(source) as stored:
        if fit:
            scale = fit / max(stored.size)
            stored.draft(None, (max(1, int(stored.width * scale)), max(1, int(stored.height * scale))))
        elif shorter_side:
            stored.draft(None, (shorter_side, shorter_side))
        stored.load()
        ImageOps.exif_transpose(stored, in_place=True)
        photo = _to_8_bits(stored)
        if fit:
            photo.thumbnail((fit, fit), Image.Resampling.BICUBIC)
        photo = _to_srgb(photo, stored.info.get("icc_profile"))
    photo.info = {}
    return photo


@contextmanager
def opened(source: Path | BinaryIO) -> Iterator[Image.Image]:
    """The file with its header read. Whatever goes wrong inside becomes an `UnreadablePhotoError`."""
    try:
        with _open_image(source, formats=_formats()) as stored:
            if stored.width * stored.height > MAX_PIXELS:
                raise UserError(
                    f"{stored.width} × {stored.height} pixels is over the limit of "
                    f"{MAX_PIXELS // 1_000_000} megapixels"
                )
            yield stored
    except Exception as error:  # Pillow's plugins raise many types on damaged files
        raise UnreadablePhotoError(_reason(source, error)) from error


def _reason(source: Path | BinaryIO, error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror.lower()}"
    if not isinstance(error, UnidentifiedImageError):
        return f"the file is damaged: {error}"
    if isinstance(source, Path) and source.stat().st_size == 0:
        return "the file is empty"
    if isinstance(source, Path) and source.suffix.lower() in HEIF_SUFFIXES:
        try:
            require_extra("heif", "pillow_heif", purpose="HEIC")
        except UserError as missing:
            return str(missing)
    return "not a JPEG, PNG, WebP, TIFF, BMP, GIF or HEIC photo"


@cache
def _formats() -> tuple[str, ...]:
    formats = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF")
    if importlib.util.find_spec("pillow_heif") is None:
        return formats
    import pillow_heif

    pillow_heif.register_heif_opener()
    return (*formats, "HEIF")


def _to_8_bits(stored: Image.Image) -> Image.Image:
    """As L, RGB or CMYK, with anything transparent laid on white."""
    if stored.mode.startswith("I"):
        return Image.fromarray((np.asarray(stored).clip(0, 65535) >> 8).astype(np.uint8))
    if stored.mode == "F":
        levels = np.nan_to_num(np.asarray(stored)).clip(0)
        return Image.fromarray((levels * (255 / max(1.0, levels.max()))).astype(np.uint8))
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
