"""Draws the figures of docs/measures.md: python -m benchmarks.measures_figures [FOLDER]"""

import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from summarizer_core import Measure
from summarizer_core.plane import plane_set

SYMBOLS = {"lam": "λ", "eta": "η", "nu": "ν"}
PICK = "#1f6fd0"


def varying(name: str, parameter: str, *values: float) -> list[tuple[str, dict[str, Any]]]:
    return [(name, {parameter: value}) for value in values]


FIGURES = {
    "generic": [
        ("FL", {}),
        *varying("GC", "lam", 0.5, 2),
        *((name, {}) for name in ("LogDet", "DisparitySum", "DisparityMin")),
    ],
    "query": [
        *varying("FL1MI", "eta", 0.5, 1, 3),
        *varying("FL2MI", "eta", 0, 0.2),
        ("GCMI", {}),
        *varying("COM", "eta", 0, 10),
        ("LogDetMI", {}),
    ],
    "private": [panel for name in ("FLCG", "GCCG", "LogDetCG") for panel in varying(name, "nu", 0, 1, 10)],
    "joint": [panel for name in ("FLCMI", "LogDetCMI") for panel in varying(name, "nu", 0, 1, 10)],
}


def draw_panel(axes: Any, name: str, parameters: dict[str, Any]) -> None:
    plane, measure = plane_set(), Measure(name, **parameters)
    summary = plane.summarizer().summarize(10, model=measure, query=plane.queries, avoid=plane.private)
    axes.scatter(*plane.points.T, s=10, color="#8a8a8a")
    for order, (item, gain) in enumerate(zip(summary.indices, summary.gains, strict=True), 1):
        face, ink = (PICK, "white") if gain or name.startswith("Disparity") else ("white", PICK)
        axes.scatter(*plane.points[item], s=105, facecolor=face, edgecolor=PICK, zorder=20 - order)
        axes.text(*plane.points[item], order, color=ink, size=7, ha="center", va="center", zorder=20 - order)
    for shown, points, marker, colour in (
        (measure.traits.query, plane.queries, "*", "#169c46"),
        (measure.traits.conditioning, plane.private, "X", "#d0342c"),
    ):
        if shown:
            axes.scatter(*points.T, s=130, marker=marker, color=colour, edgecolor="white", lw=0.5, zorder=30)
    title = ", ".join([name, *(f"{SYMBOLS[key]} = {value:g}" for key, value in parameters.items())])
    axes.set(title=title, xticks=[], yticks=[], aspect="equal", xlim=(-11.5, 12.5), ylim=(-9, 12))


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "docs/images")
    for topic, panels in FIGURES.items():
        rows = len(panels) // 3
        figure = Figure(figsize=(10.5, 3.3 * rows), layout="constrained")
        for place, (name, parameters) in enumerate(panels, 1):
            draw_panel(figure.add_subplot(rows, 3, place), name, parameters)
        figure.savefig(folder / f"measures-{topic}.png", dpi=90)


if __name__ == "__main__":
    main()
