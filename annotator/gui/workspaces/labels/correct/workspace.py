"""The Correct screen: it loads the annotator's session, stores each step, and holds the panes."""

from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPushButton, QTabBar, QWidget

from annotator.gui.dialogs.sending import send_work
from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.preferences import preferences
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, Pages, column, icon_button, label, named, row
from annotator.gui.widgets.guidance import Banner, Briefing, ButtonAction, EmptyState
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import ProjectWorkspace
from annotator.gui.workspaces.labels.correct.concept_pane import ConceptPane
from annotator.gui.workspaces.labels.correct.pane import Pane
from annotator.gui.workspaces.labels.correct.photo_pane import PhotoPane
from annotator.gui.workspaces.labels.correct.questions_pane import QuestionsPane
from annotator.gui.workspaces.labels.correct.viewer import Viewer
from annotator.study.labels.lean import PHOTOS_BETWEEN_REFRESHES
from annotator.study.project.people import Role
from annotator.study.wording import counted
from annotator.workflows.labels.correcting import CorrectionSession, Step, storing_step

_QUESTIONS = 2


class FlagAnswers(QPushButton):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self._viewer = viewer
        self._positions: list[int] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(self.go_to_next)
        self.hide()

    def set_answers(self, corrections: CorrectionSession) -> None:
        places = corrections.position_of
        self._positions = sorted(places[image_id] for image_id in corrections.answers if image_id in places)
        self.setText(f"The lead answered {counted(len(self._positions), 'flag')} (Ctrl+J)")
        self.setVisible(bool(self._positions))
        self.setEnabled(bool(self._positions))

    def go_to_next(self) -> None:
        if self._positions:
            later = (each for each in self._positions if each > self._viewer.position)
            self._viewer.go_to(next(later, self._positions[0]))


