"""Opening what Pillow cannot: camera RAW, JPEG XL, and TIFFs with deep or floating-point colour."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, JpegImagePlugin

from annotator.errors import UserError, require_extra
from annotator.images.boxes import boxes

MAX_PIXELS = 250_000_000
_SMALLEST_RAW_PREVIEW = 640
_ORIENTATION_OF_FLIP = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
_JXL_RATIOS = (1, 12 / 10, 4 / 3, 3 / 2, 16 / 9, 5 / 4, 2)
_NO_DATA = -9999
"""Scientific TIFFs mark missing values with this or less."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UserError(f"{width} × {height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels")


def open_raw(file: Path) -> Image.Image:
    """Open a camera RAW file as the JPEG preview that the camera put in it.

    If that preview is missing or tiny, the sensor's data is decoded instead, at half size.
    """
    require_extra("raw", "rawpy", purpose="Camera RAW")
    import rawpy

    try:
        with file.open("rb") as stream, rawpy.RawPy() as raw:
            raw.open_buffer(stream)
            check_size(raw.sizes.width, raw.sizes.height)
            photo = _raw_preview(raw) or Image.fromarray(
                raw.postprocess(half_size=True, use_camera_wb=True, user_flip=0)
            )
            exif = photo.getexif()
            exif.setdefault(ExifTags.Base.Orientation, _ORIENTATION_OF_FLIP.get(raw.sizes.flip, 1))
            if (taken := raw.other.timestamp) and taken.year > 1970:
                exif[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
            return photo
    except rawpy.LibRawError as error:
        raise UserError("it is not a camera RAW file that Pickset knows; export it as a JPEG") from error


def open_jpeg_xl(file: Path) -> Image.Image:
    """Decode a JPEG XL file, upright. Its EXIF and XMP are kept unless they are compressed."""
    require_extra("jxl", "imagecodecs", purpose="JPEG XL")
    import imagecodecs

    data = file.read_bytes()
    found = {b"jxlc": data} if data.startswith(b"\xff\x0a") else dict(reversed(list(boxes(data))))
    if not (codestream := found.get(b"jxlc") or found.get(b"jxlp", b"")[4:]):
        raise UserError("it is not a JPEG XL photo")
    check_size(*_jpeg_xl_size(codestream))
    photo = from_levels(imagecodecs.jpegxl_decode(data, index=0))
    photo.info["xmp"] = found.get(b"xml ", b"")
    if exif := found.get(b"Exif"):
        photo.info["exif"] = exif[4 + int.from_bytes(exif[:4]) :]
        photo.getexif().pop(ExifTags.Base.Orientation, None)
    return photo


def open_deep_tiff(file: Path) -> Image.Image:
    """Decode a TIFF with 16-bit or floating-point colour, which Pillow truncates or cannot read."""
    import tifffile

    with tifffile.TiffFile(file) as tiff:
        page = tiff.pages.first
        check_size(page.imagewidth, page.imagelength * max(1, page.samplesperpixel // 4))
        if page.compression not in tifffile.TIFF.DECOMPRESSORS:
            require_extra("jxl", "imagecodecs", purpose="This kind of TIFF")
        levels = page.asarray()
        photo = from_levels(np.moveaxis(levels, 0, -1) if page.axes.startswith("S") else levels)
        photo.getexif()[ExifTags.Base.Orientation] = int(page.tags.valueof("Orientation", 1))
    return photo


def from_levels(levels: NDArray[Any]) -> Image.Image:
    """An 8-bit image from rows × columns (× channels) of any number type, scaled so that it can be seen."""
    if levels.ndim == 3:
        levels = (
            levels[..., :3] if levels.shape[2] > 4 else levels[..., 0] if levels.shape[2] == 1 else levels
        )
    if levels.dtype == np.uint8:
        return Image.fromarray(levels)
    if levels.ndim == 3 and levels.shape[2] in {2, 4}:
        photo, alpha = from_levels(levels[..., :-1]), levels[..., -1]
        photo.putalpha(Image.fromarray((alpha / (alpha.max() or 1) * 255).clip(0, 255).astype(np.uint8)))
        return photo
    if levels.dtype.kind in "iu" and levels.min() >= 0:
        # Sensors of 10, 12 and 14 bits are stored in 16, so the depth is taken from the brightest pixel.
        depth = max(8, (int(levels.max()).bit_length() + 1) // 2 * 2)
        return Image.fromarray((levels >> (depth - 8)).astype(np.uint8))
    low, high = _visible_range(levels)
    scaled = (np.nan_to_num(levels.astype(np.float32), nan=low).clip(low, high) - low) * (255 / (high - low))
    return Image.fromarray(scaled.round().astype(np.uint8))


def _visible_range(levels: NDArray[Any]) -> tuple[float, float]:
    """Choose the values to show as black and white: 0 and 1, or else the data's range without outliers."""
    sample = levels.ravel()[:: 1 + levels.size // 1_000_000 | 1].astype(np.float64)
    sample = sample[np.isfinite(sample) & (sample > _NO_DATA)]
    low, high = np.quantile(sample, (0.001, 0.999), method="nearest") if sample.size else (0, 0)
    return (0, 1) if low == high or (low >= 0 and 0.5 <= high <= 1) else (float(low), float(high))


def _raw_preview(raw: Any) -> Image.Image | None:
    import rawpy

    try:
        thumbnail = raw.extract_thumb()
    except (rawpy.LibRawNoThumbnailError, rawpy.LibRawUnsupportedThumbnailError):
        return None
    is_jpeg = thumbnail.format == rawpy.ThumbFormat.JPEG
    preview = (
        JpegImagePlugin.JpegImageFile(io.BytesIO(thumbnail.data)) if is_jpeg else from_levels(thumbnail.data)
    )
    return preview if max(preview.size) >= min(_SMALLEST_RAW_PREVIEW, raw.sizes.width // 2) else None


def _jpeg_xl_size(codestream: bytes) -> tuple[int, int]:
    """Read the width and height from the header. The library would have to decode the whole photo."""
    bits = int.from_bytes(codestream[2:12], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side() -> int:
        return 8 * (take(5) + 1) if is_small else take((9, 13, 18, 30)[take(2)]) + 1

    is_small = take(1)
    height, ratio = side(), take(3)
    return int(height * _JXL_RATIOS[ratio - 1]) if ratio else side(), height
