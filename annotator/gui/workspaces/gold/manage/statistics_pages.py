"""The tasks that lack gold, and the agreement among summarizers and verifiers, in one collection or all."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from statistics import median

from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import button, column, label, row
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.row_table import Cell, Column, RowTable, TableRow, number_cell, share_cell
from annotator.gui.widgets.theme import GAP
from annotator.study.gold.agreement import AuthorRecord, VerifierRecord
from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import SummaryStatus
from annotator.study.wording import counted
from annotator.workflows.gold.review import GoldStatistics, LackingTask


class LackingPage(QWidget):
    def __init__(self, session: Session, reassign: Callable[[Task], object]) -> None:
        super().__init__()
        self._session = session
        self.headline = label(wrap=True)
        columns = [Column("Collection", 240), Column("Task"), Column("Waits for", 280)]
        self.table = RowTable("Tasks that lack gold", columns, self._row, key=attrgetter("task.id"))
        self.reassign_button = button(
            "Reassign (R)", lambda: self.table.chosen and reassign(self.table.chosen.task), primary=True
        )
        hint = "Reassigning gives a task's unfinished work to other people, or asks for one more summary."
        actions = row((label(hint, "faint"), 1), self.reassign_button)
        self.setLayout(column(self.headline, (self.table, 1), actions))
        self.setFocusProxy(self.table)
        add_key(self, "R", "Reassign the task", self.reassign_button.click, repeats=False)

    def show_statistics(self, statistics: GoldStatistics) -> None:
        lacking, count = statistics.lacking, statistics.task_count
        self.table.set_items(lacking)
        if lacking:
            self.headline.setText(
                f"No summary has passed yet for {len(lacking):,} of {counted(count, 'task')}."
            )
        else:
            self.headline.setText("Every task has gold." if count else "There are no tasks yet.")
        self.reassign_button.setEnabled(bool(lacking))

    def _row(self, lacking: LackingTask) -> TableRow:
        names = (each.name for each in self._session.collections if each.id == lacking.task.collection_id)
        return next(names, ""), lacking.task.title, lacking.outstanding


_TIME = Column("Time", 72, "The median time for one summary")
_AUTHORS = (
    Column("Summarizer"),
    *(Column(title, 80) for title in ("Made", "Passed", "Excluded")),
    Column("Accepted", 88, "The share of verdicts that accept this person's summaries"),
    _TIME,
)
_VERIFIERS = (
    Column("Verifier"),
    Column("Verdicts", 80),
    Column("Accepts", 88),
    Column("Agrees", 88, "How often other verifiers gave the same verdict"),
    _TIME,
)


class GoldAgreementPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.note = label("These figures are of simulated work.", "danger")
        self.note.hide()
        self.among_summarizers, self.among_verifiers = label(wrap=True), label(wrap=True)
        self.authors = RowTable("Summarizers", _AUTHORS, _author_row, sortable=True)
        self.verifiers = RowTable("Verifiers", _VERIFIERS, _verifier_row, sortable=True)
        left = column(label("Summarizers", "heading"), self.among_summarizers, (self.authors, 1))
        right = column(label("Verifiers", "heading"), self.among_verifiers, (self.verifiers, 1))
        for text in (self.among_summarizers, self.among_verifiers):
            text.setMinimumHeight(2 * text.fontMetrics().lineSpacing())
        self.setLayout(column(self.note, (row((left, 1), (right, 1), spacing=2 * GAP), 1)))
        self.setFocusProxy(self.authors)

    def show_agreement(self, agreement: GoldStatistics) -> None:
        self.note.setVisible(agreement.is_simulated)
        self.among_summarizers.setText(_among_summarizers(agreement))
        self.among_verifiers.setText(_among_verifiers(agreement))
        self.authors.set_items(agreement.authors)
        self.verifiers.set_items(agreement.verifiers)


def _among_summarizers(agreement: GoldStatistics) -> str:
    if not (mean := agreement.overlap):
        return "Agreement shows once a task has two summaries."
    return (
        f"Two summaries of a task share {mean.shared:.0%} of their photos, against {mean.by_chance:.0%} by "
        f"chance, over {counted(agreement.tasks_compared, 'task')}."
        f"{_coefficient('Fleiss’ κ', mean.beyond_chance)}"
    )


def _among_verifiers(agreement: GoldStatistics) -> str:
    if not (agreed := agreement.verdicts):
        return "Agreement shows once a summary has two verdicts."
    return (
        f"Two verdicts on a summary agree {agreed.alike:.0%} of the time, over "
        f"{counted(agreed.summaries, 'summary', 'summaries')}."
        f"{_coefficient('Krippendorff’s α', agreed.alpha)}"
    )


def _coefficient(name: str, value: float | None) -> str:
    return "" if value is None else f"\n{name} is {value:z.2f}."


def _author_row(author: tuple[str, AuthorRecord]) -> TableRow:
    name, each = author
    counts = each.statuses.total(), each.statuses[SummaryStatus.PASSED], each.statuses[SummaryStatus.EXCLUDED]
    return name, *map(number_cell, counts), _share(each.accepts, each.verdicts), _pace(each.seconds)


def _verifier_row(verifier: tuple[str, VerifierRecord]) -> TableRow:
    name, each = verifier
    shares = _share(each.accepts, each.verdicts), _share(each.alike, each.others)
    return name, number_cell(each.verdicts), *shares, _pace(each.seconds)


def _share(part: int, whole: int) -> Cell:
    return share_cell(part / whole if whole else None)


def _pace(seconds: Sequence[float]) -> Cell:
    timed = [each for each in seconds if each]
    return number_cell(median(timed) if timed else None, "{:.0f} s")
