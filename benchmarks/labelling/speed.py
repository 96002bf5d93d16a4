"""Labelling's speed and memory, from 12-megapixel JPEGs to stored scores."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from annotator.labellers.catalogue import model_names
from annotator.workflows.labels import labelling
from annotator.workflows.project import folders, projects
from benchmarks.camera_photos import camera_folder, mean_megabytes
from benchmarks.timing import duration, in_new_process, table, timed, wall_and_processor

_DISK_SAVING_QUALITY = 40
_PLAIN_PHOTOS = 15


def _label_plainly(names: list[str], files: list[Path]) -> tuple[float, float]:
    """Seconds to the first score, and photos a second after that."""
    started = time.perf_counter()
    from benchmarks.labelling import plain_loop

    score = plain_loop.load(names)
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
    folder = camera_folder(scratch / "photos", sources, count)
    plain_first, plain_rate = in_new_process(
        _label_plainly, model_names(labeller), sorted(folder.iterdir())[:_PLAIN_PHOTOS]
    )
    first, total = _label(folder, labeller)
    rate = count / total
    return f"{labeller}, {count:,} photos of {mean_megabytes(folder):.1f} MB\n" + table(
        ["", "first scores", "photos a second", "ratio"],
        [
            ["plain loop, without its start", duration(plain_first), f"{plain_rate:.2f}", "1"],
            ["Pickset, with its start", duration(first), f"{rate:.2f}", f"{rate / plain_rate:.1f}"],
        ],
    )


def against(scratch: Path, sources: Path, labeller: str, count: int, other: Path) -> str:
    """The whole of `pickset new` and `pickset label`, here and with another version's command.

    ONEDNN_MAX_CPU_ISA stands in for an older CPU. Version 0.1 does not notice that limit when it chooses a
    precision, so the other command is then told to use float32, which is what it would choose on such a CPU.
    """
    folder = camera_folder(scratch / "photos", sources, count)

    def run(command: Path, project: Path) -> None:
        is_older_cpu = command == other and "ONEDNN_MAX_CPU_ISA" in os.environ
        environment = os.environ | ({"PICKSET_FLOAT32": "1"} if is_older_cpu else {})
        for arguments in ["new", project, folder], ["label", project, "--labeller", labeller]:
            subprocess.run([command, *arguments], check=True, capture_output=True, env=environment)

    commands = {"the other": other, "this one": Path(sys.executable).with_name("pickset")}
    times = {
        name: wall_and_processor(partial(run, command, scratch / f"{name}.pickset"))
        for name, command in commands.items()
    }
    other_wall, other_computed = times["the other"]
    rows = [
        [
            name,
            *(
                f"{each:.2f}"
                for each in (
                    count / wall,
                    other_wall / wall,
                    1000 * computed / count,
                    other_computed / computed,
                )
            ),
        ]
        for name, (wall, computed) in times.items()
    ]
    return f"{labeller}, {count:,} photos of {mean_megabytes(folder):.1f} MB\n" + table(
        ["version", "photos a second", "ratio", "processor ms a photo", "ratio"], rows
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
        folder = camera_folder(scratch / f"photos-{photos}", sources, photos, _DISK_SAVING_QUALITY)
        peaks = in_new_process(_peak_megabytes, folder, labeller)
        rows.append([labeller, f"{photos:,}", *(f"{peak:,} MB" for peak in peaks)])
    return table(["labeller", "photos", "Pickset's peak", "the worker's peak"], rows)
