"""What signals cost: for each 12-megapixel photo, and for a whole collection at once.

python -m benchmarks.photo_signals.speed
"""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from annotator.images import signals
from annotator.images.decoder import decode
from annotator.images.inspection import inspect
from annotator.labellers.demo_album import photo_folder
from annotator.study.project.photos import Collection, Photo
from annotator.study.project.signals import FINGERPRINT, SIGNALS, PhotoSignals
from benchmarks.camera_photos import camera_folder
from benchmarks.timing import duration, scratch_home, table

_BURST = 4


def processor_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def for_each_photo(files: list[Path]) -> list[tuple[str, str]]:
    small = [decode(file, shorter_side=signals.SIDE) for file in files]
    steps: dict[str, Callable[[], object]] = {
        "SHA-256 of the file alone": lambda: [hashlib.sha256(file.read_bytes()) for file in files],
        "both hashes, capture time and stars": lambda: [inspect(file) for file in files],
        "decoding for the network": lambda: [decode(file, shorter_side=signals.SIDE) for file in files],
        "pixel statistics and fingerprint": lambda: [signals.measure(photo) for photo in small],
    }
    return [(name, duration(processor_seconds(step) / len(files))) for name, step in steps.items()]


def for_a_collection(count: int) -> tuple[str, str]:
    """Random photos in bursts of four, in random order and without capture times."""
    random, owner = np.random.default_rng(0), Collection(1, "album", "")
    shots = random.permutation(count) // _BURST
    stored = {name: np.full((count, *each.shape), np.nan, np.float32) for name, each in SIGNALS.items()}
    scenes = random.integers(20, 235, (count // _BURST, *FINGERPRINT.shape), np.uint8)
    noise = random.integers(0, 20, (count, *FINGERPRINT.shape), np.uint8)
    stored[FINGERPRINT.name] = (scenes[shots] + noise).astype(np.float16)
    embeddings = random.standard_normal((count // _BURST, 768), np.float32)[shots] / np.float32(768**0.5)
    photos = [Photo(row, owner, f"{row}.jpg", str(row)) for row in range(count)]
    found = PhotoSignals(photos, stored, embeddings)
    seconds = processor_seconds(lambda: (found.appeal, found.groups))
    return f"appeal and groups of {count:,} ({found.groups.max() + 1:,} groups)", duration(seconds)


def main() -> None:
    with scratch_home() as home:
        rows = for_each_photo(sorted(camera_folder(home / "camera", photo_folder(), 20).iterdir()))
    print(table(["work", "processor time"], [*rows, *map(for_a_collection, (1000, 10_000, 100_000))]))


if __name__ == "__main__":
    main()
