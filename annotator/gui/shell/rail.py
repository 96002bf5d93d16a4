"""The column of workspaces on the left."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QToolButton

from annotator.gui.widgets.basics import clear, column
from annotator.gui.widgets.theme import GAP, icon


class Rail(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons: dict[str, QToolButton] = {}
        self._column = column(margin=GAP // 2, spacing=2)
        self.setLayout(self._column)

    def set_stops(self, stops: Sequence[tuple[str, str]]) -> None:
        """Names with their icons."""
        clear(self._column)
        self.buttons = {}
        for number, (name, icon_name) in enumerate(stops, 1):
            stop = QToolButton()
            stop.setCheckable(True)
            stop.setAutoExclusive(True)
            stop.setToolTip(f"{name} (Ctrl+{number})")
            stop.setText(name)
            stop.setIcon(icon(icon_name))
            stop.setIconSize(QSize(24, 24))
            stop.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            stop.setFixedSize(10 * GAP + 4, 7 * GAP)
            stop.setShortcut(f"Ctrl+{number}")
            stop.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            stop.clicked.connect(lambda _=False, name=name: self.chosen.emit(name))
            self._column.addWidget(stop)
            self.buttons[name] = stop
        self._column.addStretch()
