"""python -m benchmarks.everything [PHOTOS…] [--keep FOLDER] [--only window|commands|library]…

Run it under xvfb-run where there is no display. SigLIP 2 is downloaded if it is not installed.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.everything.figures import Figures, call, report
from benchmarks.timing import in_new_process

_VISITS = ("solo", "team", "learning", "labelling", "documents")
PARTS = {
    "window": ("The window", ["commands:start_window", *(f"window:{visit}" for visit in _VISITS)]),
    "commands": ("The command line", ["commands:measure"]),
    "library": ("The library", ["library:measure", "library:python_interface"]),
}


def measure(names: list[str], kept: Path) -> Figures:
    """Each in a process of its own, with empty caches and its own copies of the projects."""
    figures: Figures = {}
    for name in names:
        with TemporaryDirectory(dir=kept) as scratch:
            os.environ["PICKSET_HOME"] = str(Path(scratch, "home"))
            figures |= in_new_process(call, name, kept, Path(scratch))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 10_000, 100_000])
    parser.add_argument(
        "--keep", type=Path, help="where the projects are built, or found from an earlier run"
    )
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        kept = {size: (options.keep or Path(temporary)).resolve() / str(size) for size in options.sizes}
        os.environ["PICKSET_HOME"] = str(Path(temporary, "home"))
        for size, folder in kept.items():
            in_new_process(call, "samples:build", folder, size)
        for title, names in (PARTS[part] for part in options.only or PARTS):
            print(report(title, {size: measure(names, folder) for size, folder in kept.items()}), flush=True)


if __name__ == "__main__":
    main()
