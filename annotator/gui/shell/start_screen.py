"""The window with no project open."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from annotator.errors import is_volunteer_app
from annotator.folders import data_folder
from annotator.gui.runtime.preferences import recent_projects
from annotator.gui.widgets.basics import STRETCH, button, column, label, named, panel, row, tooltip
from annotator.gui.widgets.theme import GAP, icon
from annotator.gui.workspaces.base import Workspace


class StartScreen(Workspace):
    def __init__(
        self, actions: dict[str, Callable[[], object]], open_recent: Callable[[str], object]
    ) -> None:
        """`actions` maps "folder", "demo", "new", "open" and "connect" to what each button does."""
        super().__init__()
        connect = button("Connect…", actions["connect"], tip="To a team's server (Ctrl+Shift+T)")
        self.demo = button("Try the demo", actions["demo"], tip="Ctrl+Shift+D")
        if is_volunteer_app():
            heading = "Drop your packet here"
            about = "It is the .pickset file that your lead sent. If they sent an address, choose Connect."
            self.choose = button("Open a packet…", actions["open"], primary=True, tip="Ctrl+O")
            choices, others = [self.choose, connect, self.demo], []
        else:
            heading = "Drop a folder of photos here"
            about = "Pickset labels them on this computer and shows a summary. It never changes a photo."
            self.choose = button("Choose a folder…", actions["folder"], primary=True, tip="Ctrl+Shift+O")
            choices = [self.choose, self.demo]
            others = [
                button("New project…", actions["new"], tip="Ctrl+N"),
                button("Open a project or packet…", actions["open"], tip="Ctrl+O"),
                connect,
            ]
        self.choose.setAutoDefault(True)
        picture = label()
        picture.setPixmap(icon("image-multiple-outline").pixmap(64, 64))
        invitation = (picture, label(heading, "heading"), label(about, "faint", wrap=True))
        for each in invitation:
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        drop = column(*invitation, row(STRETCH, *choices, STRETCH), margin=4 * GAP, spacing=2 * GAP)
        self.recent = named(QListWidget(), "Recent projects")
        self.recent.setMaximumHeight(24 * GAP)
        self.recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recent.itemActivated.connect(lambda item: open_recent(item.data(Qt.ItemDataRole.UserRole)))
        self._recent_heading = label("Recent projects", "section")
        projects = row(self._recent_heading, STRETCH, *others)
        middle = panel(
            column(
                STRETCH,
                label("Pickset", "title"),
                panel(drop, "card"),
                projects,
                self.recent,
                STRETCH,
                spacing=2 * GAP,
            )
        )
        middle.setFixedWidth(76 * GAP)
        self.setLayout(row(STRETCH, middle, STRETCH, margin=GAP))
        self.setFocusProxy(self.choose)

    def showEvent(self, event: QShowEvent) -> None:
        self.recent.clear()
        for location in recent_projects():
            # The project of a dropped folder lies in Pickset's own folder, which the user never chose.
            is_for_folder = Path(location).is_relative_to(data_folder("projects"))
            text = Path(location).stem if is_for_folder else f"{Path(location).stem}      {location}"
            item = QListWidgetItem(icon("folder-image"), text, self.recent)
            item.setData(Qt.ItemDataRole.UserRole, location)
            item.setToolTip(tooltip(location))
        self.recent.setVisible(self.recent.count() > 0)
        self._recent_heading.setVisible(self.recent.count() > 0)
