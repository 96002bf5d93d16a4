"""Simulated near-duplicates of a photo: spoiled shots, burst neighbours and copies."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

Random = np.random.Generator
Twin = Callable[[Image.Image, Random], Image.Image]
_HAIR = np.array([(18, 16, 15), (30, 24, 20), (55, 38, 26), (75, 52, 34), (135, 105, 65), (140, 138, 134)])


def blurred(photo: Image.Image, random: Random) -> Image.Image:
    return photo.filter(ImageFilter.GaussianBlur(max(photo.size) * random.uniform(0.003, 0.012)))


def shaken(photo: Image.Image, random: Random) -> Image.Image:
    """The mean of the photo moved along a line."""
    length, angle = max(photo.size) * random.uniform(0.015, 0.05), random.uniform(0, np.pi)
    margin = int(length) + 1
    padded = np.pad(np.asarray(photo, np.float32), ((margin, margin), (margin, margin), (0, 0)), "edge")
    steps = np.linspace(-length / 2, length / 2, margin)
    corners = margin + np.round(np.outer(steps, [np.sin(angle), np.cos(angle)])).astype(int)
    total = sum(padded[top : top + photo.height, left : left + photo.width] for top, left in corners)
    return Image.fromarray(np.asarray(total / len(steps), np.uint8))


def dark(photo: Image.Image, random: Random) -> Image.Image:
    gain, gamma = random.uniform(0.15, 0.45), random.uniform(1, 1.4)
    return photo.point(lambda level: round(255 * gain * (level / 255) ** gamma))


def burst(photo: Image.Image, random: Random) -> Image.Image:
    """The next frame of a hand-held burst: turned a little, and moved by up to 6 % of a side."""
    turned = photo.rotate(random.uniform(-1.5, 1.5), Image.Resampling.BICUBIC)
    left, top = random.uniform(0, 0.06, 2)
    box = np.array([left, top, left + 0.94, top + 0.94]) * (photo.size * 2)
    return ImageEnhance.Brightness(turned.crop(tuple(box))).enhance(random.uniform(0.9, 1.1))


def copy(photo: Image.Image, random: Random) -> Image.Image:
    """Smaller and more compressed, as a messenger sends it."""
    scale, stream = random.uniform(0.4, 0.8), io.BytesIO()
    smaller = photo.resize((int(photo.width * scale), int(photo.height * scale)))
    smaller.save(stream, "JPEG", quality=int(random.integers(40, 80)))
    return Image.open(stream)


def portrait(photo: Image.Image, random: Random) -> Image.Image:
    """The middle of the photo, as a camera held upright would frame it."""
    return ImageOps.fit(photo, (photo.height * 3 // 4, photo.height))


def sideways(photo: Image.Image, random: Random) -> Image.Image:
    """A portrait whose orientation tag was lost."""
    return turned(portrait(photo, random), random)


def turned(photo: Image.Image, random: Random) -> Image.Image:
    return photo.rotate(random.choice([90, 270]), expand=True)


def tilted(photo: Image.Image, random: Random) -> Image.Image:
    """An upright photo from a camera that was held at a slant, as for a selfie."""
    degrees = random.choice([-1, 1]) * random.uniform(5, 30)
    slanted = photo.rotate(degrees, Image.Resampling.BICUBIC)
    side = min(photo.size) / (np.cos(np.radians(degrees)) + abs(np.sin(np.radians(degrees))))
    left, top = (photo.width - side) / 2, (photo.height - 0.8 * side) / 2
    return slanted.crop((left, top, left + side, top + 0.8 * side))


def blocked(photo: Image.Image, random: Random) -> Image.Image:
    """A view from a seat in the audience, with one to three heads out of focus in front."""
    photo, size = photo.copy(), min(photo.size)
    for _ in range(random.integers(1, 4)):
        width, height = (size * random.uniform(0.45, 0.75) * np.array([1, random.uniform(1.15, 1.8)])).astype(
            int
        )
        strands = Image.fromarray(random.uniform(0.6, 1.4, (3, 30)).astype(np.float32))
        shading = np.asarray(strands.resize((width, height), Image.Resampling.BICUBIC))
        colours = (
            _HAIR[random.integers(len(_HAIR))] * (shading * np.linspace(1.2, 0.6, height)[:, None])[..., None]
        )
        hair, mask = (
            Image.new("RGB", photo.size, tuple(colours.mean(axis=(0, 1)).astype(int))),
            Image.new("L", photo.size),
        )
        left, top = (
            int(random.uniform(0, photo.width) - width / 2),
            int(photo.height - height * random.uniform(0.4, 0.75)),
        )
        hair.paste(Image.fromarray(colours.clip(0, 255).astype(np.uint8)), (left, top))
        ImageDraw.Draw(mask).ellipse((left, top, left + width, top + height), 255)
        blur = ImageFilter.GaussianBlur(size * random.uniform(0.008, 0.025))
        photo.paste(hair.filter(blur), mask=mask.filter(blur))
    return photo


SPOILED: dict[str, Twin] = {
    "blurred": blurred,
    "shaken": shaken,
    "dark": dark,
}
NEAR_DUPLICATES = {**SPOILED, "burst": burst, "copy": copy}
