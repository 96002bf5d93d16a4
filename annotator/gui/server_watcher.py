"""Noticing what other people and programs do to the open project, be it a file or on a server."""

import time
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from annotator.gui.background import Latest
from annotator.store import changes, concepts, photos
from annotator.study.people import Person
from annotator.study.photos import Collection
from annotator.study.vocabulary import Vocabulary
from annotator.workflows import identity

if TYPE_CHECKING:
    from annotator.gui.session import Session

_SECONDS_BETWEEN_LOOKS = 2.0
_REST_FOR_EACH_SECOND_OF_WORK = 10


class _News(NamedTuple):
    look: changes.Look
    vocabulary: Vocabulary
    collections: list[Collection]
    people: list[Person]


class ChangeWatcher(QObject):
    """Emits `session.changed_elsewhere`, but never while this person is in the middle of something."""

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._session = session
        self._seen: changes.Look | None = None
        self._edited_here = self._lost = self._stopped = False
        self._started = 0.0
        self._looking: Latest[_News | None] = Latest(self, self._arrived, self._failed)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.look_now)
        session.writes.changed.connect(self._note_edit)
        self.look_now()

    def look_now(self) -> None:
        if not self._stopped:
            self._started = time.monotonic()
            self._looking.request(self._read)

    def stop(self) -> None:
        self._stopped = True

    def _read(self) -> _News | None:
        project = self._session.project
        look = changes.look(project, self._session.person.id)
        if look == self._seen:
            return None
        if project.file is None and not project.restricted:
            from annotator.workflows.server import share_out

            share_out(project)
        people = identity.selectable_people(project)
        return _News(look, concepts.vocabulary(project), photos.all_collections(project), people)

    def _arrived(self, news: _News | None) -> None:
        session = self._session
        if self._stopped:
            return
        self._rest((time.monotonic() - self._started) * _REST_FOR_EACH_SECOND_OF_WORK)
        if self._lost:
            self._lost = False
            session.activity.fail("")
            session.activity.notify(f"{session.project.name} can be reached again.")
            session.loader.forget_problems()
            session.writes.retry()
            session.changed_elsewhere.emit()
        if news and not self._is_busy():
            before, self._seen = self._seen, news.look
            edited_here, self._edited_here = self._edited_here, False
            if before and (before.rest != news.look.rest or not edited_here):
                self._announce(news)

    def _announce(self, news: _News) -> None:
        session = self._session
        session.vocabulary, session.collections = news.vocabulary, news.collections
        session.collection = next(each for each in news.collections if each.id == session.collection.id)
        if any(each.id == session.person.id and each.roles != session.person.roles for each in news.people):
            session.activity.notify("Your roles have changed. Open the project again to see your screens.")
        session.changed_elsewhere.emit()

    def _failed(self, message: str) -> None:
        if self._stopped:
            return
        self._rest(0)
        if not self._lost:
            self._lost = True
            self._session.activity.fail(f"{message} Pickset keeps trying.")

    def _rest(self, seconds: float) -> None:
        self._timer.start(round(1000 * min(60, max(_SECONDS_BETWEEN_LOOKS, seconds))))

    def _is_busy(self) -> bool:
        return bool(
            self._session.writes.unsaved
            or self._session.activity.jobs
            or QApplication.activeModalWidget()
            or QApplication.activePopupWidget()
            or QApplication.mouseButtons() != Qt.MouseButton.NoButton
        )

    def _note_edit(self) -> None:
        self._edited_here = True
