"""The bottom of the window: errors, notices, running jobs, and whether all is saved."""

from PySide6.QtCore import QTimer

from annotator.gui.runtime.activity import Activity
from annotator.gui.runtime.writes import WriteQueue
from annotator.gui.widgets.activity_panel import ActivityPanel
from annotator.gui.widgets.basics import button, label, panel, row, shrinkable, tooltip
from annotator.gui.widgets.theme import GAP
from annotator.study.wording import counted

_NOTICE_MS = 12_000


class Footer(ActivityPanel):
    def __init__(self, activity: Activity) -> None:
        super().__init__(activity)
        self.setObjectName("footer")
        self._writes: WriteQueue | None = None
        self.notice = shrinkable(label(role="faint"))
        self.saved = label(role="faint")
        self.unsaved = label(role="danger", wrap=True)
        self._unsaved_row = panel(row((self.unsaved, 1), button("Try again", self._retry)))
        self.rows.addWidget(self._unsaved_row)
        self.rows.addLayout(row((self.notice, 1), self.saved, label("F1 for keys", "faint"), spacing=2 * GAP))
        self.rows.setContentsMargins(GAP, GAP // 2, GAP, GAP // 2)
        self._expiry = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._expiry.timeout.connect(self.notice.clear)
        activity.noticed.connect(self._show_notice)
        for signal in (activity.failed, activity.dismissed):  # the same cause is not said twice
            signal.connect(lambda: self._follow_writes() if self.saved.text() else None)
        self.watch(None)

    def watch(self, writes: WriteQueue | None) -> None:
        self._writes = writes
        self.saved.clear()
        self.unsaved.clear()
        self._unsaved_row.hide()
        if writes:
            writes.changed.connect(self._follow_writes)

    def _retry(self) -> None:
        if self._writes:
            self._writes.retry()

    def _show_notice(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.setToolTip(tooltip(text))
        self._expiry.start()

    def _follow_writes(self) -> None:
        if writes := self._writes:
            done = "Not saved" if writes.was_refused and self.error.text() else "Saved"
            self.saved.setText("Not saved" if writes.failure else "Saving…" if writes.unsaved else done)
            cause = "" if writes.failure in self.error.text() else writes.failure
            waiting = f"{counted(writes.unsaved, 'edit')} not saved yet, and kept for another try. {cause}"
            self.unsaved.setText(waiting if writes.failure else "")
            self._unsaved_row.setVisible(bool(writes.failure))
