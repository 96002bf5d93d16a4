"""Labelling's speed and memory, from 12-megapixel JPEGs to stored scores.

    python -m benchmarks.labelling speed PHOTOS --labeller yolov3+places365 --count 100
    python -m benchmarks.labelling memory PHOTOS --labeller siglip2

PHOTOS is any folder of JPEGs, such as datasets/demo/photos; they are enlarged and given a camera's grain.
Models that are not installed get seeded weights, which cost the same to run.
"""

import argparse
import multiprocessing
import os
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
from PIL import Image, ImageChops

from annotator.labellers import parts, weights
from annotator.labellers.catalogue import MODELS, model_names
from annotator.progress import silent
from annotator.workflows.project import folders, projects
from annotator.workflows.scoring import labelling
from benchmarks.timing import duration, table, timed

_CAMERA_SIZE = (4000, 3000)
_CAMERA_QUALITY = 92
_DISK_SAVING_QUALITY = 40
_DISTINCT_PHOTOS = 10
_PLAIN_PHOTOS = 15


def write_camera_photo(source: Path, target: Path, quality: int = _CAMERA_QUALITY) -> None:
    with Image.open(source) as photo:
        scale = (_CAMERA_SIZE[0] * _CAMERA_SIZE[1] / (photo.width * photo.height)) ** 0.5
        large = photo.convert("RGB").resize((round(photo.width * scale), round(photo.height * scale)))
    grain = np.random.default_rng(0).integers(0, 17, (large.height, large.width), np.uint8)
    ImageChops.add(large, Image.fromarray(grain).convert("RGB"), offset=-8).save(target, quality=quality)


def _fill(folder: Path, sources: Path, count: int, quality: int = _CAMERA_QUALITY) -> list[Path]:
    folder.mkdir()
    files = [folder / f"{number}.jpg" for number in range(count)]
    originals = sorted(sources.glob("*.jpg"))[:_DISTINCT_PHOTOS]
    for number, file in enumerate(files):
        if number < len(originals):
            write_camera_photo(originals[number], file, quality)
        else:  # bytes after the end of a JPEG change nothing but its hash
            file.write_bytes(files[number % len(originals)].read_bytes() + str(number).encode())
    return files


def _in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _seed(names: list[str]) -> None:
    from benchmarks import seeded_weights

    for name in names:
        if not weights.location(MODELS[name]):
            seeded_weights.WRITERS[name](weights.home(MODELS[name]))
        parts.describe(name, [], silent)  # checks the file, as installing it would have


@contextmanager
def scratch_home(names: list[str]) -> Iterator[Path]:
    """A temporary PICKSET_HOME with these models: as installed, or else seeded."""
    installed = {name: weights.location(MODELS[name]) for name in names}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PICKSET_HOME"] = scratch
        for name, location in installed.items():
            if location:
                weights.home(MODELS[name]).symlink_to(location)
            print(f"{name}: {'installed' if location else 'seeded'} weights")
        _in_fresh_process(_seed, names)
        yield Path(scratch)


def _plain_loop(names: list[str], files: list[Path]) -> tuple[float, float]:
    """Seconds to the first score, and photos a second after that."""
    started = time.perf_counter()
    from benchmarks import plain_labelling

    score = plain_labelling.load(names)
    score(files[0])
    first = time.perf_counter() - started
    return first, (len(files) - 1) / timed(lambda: [score(file) for file in files[1:]])[0]


def _label(folder: Path, labeller: str) -> tuple[float, float]:
    """Seconds to the first stored scores, and in all."""
    first: list[float] = []

    def note(stage: str, done: int, total: int) -> None:
        if stage == "Labelling" and not first:
            first.append(time.perf_counter() - started)

    with projects.create_project(folder.with_suffix(".pickset"), [folder]) as project:
        folders.refresh(project)
        started = time.perf_counter()
        report = labelling.label(project, labeller, progress=note)
        assert not report.skipped
        return first[0], time.perf_counter() - started


def speed(scratch: Path, sources: Path, labeller: str, count: int) -> str:
    files = _fill(scratch / "photos", sources, count)
    plain_first, plain_rate = _in_fresh_process(_plain_loop, model_names(labeller), files[:_PLAIN_PHOTOS])
    first, total = _label(scratch / "photos", labeller)
    megabytes = np.mean([file.stat().st_size for file in files]) / 1e6
    return f"{labeller}, {count:,} photos of {megabytes:.1f} MB\n" + table(
        ["", "first scores", "photos a second", "ratio"],
        [
            ["plain loop, without its start", duration(plain_first), f"{plain_rate:.2f}", "1"],
            [
                "Pickset, with its start",
                duration(first),
                f"{count / total:.2f}",
                f"{count / total / plain_rate:.1f}",
            ],
        ],
    )


def _peak_megabytes(folder: Path, labeller: str) -> tuple[int, int]:
    """Of this process, and of its worker."""
    here, peaks, finished = psutil.Process(), [0, 0], threading.Event()

    def watch() -> None:
        while not finished.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                workers = sum(child.memory_info().rss for child in here.children())
                peaks[:] = max(peaks[0], here.memory_info().rss), max(peaks[1], workers)

    threading.Thread(target=watch, daemon=True).start()
    _label(folder, labeller)
    finished.set()
    return peaks[0] // 10**6, peaks[1] // 10**6


def memory(scratch: Path, sources: Path, labeller: str, count: int) -> str:
    rows = []
    for photos in 100, count:
        _fill(scratch / f"photos-{photos}", sources, photos, _DISK_SAVING_QUALITY)
        peaks = _in_fresh_process(_peak_megabytes, scratch / f"photos-{photos}", labeller)
        rows.append([labeller, f"{photos:,}", *(f"{peak:,} MB" for peak in peaks)])
    return table(["labeller", "photos", "Pickset's peak", "the worker's peak"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["speed", "memory"])
    parser.add_argument("photos", type=Path)
    parser.add_argument("--labeller", default="siglip2")
    parser.add_argument(
        "--count", type=int, help="300 for speed; 10,000 for memory, which takes 6 GB of disk"
    )
    arguments = parser.parse_args()
    measure, count = (speed, 300) if arguments.measure == "speed" else (memory, 10_000)
    with scratch_home(model_names(arguments.labeller)) as scratch:
        print(measure(scratch, arguments.photos, arguments.labeller, arguments.count or count))


if __name__ == "__main__":
    main()
