"""Choosing what to export, and where."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import STRETCH, column, label, panel, row
from annotator.gui.widgets.dialog import Dialog, OutcomeDialog
from annotator.gui.widgets.files import choose_new_file
from annotator.gui.widgets.row_table import Column, RowTable
from annotator.workflows.exchange.export_options import ExportOptions
from annotator.workflows.exchange.exporting import FORMATS, export

_CHOICES = {
    "photos": "Include &photos",
    "names": "Use people's real &names",
    "notes": "Include people's no&tes",
    "model_labels": "Add the &model's labels where people have settled none, marked as the model's",
}


class ExportDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        self._session = session
        columns = [Column("Format", 130), Column("What it is")]
        self.formats: RowTable[str] = RowTable(
            "Formats", columns, lambda name: (FORMATS[name].title, FORMATS[name].description)
        )
        self.formats.set_items(list(FORMATS))
        self.formats.fit_height(most_rows=len(FORMATS))
        self.boxes = {option: QCheckBox(text) for option, text in _CHOICES.items()}
        self.licence = QLineEdit(placeholderText="Not stated. For example: CC-BY-4.0")
        self.licence.setAccessibleName("Licence of the labels")
        licence = panel(row(label("Licence of the labels"), (self.licence, 1)))
        self._controls: dict[str, QWidget] = {**self.boxes, "licence": licence}
        choices = panel(column(row(*self.boxes.values(), STRETCH, spacing=24), licence, STRETCH))
        choices.setMinimumHeight(choices.sizeHint().height())
        hint = label(
            "Simulated work, and withdrawn photos and people, are always left out. "
            "Photos that a task keeps private are included.",
            "faint",
            wrap=True,
        )
        super().__init__(parent, "Export", self.formats, (choices, 1), hint, action="Export…")
        self.formats.moved.connect(self._show_choices)
        self.formats.doubleClicked.connect(self.accept)
        self.accepted.connect(lambda: self._choose_place(parent))
        self._show_choices()
        self.setMinimumWidth(760)
        self.formats.setFocus()

    @property
    def format_name(self) -> str:
        return self.formats.items[self.formats.current or 0]

    def _show_choices(self) -> None:
        for option, control in self._controls.items():
            control.setVisible(option in FORMATS[self.format_name].options)

    def _choose_place(self, window: QWidget) -> None:
        name, chosen = self.format_name, FORMATS[self.format_name]
        ticked = {option: box.isChecked() for option, box in self.boxes.items() if option in chosen.options}
        licence = self.licence.text().strip() if "licence" in chosen.options else ""
        options = ExportOptions(licence=licence, **ticked)
        # A dot in the project's name would pass for the suffix of a file.
        suggestion = f"{self._session.project.name.replace('.', '-')}-{name}{chosen.suffix}"
        choose_new_file(
            window, "Export as", suggestion, partial(_export, self._session, window, name, options)
        )


def _export(session: Session, window: QWidget, name: str, options: ExportOptions, target: Path) -> None:
    def tell(notices: list[str]) -> None:
        if notices:
            OutcomeDialog(window, "Exported", str(target), "\n".join(notices)).open()
        else:
            session.activity.notify(f"Exported {target}")

    session.run_job(
        "Exporting",
        lambda progress: export(session.project, name, target, options, replace=True, progress=progress),
        tell,
    )
