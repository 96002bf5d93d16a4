"""The files that are no usable photos, and why."""

from PySide6.QtWidgets import QWidget

from annotator.gui.runtime.background import in_background
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.row_table import Column, RowTable
from annotator.store import photos


def show_skipped_files(session: Session, parent: QWidget) -> None:
    def read() -> list[tuple[str, str, str]]:
        return [(each.collection, each.file, each.reason) for each in photos.skipped_files(session.project)]

    def show(rows: list[tuple[str, str, str]]) -> None:
        table = RowTable("Skipped files", [Column("Collection", 160), Column("File", 280), Column("Reason")])
        table.set_sortable_rows(rows)
        dialog = Dialog(parent, "Skipped files" if rows else "No file was skipped", (table, 1))
        dialog.resize(1000, 440)
        dialog.open()

    in_background(session, read, show, session.activity.fail)
