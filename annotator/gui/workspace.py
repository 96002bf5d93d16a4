"""What every screen of the rail is built on."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from annotator.gui.session import Session
from annotator.gui.widgets.guidance import EmptyState


def key_sequences(keys: str) -> list[QKeySequence]:
    """From `"Ctrl+Z"`, with `" | "` between alternatives."""
    return [QKeySequence(key) for key in keys.split(" | ")]


def add_key(widget: QWidget, keys: str, text: str, call: Callable[[], object]) -> QAction:
    """An action that works while the focus is inside `widget`, and that `?` lists while that is visible.

    An empty `text` keeps it off the list.
    """
    action = QAction(text, widget)
    action.setShortcuts(key_sequences(keys))
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.triggered.connect(lambda: call())
    widget.addAction(action)
    return action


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


class Workspace(QWidget):
    """Gets the focus when shown, so name the widget that should have it with `setFocusProxy`."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def instructions(self) -> str:
        """Plain text that `?` shows above the keys."""
        return ""

    def leave(self) -> None:
        """Called before the project closes: submit whatever is not yet stored."""


class ProjectWorkspace(Workspace):
    """A workspace that follows a project."""

    follows_others = False
    """Whether others' work may refresh it at any time: only where nobody can be in mid-edit."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._stale = True
        session.changed.connect(self._mark_stale)
        session.collection_chosen.connect(self._mark_stale)
        session.changed_elsewhere.connect(self._catch_up)

    def refresh(self) -> None:
        """Read the project again, in the background. Called only while visible, and only after a change."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._stale = False
            self.refresh()

    def _catch_up(self) -> None:
        self._stale = True
        if self.follows_others or any(empty.isVisible() for empty in self.findChildren(EmptyState)):
            self._mark_stale()

    def _mark_stale(self, source: QObject | None = None) -> None:
        if source is self:
            return
        self._stale = not self.isVisible()
        if self.isVisible():
            self.refresh()
