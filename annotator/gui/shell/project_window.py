"""The window's frame: it opens and closes projects, and shows one workspace at a time."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from annotator.gui.dialogs.opening import ConnectDialog
from annotator.gui.runtime.activity import Activity
from annotator.gui.runtime.preferences import recent_projects, remember_project
from annotator.gui.runtime.session import Session
from annotator.gui.shell.frame import Footer, Header, Rail
from annotator.gui.shell.workspace_registry import WORKSPACES
from annotator.gui.widgets.basics import column, panel, row
from annotator.gui.widgets.dialog import ask
from annotator.gui.workspaces.base import Workspace
from annotator.progress import Progress
from annotator.store import packets
from annotator.store.project import Project
from annotator.store.server import is_url
from annotator.study.project.people import Person, Role
from annotator.study.wording import counted
from annotator.workflows.project import identity, projects

START, EXPLORE = "Start", "Explore"


class ProjectWindow(QMainWindow):
    session_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.session: Session | None = None
        self.activity = Activity(self)
        self.rail = Rail()
        self.header: Header = Header(self.activity)
        self.footer: Footer = Footer(self.activity)
        self._stack = QStackedWidget()
        self._workspaces: dict[str, Workspace] = {}
        self.current_name = START
        middle = row(self.rail, (column(self.header.moved, (self._stack, 1), spacing=0), 1), spacing=0)
        self.setCentralWidget(panel(column(self.header, (middle, 1), self.footer, spacing=0)))
        self.rail.chosen.connect(self.show_workspace)
        self.rail.study_requested.connect(lambda: self._start_study("Overview"))
        self.header.person_chosen.connect(self.work_as)
        self.resize(1280, 720)

    def make_start_screen(self) -> Workspace:
        raise NotImplementedError

    @property
    def open_session(self) -> Session:
        assert self.session
        return self.session

    @property
    def workspace(self) -> Workspace:
        return self._workspaces[self.current_name]

    def open_location(self, location: str) -> None:
        """Open a project, a packet or a server, or label a folder of photos and open that."""
        if is_url(location):  # a remembered URL holds no password, so there may be one to ask for
            self.connect_to_server(location)
            return
        recent = list(recent_projects())

        def open_it() -> Project:
            project = projects.open_project(location)
            if packets.address(project) is None:
                return project
            from annotator.workflows.team.packets.receiving import continue_in_own_copy

            copy = continue_in_own_copy(project, recent)
            if copy is not project:
                self.activity.notify(f"This packet is now part of your earlier one, {copy.location}.")
            return copy

        self.open_in_background(open_it, label=Path(location).is_dir())

    def connect_to_server(self, url: str = "") -> None:
        self.activity.dismiss()
        ConnectDialog(self, self.show_project, url).open()

    def open_in_background(self, opener: Callable[[], Project], *, label: bool = False) -> None:
        def open_project(progress: Progress) -> Project:
            # Importing SciPy on the window's thread would freeze it for a quarter of a second.
            next(entry for entry in WORKSPACES if entry.name == EXPLORE).load()
            return opener()

        self.activity.dismiss()
        self.activity.run_job(self, "Opening", open_project, partial(self.show_project, label=label))

    def show_project(self, project: Project, person: Person | None = None, *, label: bool = False) -> None:
        """Show an open project, and close it later. `person` defaults to whoever last worked in it here."""

        def begin() -> None:
            people = identity.selectable_people(project)
            last = recent_projects().get(project.location)
            chosen = person or next((each for each in people if each.name == last), people[0])
            session = Session(project, chosen, self.activity, self)
            if label:
                session.label_photos()
            else:
                session.check_folders()
            self._begin(session)

        self._end_session(begin)

    def work_as(self, person: Person) -> None:
        before, shown = self.open_session, self.current_name

        def begin() -> None:
            session = Session(before.project, person, self.activity, self)
            session.collection = before.collection
            self._begin(session, shown if person.id == before.person.id else None)

        if person != before.person:
            self._end_session(begin)

    def close_project(self) -> None:
        self._end_session(lambda: None)

    def show_workspace(self, name: str, subject: str = "") -> None:
        if name not in self.rail.buttons:
            if self.rail.start_study:
                self._start_study(name, subject)
            return
        if name not in self._workspaces:
            self._workspaces[name] = self._make(name)
            self._stack.addWidget(self._workspaces[name])
        self.current_name = name
        self.rail.buttons[name].setChecked(True)
        self._stack.setCurrentWidget(self.workspace)
        self.workspace.setFocus()
        if subject:
            self.workspace.go_to_subject(subject)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session:
            event.ignore()
            self._end_session(lambda: QTimer.singleShot(0, self, self.close))
        else:
            self.activity.stop_jobs()

    def _make(self, name: str) -> Workspace:
        if name == START:
            return self.make_start_screen()
        entry = next(entry for entry in WORKSPACES if entry.name == name)
        return entry.load()(self.session if entry.needs_project else self.activity)

    def _begin(self, session: Session | None, shown: str | None = None) -> None:
        self._discard_workspaces()
        self.session = session
        self.header.follow(session)
        self.footer.watch(session.writes if session else None)
        self.session_changed.emit()
        if session is None:
            self.setWindowTitle("Pickset")
            self.rail.set_workspaces(
                [(START, "home-outline"), *((s.name, s.icon) for s in WORKSPACES if not s.needs_project)]
            )
            self.show_workspace(START)
            return
        remember_project(session.project.location, session.person.name)
        self.setWindowTitle(f"{session.project.name} – Pickset")
        self._fill_rail(session)
        session.workspace_requested.connect(self.show_workspace)
        first = EXPLORE if session.person.roles == set(Role) else next(iter(self.rail.buttons))
        self.show_workspace(shown if shown in self.rail.buttons else first)

    def _fill_rail(self, session: Session) -> None:
        album_only = projects.is_album_only(session.project)
        entries = [
            (entry.name, entry.icon)
            for entry in WORKSPACES
            if entry.role in session.person.roles and not (album_only and entry.for_study)
        ]
        self.rail.set_workspaces(entries, offers_study=album_only)

    def _start_study(self, workspace: str, subject: str = "") -> None:
        session = self.open_session

        def show() -> None:
            self._fill_rail(session)
            self.show_workspace(workspace, subject)

        session.writes.submit(partial(projects.start_study, session.project), show)

    def _end_session(self, then: Callable[[], object]) -> None:
        """Store the unsaved edits and return to the start screen. If storing fails, ask the user."""
        session = self.session

        def close_session() -> None:
            if session:
                self.activity.stop_jobs()
                self._begin(None)
                session.close()
            then()

        for workspace in self._workspaces.values():
            workspace.leave()
        if session is None or session.writes.flush():
            close_session()
        elif session.writes.save_waiting_to_disk():
            question = f"{counted(session.writes.unsaved, 'edit')} could not be saved yet."
            later = "This computer keeps them, and saves them when you next open the project here."
            ask(self, question, f"{session.writes.failure} {later}", "Keep them and go on", close_session)
        else:
            question = f"{counted(session.writes.unsaved, 'edit')} could not be saved."
            ask(self, question, session.writes.failure, "Discard and go on", close_session)

    def _discard_workspaces(self) -> None:
        # Hidden first, or each would be shown, and start to load, as the one above it goes.
        self._stack.hide()
        while self._workspaces:
            workspace = self._workspaces.popitem()[1]
            self._stack.removeWidget(workspace)
            workspace.deleteLater()
        self._stack.show()
