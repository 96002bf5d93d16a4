"""How many simulated near-duplicates join their original's group, and how many unrelated photos are joined.

    python -m benchmarks.photo_signals.groups DATA

DATA holds albums/, and coco/, whose photos are all different. Only pixels are used, as in a project that has
neither SigLIP 2's embeddings nor capture times.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from annotator.images.decoder import decode
from annotator.images.signals import measure
from annotator.study.project import near_duplicates
from annotator.study.project.signals import FINGERPRINT
from scripts.measured_photos import jpegs
from scripts.twins import NEAR_DUPLICATES


def fingerprints(photos: Iterable[Image.Image]) -> NDArray[np.float32]:
    return np.array([measure(photo)[FINGERPRINT.name] for photo in photos], np.float32)


def groups(found: NDArray[np.float32]) -> NDArray[np.intp]:
    return near_duplicates.groups(found, None, np.full(len(found), np.nan))


def main(data: Path) -> None:
    album, random = [decode(file) for file in jpegs(data / "albums")], np.random.default_rng(1)
    originals = fingerprints(album)
    for way, twin in NEAR_DUPLICATES.items():
        numbers = groups(np.vstack([originals, fingerprints(twin(photo, random) for photo in album)]))
        print(f"{way}: {np.equal(*np.split(numbers, 2)).sum()} of {len(album)} join their original")
    unrelated = groups(fingerprints(map(decode, jpegs(data / "coco"))))
    print(f"{len(unrelated)} unrelated photos make {unrelated.max() + 1} groups")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