class CorrectWorkspace(ProjectWorkspace):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.corrections: CorrectionSession | None = None
        self._correction_sessions: dict[int, CorrectionSession] = {}
        """By collection, for their histories."""
        self._unannounced = False
        self._loading: Latest[CorrectionSession] = Latest(
            self, self._show_corrections, lambda message: self.show_read_error(self.empty, message)
        )
        self._checking_share: Latest[bool] = Latest(self, self._follow_share, lambda _: None)
        self.by_photo, self.by_concept, self.empty = PhotoPane(session), ConceptPane(session), EmptyState()
        self._panes: tuple[Pane, ...] = (self.by_photo, self.by_concept)
        self.questions = QuestionsPane(session)
        self._offers_questions = True
        """Whether to turn to the questions when no photo is left, as on opening a collection."""
        self._pages = Pages(self, self.empty, *self._panes, self.questions)
        self.tabs = named(QTabBar(drawBase=False), "Way of correcting")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.addTab("By photo")
        self.tabs.addTab("By concept")
        self.tabs.addTab("Questions")
        self.tabs.setTabVisible(_QUESTIONS, False)
        self.tabs.setToolTip("Ctrl+G")
        self.progress, self.briefing, self.finished = label(role="faint"), Briefing(session), Banner()
        undo, redo = (
            partial(self._travel, CorrectionSession.undo, "undo"),
            partial(self._travel, CorrectionSession.redo, "redo"),
        )
        tools = icon_button("undo", "Undo (Ctrl+Z)", undo), icon_button("redo", "Redo (Ctrl+Shift+Z)", redo)
        self.answers = FlagAnswers(self.by_photo.viewer)
        self.answers.clicked.connect(lambda: self.tabs.setCurrentIndex(self._panes.index(self.by_photo)))
        bar = row(self.tabs, STRETCH, self.answers, self.progress, *tools)
        top = column(bar, self.briefing, self.finished, margin=(GAP, 0, GAP, GAP // 2))
        self.setLayout(column(top, (self._pages, 1), spacing=0))
        for pane in self._panes:
            pane.stepped.connect(self._take)
        self.tabs.currentChanged.connect(self._show_page)
        self.questions.changed.connect(self._show_questions)
        self.questions.edited.connect(partial(setattr, self, "_unannounced", True))
        session.refresher.refreshed.connect(self._look_for_work)
        session.changed_elsewhere.connect(self._look_for_work)
        add_key(self, "Ctrl+Z", "Undo", undo)
        add_key(self, "Ctrl+Shift+Z | Ctrl+Y", "Redo", redo)
        add_key(self, "Ctrl+G", "Switch between the tabs", self._next_tab)
        add_key(self, "Ctrl+J", "Next photo whose flag the lead has answered", self.answers.click)
        add_key(self, "Escape", "", self._escape)

    def go_to_subject(self, subject: str) -> None:
        """Open the by-concept grid at the concept with exactly this name."""
        self.by_concept.choose(subject)
        self.tabs.setCurrentIndex(self._panes.index(self.by_concept))

    def instructions(self) -> str:
        return self.briefing.instructions

    def refresh(self) -> None:
        session = self.session
        if self.corrections and self.corrections.collection.id != session.collection.id:
            self._close_corrections()
        self._loading.request(partial(CorrectionSession, session.project, session.person, session.collection))
        self.questions.read()

    def leave(self) -> None:
        if self.corrections and (photo := self.by_photo.photo):
            preferences().setValue(self._place_key(self.corrections), photo.id)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._unannounced:
            self._unannounced = False
            announce = partial(self.session.announce_change, self)
            announce()
            if self.session.writes.unsaved:
                self.session.writes.when_stored(announce)

    def _place_key(self, corrections: CorrectionSession) -> str:
        project = quote(corrections.project.location, safe="")
        return f"place/{project}/{corrections.person.id}/{corrections.collection.id}"

    def _show_corrections(self, corrections: CorrectionSession) -> None:
        if earlier := self._correction_sessions.get(corrections.collection.id):
            corrections.carry_on_from(earlier)
        is_opening = self.corrections is None
        self.corrections = self._correction_sessions[corrections.collection.id] = corrections
        for pane in self._panes:
            pane.set_corrections(corrections)
        if is_opening and (place := preferences().value(self._place_key(corrections), type=int)):
            # The saved place is cleared, so that after a crash work resumes at the last confirmed photo.
            preferences().remove(self._place_key(corrections))
            self.by_photo.viewer.go_to(corrections.position_of.get(int(str(place))))
        self.answers.set_answers(corrections)
        self.briefing.set_instructions(corrections.instructions)
        self._show_questions()

    def _close_corrections(self) -> None:
        self.leave()
        self.corrections, self._offers_questions = None, True
        self.empty.say("")
        self.progress.clear()
        self.finished.hide()
        self.answers.hide()
        self._show_page()

    def _next_tab(self) -> None:
        shown = sum(map(self.tabs.isTabVisible, range(self.tabs.count())))
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % shown)

    def _look_for_work(self) -> None:
        """Under the lean protocol, others' work may bring questions or move photos at any time."""
        if self.isVisible() and self.tabs.isTabVisible(_QUESTIONS):
            self.questions.read()
            if self.corrections:
                self._checking_share.request(self.corrections.has_share_changed)

    def _follow_share(self, has_changed: bool) -> None:
        if has_changed:
            self.refresh()

    def _show_questions(self) -> None:
        questions, left = self.questions.questions, self.questions.left
        if questions:
            self.tabs.setTabVisible(_QUESTIONS, questions.is_lean)
            self.tabs.setTabText(_QUESTIONS, f"Questions ({left:,})" if left else "Questions")
        if questions and self.corrections and self._offers_questions:
            self._offers_questions = False
            if len(self.corrections.confirmed) < len(self.corrections.photos):
                self.tabs.setCurrentIndex(self.tabs.currentIndex() % _QUESTIONS)
            elif left:
                self.tabs.setCurrentIndex(_QUESTIONS)
        self._show_page()

    def _show_page(self) -> None:
        corrections, tab = self.corrections, self.tabs.currentIndex()
        page: QWidget = self.empty
        if corrections and tab == _QUESTIONS:
            if self.questions.left:
                page = self.questions
            else:
                detail = "More may come as the others finish their photos."
                self.empty.say("You have no questions left here", detail, self._next_step())
        elif corrections and corrections.photos:
            page = self._panes[tab]
        elif corrections:
            heading = f"You have no photos in “{corrections.collection.name}”"
            self.empty.say(heading, "The lead shares them out among the annotators.", self._next_step())
        self._pages.show_page(page)
        if corrections:
            self._show_progress(corrections)

    def _show_progress(self, corrections: CorrectionSession) -> None:
        done, total = len(corrections.confirmed), len(corrections.photos)
        self.progress.setText(f"{done:,} of {total:,} confirmed" if total else "")
        if 0 < done == total and self.tabs.currentIndex() != _QUESTIONS:
            self.finished.say(
                f"You have confirmed all your photos in “{corrections.collection.name}”.", self._next_step()
            )
        else:
            self.finished.hide()

    def _next_step(self) -> ButtonAction:
        session = self.session
        if left := self.questions.left:
            return f"Answer {counted(left, 'quick question')}", partial(self.tabs.setCurrentIndex, _QUESTIONS)
        if self.questions.questions and (other := self.questions.questions.elsewhere):
            return f"Answer questions in {other.name}", partial(session.choose_collection, other)
        following = session.collections[session.collections.index(session.collection) + 1 :]
        if following:
            return "Next collection (Ctrl+])", partial(session.choose_collection, following[0])
        if Role.LEAD in session.person.roles:
            return "See what is next", partial(session.show_workspace, "Overview")
        if session.is_packet:
            return "Send my work", partial(send_work, session, self)
        return "Look for new work", session.reload

    def _escape(self) -> None:
        self.briefing.dismiss()
        self.setFocus()

    def _take(self, step: Step) -> None:
        if self.corrections:
            self.corrections.do(step)
            self._store(self.corrections, step)

    def _travel(self, move: Callable[[CorrectionSession], Step | None], verb: str) -> None:
        if self.tabs.currentIndex() == _QUESTIONS:
            if not (move is CorrectionSession.undo and self.questions.undo()):
                self.session.activity.notify(f"There is nothing to {verb}.")
            return
        if not (self.corrections and (step := move(self.corrections))):
            self.session.activity.notify(f"There is nothing to {verb}.")
            return
        self._store(self.corrections, step)
        pane = self.by_concept if step.concept else self.by_photo
        self.tabs.setCurrentIndex(self._panes.index(pane))
        pane.show_step(step)

    def _store(self, corrections: CorrectionSession, step: Step) -> None:
        self._unannounced = True
        self.session.writes.submit(storing_step(corrections, step), on_refused=self._forget_edits)
        self._show_progress(corrections)
        if self.tabs.isTabVisible(_QUESTIONS) and len(corrections.confirmed) % PHOTOS_BETWEEN_REFRESHES == 0:
            self.session.refresher.request()
        if self.by_photo.adviser:
            self.by_photo.adviser.learn_in_next_pause()

    def _forget_edits(self) -> None:
        """Go back to what is stored, after an edit was refused."""
        if self._correction_sessions:
            self._correction_sessions.clear()
            self._close_corrections()
            self.session.writes.when_stored(self.refresh)
