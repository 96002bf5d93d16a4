"""The Consensus screen, and its page on agreement: overall, by annotator and by concept."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from annotator.gui.runtime.background import Latest, in_background
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, column, label, panel, row, tooltip
from annotator.gui.widgets.keys import add_key, cycle
from annotator.gui.widgets.row_table import Column, RowTable, TableRow, number_cell, share_cell
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.base import ProjectWorkspace
from annotator.gui.workspaces.labels.consensus.disputes import DisputesPage
from annotator.study.project.people import Role
from annotator.workflows.labels.agreement import (
    Agreement,
    AnnotatorAgreement,
    ConceptAgreement,
    measure_agreement,
)
from annotator.workflows.labels.review import LabelReview
from annotator.workflows.project.instructions import instructions

_HEADLINES = {
    "Krippendorff's α": "1 is full agreement and 0 is chance, on the labels that anyone proposed.",
    "Model's precision": "The share of the model's ticks that people kept.",
    "Model's recall": "The share of people's labels that the model had ticked.",
}
_ANNOTATORS = (
    Column("Annotator"),
    Column("Photos", 72, "Confirmed"),
    Column("Votes", 72, "Their votes on the labels that anyone ticked or said no to"),
    Column("Agreement", 100, "How often other people voted the same way on the same label"),
    Column("Pace", 64, "The median time for a photo"),
    Column("Unedited", 88, "Photos confirmed just as the model proposed them"),
)
_CONCEPTS = (
    Column("Concept"),
    Column("Voted", 68, "Photos in which it was proposed and voted on"),
    Column("Present", 76, "Photos in which it is settled as present"),
    Column("α", 72, "Krippendorff's α"),
    Column("Precision", 88, "The model's"),
    Column("Recall", 72, "The model's"),
)
T = TypeVar("T")


class LabelAgreementPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figures = [label("-", "title") for _ in _HEADLINES]
        cards = [
            panel(
                column(
                    label(title, "section"),
                    figure,
                    label(meaning, "faint", wrap=True),
                    STRETCH,
                    margin=2 * GAP,
                    spacing=2,
                ),
                "card",
            )
            for (title, meaning), figure in zip(_HEADLINES.items(), self.figures, strict=True)
        ]
        self.annotators = RowTable("Annotators", _ANNOTATORS, _annotator_row, sortable=True)
        self.concepts = RowTable("Concepts", _CONCEPTS, _concept_row, sortable=True)
        headlines = row(*((card, 1) for card in cards), spacing=2 * GAP)
        tables = row(self.annotators, self.concepts, spacing=2 * GAP)
        self.setLayout(column(headlines, (tables, 1), spacing=2 * GAP, margin=(0, 2 * GAP, 0, 0)))
        self.setFocusProxy(self.annotators)

    def show_figures(self, found: Agreement) -> None:
        headlines = (
            number_cell(found.alpha, "{:.2f}"),
            share_cell(found.precision),
            share_cell(found.recall),
        )
        for figure, cell in zip(self.figures, headlines, strict=True):
            figure.setText(cell.text)
        self.annotators.set_items(found.annotators)
        self.concepts.set_items(found.concepts)


def _annotator_row(each: AnnotatorAgreement) -> TableRow:
    counts, pace = map(number_cell, (each.photos, each.votes)), number_cell(each.seconds, "{:.1f} s")
    return each.name, *counts, share_cell(each.agreement), pace, share_cell(each.unedited)


def _concept_row(each: ConceptAgreement) -> TableRow:
    counts, alpha = map(number_cell, (each.photos, each.present)), number_cell(each.alpha, "{:.2f}")
    return each.name, *counts, alpha._replace(bar=each.alpha), *map(share_cell, (each.precision, each.recall))


class ConsensusWorkspace(ProjectWorkspace):
    follows_others = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.disputes, self.agreement = DisputesPage(session), LabelAgreementPage()
        self._reviews: Latest[LabelReview] = Latest(self, self._show, session.activity.fail)
        self._figures: Latest[Agreement] = Latest(self, self.agreement.show_figures, session.activity.fail)
        self._instructions = ""
        self.tabs = QTabWidget()
        self.tabs.addTab(self.disputes, "Disputes")
        self.tabs.addTab(self.agreement, "Agreement")
        self.everywhere, self.simulated = QCheckBox("All collections"), QCheckBox("Show simulated annotators")
        self.simulated.setChecked(True)
        self.simulated.setToolTip(tooltip("Their votes shape no summary and are never exported."))
        self.simulated.hide()
        self._method = label(role="faint")
        self.tabs.setCornerWidget(panel(row(self._method, self.simulated, self.everywhere, spacing=2 * GAP)))
        self.setLayout(column(self.tabs, margin=2 * GAP))
        self.setFocusProxy(self.disputes)
        self.tabs.currentChanged.connect(self._turn_page)
        self.disputes.ruled.connect(lambda: session.announce_change(self))
        self.disputes.outdated.connect(self.refresh)
        self.disputes.all_collections_wanted.connect(self.everywhere.toggle)
        for box in (self.everywhere, self.simulated):
            box.toggled.connect(lambda: self.refresh())
        add_key(self, "G", "Switch between disputes and agreement", lambda: cycle(self.tabs))
        add_key(self, "C", "Switch between this collection and all", self.everywhere.toggle)
        add_key(self, "S", "Show or hide simulated annotators", self.simulated.toggle)
        add_key(self, "F5", "Compute the consensus again", self.refresh)

    def instructions(self) -> str:
        return self._instructions

    def refresh(self) -> None:
        self.everywhere.setVisible(len(self.session.collections) > 1)
        self.disputes.expect_review()
        self._reviews.request(self._scoped(LabelReview))
        read = partial(instructions, self.session.project, Role.LEAD)
        in_background(self, read, partial(setattr, self, "_instructions"), self.session.activity.fail)

    def _show(self, review: LabelReview) -> None:
        self.simulated.setVisible(review.has_simulated)
        self._method.setText(f"Method: {review.method}, quorum {review.quorum}")
        self.disputes.set_review(review)
        if self.tabs.currentWidget() is self.agreement:
            self._figures.request(self._scoped(measure_agreement))

    def _scoped(self, read: Callable[..., T]) -> Callable[[], T]:
        collection = None if self.everywhere.isChecked() else self.session.collection
        return partial(read, self.session.project, collection, simulated=self.simulated.isChecked())

    def _turn_page(self) -> None:
        self.setFocusProxy(self.tabs.currentWidget())
        self.setFocus()
        self.refresh()
