"""Taking a measurement from a clean start, and printing it."""

import multiprocessing
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def timed(work: Callable[[], Result], *, repeats: int = 1) -> tuple[float, Result]:
    """The median seconds that `work` takes, and its last result."""
    durations = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        durations.append(time.perf_counter() - start)
    return statistics.median(durations), result


def wall_and_processor(work: Callable[[], object]) -> tuple[float, float]:
    """The seconds on the clock, and those that this process and its finished children computed."""

    def computed() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    before = computed()
    return timed(work)[0], computed() - before


def peak_megabytes() -> float:
    """The most that this process has held in memory so far, on Linux."""
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def in_new_process(work: Callable[..., Result], *arguments: object) -> Result:
    """So that its imports, caches and peak memory are its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


@contextmanager
def scratch_home() -> Iterator[Path]:
    """A folder that also takes Pickset's caches, so that they start empty."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PICKSET_HOME"] = str(Path(folder, "home"))
        yield Path(folder)


def duration(seconds: float) -> str:
    """Three significant digits, in seconds or milliseconds."""
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
