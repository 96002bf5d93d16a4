"""The Documents screen: files and settings, the summary, and the source of the chosen sentence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QTabWidget, QWidget

from annotator.errors import UserError
from annotator.gui.runtime.activity import Activity, LatestJob
from annotator.gui.widgets.basics import STRETCH, Pages, button, column, label, panel, row, shrinkable
from annotator.gui.widgets.dialog import OutcomeDialog
from annotator.gui.widgets.files import choose_files, choose_folder, dropped_paths, save_as
from annotator.gui.widgets.guidance import Banner, EmptyState
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import Workspace
from annotator.gui.workspaces.documents.controls import DocumentControls, DocumentList
from annotator.gui.workspaces.documents.views import SourceView, SummaryView
from annotator.progress import Progress
from annotator.study.wording import counted
from annotator.workflows.documents.reading import SUFFIXES, Document, Reading, read_documents
from annotator.workflows.documents.summarizing import (
    DocumentRequest,
    DocumentSummary,
    Passage,
    save_summary,
    summarize_documents,
)

_FILTER = f"Documents ({' '.join('*' + suffix for suffix in SUFFIXES)});;All files (*)"


def _summarize(
    sources: Sequence[Document], request: DocumentRequest, progress: Progress
) -> DocumentSummary | str:
    """The summary, or why there is none."""
    try:
        return summarize_documents(sources, request, progress)
    except UserError as error:
        return str(error)


class DocumentsWorkspace(Workspace):
    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self._activity = activity
        self.result: DocumentSummary | None = None
        """The summary shown. It is None while the settings are ahead of it, so nothing stale is saved."""
        self._summarizing = LatestJob(
            self, activity, "Summarizing", self._show, lambda: self._show("It was stopped.")
        )

        self.sources, self.seen, self.references = shelves = [
            DocumentList(n) for n in ("Sources", "Seen", "References")
        ]
        self.tabs = QTabWidget()
        for document_list in shelves:
            self.tabs.addTab(document_list, document_list.accessibleName())
            document_list.changed.connect(self._changed)
            add_key(
                document_list,
                "Delete | Backspace",
                "Remove the selected files",
                document_list.remove_selected,
            )
        self.controls = DocumentControls()
        self.controls.changed.connect(self._changed)
        self.summary, self.source = SummaryView(), SourceView()
        self.empty, self.notices = EmptyState(), Banner()
        self.summary.chosen.connect(self._show_source)
        self.status, self.scores = label(role="faint"), label(wrap=True)
        self.place = shrinkable(label(role="faint"))
        self.copy_button = button("Copy", self.copy, tip="Ctrl+C")
        self.save_button = button("Save…", self._choose_destination, primary=True, tip="Ctrl+S")
        self._columns = QWidget()
        self._columns.setFocusProxy(self.summary)
        self._pages = Pages(self, self.empty, self._columns)
        self._lay_out()

        add_key(
            self,
            "Ctrl+I",
            "Add files to the open list",
            lambda: self._choose_files(self._open_document_list()),
        )
        add_key(self, "Ctrl+Shift+I", "Add a folder to the open list", self._choose_folder)
        add_key(self, "Ctrl+R", "Add reference summaries", lambda: self._choose_files(self.references))
        add_key(self, "Ctrl+C", "Copy the summary", self.copy)
        add_key(self, "Ctrl+S", "Save the summary", self._choose_destination)
        self.setAcceptDrops(True)
        self._changed()

    def instructions(self) -> str:
        return (
            "Pickset summarizes the files under Sources. Put what you have already read under Seen, and "
            "summaries to compare with under References. Dropped files join the list that is open. Click a "
            "sentence of the summary to see where it comes from."
        )

    def add_paths(self, paths: Sequence[Path], document_list: DocumentList) -> None:
        def shelve(reading: Reading) -> None:
            document_list.add(reading.documents)
            if reading.skipped:
                summary = f"{counted(len(reading.skipped), 'file')} could not be read."
                OutcomeDialog(self, "Skipped files", summary, "\n".join(reading.skipped)).open()

        self._activity.run_job(self, "Reading", lambda progress: read_documents(paths, progress), shelve)

    def copy(self) -> None:
        if self.result:
            QGuiApplication.clipboard().setText(self.result.summary.text)
            self._activity.notify("Copied the summary.")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.add_paths(dropped_paths(event), self._open_document_list())

    def _lay_out(self) -> None:
        adding = row(
            button("Add files…", lambda: self._choose_files(self._open_document_list()), tip="Ctrl+I"),
            button("Folder…", self._choose_folder, tip="Ctrl+Shift+I"),
            button("Remove", lambda: self._open_document_list().remove_selected(), tip="Delete"),
        )
        side = panel(
            column((column((self.tabs, 1), adding), 1), self.controls, spacing=2 * GAP), width=36 * GAP
        )
        score_button = button("Add references…", lambda: self._choose_files(self.references), tip="Ctrl+R")
        heading = row(label("Summary", "heading"), self.status, STRETCH, self.copy_button, self.save_button)
        source_heading = label("Source", "heading")
        source_heading.setMinimumHeight(self.copy_button.sizeHint().height())
        middle = column(heading, self.notices, (self.summary, 1), row((self.scores, 1), score_button))
        right = column(row(source_heading, (self.place, 1)), (self.source, 1))
        self._columns.setLayout(row((middle, 5), (right, 4), spacing=2 * GAP))
        self.setLayout(row(side, (self._pages, 1), margin=2 * GAP, spacing=2 * GAP))

    def _open_document_list(self) -> DocumentList:
        return (self.sources, self.seen, self.references)[self.tabs.currentIndex()]

    def _changed(self) -> None:
        self._set_result(None)
        if self.sources.documents:
            self.status.setText("Summarizing…")
            request = replace(
                self.controls.request(), seen=self.seen.documents, references=self.references.documents
            )
            self._summarizing.request(partial(_summarize, self.sources.documents, request))
        else:
            self._summarizing.request(None)
            detail = "Drop text, PDF or Word files, web pages or subtitles here. They stay on this computer."
            self.empty.say(
                "Summarize documents", detail, ("Add files…", lambda: self._choose_files(self.sources))
            )
            self._switch_page(self.empty)

    def _show(self, outcome: DocumentSummary | str) -> None:
        if isinstance(outcome, str):
            self.empty.say("No summary", outcome, ("Try again", self._changed))
            self._switch_page(self.empty)
            return
        self._set_result(outcome)
        self._switch_page(self._columns)
        self.status.setText(f"{counted(outcome.summary.words, 'word')} · {outcome.summary.method}")
        self.notices.say(" ".join(outcome.summary.notices))
        self.scores.setText("\n".join(outcome.score_lines) or "Score it against other summaries, with ROUGE.")
        self.summary.show_passages(outcome.passages)

    def _switch_page(self, page: QWidget) -> None:
        """Change the page, but leave the focus in the controls if the user is typing there."""
        self._pages.show_page(page, take_focus=self.hasFocus())

    def _set_result(self, result: DocumentSummary | None) -> None:
        self.result = result
        self.copy_button.setEnabled(result is not None)
        self.save_button.setEnabled(result is not None)

    def _show_source(self, passage: Passage) -> None:
        self.place.setText(f"{passage.document.name}, line {passage.line:,}")
        self.source.show_place(passage.document, passage.sentence.start, passage.sentence.end)

    def _choose_files(self, document_list: DocumentList) -> None:
        choose_files(
            self,
            f"Add to {document_list.accessibleName()}",
            _FILTER,
            lambda paths: self.add_paths(paths, document_list),
        )

    def _choose_folder(self) -> None:
        choose_folder(
            self, "Add a folder", lambda folder: self.add_paths([folder], self._open_document_list())
        )

    def _choose_destination(self) -> None:
        if (result := self.result) is None:
            return
        inputs = (*self.sources.documents, *self.seen.documents, *self.references.documents)

        save_as(
            self,
            "Save the summary",
            "summary.txt",
            lambda path, _: save_summary(result, path, inputs),
        )
