"""Make labels, buttons and layouts in Pickset's style. None of them reads users' text as markup."""

import html
from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QStackedLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from annotator.gui.widgets.theme import GAP, icon

STRETCH = None
"""In `row` and `column`, an empty space that grows."""
LayoutItem = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
_Margin = int | tuple[int, int, int, int]
"""One margin for all sides, or left, top, right and bottom."""
_Box = TypeVar("_Box", bound=QBoxLayout)
_Widget = TypeVar("_Widget", bound=QWidget)


def named(widget: _Widget, name: str) -> _Widget:
    """Give the widget the name that a screen reader says, and return it."""
    widget.setAccessibleName(name)
    return widget


def label(
    text: str = "",
    role: Literal["", "title", "heading", "section", "faint", "danger"] = "",
    *,
    wrap: bool = False,
) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def shrinkable(text: QLabel) -> QLabel:
    """Make a label take the width that it is given, so that a long text cannot widen the window."""
    text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return text


def tooltip(text: str) -> str:
    """Escape text for a tooltip, which Qt reads as HTML whenever it looks like HTML."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def literal(text: str) -> str:
    """Escape text for a button, tab or menu, where `&` marks a shortcut."""
    return text.replace("&", "&&")


def button(text: str, call: Callable[[], object], *, primary: bool = False, tip: str = "") -> QPushButton:
    made = QPushButton(literal(text), autoDefault=False)
    made.setToolTip(tooltip(tip))
    made.setProperty("role", "primary" if primary else "")
    made.clicked.connect(lambda: call())
    return made


def icon_button(icon_name: str, name: str, call: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setToolTip(tooltip(name))
    made.setAccessibleName(name)
    made.setIcon(icon(icon_name))
    made.clicked.connect(lambda: call())
    return made


def text_box(name: str, text: str = "") -> QPlainTextEdit:
    """Make a read-only box for several lines of text."""
    return named(QPlainTextEdit(text, readOnly=True, tabChangesFocus=True), name)


def row(*items: LayoutItem, margin: _Margin = 0, spacing: int = GAP) -> QHBoxLayout:
    """Lay items out from left to right. An item may be `(widget, stretch)`."""
    return _fill(QHBoxLayout(), items, margin, spacing)


def column(*items: LayoutItem, margin: _Margin = 0, spacing: int = GAP) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, margin, spacing)


def panel(layout: QLayout, role: Literal["", "card", "banner"] = "", *, width: int = 0) -> QFrame:
    made = QFrame()
    if width:
        made.setFixedWidth(width)
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def clear(layout: QLayout) -> None:
    """Delete the layout's widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _fill(layout: _Box, items: tuple[LayoutItem, ...], margin: _Margin, spacing: int) -> _Box:
    layout.setContentsMargins(*(margin if isinstance(margin, tuple) else (margin, margin, margin, margin)))
    layout.setSpacing(spacing)
    for item in items:
        child, stretch = item if isinstance(item, tuple) else (item, 0)
        if child is None:
            layout.addStretch(1)
        elif isinstance(child, QWidget):
            layout.addWidget(child, stretch)
        else:
            layout.addLayout(child, stretch)
    return layout


class Pages(QStackedLayout):
    """A stack of pages. When `owner` gets the focus, it passes to the page in view."""

    def __init__(self, owner: QWidget, *pages: QWidget) -> None:
        super().__init__()
        self._owner = owner
        for page in pages:
            self.addWidget(page)

    def show_page(self, page: QWidget, *, take_focus: bool = True) -> None:
        """Show the page, and give it the focus unless the owner is hidden."""
        if self._owner.focusProxy() is not page:
            self.setCurrentWidget(page)
            self._owner.setFocusProxy(page)
            if take_focus and self._owner.isVisible():
                self._owner.setFocus()
