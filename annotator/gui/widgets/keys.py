"""The keyboard."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QComboBox, QTabBar, QTabWidget, QWidget


def key_sequences(keys: str) -> list[QKeySequence]:
    """From `"Ctrl+Z"`, with `" | "` between alternatives."""
    return [QKeySequence(key) for key in keys.split(" | ")]


def add_key(
    widget: QWidget, keys: str, text: str, call: Callable[[], object], *, repeats: bool = True
) -> QAction:
    """An action that works while the focus is inside `widget`, and that `?` lists while that is visible.

    An empty `text` keeps it off the list. A key that decides something should not repeat while held.
    """
    action = QAction(text, widget)
    action.setShortcuts(key_sequences(keys))
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.setAutoRepeat(repeats)
    action.triggered.connect(lambda: call())
    widget.addAction(action)
    return action


def cycle(choices: QTabBar | QTabWidget | QComboBox) -> None:
    """Go to the next, and from the last to the first."""
    choices.setCurrentIndex((choices.currentIndex() + 1) % choices.count())


def tab_onward(window: QWidget, *, forward: bool) -> bool:
    """Qt's own Tab enters a container at its focus proxy, and so never reaches the controls before that."""
    step = QWidget.nextInFocusChain if forward else QWidget.previousInFocusChain
    start = window.focusWidget() or window
    widget = step(start)
    while widget and widget is not start:
        takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        if takes_tab and widget.isVisible() and widget.isEnabled():
            widget.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
            return True
        widget = step(widget)
    return False
