"""The form that opens a project on a server."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from annotator.gui.runtime.preferences import recent_projects
from annotator.gui.widgets.basics import label, named
from annotator.gui.widgets.dialog import Form
from annotator.progress import Progress
from annotator.store import server
from annotator.store.project import Project
from annotator.store.server.address import EXAMPLE
from annotator.workflows.project import identity

_ABOUT = (
    "The project's lead gives you the address and a password. Pickset keeps the password only while the "
    "project is open. Leave it empty if ~/.pgpass has it."
)


class ConnectDialog(Form):
    def __init__(self, parent: QWidget, then: Callable[[Project], object], url: str = "") -> None:
        """Given a `url`, as from the recent list, it tries that at once."""
        form = QFormLayout()
        super().__init__(
            parent, "Connect to a server", label(_ABOUT, "faint", wrap=True), form, action="Connect"
        )
        self._then = then
        self.url = QLineEdit(
            url or next(filter(server.is_url, recent_projects()), ""), placeholderText=EXAMPLE
        )
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        for name, field in (("Address", self.url), ("Password", self.password)):
            form.addRow(name, named(field, name))
        self.setMinimumWidth(560)
        (self.password if self.url.text() else self.url).setFocus()
        if url:
            self.submit()

    def submit(self) -> None:
        url, password = self.url.text(), self.password.text()

        def connect(progress: Progress) -> Project:
            project = server.connect(url, password)
            identity.identify(project)
            return project

        self.password.selectAll()
        self.run_and_close("Connecting", connect, self._then)
