"""The base classes of the workspaces."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.guidance import EmptyState


class Workspace(QWidget):
    """One screen of the rail. It gets the focus when shown, and passes it to its `setFocusProxy` widget."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def instructions(self) -> str:
        """Plain text that `?` shows above the keys."""
        return ""

    def go_to_subject(self, subject: str) -> None:
        """Go to a place within this workspace, such as a concept or a tab, that another one links to."""

    def leave(self) -> None:
        """Called before the project closes: submit whatever is not yet stored."""


class ProjectWorkspace(Workspace):
    """A workspace that shows a project, and reads it again when it changes."""

    follows_others = False
    """Whether it refreshes as soon as others change the project. Set it only where nobody edits."""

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

    def show_read_error(self, empty: EmptyState, message: str) -> None:
        """Report that `refresh` failed: in the empty state if that is showing, or else in the footer."""
        if empty.isVisible():
            empty.say("The project could not be read", message, ("Try again", self.refresh))
        else:
            self.session.activity.fail(message)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._stale = False
            self.refresh()

    def is_idle(self) -> bool:
        """Whether the person has nothing to do here."""
        return any(empty.isVisible() for empty in self.findChildren(EmptyState))

    def catch_up_if_idle(self) -> None:
        """Show other people's changes now, unless that would interrupt the user."""
        if self._stale and (self.follows_others or self.is_idle()):
            self._mark_stale()

    def _catch_up(self) -> None:
        self._stale = True
        self.catch_up_if_idle()

    def _mark_stale(self, source: QObject | None = None) -> None:
        if source is self:
            return
        self._stale = not self.isVisible()
        if self.isVisible():
            self.refresh()
