"""Agreement overall, by annotator and by concept."""

from PySide6.QtWidgets import QWidget

from annotator.gui.widgets.basics import STRETCH, column, label, panel, row
from annotator.gui.widgets.row_table import Cell, Column, RowTable
from annotator.gui.widgets.theme import GAP
from annotator.workflows.labels.agreement import Agreement

_HEADLINES = {
    "Krippendorff's α": "1 is full agreement and 0 is chance, on the labels that anyone proposed.",
    "Model's precision": "Of the concepts that the model called present, those that people settled on.",
    "Model's recall": "Of the concepts that people settled on, those that the model called present.",
}
_ANNOTATORS = (
    Column("Annotator"),
    Column("Photos", 72, "Confirmed"),
    Column("Votes", 72),
    Column("Agreement", 100, "Of the others' votes on the same labels, those that match"),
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


class AgreementPage(QWidget):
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
        self.annotators, self.concepts = RowTable("Annotators", _ANNOTATORS), RowTable("Concepts", _CONCEPTS)
        tables = row(self.annotators, self.concepts, spacing=2 * GAP)
        layout = column(row(*((card, 1) for card in cards), spacing=2 * GAP), (tables, 1), spacing=2 * GAP)
        layout.setContentsMargins(0, 2 * GAP, 0, 0)
        self.setLayout(layout)
        self.setFocusProxy(self.annotators)

    def show_figures(self, found: Agreement) -> None:
        headlines = (_figure(found.alpha, "{:.2f}"), _share(found.precision), _share(found.recall))
        for figure, cell in zip(self.figures, headlines, strict=True):
            figure.setText(cell.text)
        self.annotators.set_sortable_rows(
            [
                (
                    each.name,
                    _figure(each.photos),
                    _figure(each.votes),
                    _share(each.agreement),
                    _figure(each.seconds, "{:.1f} s"),
                    _share(each.unedited),
                )
                for each in found.annotators
            ]
        )
        self.concepts.set_sortable_rows(
            [
                (
                    each.name,
                    _figure(each.photos),
                    _figure(each.present),
                    _figure(each.alpha, "{:.2f}")._replace(bar=each.alpha),
                    _share(each.precision),
                    _share(each.recall),
                )
                for each in found.concepts
            ]
        )


def _figure(value: float | None, pattern: str = "{:,}") -> Cell:
    return Cell("-" if value is None else pattern.format(value), value=value)


def _share(value: float | None) -> Cell:
    return _figure(value, "{:.0%}")._replace(bar=value)
