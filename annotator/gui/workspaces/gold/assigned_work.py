"""What Pick and Verify share: a person's assigned work, one collection at a time."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, Generic, TypeVar

from PySide6.QtWidgets import QWidget

from annotator.gui.dialogs.sending import send_work
from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import Pages
from annotator.gui.widgets.guidance import Banner, Briefing, ButtonAction, EmptyState
from annotator.gui.widgets.keys import add_key
from annotator.gui.workspaces.base import ProjectWorkspace
from annotator.store.project import Project
from annotator.study.project.people import Person, Role
from annotator.study.project.photos import Collection
from annotator.workflows.project.instructions import instructions

Work = TypeVar("Work")
Reader = Callable[[Project, Person, Collection], Work]


class AssignedWorkspace(ProjectWorkspace, Generic[Work]):
    role: ClassVar[Role]

    def __init__(self, session: Session, read: Reader[Work], is_open: Reader[bool]) -> None:
        super().__init__(session)
        self.content, self.empty, self.finished = QWidget(), EmptyState(), Banner()
        self.briefing = Briefing(session)
        self.collection: Collection | None = None
        """The collection on the screen."""
        self._read, self._is_open = read, is_open
        self.pages = Pages(self, self.empty, self.content)
        self.setLayout(self.pages)
        self._reading: Latest[tuple[Collection, Work, str]] = Latest(
            self, self._arrived, partial(self.show_read_error, self.empty)
        )
        self._looking: Latest[Collection | None] = Latest(self, self._offer, session.activity.fail)
        self._onward: ButtonAction | None = None
        self._ending: tuple[str, str, ButtonAction | None] | None = None
        self._resuming = Role.LEAD not in session.person.roles
        add_key(
            self,
            "G",
            "Go on to the next collection that has work",
            lambda: self._onward and self._onward[1](),
        )

    def instructions(self) -> str:
        return self.briefing.instructions

    def refresh(self) -> None:
        project, person, collection = self.session.project, self.session.person, self.session.collection

        def read() -> tuple[Collection, Work, str]:
            return collection, self._read(project, person, collection), instructions(project, self.role)

        self._reading.request(read)

    def show_work(self, work: Work, *, same_collection: bool) -> None:
        raise NotImplementedError

    def forget_edits(self) -> None:
        """Go back to what is stored, after an edit was refused."""
        self.collection = None
        self.empty.say("")
        self.pages.show_page(self.empty)
        self.session.writes.when_stored(self.refresh)

    def is_idle(self) -> bool:
        return self._ending is not None or super().is_idle()

    def hide_finished(self) -> None:
        """Hide the banner that says the work is finished."""
        self._ending = self._onward = None
        self._resuming = False
        self.finished.say("")

    def show_finished(self, heading: str, detail: str, step: ButtonAction | None = None) -> None:
        """Say that nothing is left here, and offer the next collection that has work, or else `step`."""
        if self._ending and self._ending[:2] == (heading, detail):
            return
        self._ending = heading, detail, step
        self._offer(None)
        session = self.session
        session.writes.when_stored(self.catch_up_if_idle)
        project, person, at = session.project, session.person, session.collections.index(session.collection)
        others = session.collections[at + 1 :] + session.collections[:at]

        def look() -> Collection | None:
            return next((each for each in others if self._is_open(project, person, each)), None)

        if others:
            self._looking.request(look)

    def store(self, write: Callable[[], object], *, announce: bool = True) -> None:
        session = self.session
        stored = partial(session.announce_change, self) if announce else None
        session.writes.submit(write, stored, self.forget_edits)

    def step_to(self, name: str, role: Role, text: str) -> ButtonAction | None:
        """A button that leads to another workspace, if the person has that role."""
        return (
            (text, lambda: self.session.show_workspace(name)) if role in self.session.person.roles else None
        )

    def _arrived(self, found: tuple[Collection, Work, str]) -> None:
        collection, work, briefing = found
        same = self.collection is not None and self.collection.id == collection.id
        self.collection, self._ending = collection, None
        self.briefing.set_instructions(briefing)
        self.show_work(work, same_collection=same)

    def _offer(self, elsewhere: Collection | None) -> None:
        if self._ending is None:
            return
        heading, detail, self._onward = self._ending
        if elsewhere:
            self._onward = f"Go on with {elsewhere.name}", lambda: self.session.choose_collection(elsewhere)
            detail = "Another collection has work for you."
            if self._resuming:
                self._resuming = False
                self.session.choose_collection(elsewhere)
        elif self.session.is_packet and not self._onward:
            self._onward = "Send my work", lambda: send_work(self.session, self)
            detail = "More work may come in another packet."
        step = self._onward and (f"{self._onward[0]} (G)", self._onward[1])
        self.empty.say(heading, detail, step)
        self.finished.say(f"{heading}. {detail}", *([step] if step else []))
