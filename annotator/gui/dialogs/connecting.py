"""The form that opens a project on a server."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFormLayout, QLineEdit

from annotator.gui.runtime.background import in_background
from annotator.gui.runtime.preferences import recent_projects
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import label
from annotator.gui.widgets.dialogs import Dialog
from annotator.store import server
from annotator.store.project import Project
from annotator.store.server.address import EXAMPLE
from annotator.workflows.project import identity

if TYPE_CHECKING:
    from annotator.gui.shell.main_window import MainWindow

_WIDTH = 560
_ABOUT = (
    "The project's lead gives you the address and a password. Pickset keeps the password only while the "
    "project is open. Leave it empty if ~/.pgpass has it."
)


class ConnectDialog(Dialog):
    def __init__(self, session: Session | None, window: "MainWindow", url: str = "") -> None:
        """Given a `url`, as from the recent list, it tries that at once."""
        form, problem = QFormLayout(), label(role="danger", wrap=True)
        about = label(_ABOUT, "faint", wrap=True)
        super().__init__(window, "Connect to a server", about, form, problem, action="Connect")
        self._window, self.problem = window, problem
        self.url = QLineEdit(url or next(filter(server.is_url, recent_projects()), ""))
        self.url.setPlaceholderText(EXAMPLE)
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        for name, field in (("Address", self.url), ("Password", self.password)):
            field.setAccessibleName(name)
            form.addRow(name, field)
        self._say("")
        (self.password if self.url.text() else self.url).setFocus()
        if url:
            self.accept()

    def accept(self) -> None:
        """Stays open until the server has let this person in."""
        url, password = self.url.text(), self.password.text()

        def connect() -> Project:
            project = server.connect(url, password)
            identity.identify(project)
            return project

        self._say("")
        self.action_button.setEnabled(False)
        self.action_button.setText("Connecting…")
        in_background(self, connect, self._connected, self._say)

    def _connected(self, project: Project) -> None:
        super().accept()
        self._window.footer.dismiss()
        self._window.show_project(project)

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.action_button.setEnabled(True)
        self.action_button.setText("Connect")
        self.password.selectAll()
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
