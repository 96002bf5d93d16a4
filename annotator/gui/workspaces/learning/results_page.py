"""The evaluation's tables, each as a chart or as numbers."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QStackedWidget, QTabBar, QWidget

from annotator.errors import UserError
from annotator.exchange.output import new_file
from annotator.gui.widgets.basics import button, column, label, named, panel, row, shrinkable
from annotator.gui.widgets.dialog import activity_of
from annotator.gui.widgets.files import save_as
from annotator.gui.widgets.guidance import EmptyState
from annotator.gui.widgets.keys import add_key, cycle
from annotator.gui.widgets.row_table import fill, text_table
from annotator.gui.widgets.theme import GAP
from annotator.gui.workspaces.learning.charts import ScoreChart
from annotator.images.inspection import SHEET_MARK
from annotator.progress import Progress
from annotator.workflows.learning.evaluating import HEADER, Report, ResultTable


class ResultsPage(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.report: Report | None = None
        self._tables: list[ResultTable] = []
        self.empty = EmptyState()
        self.titles = named(QTabBar(expanding=False, drawBase=False), "Table")
        self.titles.currentChanged.connect(self._show_table)
        self.statement = shrinkable(label(role="faint", wrap=True))
        self.chart = ScoreChart()
        self.numbers = text_table("Scores", HEADER, ())
        self.numbers.hide()
        self.numbers_button = button("Numbers", self._switch_view, tip="N")
        self.numbers_button.setCheckable(True)
        self.picture_button = button("Save chart…", self._save_picture, tip="Ctrl+P")
        saving = button("Save CSV…", self._save_csv, tip="Ctrl+S")
        self.latex_button = button("Copy as LaTeX", self._copy_latex, tip="L")
        self._figure = panel(column((self.chart, 1), (self.numbers, 1), self.statement))
        actions = self.numbers_button, self.latex_button, self.picture_button, saving
        self._content = QWidget()
        self._content.setLayout(column(row((self.titles, 1), *actions), (self._figure, 1)))
        self._content.setContentsMargins(0, GAP, 0, 0)
        self.addWidget(self.empty)
        self.addWidget(self._content)
        self.setFocusProxy(self.empty)
        add_key(self._content, "M", "Next table", lambda: cycle(self.titles))
        add_key(self._content, "N", "Chart or numbers", self.numbers_button.click)
        add_key(self._content, "L", "Copy the table as LaTeX", self._copy_latex)
        add_key(self._content, "Ctrl+S", "Save the tables as CSV", self._save_csv)
        add_key(self._content, "Ctrl+P", "Save the chart as a picture", self.picture_button.click)

    def show_report(self, report: Report) -> None:
        self.report, self._tables = report, []
        while self.titles.count():
            self.titles.removeTab(0)
        self._tables = report.tables()
        for table in self._tables:
            self.titles.addTab(table.title)
        self.setCurrentWidget(self._content)
        self.setFocusProxy(self.titles)

    def _show_table(self, place: int) -> None:
        if self._tables:
            table = self._tables[place]
            self.statement.setText(f"{table.title}: {table.statement}")
            self.chart.show_rows(table.rows)
            fill(self.numbers, HEADER, table.cells())

    def _switch_view(self) -> None:
        numbers = self.numbers_button.isChecked()
        self.chart.setVisible(not numbers)
        self.numbers.setVisible(numbers)
        self.picture_button.setEnabled(not numbers)

    def _copy_latex(self) -> None:
        table = self._tables[self.titles.currentIndex()]
        QApplication.clipboard().setText(table.latex())
        activity_of(self).notify(f"Copied the table “{table.title}” as LaTeX.")

    def _save_csv(self) -> None:
        if self.report:
            self._save("Save the tables", "evaluation.csv", self.report.write_csv)

    def _save_picture(self) -> None:
        picture = self._figure.grab().toImage()
        picture.setText("comment", SHEET_MARK)  # so that it is not taken for a photo, and can be replaced

        def write(file: Path) -> None:
            if not picture.save(str(file)):
                raise UserError(
                    "The chart could not be written. Name a .png file in a folder where you may write."
                )

        self._save("Save the chart", "evaluation.png", write)

    def _save(self, title: str, suggestion: str, write: Callable[[Path], None]) -> None:
        def write_whole(file: Path, progress: Progress) -> None:
            with new_file(file, replace=True) as draft:
                write(draft)

        save_as(self, title, suggestion, write_whole)
