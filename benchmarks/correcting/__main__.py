"""How long an annotator waits: `python -m benchmarks.correcting SCRATCH [PART…] [--labelme PYTHON]`.

SCRATCH is a folder for about 1 GB of made-up photos and projects, which are kept for the next run. PYTHON has
labelme 7.9 installed. Each measurement has a new process, an empty cache and a 1280 × 720 window.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from annotator.labellers import demo_album
from benchmarks.camera_photos import camera_folder, mean_megabytes
from benchmarks.correcting.samples import kept_large_project, labelled_project, linked_folder
from benchmarks.correcting.waiting import PRESSES, first_photos, in_window, next_photo, scrolling
from benchmarks.timing import duration, in_new_process, table


def in_labelme(python: str, folder: Path, presses: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as home:
        command = [python, "-m", "benchmarks.correcting.in_labelme", str(folder), str(presses)]
        environment = os.environ | {"HOME": home, "XDG_CONFIG_HOME": home}
        run = subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
    answer: dict[str, Any] = json.loads(run.stdout.splitlines()[-1])
    return answer


def report_keys(scratch: Path, camera: Path, labelme: str | None) -> str:
    file = labelled_project(scratch / "camera.pickset", camera)
    waits = {
        name: in_new_process(in_window, next_photo, file, key, built)
        for name, key, built in (
            ("Pickset, →, previews built", Qt.Key.Key_Right, True),
            ("Pickset, Enter (confirms and stores), previews built", Qt.Key.Key_Return, True),
            ("Pickset, →, no previews", Qt.Key.Key_Right, False),
        )
    }
    if labelme:
        waits["labelme"] = in_labelme(labelme, camera, PRESSES)["waits"]
    rows = [[name, *map(duration, np.percentile(each, [50, 95]))] for name, each in waits.items()]
    return table(["next photo", "median", "p95"], rows)


def report_folder(scratch: Path, camera: Path, labelme: str | None) -> str:
    folder = linked_folder(scratch / "ten-thousand", camera, 10_000)
    ours = np.median([in_new_process(in_window, first_photos, folder) for _ in range(3)], axis=0)
    rows = [["Pickset", *map(duration, ours)]]
    if labelme:
        theirs = np.median([in_labelme(labelme, folder, 0)["first"] for _ in range(3)])
        rows.append(["labelme", duration(theirs), "it has no grid"])
    return table(["10,000 photos", "first photo", "a whole screen of them"], rows)


def report_scrolling(scratch: Path, camera: Path, labelme: str | None) -> str:
    rows = []
    for count in (10_000, 100_000):
        file = in_new_process(kept_large_project, scratch / f"large-{count}", count)
        *seconds, peak = in_new_process(in_window, scrolling, file)
        rows.append([f"{count:,}", *map(duration, seconds), f"{peak:.0f} MB"])
    return table(["photos", "open", "rank for a concept", "longest stall scrolling", "peak memory"], rows)


PARTS = {"keys": report_keys, "folder": report_folder, "scrolling": report_scrolling}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--labelme", metavar="PYTHON")
    arguments = parser.parse_args()
    scratch = arguments.scratch.resolve()
    camera = in_new_process(camera_folder, scratch / "camera", demo_album.photo_folder(), PRESSES + 1)
    print(f"A 12-megapixel photo is {mean_megabytes(camera):.1f} MB.")
    for part in arguments.parts or PARTS:
        print("", PARTS[part](scratch, camera, arguments.labelme), sep="\n", flush=True)


if __name__ == "__main__":
    main()
