"""Two small charts that are painted at every slider move, too often for a plotting library."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from annotator.gui.widgets.theme import colours
from annotator.study.wording import SYMBOLS
from annotator.workflows.explore.insights import Curves

_LINE = 18
_Align = Qt.AlignmentFlag
_STROKES = {
    "relevance": Qt.PenStyle.SolidLine,
    "diversity": Qt.PenStyle.DashLine,
    "coverage": Qt.PenStyle.DotLine,
    "closeness to avoided": Qt.PenStyle.DashDotLine,
}


class GainBars(QWidget):
    """What one pick added, by component."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Gain by component")
        self.gains: Mapping[str, float] = {}

    def set_gains(self, gains: Mapping[str, float]) -> None:
        self.gains = gains
        self.setAccessibleDescription(", ".join(f"{name} {gain:.3g}" for name, gain in gains.items()))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        shown = sorted(self.gains.items(), key=lambda pair: -abs(pair[1]))[: self.height() // _LINE]
        if not shown:
            return
        low, high = min(0, *self.gains.values()), max(1e-12, *self.gains.values())
        left = max(self.fontMetrics().horizontalAdvance(name) for name, _ in shown) + 8
        scale = (self.width() - left - 60) / (high - low)
        with QPainter(self) as painter:
            for place, (name, gain) in enumerate(shown):
                line = QRectF(0, place * _LINE, self.width(), _LINE)
                painter.setPen(QColor(theme.text))
                painter.drawText(line, _Align.AlignVCenter, name)
                painter.setPen(QColor(theme.faint))
                painter.drawText(
                    line,
                    _Align.AlignVCenter | _Align.AlignRight,
                    f"{round(gain, 3) + 0.0:+.3f}" if abs(gain) < 100 else f"{gain:+.0f}",
                )
                bar = QRectF(left - low * scale, line.top() + 5, gain * scale, _LINE - 10).normalized()
                painter.fillRect(bar, QColor(theme.accent if gain > 0 else theme.danger))


class CurveChart(QWidget):
    """Qualities in 0–1 across η or ν, with the summary on screen marked."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Curves")
        self.curves: Curves | None = None
        self.now: tuple[float, Mapping[str, float]] = (0.0, {})
        self.placeholder = ""
        self.setMinimumSize(200, 100)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.faint))
            if not (curves := self.curves):
                painter.drawText(self.rect(), _Align.AlignCenter | Qt.TextFlag.TextWordWrap, self.placeholder)
                return
            area = QRectF(self.rect()).adjusted(18, 8, -8, -3 * _LINE - 2)

            def at(value: float, level: float) -> QPointF:
                return QPointF(
                    area.left() + area.width() * value / curves.values[-1],
                    area.bottom() - area.height() * level,
                )

            for level in (0, 1):
                painter.drawText(at(0, level) + QPointF(-16, 4), str(level))
            for value in range(int(curves.values[-1]) + 1):
                painter.drawText(at(value, 0) + QPointF(-3, 15), str(value))
            painter.drawText(at(0.5, 0) + QPointF(-3, 15), SYMBOLS[curves.parameter])
            painter.setPen(QColor(theme.line))
            painter.drawPolyline([at(0, 1), at(0, 0), at(curves.values[-1], 0)])
            value_now, levels_now = self.now
            painter.drawLine(at(value_now, 0), at(value_now, 1))
            inks = (theme.accent, theme.text, theme.faint, theme.danger)
            for place, ((name, stroke), ink) in enumerate(zip(_STROKES.items(), inks, strict=True)):
                if name not in curves.qualities or name not in levels_now:
                    continue
                key = QPointF(place % 2 * self.width() * 0.42, area.bottom() + 28 + place // 2 * _LINE)
                painter.setPen(QPen(QColor(ink), 2, stroke))
                painter.drawPolyline(list(map(at, curves.values, curves.qualities[name])))
                painter.drawLine(key, key + QPointF(18, 0))
                painter.setPen(QPen(QColor(ink), 8, c=Qt.PenCapStyle.RoundCap))
                painter.drawPoint(at(value_now, levels_now[name]))
                painter.drawText(key + QPointF(24, 4), f"{name} {levels_now[name]:.2f}")
