"""Checking a private summary pick by pick, while its other picks stay where they are."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from annotator.errors import UserError
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.concept_box import ConceptField
from annotator.gui.widgets.guidance import ButtonAction
from annotator.gui.workspaces.explore.check_dialog import CheckDialog
from annotator.images.previews import PreviewSize
from annotator.study.explore.request import SummaryRequest, is_phrase, unquoted
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.explore import checking
from annotator.workflows.explore.checking import ProposedSummary
from annotator.workflows.explore.explorer import Explorer

CHECK_KEY = "Ctrl+Return | Ctrl+Enter"
_LONGEST_WAIT_MS = 400


class _Reply(NamedTuple):
    photo: Photo
    terms: tuple[str, ...]
    """Those that were asked about."""
    shows: Mapping[str, bool]


class PrivacyCheck(QObject):
    """The workspace passes `held_for` to `checking.propose`, and each result to `follow`."""

    def __init__(
        self, session: Session, parent: QWidget, private: ConceptField, is_changing: Callable[[], bool]
    ) -> None:
        """`is_changing` says whether a newer summary is on its way."""
        super().__init__(parent)
        self._session, self._parent, self._is_changing = session, parent, is_changing
        self.proposal: ProposedSummary | None = None
        self.dialog: CheckDialog | None = None
        self._request: SummaryRequest | None = None
        self._held: list[Photo] = []
        """Every photo that has been a pick since the check began. Undo can then bring one back."""
        self._replies: list[_Reply] = []
        self._asked_again: list[_Reply] = []
        self._asks_suspects = False
        self._then: Callable[[], object] | None = None
        private.box.person_chosen.connect(partial(self._add_person, private))

    def held_for(self, request: SummaryRequest) -> tuple[Photo, ...]:
        """The picks to hold on to. They are let go when something else is asked for."""
        if (asked := replace(request, k=0, keep=(), ban=())) != self._request:
            self._request, self._held = asked, []
        return tuple(self._held)

    def follow(self, proposal: ProposedSummary | None) -> None:
        self.proposal = proposal
        if proposal is None:
            self._close()
        elif self._held or self.dialog:
            self._hold(*self._held, *proposal.result.photos)

    def note(self) -> str:
        return self.proposal.note() if self.proposal else ""

    def steps(self, explorer: Explorer, start: Callable[[], object]) -> list[ButtonAction]:
        """The buttons for the summary's banner."""
        steps: list[ButtonAction] = []
        if (proposal := self.proposal) and (barring := proposal.result.barring):
            if photos := proposal.result.unchecked or proposal.suspects:
                noun = "pick" if proposal.result.unchecked else "photo"
                steps.append((f"Check {counted(len(photos), noun)} (Ctrl+Enter)", start))
            if any(map(explorer.siglip_could_screen, barring.unscreened)):
                steps.append(("Screen with SigLIP 2", self._session.screen_with_siglip))
        return steps

    def require(self, then: Callable[[], object]) -> None:
        """Call `then` once every pick is checked."""
        if self.proposal and self.proposal.result.unchecked:
            self.start(then)
        elif self.proposal and self.proposal.result.barring and self._session.writes.busy:
            # The summary may hold a photo that the person has just called private, on any screen.
            self._session.activity.notify("Your last edit is not saved yet. Try again once it is.")
        else:
            then()

    def start(self, then: Callable[[], object] | None = None) -> None:
        """Ask about the unchecked picks or, if there are none, about the suspected photos."""
        if self.dialog or not (proposal := self.proposal):
            return
        if not (proposal.result.unchecked or proposal.suspects):
            self._session.activity.notify("There is nothing to check.")
            return
        self._replies, self._asked_again, self._then = [], [], then
        self._asks_suspects = not proposal.result.unchecked
        self.dialog = CheckDialog(self._parent, self._session.loader)
        self.dialog.answered.connect(self._answer)
        self.dialog.undone.connect(self._undo)
        self.dialog.finished.connect(self._closed)
        self.dialog.open()
        self.follow(proposal)
        self.ask_next()

    def toggle_example(self, photo: Photo) -> None:
        """Vote that the photo shows the newest private term, or take that vote back."""
        if not (self.proposal and (barring := self.proposal.result.barring)):
            self._session.activity.notify("First type what to keep out in Private. Then mark examples of it.")
            return
        result, term = self.proposal.result, self.proposal.result.request.private[-1]
        is_example = barring.findings[-1].labelled[result.features.photos.index(photo)]
        # Unanswered picks are let go, so that those that look like the example leave too.
        self._held = [each for each in self._held if each in result.photos and each not in result.unchecked]
        self._store(photo, {term: None if is_example else True})
        self._session.activity.notify(
            f"Your vote that this photo shows “{unquoted(term)}” is taken back."
            if is_example
            else f"This photo shows “{unquoted(term)}”. It is left out, and photos like it come last."
        )

    def _add_person(self, private: ConceptField, name: str) -> None:
        session = self._session
        names: list[str] = []

        def added() -> None:
            session.reload()
            private.set_names([*private.names, *names])

        session.writes.submit(lambda: names.append(checking.add_person(session.project, name)), added)

    def _closed(self) -> None:
        self.dialog = None

    def _hold(self, *photos: Photo) -> None:
        self._held = list(dict.fromkeys(photos))

    def _questions(self, proposal: ProposedSummary) -> dict[Photo, tuple[str, ...]]:
        """Answers count here at once, before the summary that knows of them arrives."""
        skipped = {reply.photo for reply in self._replies}
        if not (self._asks_suspects or (proposal.is_short and not self._then)):
            skipped.update(proposal.suspects)
        waiting = {photo: terms for photo, terms in proposal.open_terms.items() if photo not in skipped}
        return {reply.photo: reply.terms for reply in reversed(self._asked_again)} | waiting

    def ask_next(self) -> None:
        """Show the next question, wait for a new summary, or end the check."""
        if not ((dialog := self.dialog) and (proposal := self.proposal)):
            return
        dialog.undo_button.setEnabled(bool(self._replies))
        is_stale = self._session.writes.busy or self._is_changing()
        cleared = {reply.photo for reply in self._replies if not any(reply.shows.values())}
        # A cleared photo that this summary lacks will displace a pick in the next, which then needs no key.
        questions = {} if is_stale and cleared - {*proposal.result.photos} else self._questions(proposal)
        if on_screen := dialog.view.photo:
            # A new summary must not swap the photo that the person is about to answer for.
            questions = {on_screen: dialog.terms} | questions
        if questions:
            photo = next(iter(questions))
            suspect = " It is suspected, and joins the summary if you say no." * (photo in proposal.suspects)
            dialog.ask(photo, questions[photo], f"{len(questions)} left to check.{suspect}")
            self._session.loader.prefetch(list(questions)[:3], PreviewSize.LARGE)
        elif is_stale:
            dialog.wait()
        else:
            dialog.accept()
            if self._then and not proposal.result.unchecked:
                self._then()

    def _answer(self, photo: Photo, shows: Mapping[str, bool]) -> None:
        assert self.dialog
        assert self.proposal
        if photo in self.proposal.suspects and not any(shows.values()):
            picks = self.proposal.result.photos
            self._hold(*(picks if self.proposal.is_short else ()), photo, *self._held)
        reply = _Reply(photo, self.dialog.terms, shows)
        self._replies.append(reply)
        self._asked_again = [each for each in self._asked_again if each.photo != photo]
        self._store(photo, shows, on_refused=self._close)
        self.dialog.wait()
        if any(shows.values()):
            # The new summary may drop the next pick as a look-alike, which saves a question.
            QTimer.singleShot(_LONGEST_WAIT_MS, self, self.ask_next)
        else:
            self.ask_next()

    def _undo(self) -> None:
        if self.dialog and self._replies:
            self._asked_again.append(reply := self._replies.pop())
            self._store(reply.photo, dict.fromkeys(reply.shows), on_refused=self._close)
            self.dialog.wait()
            self.ask_next()

    def _close(self) -> None:
        if self.dialog:
            self.dialog.reject()

    def _store(
        self, photo: Photo, shows: Mapping[str, bool | None], on_refused: Callable[[], object] | None = None
    ) -> None:
        session = self._session
        try:
            write = checking.storing_answer(session.project, session.person, session.vocabulary, photo, shows)
        except UserError as error:  # another lead has retired the concept
            session.activity.fail(str(error))
            self._close()
            return
        # The first answer about a phrase adds a tag to the vocabulary.
        stored = session.reload if any(map(is_phrase, shows)) else session.announce_change
        session.writes.submit(write, stored, on_refused)
