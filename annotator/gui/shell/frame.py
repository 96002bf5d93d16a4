"""What surrounds the workspace: the header, the rail of workspaces on the left, and the footer."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QMenuBar, QSizePolicy, QToolButton

from annotator.gui.runtime.activity import Activity
from annotator.gui.runtime.background import Latest
from annotator.gui.runtime.session import Session
from annotator.gui.runtime.writes import WriteQueue
from annotator.gui.widgets.activity_panel import ActivityPanel
from annotator.gui.widgets.basics import (
    STRETCH,
    button,
    clear,
    column,
    label,
    named,
    panel,
    row,
    shrinkable,
    tooltip,
)
from annotator.gui.widgets.files import choose_folder
from annotator.gui.widgets.guidance import Banner
from annotator.gui.widgets.theme import GAP, icon
from annotator.study.project.people import Person, Role
from annotator.study.project.photos import Collection
from annotator.study.wording import counted
from annotator.workflows.project import folders, identity

_HeaderData = tuple[Session, list[Person], list[Collection]]
_NOTICE_MS = 12_000


def _chooser(name: str) -> QComboBox:
    box = named(QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents), name)
    box.setToolTip(name)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setMaximumWidth(40 * GAP)
    return box


class Header(QFrame):
    """The bar with the menus, the project's name and the choosers. One line leaves more room for photos."""

    person_chosen = Signal(object)
    sending = Signal()

    def __init__(self, activity: Activity) -> None:
        super().__init__()
        self.setObjectName("header")
        self._session: Session | None = None
        self._people: list[Person] = []
        self._reading: Latest[_HeaderData] = Latest(self, lambda found: self._show(*found), activity.fail)
        self.menu_bar = QMenuBar()
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.name = label(role="section")
        self.name.setMaximumWidth(40 * GAP)
        self.collections, self.people = _chooser("Collection"), _chooser("Working as")
        self.send = button(
            "Send my work", self.sending.emit, tip="Write a small file for the lead (Ctrl+Shift+W)"
        )
        self.send.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the workspace
        self.moved = Banner()
        """Says that the folder has moved. The window places it above the workspace."""
        self.setLayout(
            row(self.menu_bar, STRETCH, self.name, self.collections, self.people, self.send, margin=GAP // 2)
        )
        self.setMinimumHeight(38)
        self.collections.activated.connect(self._choose_collection)
        self.people.activated.connect(self._choose_person)
        self.follow(None)

    def follow(self, session: Session | None) -> None:
        self._session = session
        for part in (self.name, self.collections, self.people, self.send, self.moved):
            part.hide()
        if session:
            session.changed.connect(self._refresh)
            session.changed_elsewhere.connect(self._refresh)
            session.collection_chosen.connect(self._refresh)
            self.send.setVisible(session.is_packet)
            self.collections.show()
            self._refresh()

    def step_collection(self, by: int) -> None:
        self._choose_collection((self.collections.currentIndex() + by) % self.collections.count())

    def relink(self) -> None:
        if session := self._session:
            collection = session.collection
            choose_folder(self, f"Where is {collection.name} now?", partial(session.relink, collection))

    def _choose_person(self, place: int) -> None:
        self.person_chosen.emit(self._people[place])
        self._refresh()  # unsaved edits may have stopped the change

    def _choose_collection(self, place: int) -> None:
        if self._session:
            self._session.choose_collection(self._session.collections[place])

    def _refresh(self) -> None:
        if not (session := self._session):
            return
        self.name.setText(session.project.name)
        self.name.setVisible([session.project.name] != [each.name for each in session.collections])
        self.collections.clear()
        for collection in session.collections:
            self.collections.addItem(icon("folder-image"), collection.name)
        self.collections.setCurrentIndex(session.collections.index(session.collection))
        project = session.project
        self._reading.request(
            lambda: (session, identity.selectable_people(project), folders.unreachable(project))
        )

    def _show(self, session: Session, people: list[Person], unreachable: list[Collection]) -> None:
        if session is not self._session:
            return
        self._people = people
        self.people.clear()
        for person in people:
            self.people.addItem(icon("account-outline"), person.name)
        place = next((at for at, person in enumerate(people) if person.id == session.person.id), -1)
        self.people.setCurrentIndex(place)
        self.people.setVisible(len(people) > 1 or Role.LEAD not in session.person.roles)
        is_lost = session.project.file and session.collection in unreachable
        moved = f"The folder {session.collection.root} has moved or is unplugged. No work is lost."
        self.moved.say(moved if is_lost else "", ("Find it…", self.relink))
        if place < 0:
            self.moved.say(f"{session.person.name} no longer takes part in this study. Ask its lead.")
        else:
            self.person_chosen.emit(people[place])  # their roles or name may have changed


class Rail(QFrame):
    chosen = Signal(str)
    study_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.buttons: dict[str, QToolButton] = {}
        self.start_study: QToolButton | None = None
        self._column = column(margin=GAP // 2, spacing=2)
        self.setLayout(self._column)

    def set_workspaces(self, entries: Sequence[tuple[str, str]], *, offers_study: bool = False) -> None:
        """Show a button for each name and icon, and if asked, one that starts a study."""
        clear(self._column)
        self.buttons = {}
        for number, (name, icon_name) in enumerate(entries, 1):
            entry = self.buttons[name] = self._add_button(name, icon_name, f"Ctrl+{number}", name)
            entry.setCheckable(True)
            entry.setAutoExclusive(True)
            entry.clicked.connect(lambda _=False, name=name: self.chosen.emit(name))
        self._column.addStretch()
        self.start_study = None
        if offers_study:
            tip = "Correct the labels, pick summaries by hand, and learn a model from them"
            self.start_study = self._add_button("Start a\nstudy", "flask-outline", "Ctrl+9", tip)
            self.start_study.setFixedHeight(9 * GAP)
            self.start_study.clicked.connect(self.study_requested)

    def _add_button(self, text: str, icon_name: str, key: str, tip: str) -> QToolButton:
        made = QToolButton()
        made.setToolTip(f"{tip} ({key})")
        made.setText(text)
        made.setIcon(icon(icon_name))
        made.setIconSize(QSize(24, 24))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setFixedSize(10 * GAP + 4, 7 * GAP)
        made.setShortcut(key)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._column.addWidget(made)
        return made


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
        for signal in (activity.failed, activity.dismissed):  # so that no error shows twice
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
