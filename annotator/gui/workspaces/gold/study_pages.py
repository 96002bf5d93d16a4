"""The tasks that lack gold, and agreement: for one collection, or for all."""

from collections.abc import Callable, Sequence
from statistics import fmean, median

from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import button, column, label, row
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.row_table import Cell, Column, RowTable
from annotator.gui.widgets.theme import GAP
from annotator.study import gold_statistics
from annotator.study.tasks import Task
from annotator.study.verification import Status
from annotator.study.wording import counted
from annotator.workflows.summaries.gold_review import Review

_TIME = Column("Time", 72, "The median for one summary")
_AUTHORS = (
    Column("Summarizer"),
    *(Column(title, 80) for title in ("Made", "Passed", "Excluded")),
    Column("Accepted", 88, "Of the verdicts on this person's summaries"),
    _TIME,
)
_VERIFIERS = (
    Column("Verifier"),
    Column("Verdicts", 80),
    Column("Accepts", 88),
    Column("Agrees", 88, "With the others' verdicts on the same summaries"),
    _TIME,
)


class LackingPage(QWidget):
    def __init__(self, session: Session, reassign: Callable[[Task], object]) -> None:
        super().__init__()
        self._session = session
        self.tasks: list[Task] = []
        self.headline = label(wrap=True)
        self.table = RowTable(
            "Tasks that lack gold", [Column("Collection", 240), Column("Task"), Column("Waits for", 280)]
        )
        self.reassign_button = button(
            "Reassign (R)", lambda: reassign(self.tasks[self.table.current or 0]), primary=True
        )
        hint = "Reassigning gives a task's unfinished work to other people, or asks for one more summary."
        self.setLayout(
            column(self.headline, (self.table, 1), row((label(hint, "faint"), 1), self.reassign_button))
        )
        self.setFocusProxy(self.table)
        add_key(self, "R", "Reassign the task", self.reassign_button.click)

    def show_review(self, review: Review) -> None:
        lacking = [each for each in review.tasks if not each.gold]
        names = {collection.id: collection.name for collection in self._session.collections}
        chosen = [task.id for task in self.tasks[self.table.current or 0 :][:1]]
        self.tasks = [each.task for each in lacking]
        place = next((at for at, task in enumerate(self.tasks) if task.id in chosen), 0)
        rows = [
            (names.get(each.task.collection_id, ""), each.task.title, each.outstanding) for each in lacking
        ]
        self.table.set_rows(len(rows), rows.__getitem__, place)
        every = counted(len(review.tasks), "task")
        self.headline.setText(
            f"No summary has passed yet for {len(lacking):,} of {every}."
            if lacking
            else "Every task has gold."
        )
        self.reassign_button.setEnabled(bool(lacking))


class Agreement:
    """The texts of the page, worked out off the window's thread."""

    def __init__(self, review: Review) -> None:
        record = review.record
        everything = list(record)
        human = [each for each in everything if each.summary.author_id not in record.simulated]
        self.note = "" if human or not everything else "These figures are of simulated work."
        self.authors = [
            (
                record.name(person_id),
                _count(each.statuses.total()),
                _count(each.statuses[Status.PASSED]),
                _count(each.statuses[Status.EXCLUDED]),
                _share(each.accepts, each.verdicts),
                _pace(each.seconds),
            )
            for person_id, each in sorted(gold_statistics.by_author(human or everything).items())
        ]
        self.verifiers = [
            (
                record.name(person_id),
                _count(each.verdicts),
                _share(each.accepts, each.verdicts),
                _share(each.alike, each.others),
                _pace(each.seconds),
            )
            for person_id, each in sorted(gold_statistics.by_verifier(human or everything).items())
        ]
        overlaps = [
            each.overlap for each in review.tasks if each.overlap and (not human or record.human(each.task))
        ]
        self.among_summarizers = "Agreement shows once a task has two summaries."
        if overlaps:
            mean = gold_statistics.Overlap(*map(fmean, zip(*overlaps, strict=True)))
            self.among_summarizers = (
                f"Two summaries of a task share {mean.shared:.0%} of their photos, against "
                f"{mean.by_chance:.0%} by chance, over {counted(len(overlaps), 'task')}."
                f"{_coefficient('Fleiss’ κ', mean.beyond_chance)}"
            )
        self.among_verifiers = "Agreement shows once a summary has two verdicts."
        if agreed := gold_statistics.verdict_agreement(human or everything):
            self.among_verifiers = (
                f"Two verdicts on a summary agree {agreed.alike:.0%} of the time, over "
                f"{counted(agreed.summaries, 'summary', 'summaries')}."
                f"{_coefficient('Krippendorff’s α', agreed.alpha)}"
            )


def _count(number: int) -> Cell:
    return Cell(f"{number:,}", value=number)


def _share(part: int, whole: int) -> Cell:
    return Cell(f"{part / whole:.0%}", part / whole, part / whole) if whole else Cell("–")


def _pace(seconds: Sequence[float]) -> Cell:
    timed = [each for each in seconds if each]
    return Cell(f"{median(timed):.0f} s", value=median(timed)) if timed else Cell("–")


def _coefficient(name: str, value: float | None) -> str:
    return "" if value is None else f"\n{name} is {value:z.2f}."


class AgreementPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.note = label(role="danger")
        self.among_summarizers, self.among_verifiers = label(wrap=True), label(wrap=True)
        self.authors = RowTable("Summarizers", _AUTHORS)
        self.verifiers = RowTable("Verifiers", _VERIFIERS)
        left = column(label("Summarizers", "heading"), self.among_summarizers, (self.authors, 1))
        right = column(label("Verifiers", "heading"), self.among_verifiers, (self.verifiers, 1))
        for text in (self.among_summarizers, self.among_verifiers):
            text.setMinimumHeight(2 * text.fontMetrics().lineSpacing())
        self.setLayout(column(self.note, (row((left, 1), (right, 1), spacing=2 * GAP), 1)))
        self.setFocusProxy(self.authors)

    def show_agreement(self, agreement: Agreement) -> None:
        self.note.setText(agreement.note)
        self.note.setVisible(bool(agreement.note))
        self.among_summarizers.setText(agreement.among_summarizers)
        self.among_verifiers.setText(agreement.among_verifiers)
        self.authors.set_sortable_rows(agreement.authors)
        self.verifiers.set_sortable_rows(agreement.verifiers)
