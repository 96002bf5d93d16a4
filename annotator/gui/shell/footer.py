"""The bottom of the window: errors, notices, running jobs, and whether all is saved."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from annotator.gui.activity import Activity, Job
from annotator.gui.theme import GAP
from annotator.gui.widgets.basics import button, column, label, panel, row, shrinkable, tooltip
from annotator.gui.writes import WriteQueue
from annotator.study.wording import counted

_NOTICE_MS = 12_000
_SECONDS_BEFORE_SHOWING = 0.25


class JobRow(QWidget):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.text = label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(job.title)
        self.cancel = button("Cancel", job.cancel, tip="Ctrl+.")
        self.setLayout(row((self.text, 1), (self.bar, 1), self.cancel))
        self.hide()

    def follow(self) -> None:
        job = self.job
        parts = ["Stopping…" if job.cancelled else job.stage]
        if job.total:
            parts.append(f"{job.done:,} of {job.total:,}")
        if (seconds := job.seconds_left()) is not None:
            parts.append(
                f"about {seconds / 60:.0f} min left" if seconds >= 90 else f"about {seconds:.0f} s left"
            )
        self.text.setText("  ·  ".join(parts))
        self.bar.setRange(0, job.total)
        self.bar.setValue(job.done)
        self.setVisible(time.monotonic() - job.started > _SECONDS_BEFORE_SHOWING)


class Footer(QFrame):
    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self.setObjectName("footer")
        self._activity = activity
        self._writes: WriteQueue | None = None
        self.job_rows: dict[Job, JobRow] = {}
        self.notice = shrinkable(label(role="faint"))
        self.saved = label(role="faint")
        self.error = label(role="danger", wrap=True)
        self._error_row = panel(row((self.error, 1), button("Dismiss", self.dismiss, tip="Ctrl+.")))
        self.unsaved = label(role="danger", wrap=True)
        self._unsaved_row = panel(row((self.unsaved, 1), button("Try again", self._retry)))
        self._rows = column(self._error_row, self._unsaved_row, spacing=GAP // 2)
        self.status = row((self.notice, 1), self.saved, spacing=2 * GAP)
        self._rows.addLayout(self.status)
        self._rows.setContentsMargins(GAP, GAP // 2, GAP, GAP // 2)
        self.setLayout(self._rows)
        self._expiry = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._expiry.timeout.connect(self.notice.clear)
        self._ticks = QTimer(self, interval=100)
        self._ticks.timeout.connect(self._follow_jobs)
        activity.noticed.connect(self._show_notice)
        activity.failed.connect(self._show_error)
        activity.jobs_changed.connect(self._follow_jobs)
        self.dismiss()
        self.watch(None)

    def watch(self, writes: WriteQueue | None) -> None:
        self._writes = writes
        self.saved.clear()
        self._unsaved_row.hide()
        if writes:
            writes.changed.connect(self._follow_writes)

    def dismiss(self) -> None:
        self._show_error("")

    def _retry(self) -> None:
        if self._writes:
            self._writes.retry()

    def _show_notice(self, text: str) -> None:
        self.notice.setText(text)
        self.notice.setToolTip(tooltip(text))
        self._expiry.start()

    def _show_error(self, text: str) -> None:
        self.error.setText(text)
        self._error_row.setVisible(bool(text))

    def _follow_writes(self) -> None:
        if writes := self._writes:
            self.saved.setText("Not saved" if writes.failure else "Saving…" if writes.unsaved else "Saved")
            waiting = (
                f"{counted(writes.unsaved, 'edit')} not saved yet, and kept for another try. {writes.failure}"
            )
            self.unsaved.setText(waiting if writes.failure else "")
            self._unsaved_row.setVisible(bool(writes.failure))

    def _follow_jobs(self) -> None:
        for job in self.job_rows.keys() - set(self._activity.jobs):
            self.job_rows.pop(job).deleteLater()
        for job in self._activity.jobs:
            if job not in self.job_rows:
                self.job_rows[job] = JobRow(job)
                self._rows.insertWidget(0, self.job_rows[job])
            self.job_rows[job].follow()
        if self.job_rows:
            self._ticks.start()
        else:
            self._ticks.stop()
