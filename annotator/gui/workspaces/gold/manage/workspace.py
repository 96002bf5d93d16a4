"""The lead's pages on tasks, decisions, missing gold and agreement."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QTabBar

from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, Pages, column, row
from annotator.gui.widgets.guidance import EmptyState
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import ProjectWorkspace
from annotator.gui.workspaces.gold.manage.decisions_page import DecisionsPage
from annotator.gui.workspaces.gold.manage.statistics_pages import GoldAgreementPage, LackingPage
from annotator.gui.workspaces.gold.manage.tasks_page import TasksPage
from annotator.study.gold.tasks import Task
from annotator.workflows.gold.decisions import Question, open_questions
from annotator.workflows.gold.review import GoldReview, GoldStatistics, review
from annotator.workflows.gold.task_shares import reassign

_TABS = ("Tasks", "Decisions", "Lacking gold", "Agreement")
_TASKS, _DECISIONS, _LACKING, _AGREEMENT = range(len(_TABS))
_Found = tuple[GoldReview, list[Question], GoldStatistics]


class GoldWorkspace(ProjectWorkspace):
    follows_others = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._just_opened = True
        self.tabs, self.empty = QTabBar(), EmptyState()
        self.tabs.setAccessibleName("Pages")
        self.tabs.setDrawBase(False)
        self.everywhere = QCheckBox("All collections (A)")
        self.tasks, self.decisions = TasksPage(session, self.reassign), DecisionsPage(session)
        self.lacking, self.agreement = LackingPage(session, self.reassign), GoldAgreementPage()
        self._tabbed = self.tasks, self.decisions, self.lacking, self.agreement
        self._pages = Pages(self, self.empty, *self._tabbed)
        for place, name in enumerate(_TABS):
            self.tabs.addTab(name)
            add_key(self, str(place + 1), f"Show {name}", partial(self.tabs.setCurrentIndex, place))
        top = row(self.tabs, STRETCH, self.everywhere)
        self.setLayout(column(top, (self._pages, 1), margin=(2 * GAP, 0, 2 * GAP, GAP)))
        fail = partial(self.show_read_error, self.empty)
        self._reading: Latest[_Found] = Latest(self, self._show, fail)
        self._reading_all: Latest[GoldStatistics] = Latest(
            self, partial(self._show_statistics, whole=True), fail
        )
        self.tabs.currentChanged.connect(self._turn_page)
        self.everywhere.toggled.connect(self.refresh)
        add_key(self, "P", "Propose tasks", self.tasks.propose)
        add_key(self, "W", "Write a task", self.tasks.write)
        add_key(self, "A", "Switch between this collection and all", self.everywhere.click)
        self._turn_page()

    def instructions(self) -> str:
        return (
            "Design tasks once a collection's labels are settled. Pickset hands them to your summarizers. "
            "A summary is gold when it has enough verdicts and too few rejections to be excluded."
        )

    def refresh(self) -> None:
        project, collection = self.session.project, self.session.collection

        def read() -> _Found:
            found = review(project, collection)
            return found, open_questions(project, found), GoldStatistics(project, collection)

        self._reading.request(read)
        if self.everywhere.isChecked():
            self._reading_all.request(partial(GoldStatistics, project, None))

    def go_to_subject(self, subject: str) -> None:
        """Show the tab of this name. "Decisions 17" also goes to the photo with that id."""
        name, _, image_id = subject.partition(" ") if subject not in _TABS else (subject, "", "")
        self.tabs.setCurrentIndex(_TABS.index(name))
        if image_id:
            self.decisions.go_to(int(image_id))

    def reassign(self, task: Task) -> None:
        session = self.session
        session.writes.submit(
            lambda: session.activity.notify(reassign(session.project, task)), session.announce_change
        )

    def _show(self, found: _Found) -> None:
        reviewed, questions, statistics = found
        self.tasks.show_review(reviewed)
        self.empty.say(
            "This collection has no tasks yet",
            "A task asks people for a summary: of everything, about a query, or without something private. "
            "Pickset proposes them from the labels, or press W to write one.",
            ("Propose tasks (P)", self.tasks.propose),
        )
        self.decisions.show_questions(questions)
        self._count(_DECISIONS, len(questions))
        self._show_statistics(statistics, whole=False)
        if questions and self._just_opened:
            self.tabs.setCurrentIndex(_DECISIONS)
        self._just_opened = False
        self._turn_page()

    def _show_statistics(self, statistics: GoldStatistics, *, whole: bool) -> None:
        if whole == self.everywhere.isChecked():
            self.lacking.show_statistics(statistics)
            self.agreement.show_agreement(statistics)
            self._count(_LACKING, self.lacking.table.count)

    def _count(self, tab: int, count: int) -> None:
        self.tabs.setTabText(tab, f"{_TABS[tab]} ({count:,})" if count else _TABS[tab])

    def _turn_page(self) -> None:
        tab = self.tabs.currentIndex()
        self.everywhere.setEnabled(tab >= _LACKING and len(self.session.collections) > 1)
        self.everywhere.setVisible(self.everywhere.isEnabled())
        self._pages.show_page(
            self.empty if tab == _TASKS and not self.tasks.table.count else self._tabbed[tab]
        )
