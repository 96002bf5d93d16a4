"""The menus, declared once, so that they, their keys and `?` agree."""

import pkgutil
from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices

from annotator.gui.dialogs.opening import BackupsDialog, NewProjectDialog
from annotator.gui.shell.help_dialogs import HelpDialog, LogDialog, open_manual
from annotator.gui.shell.project_window import ProjectWindow
from annotator.gui.widgets.dialog import QUIT_KEY
from annotator.gui.widgets.files import choose_file, choose_folder
from annotator.gui.widgets.keys import key_sequences
from annotator.study.project.people import Role


class Command(NamedTuple):
    text: str
    key: str
    run: Callable[[ProjectWindow], object]
    needs: Literal["nothing", "project", "file", "lead", "packet"] = "nothing"


def open_folder(window: ProjectWindow) -> None:
    choose_folder(window, "Choose a folder of photos", lambda folder: window.open_location(str(folder)))


def open_project(window: ProjectWindow) -> None:
    choose_file(
        window, "Open a project", "Pickset projects (*.pickset)", lambda file: window.open_location(str(file))
    )


def new_project(window: ProjectWindow) -> None:
    NewProjectDialog(window, partial(window.show_project, label=True)).open()


def open_demo(window: ProjectWindow) -> None:
    from annotator.workflows.demo import demo

    window.open_in_background(demo.open_demo)


def _new_from_dataset(window: ProjectWindow) -> None:
    from annotator.gui.dialogs.importing import choose_dataset

    choose_dataset(window, window.open_location)


def _restore_backup(window: ProjectWindow) -> None:
    BackupsDialog(window, window.open_in_background).open()


def _show_project_file(window: ProjectWindow) -> None:
    """Show the file in the file manager. A dropped folder's project is otherwise hard to find."""
    if file := window.open_session.project.file:
        window.activity.notify(f"This project is {file}")
        QDesktopServices.openUrl(QUrl.fromLocalFile(file.parent))


def _add_folder(window: ProjectWindow) -> None:
    choose_folder(window, "Add a folder of photos", lambda folder: window.open_session.add_folders([folder]))


def show_help(window: ProjectWindow) -> None:
    general = [action for action in window.header.menu_bar.findChildren(QAction) if action.isEnabled()]
    HelpDialog(window.current_name, window.workspace, general, window).open()


def _dialog(name: str) -> Callable[[ProjectWindow], None]:
    """Make a command that imports `module:name`, calls it, and opens the dialog that it returns."""

    def open_it(window: ProjectWindow) -> None:
        if dialog := pkgutil.resolve_name(f"annotator.gui.dialogs.{name}")(window.session, window):
            dialog.open()

    return open_it


send_work = _dialog("sending:send_work")


MENUS = {
    "&File": (
        Command("Open a folder…", "Ctrl+Shift+O", open_folder),
        Command("Open a project or packet…", "Ctrl+O", open_project),
        Command("Connect to a server…", "Ctrl+Shift+T", ProjectWindow.connect_to_server),
        Command("New project…", "Ctrl+N", new_project),
        Command("New project from a data set…", "Ctrl+Shift+N", _new_from_dataset),
        Command("Open the demo", "Ctrl+Shift+D", open_demo),
        Command("Restore a backup…", "Ctrl+Shift+B", _restore_backup),
        None,
        Command("Import…", "Ctrl+Shift+G", _dialog("importing:ImportDialog"), "project"),
        Command("Export…", "Ctrl+Shift+E", _dialog("exporting:ExportDialog"), "lead"),
        None,
        Command("Models…", "Ctrl+M", _dialog("models:ModelsDialog")),
        None,
        Command("Show the project file", "Ctrl+Shift+F", _show_project_file, "file"),
        Command("Close the project", "Ctrl+W", lambda window: window.close_project(), "project"),
        Command("Quit", QUIT_KEY, lambda window: window.close()),
    ),
    "&Project": (
        Command("Add a folder…", "Ctrl+Shift+A", _add_folder, "lead"),
        Command("Label new photos", "Ctrl+L", lambda window: window.open_session.label_photos(), "lead"),
        Command("Relink this collection…", "Ctrl+Shift+L", lambda window: window.header.relink(), "project"),
        Command("Skipped files", "Ctrl+Shift+K", _dialog("skipped_files:show_skipped_files"), "project"),
        Command("Concepts and tags…", "Ctrl+Shift+V", _dialog("concepts:ConceptsDialog"), "lead"),
        Command("Withdraw or reinstate…", "Ctrl+Shift+X", _dialog("withdrawing:WithdrawalDialog"), "lead"),
        None,
        Command("Packets…", "Ctrl+Shift+P", _dialog("packets:PacketsDialog"), "lead"),
        Command("Send my work…", "Ctrl+Shift+W", send_work, "packet"),
        None,
        Command("Next collection", "Ctrl+]", lambda window: window.header.step_collection(1), "project"),
        Command("Previous collection", "Ctrl+[", lambda window: window.header.step_collection(-1), "project"),
        Command("Cancel or dismiss", "Ctrl+.", lambda window: window.footer.stop()),
    ),
    "&Help": (
        Command("Instructions and keys", "? | F1", show_help),
        Command("Manual", "Shift+F1", lambda window: open_manual(window.activity)),
        Command("Show the log", "Ctrl+F1", lambda window: LogDialog(window).open()),
    ),
}


class Menus:
    def __init__(self, window: ProjectWindow) -> None:
        self._window = window
        self.actions: dict[Command, QAction] = {}
        for title, commands in MENUS.items():
            menu = window.header.menu_bar.addMenu(title)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                    continue
                action = self.actions[command] = menu.addAction(command.text)
                action.setShortcuts(key_sequences(command.key))
                action.triggered.connect(partial(self._run, command))
        window.session_changed.connect(self._follow_session)

    def _follow_session(self) -> None:
        session = self._window.session
        allowed = {
            "nothing": True,
            "project": bool(session),
            "file": bool(session and session.project.file),
            "packet": bool(session and session.is_packet),
            "lead": bool(session and Role.LEAD in session.person.roles),
        }
        for command, action in self.actions.items():
            action.setEnabled(allowed[command.needs])

    def _run(self, command: Command, checked: bool = False) -> None:
        command.run(self._window)
