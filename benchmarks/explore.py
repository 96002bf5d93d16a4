"""From a slider's move to the painted summary, with the details panel open.

xvfb-run python -m benchmarks.explore [PHOTOS…]
"""

import sys
from functools import partial

import numpy as np

from annotator.gui.workspaces.explore.workspace import ExploreWorkspace
from annotator.images.previews import PreviewSize
from benchmarks.large_projects import large_project
from benchmarks.timing import duration, scratch_home, table
from benchmarks.window_probe import act, is_idle, pause, run_until, shown_window


def is_shown(explore: ExploreWorkspace, before: object) -> bool:
    """A new summary is there, and so is each of its photos, some decoded for the first time."""
    loader = explore.session.loader
    loaded = (any(loader.has(photo, size) for size in PreviewSize) for photo in explore.summary.grid.photos)
    return explore.result is not before and all(loaded)


def drag(explore: ExploreWorkspace, parameter: str) -> list[float]:
    """Up the slider's travel and down again, a frame apart."""
    slider = explore.controls.parameters[parameter].slider
    times = []
    for value in [*range(0, 101, 2), *range(99, 0, -2)]:
        times.append(act(partial(slider.setValue, value), partial(is_shown, explore, explore.result))[0])
        pause(0.016)
    return times


def main(sizes: list[int]) -> None:
    rows = []
    for size in sizes:
        with scratch_home() as home, shown_window() as window:
            window.show_project(large_project(home, size))
            run_until(is_idle)
            explore = window.workspace
            explore.tabs.setCurrentWidget(explore.insights.parentWidget())
            controls = explore.controls
            controls.query.set_names(["fish", "windmill"])
            controls.avoid.set_names(["castle"])
            controls.private.set_names(["person"])
            for k in (5, 10):
                controls.k.slider.setValue(k)
                run_until(lambda explore=explore: is_idle() and explore.insights.chart.curves)
                times = drag(explore, "eta") + drag(explore, "nu")
                rows.append([f"{size:,}", k, *map(duration, np.percentile(times, [50, 95, 100]))])
    print(table(["photos", "k", "median", "p95", "worst"], rows))


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [100, 1000, 10_000])
