"""The queue of disputed labels, and the view of one: its photo, who said what, and the buttons to rule."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QStackedWidget, QWidget

from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import (
    STRETCH,
    button,
    column,
    label,
    named,
    panel,
    row,
    shrinkable,
    tooltip,
)
from annotator.gui.widgets.guidance import ButtonAction, EmptyState
from annotator.gui.widgets.keys import add_key, cycle
from annotator.gui.widgets.photo_view import PhotoView
from annotator.gui.widgets.row_table import Column, RowTable, TableRow
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.labels.yes_no_page import PHOTOS_A_PAGE, YesNoPage
from annotator.images.previews import PreviewSize
from annotator.study.labels.consensus import State
from annotator.study.project.people import Role
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.labels.review import LabelCase, LabelFilter, LabelReview, Rulings

_NAMES_SHOWN = 6
_SIDE_HEIGHT = 84
_QUEUE_WIDTH = 380
_PHOTOS_AHEAD = 4


class CaseView(QWidget):
    def __init__(self, loader: PhotoLoader, rule: Callable[[bool | None], object]) -> None:
        super().__init__()
        self.photo = PhotoView(loader)
        self.question, self.reason = shrinkable(label(role="title")), shrinkable(label(role="faint"))
        self.sides = {
            title: (label(role="section"), label(wrap=True)) for title in ("Yes", "No", "Never shown it")
        }
        self._cards = []
        for heading, names in self.sides.values():
            names.setAlignment(Qt.AlignmentFlag.AlignTop)
            card = panel(column(heading, (shrinkable(names), 1), margin=GAP, spacing=2), "card")
            card.setFixedHeight(_SIDE_HEIGHT)
            self._cards.append(card)
        self.take_back = button("Take back (U)", lambda: rule(None))
        self.yes, self.no = (
            button("Present (Y)", lambda: rule(True)),
            button("Absent (N)", lambda: rule(False)),
        )
        for each in (self.take_back, self.yes, self.no):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        actions = column(STRETCH, row(self.take_back, self.yes, self.no), STRETCH, spacing=0)
        top = row((column(self.question, self.reason, spacing=2), 1), actions)
        self.setLayout(column(top, (self.photo, 1), row(*((card, 1) for card in self._cards))))

    def set_case(self, case: LabelCase) -> None:
        self.photo.set_photo(case.photo)
        self.question.setText(f"Does it show “{case.concept}”?")
        self.reason.setText(f"{case.photo.path}   ·   {case.reason}")
        self.take_back.setVisible(case.state is State.RULED)
        for (title, (heading, text)), names in zip(
            self.sides.items(), (case.yes, case.no, case.never_shown), strict=True
        ):
            heading.setText(f"{title}: {len(names)}")
            text.setText(", ".join(names[:_NAMES_SHOWN]) + ", …" * (len(names) > _NAMES_SHOWN))
            text.setToolTip(tooltip("\n".join(names)))
        self._cards[-1].setVisible(bool(case.never_shown))


class DisputesPage(QWidget):
    """The lead's queue of labels. A ruled label stays in its row until the consensus is recomputed."""

    ruled = Signal()
    outdated = Signal()
    all_collections_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._review: LabelReview | None = None
        self._pairs = np.empty(0, np.int64)
        self._rulings = Rulings(session.project, session.person.id)
        self.selection = named(QComboBox(), "Which labels")
        self.selection.addItems([each.value for each in LabelFilter])
        self.search = QLineEdit(placeholderText="Concept or photo (/)", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a concept or photo")
        columns = [Column("Concept"), Column("Yes : no", 76), Column("Consensus", 132)]
        self.queue = RowTable("Labels, most doubtful first", columns, self._row)
        self.queue.setSelectionMode(RowTable.SelectionMode.ExtendedSelection)
        self.count = label(role="faint")
        self.case, self.empty = CaseView(session.loader, self.rule), EmptyState()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self.case)
        self.page = YesNoPage(session.loader, "Photos to rule on")
        self._stack.addWidget(self.page)
        self._page_pairs: dict[Photo, int] = {}
        self.by_concept = QCheckBox("A page for each concept (P)")
        self.by_concept.setToolTip("Rule on one concept in up to ten of the listed photos at once")
        self.by_concept.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        side = panel(
            column(row(self.selection, (self.search, 1)), (self.queue, 1), self.count, self.by_concept),
            width=_QUEUE_WIDTH,
        )
        self.setLayout(row(side, (self._stack, 1), spacing=2 * GAP, margin=(0, GAP, 0, 0)))
        self.setFocusProxy(self.queue)
        self.queue.moved.connect(self._show_case)
        self.selection.currentIndexChanged.connect(lambda: self._list())
        self.search.textChanged.connect(lambda: self._list())
        self.by_concept.toggled.connect(self._turn_view)
        self.page.answered.connect(self._rule_page)
        self.search.returnPressed.connect(self.queue.setFocus)
        for keys, text, present in (
            ("Y", "Rule that the concept is present", True),
            ("N", "Rule that the concept is absent", False),
            ("U", "Take the ruling back", None),
        ):
            add_key(self, keys, text, partial(self.rule, present), repeats=False)
        add_key(self, "Ctrl+Z", "Undo the last ruling", self.undo)
        add_key(self, "/ | Ctrl+F", "Find a concept or photo", self.search.setFocus)
        add_key(self, "P", "Switch between one label and a page of photos", self.by_concept.toggle)
        add_key(
            self, "L", "Switch the list: split votes, disputes, rulings or all", lambda: cycle(self.selection)
        )
        add_key(self, "Escape", "", self.queue.setFocus)
        self.case.photo.add_zoom_keys(self)

    def expect_review(self) -> None:
        self._rulings.expect_review(all_stored=not self._session.writes.unsaved)

    def set_review(self, review: LabelReview) -> None:
        shown = self._case(self.queue.current) if self.queue.current is not None else None
        self._review = review
        self._rulings.review_arrived()
        self._list(shown)

    def rule(self, present: bool | None) -> None:
        """Rule on the selected labels and those that they imply. None takes the ruling back."""
        places = sorted(index.row() for index in self.queue.selectionModel().selectedRows())
        if not places or self.by_concept.isChecked() or not (review := self._review):
            return
        self._store(self._rulings.rule(review, dict.fromkeys(self._pairs[places].tolist(), present)))
        if present is not None:
            later = range(places[-1] + 1, self.queue.count)
            unruled = (at for at in later if self._case(at).state is not State.RULED)
            self.queue.go_to(next(unruled, places[-1] + 1))

    def undo(self) -> None:
        if self._review and (undone := self._rulings.undo()):
            write, case = undone
            self._store(write)
            if (place := self._review.place_of(case, self._pairs)) is not None:
                self.queue.go_to(place)

    def _rule_page(self, answers: Mapping[Photo, bool | None]) -> None:
        assert self._review
        ruled = {
            self._page_pairs[photo]: present for photo, present in answers.items() if present is not None
        }
        self._store(self._rulings.rule(self._review, ruled))
        if not self._page_pairs:
            unruled = (at for at in range(self.queue.count) if self._case(at).state is not State.RULED)
            if (place := next(unruled, None)) is None:
                self.by_concept.setChecked(False)
            else:
                self.queue.go_to(place)

    def _turn_view(self) -> None:
        self._show_case()
        (self.page if self._stack.currentWidget() is self.page else self.queue).setFocus()

    def _show_page(self, place: int) -> None:
        """Show a page of the unruled labels that have the same concept as the one in this row."""
        assert self._review
        votes = self._review.consensus.votes
        alike = self._pairs[votes.concept[self._pairs] == votes.concept[self._pairs[place]]].tolist()
        cases = ((pair, self._rulings.applied_to(self._review.case(pair))) for pair in alike)
        unruled = dict(
            islice(((pair, case) for pair, case in cases if case.state is not State.RULED), PHOTOS_A_PAGE)
        )
        self._page_pairs = {case.photo: pair for pair, case in unruled.items()}
        tips = {
            case.photo: f"{case.photo.path}\n{len(case.yes)} yes, {len(case.no) + len(case.never_shown)} no"
            for case in unruled.values()
        }
        self.page.ask(self._case(place).concept, list(self._page_pairs), tips)

    def _store(self, write: Callable[[], None]) -> None:
        def stored() -> None:
            self.ruled.emit()
            if self._rulings.needs_review:
                self.outdated.emit()

        def refused() -> None:
            self._rulings = Rulings(self._session.project, self._session.person.id)
            self.outdated.emit()

        self._session.writes.submit(write, stored, refused)
        self.queue.redraw()
        self._show_case()

    def _case(self, place: int) -> LabelCase:
        assert self._review
        return self._rulings.applied_to(self._review.case(self._pairs[place]))

    def _row(self, place: int) -> TableRow:
        case = self._case(place)
        return [case.concept, f"{len(case.yes)} : {len(case.no) + len(case.never_shown)}", case.outcome]

    def _list(self, shown: LabelCase | None = None) -> None:
        if not (review := self._review):
            return
        self._pairs = review.pairs(LabelFilter(self.selection.currentText()), self.search.text())
        place = review.place_of(shown, self._pairs) if shown else None
        self.queue.set_items(range(len(self._pairs)), place or 0)
        self._show_case()
        if not self.queue.count:
            self._stack.setCurrentWidget(self.empty)
            self.count.clear()
            self._explain_empty(review)

    def _show_case(self) -> None:
        if (place := self.queue.current) is None:
            return
        self._stack.setCurrentWidget(self.page if self.by_concept.isChecked() else self.case)
        if self.by_concept.isChecked():
            self._show_page(place)
        self.case.set_case(self._case(place))
        ahead = range(place + 1, min(place + 1 + _PHOTOS_AHEAD, self.queue.count))
        self._session.loader.prefetch([self._case(at).photo for at in ahead], PreviewSize.LARGE)
        self.count.setText(f"{place + 1:,} of {counted(self.queue.count, 'label')}, most doubtful first")

    def _explain_empty(self, review: LabelReview) -> None:
        def list_all() -> None:
            self.search.clear()
            self.selection.setCurrentText(LabelFilter.ALL.value)

        if review.disputes_elsewhere and not self.search.text():
            detail = f"Other collections have {counted(review.disputes_elsewhere, 'disputed label')}."
            step: ButtonAction = "Show all collections (C)", self.all_collections_wanted.emit
            self.empty.say("Nothing is disputed in this collection", detail, step)
        elif not len(review.pairs(LabelFilter.ALL)):
            place = "Correct" if Role.ANNOTATOR in self._session.person.roles else "Overview"
            detail = "Labels on which annotators differ appear here. Votes from another tool can be imported."
            step = f"Go to {place}", partial(self._session.show_workspace, place)
            where = " in this collection" if len(review.consensus.votes.pair) else ""
            self.empty.say(f"Nobody has voted{where} yet", detail, step)
        elif self.search.text() or self.selection.currentText() == LabelFilter.RULED.value:
            self.empty.say("No such label", "None in this list matches.", ("List all labels", list_all))
        else:
            self.empty.say(
                "Nothing is disputed", "You can still rule on any label.", ("List all labels", list_all)
            )
