"""The tabs that explain a summary: why a photo was picked, the gains, a map, and the effect of η and ν."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.background import Latest, OnError
from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.widgets.basics import column, label, panel, row
from annotator.gui.widgets.grid_layout import Arrangement
from annotator.gui.widgets.photo_grid import PhotoGrid
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.explore.charts import CurveChart, GainBars
from annotator.gui.workspaces.explore.scatter_plot import Layer, Points, ScatterPlot, Shape
from annotator.study.wording import SYMBOLS
from annotator.workflows.explore import insights
from annotator.workflows.explore.collection_features import CollectionFeatures
from annotator.workflows.explore.explorer import Explorer, PhotoSummary
from annotator.workflows.explore.insights import Curves, ParameterRole, PickReasons, reasons
from annotator.workflows.learning.mixtures import plain_name
from summarizer_core.measures import Parameter

_CURVE_VALUES = (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5)
_STILL_MS = 150


class ReasonsPanel(QWidget):
    def __init__(self, loader: PhotoLoader, on_error: OnError) -> None:
        super().__init__()
        self.heading, self.text = label(role="heading"), label(wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.strip = PhotoGrid(loader, "The photos that it stands for", Arrangement.STRIP)
        self.strip.always_shows_current = False
        self.setLayout(
            row(panel(column(self.heading, (self.text, 1), spacing=2), width=38 * GAP), (self.strip, 1))
        )
        self._reasons: Latest[PickReasons | None] = Latest(self, self._show, on_error)

    def explain(self, result: PhotoSummary | None, place: int) -> None:
        has_pick = result is not None and place < len(result.photos)
        self._reasons.request(partial(reasons, result, place) if result and has_pick else lambda: None)

    def _show(self, found: PickReasons | None) -> None:
        self.heading.setText(found.headline if found else "")
        self.text.setText("\n".join(found.details) if found else "")
        self.strip.set_photos(found.stands_for if found else [])
        self.strip.set_current(0)


class PhotoMap(ScatterPlot):
    photo_chosen = Signal(int)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (found := self.nearest(self.points, event.position())) is not None:
            self.photo_chosen.emit(found)


class Insights(QWidget):
    def __init__(self, on_error: OnError) -> None:
        super().__init__()
        self.pick_title, self.curve_title = label(role="section"), label(role="section")
        self.bars, self.map, self.chart = GainBars(), PhotoMap("Map of the collection"), CurveChart()
        cards = (
            (column(self.pick_title, (self.bars, 1), margin=GAP, spacing=GAP // 2), 3),
            (column(label("Map of the collection", "section"), (self.map, 1), margin=GAP, spacing=0), 4),
            (column(self.curve_title, (self.chart, 1), margin=GAP, spacing=0), 4),
        )
        self.setLayout(row(*((panel(layout, "card"), stretch) for layout, stretch in cards)))
        self.axis: Parameter = "eta"
        self._result: PhotoSummary | None = None
        self._explorer: Explorer | None = None
        self._mapped: CollectionFeatures | None = None
        self._points: Points | None = None
        self._layers_for: object = None
        self._curves_for: object = None
        self._maps: Latest[tuple[CollectionFeatures, Points]] = Latest(self, self._show_map, on_error)
        self._curves: Latest[tuple[object, Curves | None]] = Latest(self, self._show_curves, on_error)
        # Curves cost a dozen summaries, so they wait until the sliders rest.
        self._still = QTimer(self, singleShot=True, interval=_STILL_MS)
        self._still.timeout.connect(self._solve_curves)

    def follow(
        self,
        explorer: Explorer,
        result: PhotoSummary,
        qualities: Mapping[str, float],
        roles: Mapping[Parameter, ParameterRole],
    ) -> None:
        self._explorer, self._result = explorer, result
        if result.features is not self._mapped:
            self._mapped, self._points, self._layers_for = result.features, None, None
            self.map.set_points(np.empty((0, 2)), [])
            self._maps.request(lambda: (result.features, insights.photo_map(result)))
        self._mark_map()
        parameters: Sequence[Parameter] = (self.axis, "eta", "nu")
        axes = [name for name in parameters if name != "lam" and not roles[name].idle]
        self.curve_title.setText(f"As {SYMBOLS[axes[0]]} varies" if axes else "As η or ν varies")
        key = (explorer, axes[0], insights.with_parameter(result.request, axes[0], None)) if axes else None
        if axes:
            self.axis = axes[0]
            value = getattr(result.request, self.axis)
            self.chart.now = (roles[self.axis].usual if value is None else value, qualities)
        if key != self._curves_for or key is None:
            self._curves_for, self.chart.curves = key, None
            self.chart.placeholder = (
                "" if axes else "Add a query, or something to avoid, to see the effect of η and ν."
            )
            self._still.start()
        self.chart.update()

    def explain(self, result: PhotoSummary | None, place: int) -> None:
        if result is None or place >= len(result.photos):
            self.pick_title.setText("Gain by measure")
            self.bars.set_gains({})
            return
        self.pick_title.setText(f"What photo {place + 1} adds, by measure")
        self.bars.set_gains(
            {plain_name(name): gains[place] for name, gains in result.summary.components.items()}
        )

    def clear(self) -> None:
        self._result = self._curves_for = self.chart.curves = None
        self.chart.update()
        self.map.set_picks(())
        self.explain(None, 0)

    def _show_map(self, answer: tuple[CollectionFeatures, Points]) -> None:
        if answer[0] is self._mapped:
            self._points = answer[1]
            self._mark_map()

    def _mark_map(self) -> None:
        if self._points is None or not (result := self._result):
            return
        key = (self._explorer, result.request.query, result.request.private)
        if key != self._layers_for:
            self._layers_for = key
            barred = result.barring.barred if result.barring else np.zeros(len(self._points), bool)
            matching = result.features.matches(result.request.query) & ~barred
            layers = [
                Layer("photos", Shape.DOT, np.flatnonzero(~barred & ~matching)),
                Layer("barred", Shape.CROSS, np.flatnonzero(barred)),
                Layer("query matches", Shape.RING, np.flatnonzero(matching)),
            ]
            self.map.set_points(self._points, layers)
        self.map.set_picks(result.summary.indices)

    def _solve_curves(self) -> None:
        key, explorer, result, axis = self._curves_for, self._explorer, self._result, self.axis
        if key and explorer and result:
            self._curves.request(
                lambda: (
                    key,
                    insights.curves(
                        explorer, result.request, axis, _CURVE_VALUES, lambda: key is self._curves_for
                    ),
                )
            )

    def _show_curves(self, answer: tuple[object, Curves | None]) -> None:
        if answer[0] is self._curves_for:
            self.chart.curves = answer[1]
            self.chart.update()
