import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from annotator.images import decoder
from annotator.images.decoder import UnreadablePhotoError, decode
from annotator.images.inspection import inspect, upright_size
from annotator.labellers import demo_album

ORIENTATION = 0x0112
# What was done to the upright pixels to store them under each EXIF orientation.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.fixture(scope="module")
def plain():
    return decode(demo_album.photo_folder() / "photo_002.jpg").resize((160, 112))


def difference(photo, expected):
    assert (photo.mode, photo.size) == ("RGB", expected.size)
    return np.abs(np.asarray(photo, float) - np.asarray(expected.convert("RGB"))).mean()


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_upright_and_without_metadata(plain, tmp_path, orientation, suffix):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    stored = plain.transpose(STORED_AS[orientation]) if orientation > 1 else plain
    stored.save(
        file := tmp_path / f"photo{suffix}", exif=exif, **({} if suffix == ".tif" else {"quality": 98})
    )
    photo = decode(file)
    assert difference(photo, plain) < 4
    assert not photo.getexif()
    assert upright_size(file) == plain.size


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.jpg", "CMYK"),
        ("a.tif", "CMYK"),
        ("a.png", "P"),
        ("a.gif", "P"),
        ("a.png", "RGBA"),
        ("a.bmp", "RGB"),
        ("a.heic", "RGB"),
    ],
)
def test_colour_modes_and_formats_show_the_same_picture(plain, tmp_path, name, mode):
    if name.endswith(".heic"):
        pytest.importorskip("pillow_heif")
    decoder._formats()  # registers the HEIC writer too
    (plain.quantize() if mode == "P" else plain.convert(mode)).save(file := tmp_path / name)
    assert difference(decode(file), plain) < 8


@pytest.mark.parametrize("name", ["grey.png", "grey.tif"])
def test_sixteen_bits_are_scaled_not_clipped(plain, tmp_path, name):
    grey = ImageOps.grayscale(plain)
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(tmp_path / name)
    assert difference(decode(tmp_path / name), grey) == 0


def test_what_is_transparent_does_not_show(tmp_path):
    Image.new("RGBA", (8, 8), (255, 0, 0, 0)).save(tmp_path / "clear.png")
    assert decode(tmp_path / "clear.png").getpixel((0, 0)) == (255, 255, 255)


def test_a_colour_profile_is_applied_and_a_broken_one_is_passed_over(plain, tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    Image.merge("RGB", plain.split()[::-1]).save(tmp_path / "swapped.png", icc_profile=swapped)
    plain.save(tmp_path / "broken.png", icc_profile=b"not a profile")
    assert difference(decode(tmp_path / "swapped.png"), plain) < 1
    assert difference(decode(tmp_path / "broken.png"), plain) == 0


def test_the_content_decides_the_format_not_the_name(plain, tmp_path):
    plain.save(tmp_path / "really-png.jpg", "PNG")
    assert difference(decode(tmp_path / "really-png.jpg"), plain) == 0


def test_108_megapixels_open(tmp_path):
    Image.new("L", (12000, 9000), 90).save(tmp_path / "huge.jpg")
    assert decode(tmp_path / "huge.jpg", fit=400).size == (400, 300)
    assert min(decode(tmp_path / "huge.jpg", shorter_side=224).size) in range(224, 2000)


def test_a_small_file_that_declares_billions_of_pixels_is_refused_unread(tmp_path):
    Image.new("L", (1, 1)).save(file := tmp_path / "bomb.png")
    data = file.read_bytes()
    header = b"IHDR" + struct.pack(">II", 90_000, 90_000) + data[24:29]
    file.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(UnreadablePhotoError, match="limit of 250 megapixels"):
        inspect(file)


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif", ".bmp", ".gif"])
def test_a_truncated_file_is_found_out_when_first_read(plain, tmp_path, suffix):
    plain.save(file := tmp_path / f"cut{suffix}")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(UnreadablePhotoError):
        inspect(file)


def test_heic_without_the_extra_names_the_extra(plain, tmp_path, monkeypatch):
    pytest.importorskip("pillow_heif")
    formats = decoder._formats()
    plain.save(file := tmp_path / "phone.HEIC")
    monkeypatch.setattr(decoder, "_formats", lambda: formats[:-1])
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(UnreadablePhotoError, match=r"\.\[heif\]"):
        decode(file)


def test_a_large_photo_in_any_format_is_reduced_when_less_is_enough(tmp_path):
    Image.new("RGB", (1200, 900), "teal").save(tmp_path / "large.png")
    assert decode(tmp_path / "large.png").size == (1200, 900)
    reduced = decode(tmp_path / "large.png", shorter_side=100)
    assert (reduced.size, reduced.getpixel((50, 50))) == ((300, 225), (0, 128, 128))
