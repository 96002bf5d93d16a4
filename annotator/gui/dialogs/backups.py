"""Choosing a backup to restore."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QWidget

from annotator.gui.widgets.basics import label
from annotator.gui.widgets.dialog import Dialog
from annotator.gui.widgets.files import choose_new_file
from annotator.gui.widgets.row_table import text_table
from annotator.store.backups import all_backups
from annotator.store.project import Project
from annotator.workflows.project import backups, projects


class BackupsDialog(Dialog):
    def __init__(self, parent: QWidget, open_with: Callable[[Callable[[], Project]], object]) -> None:
        """`open_with` is called with a function that restores the backup and opens it."""
        found = all_backups()
        rows = [
            (
                Path(each.original).stem,
                f"{datetime.fromtimestamp(each.made_at):%d %b %Y, %H:%M}",
                each.reason,
                each.original,
            )
            for each in found
        ]
        table = text_table("Backups", ["Project", "Made", "Reason", "Original file"], rows)
        hint = "A backup is restored as a new file, and the current project stays as it is."
        hint = (
            hint
            if found
            else "There are no backups yet. One is made whenever a changed project is opened or closed."
        )
        super().__init__(parent, "Restore a backup", label(hint, "faint"), (table, 1), action="Restore…")
        self.action_button.setEnabled(bool(found))
        table.setCurrentIndex(table.model().index(0, 0))
        self.resize(860, 440)

        def choose_place() -> None:
            backup = found[table.currentIndex().row()]

            def restore(file: Path) -> Project:
                backups.restore(backup, file)
                return projects.open_project(str(file))

            suggestion = str(backups.restored_name(backup))
            choose_new_file(parent, "Restore as", suggestion, lambda file: open_with(lambda: restore(file)))

        self.accepted.connect(choose_place)
