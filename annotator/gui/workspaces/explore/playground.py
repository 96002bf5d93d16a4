"""The paper's 2-D set: drag the query and private points, and watch each measure answer."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from annotator.gui.widgets.basics import STRETCH, column, label, named, panel, row
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.theme import GAP, colours
from annotator.gui.workspaces.explore.scatter_plot import Layer, Points, ScatterPlot, Shape
from annotator.gui.workspaces.explore.sliders import CountSlider, parameter_sliders
from annotator.workflows.explore.playground import MODELS, PlaygroundData

_HANDLE = 12
_KEY_STEP = 0.02
_DIRECTIONS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Board(ScatterPlot):
    """The 2-D points, with draggable squares. `handles` has the queries, then the private points."""

    moved = Signal()

    def __init__(self, study: PlaygroundData) -> None:
        super().__init__("The 2-D set")
        self.handles: Points = np.concatenate([study.queries, study.private])
        self.is_query = np.arange(len(self.handles)) < len(study.queries)
        self.in_use = np.ones(len(self.handles), bool)
        self.held = 0
        self._dragging = False
        self.set_points(study.points, [Layer("items", Shape.DOT, np.arange(len(study.points)))])
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def area(self) -> QRectF:
        """Return a square plotting area, so that distances are not distorted."""
        room = super().area()
        square = QRectF(0, 0, side := min(room.width(), room.height()), side)
        square.moveCenter(room.center())
        return square

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (x, y) in enumerate(self.pixels(self.handles)):
                painter.setOpacity(1 if self.in_use[place] else 0.3)
                ink = QColor(theme.text if self.is_query[place] else theme.danger)
                painter.setPen(QPen(ink, 3 if self.hasFocus() and place == self.held else 1.5))
                square = QRectF(x - _HANDLE, y - _HANDLE, 2 * _HANDLE, 2 * _HANDLE)
                painter.drawRoundedRect(square, 4, 4)
                if self.is_query[place]:
                    painter.drawText(square.topRight() + QPointF(3, 4), "query")
                else:
                    painter.drawText(square.bottomLeft() + QPointF(-8, 13), "private")
        super().paintEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self.nearest(self.handles, event.position())
        self._dragging = found is not None
        self.held = self.held if found is None else found
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            area = self.area()
            self._move_to(np.array((event.position() - area.topLeft()).toTuple()) / area.width())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _DIRECTIONS:
            self._move_to(self.handles[self.held] + _KEY_STEP * np.array(_DIRECTIONS[event.key()]))
        elif event.key() == Qt.Key.Key_Space:
            self.held = (self.held + 1) % len(self.handles)
            self.update()
        else:
            super().keyPressEvent(event)

    def _move_to(self, point: Points) -> None:
        self.handles[self.held] = point.clip(0, 1)
        self.moved.emit()


class Playground(Dialog):
    def __init__(self, parent: QWidget) -> None:
        content = row(spacing=2 * GAP)
        super().__init__(parent, "The paper's 2-D set", (content, 1))
        self._study = PlaygroundData()
        self.board = Board(self._study)
        self.model = named(QComboBox(), "Model")
        self.model.addItems(MODELS)
        self.use_queries, self.use_private = QCheckBox("Query points"), QCheckBox("Private points")
        self.k = CountSlider(20, 4)
        self.parameters = parameter_sliders()
        self.notes = label(role="faint", wrap=True)
        hint = label(
            "Drag a square, or choose one with Space and move it with the arrows.", "faint", wrap=True
        )
        boxes, sliders = (self.use_queries, self.use_private), (self.k, *self.parameters.values())
        side = column(label("Model", "section"), self.model, *boxes, *sliders, self.notes, STRETCH, hint)
        content.addWidget(panel(side, width=30 * GAP))
        content.addWidget(panel(row(self.board), "card"), 1)
        for box in boxes:
            box.setChecked(True)
            box.toggled.connect(self._solve)
        for signal in (self.board.moved, self.model.currentIndexChanged, self.k.changed):
            signal.connect(self._solve)
        for slider in self.parameters.values():
            slider.changed.connect(self._solve)
        self.resize(900, 660)
        self.board.setFocus()
        self._solve()

    def _solve(self) -> None:
        """Summarize the points again. It takes a millisecond or two, so it needs no thread."""
        board = self.board
        board.in_use = np.where(board.is_query, self.use_queries.isChecked(), self.use_private.isChecked())
        answer = self._study.summarize(
            self.k.slider.value(),
            self.model.currentText(),
            board.handles[board.in_use & board.is_query],
            board.handles[board.in_use & ~board.is_query],
            {name: slider.value for name, slider in self.parameters.items()},
        )
        for name, slider in self.parameters.items():
            slider.follow(answer.roles[name])
        self.notes.setText(" ".join(answer.notes))
        board.set_picks(answer.picks)
