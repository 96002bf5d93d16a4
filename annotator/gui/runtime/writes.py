"""Storing edits at once, in order, without holding the window."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.gui.runtime.background import explain, in_background
from annotator.store.project import StoreError
from annotator.workflows.project.unsaved_work import UnsavedWork, WorkWrite

_RETRY_MS = 3000
_KEEP_AFTER_MS = 500
_Call = Callable[[], object]


class _Write(NamedTuple):
    store: _Call
    on_stored: _Call | None
    on_refused: _Call | None


def _refusal(store: _Call) -> str:
    """Try a write, and return why it was refused, or nothing if it was stored."""
    try:
        store()
    except StoreError:
        raise
    except Exception as error:
        return explain(error)
    return ""


class WriteQueue(QObject):
    """Stores edits in order, in the background. It retries after a failure, so each must be idempotent."""

    changed = Signal()
    refused = Signal(str)
    """A rule refused an edit, so it is not tried again."""

    def __init__(self, parent: QObject, around_each_try: _Call = lambda: None) -> None:
        """`around_each_try` runs before and after each attempt to store, on the storing thread."""
        super().__init__(parent)
        self._around_each_try = around_each_try
        self.failure = ""
        """Why edits are waiting."""
        self.was_refused = False
        """Whether the last edit was refused."""
        self._queue: deque[_Write] = deque()
        self._running: Future[None] | None = None
        self._outcomes: deque[tuple[_Write, str]] = deque()
        self._when_stored: list[_Call] = []
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self.retry)
        self._on_disk: UnsavedWork | None = None
        self._keep_soon = QTimer(self, singleShot=True, interval=_KEEP_AFTER_MS)
        self._keep_soon.timeout.connect(self.save_waiting_to_disk)

    def use_unsaved_work_file(self, on_disk: UnsavedWork, on_recovered: _Call) -> None:
        """Copy work that has to wait to this computer's disk, and store what an earlier window left there."""
        self._on_disk = on_disk
        if on_disk.left_over:
            # It needs no entries of its own, since the earlier files stay until it has succeeded.
            self.submit(WorkWrite([], on_disk.store_left_over), on_recovered, on_recovered)

    def save_waiting_to_disk(self) -> bool:
        """Copy the waiting edits to this computer's disk, and return whether all of them could be."""
        waiting = [each.store for each in list(self._queue)]
        kept = [each for each in waiting if isinstance(each, WorkWrite)]
        with suppress(OSError):
            if self._on_disk:
                self._on_disk.keep([entry for each in kept for entry in each.entries])
                return len(kept) == len(waiting)
        return False

    @property
    def unsaved(self) -> int:
        return len(self._queue)

    @property
    def busy(self) -> bool:
        """Whether an edit is unsaved, or is saved but its `on_stored` has not been called yet."""
        return bool(self._queue or self._outcomes)

    def submit(self, store: _Call, on_stored: _Call | None = None, on_refused: _Call | None = None) -> None:
        """Queue an edit. `store` runs on another thread, and then `on_stored` on the window's."""
        self._queue.append(_Write(store, on_stored, on_refused))
        if not self._keep_soon.isActive():
            self._keep_soon.start()
        if not self.failure:
            self.retry()
        self.changed.emit()

    def when_stored(self, call: _Call) -> None:
        """Run the call as soon as every edit has been stored."""
        if self._queue:
            self._when_stored.append(call)
        else:
            call()

    def retry(self) -> None:
        if self._running is None and self._queue:
            self._running = in_background(self, self._drain, lambda _: self._ended(""), self._ended)

    def flush(self) -> bool:
        """Block until the queue has been tried, as before closing, and return whether all is stored."""
        if self._running:
            wait([self._running])
        try:
            self._drain()
        except StoreError as error:
            self._report(str(error))
        else:
            self._report("")
        return not self._queue

    def _drain(self) -> None:
        self._around_each_try()
        try:
            while self._queue:
                self._outcomes.append((self._queue[0], _refusal(self._queue[0].store)))
                self._queue.popleft()
        finally:
            self._around_each_try()

    def _ended(self, failure: str) -> None:
        self._running = None
        # A flush may since have stored the edits on which this attempt failed.
        self._report(failure if self._queue else "")
        if not self.failure:
            self.retry()

    def _report(self, failure: str) -> None:
        self.failure = failure
        self.save_waiting_to_disk()
        while self._outcomes:
            write, refusal = self._outcomes.popleft()
            self.was_refused = bool(refusal)
            if refusal:
                self.refused.emit(refusal)
            if follow := write.on_refused if refusal else write.on_stored:
                follow()
        while self._when_stored and not self._queue:
            self._when_stored.pop(0)()
        if failure:
            self._retry.start()
        self.changed.emit()
