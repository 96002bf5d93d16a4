"""The application's window: the frame with its menus, start screen, help, and dropped files."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFileOpenEvent
from PySide6.QtWidgets import QApplication

from annotator.exchange import answers
from annotator.gui.runtime.background import dispatcher
from annotator.gui.shell import menus
from annotator.gui.shell.help_dialogs import UnexpectedErrorDialog
from annotator.gui.shell.project_window import ProjectWindow
from annotator.gui.shell.start_screen import StartScreen
from annotator.gui.widgets.dialog import ask
from annotator.gui.widgets.files import dropped_paths
from annotator.gui.widgets.keys import tab_onward
from annotator.gui.workspaces.base import Workspace
from annotator.study.project.people import Role


class MainWindow(ProjectWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.menus = menus.Menus(self)
        self.header.sending.connect(lambda: menus.send_work(self))
        # Queued, since the error may come from another thread, or from the middle of painting.
        dispatcher().unexpected_error.connect(self._show_error, Qt.ConnectionType.QueuedConnection)
        self._begin(None)

    def make_start_screen(self) -> Workspace:
        commands: dict[str, Callable[[ProjectWindow], None]] = {
            "folder": menus.open_folder,
            "demo": menus.open_demo,
            "new": menus.new_project,
            "open": menus.open_project,
            "connect": ProjectWindow.connect_to_server,
        }
        return StartScreen({key: partial(run, self) for key, run in commands.items()}, self.open_location)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return tab_onward(self, forward=forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = dropped_paths(event)
        dropped = [path for path in paths if path.is_dir()]
        session = self.session
        work = [path for path in paths if path.suffix.lower() == answers.SUFFIX]
        if work and session and Role.LEAD in session.person.roles:
            from annotator.gui.dialogs.packets import PacketsDialog

            dialog = PacketsDialog(session, self)
            dialog.open()
            dialog.merge(work)
        elif dropped and session and Role.LEAD in session.person.roles and not self.rail.start_study:
            # Only a study grows by folders. Someone who is just summarizing wants the next album's summary.
            names = ", ".join(f"“{folder.name}”" for folder in dropped)
            ask(
                self,
                f"Add {names} to the project “{session.project.name}”?",
                "Each folder becomes a collection. To open one on its own, close this project first.",
                "Add",
                lambda: session.add_folders(dropped),
            )
        elif len(dropped) > 1:
            self.activity.fail("Drop one folder, or choose New project to bring several together.")
        else:
            self.open_location(str((dropped or paths)[0]))

    def _show_error(self, details: str) -> None:
        """Show an unexpected error, unless one is showing already: an error in painting repeats."""
        if self.isVisible() and self.findChild(UnexpectedErrorDialog) is None:
            UnexpectedErrorDialog(QApplication.activeModalWidget() or self, details).open()


class Application(QApplication):
    def event(self, event: QEvent) -> bool:
        """Open a file that macOS sends as an event, after a double click or a drop on the icon."""
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        for window in self.topLevelWidgets():
            if isinstance(window, MainWindow) and event.file():
                window.open_location(event.file())
        return True
