"""Correct: loads the annotator's desk, stores each step, and holds the two panes."""

from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabBar

from annotator.gui.dialogs.sending import send_work
from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.preferences import preferences
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, column, icon_button, label, named, row
from annotator.gui.widgets.briefing import Briefing
from annotator.gui.widgets.guidance import Banner, EmptyState
from annotator.gui.widgets.guidance import Step as NextStep
from annotator.gui.widgets.keys import add_key, cycle
from annotator.gui.widgets.pages import Pages
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import ProjectWorkspace
from annotator.gui.workspaces.correct.concept_pane import ConceptPane
from annotator.gui.workspaces.correct.pane import Pane
from annotator.gui.workspaces.correct.photo_pane import PhotoPane
from annotator.study.people import Role
from annotator.workflows.labels.correcting import Desk, Step, StepWrite


class CorrectWorkspace(ProjectWorkspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.desk: Desk | None = None
        self._desks: dict[int, Desk] = {}
        """By collection, for their histories."""
        self._unannounced = False
        self._loading: Latest[Desk] = Latest(
            self, self._show_desk, lambda message: self.say_unread(self.empty, message)
        )
        self.by_photo, self.by_concept, self.empty = PhotoPane(session), ConceptPane(session), EmptyState()
        self._panes: tuple[Pane, ...] = (self.by_photo, self.by_concept)
        self._pages = Pages(self, self.empty, *self._panes)
        self.tabs = named(QTabBar(drawBase=False), "Way of correcting")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.addTab("By photo")
        self.tabs.addTab("By concept")
        self.tabs.setToolTip("Ctrl+G")
        self.progress, self.briefing, self.finished = label(role="faint"), Briefing(session), Banner()
        undo, redo = partial(self._travel, Desk.undo, "undo"), partial(self._travel, Desk.redo, "redo")
        tools = icon_button("undo", "Undo (Ctrl+Z)", undo), icon_button("redo", "Redo (Ctrl+Shift+Z)", redo)
        bar = row(self.tabs, STRETCH, self.progress, *tools)
        top = column(bar, self.briefing, self.finished, margin=(GAP, 0, GAP, GAP // 2))
        self.setLayout(column(top, (self._pages, 1), spacing=0))
        for pane in self._panes:
            pane.stepped.connect(self._take)
        self.tabs.currentChanged.connect(self._show_page)
        add_key(self, "Ctrl+Z", "Undo", undo)
        add_key(self, "Ctrl+Shift+Z | Ctrl+Y", "Redo", redo)
        add_key(self, "Ctrl+G", "By photo or by concept", lambda: cycle(self.tabs))
        add_key(self, "Escape", "", self._escape)

    def bring_up(self, subject: str) -> None:
        """The by-concept grid, for the concept with exactly this name."""
        self.by_concept.choose(subject)
        self.tabs.setCurrentIndex(self._panes.index(self.by_concept))

    def instructions(self) -> str:
        return self.briefing.instructions

    def refresh(self) -> None:
        session = self.session
        if self.desk and self.desk.collection.id != session.collection.id:
            self._put_desk_away()
        self._loading.request(partial(Desk, session.project, session.person, session.collection))

    def leave(self) -> None:
        if self.desk and (photo := self.by_photo.photo):
            preferences().setValue(self._place_key(self.desk), photo.id)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._unannounced:
            self._unannounced = False
            announce = partial(self.session.announce_change, self)
            announce()
            if self.session.writes.unsaved:
                self.session.writes.when_stored(announce)

    def _place_key(self, desk: Desk) -> str:
        return f"place/{quote(desk.project.location, safe='')}/{desk.person.id}/{desk.collection.id}"

    def _show_desk(self, desk: Desk) -> None:
        if earlier := self._desks.get(desk.collection.id):
            desk.carry_on_from(earlier)
        is_opening = self.desk is None
        self.desk = self._desks[desk.collection.id] = desk
        for pane in self._panes:
            pane.set_desk(desk)
        if is_opening and (place := preferences().value(self._place_key(desk), type=int)):
            # Forgotten, so that after a crash the last confirmed photo says where to go on.
            preferences().remove(self._place_key(desk))
            self.by_photo.viewer.go_to(desk.position_of.get(int(str(place))))
        self.empty.say(
            f"You have no photos in “{desk.collection.name}”",
            "The lead shares them out among the annotators.",
            self._next_step(),
        )
        self.briefing.set_instructions(desk.instructions)
        self._show_page()
        self._show_progress(desk)

    def _put_desk_away(self) -> None:
        self.leave()
        self.desk = None
        self.empty.say("")
        self.progress.clear()
        self.finished.hide()
        self._show_page()

    def _show_page(self) -> None:
        self._pages.turn_to(
            self._panes[self.tabs.currentIndex()] if self.desk and self.desk.photos else self.empty
        )

    def _show_progress(self, desk: Desk) -> None:
        done, total = len(desk.confirmed), len(desk.photos)
        self.progress.setText(f"{done:,} of {total:,} confirmed" if total else "")
        if 0 < done == total:
            self.finished.say(
                f"You have confirmed all your photos in “{desk.collection.name}”.", self._next_step()
            )
        else:
            self.finished.hide()

    def _next_step(self) -> NextStep:
        session = self.session
        following = session.collections[session.collections.index(session.collection) + 1 :]
        if following:
            return "Next collection (Ctrl+])", partial(session.choose_collection, following[0])
        if Role.LEAD in session.person.roles:
            return "See what is next", partial(session.show_workspace, "Overview")
        if session.is_packet:
            return "Send my work", partial(send_work, session, self)
        return "Look for new photos", session.reload

    def _escape(self) -> None:
        self.briefing.dismiss()
        self.setFocus()

    def _take(self, step: Step) -> None:
        if self.desk:
            self.desk.do(step)
            self._store(self.desk, step)

    def _travel(self, move: Callable[[Desk], Step | None], verb: str) -> None:
        if not (self.desk and (step := move(self.desk))):
            self.session.activity.notify(f"There is nothing to {verb}.")
            return
        self._store(self.desk, step)
        pane = self.by_concept if step.concept else self.by_photo
        self.tabs.setCurrentIndex(self._panes.index(pane))
        pane.show_step(step)

    def _store(self, desk: Desk, step: Step) -> None:
        self._unannounced = True
        self.session.writes.submit(StepWrite(desk.project, step), on_refused=self._forget_edits)
        self._show_progress(desk)
        if self.by_photo.adviser:
            self.by_photo.adviser.learn_in_next_pause()

    def _forget_edits(self) -> None:
        """An edit was turned down for good, so the screen must go back to what is stored."""
        if self._desks:
            self._desks.clear()
            self._put_desk_away()
            self.session.writes.when_stored(self.refresh)
