"""Pick, Verify and Gold."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from annotator.gui.shell.main_window import MainWindow
from support.window import go_to, press


def capture(window: MainWindow, save: Callable[[str], None]) -> None:
    pick = go_to(window, "Pick")
    press("Escape", "N", "N")
    barred = [photo.id in pick.tray.task.barred for photo in pick.grid.photos]
    for position in [at for at, closed in enumerate(barred) if not closed][:3]:
        pick.grid.set_current(position)
        press("Return")
    pick.grid.set_current(barred.index(True))
    press("Return")
    save("pick")
    press("D")
    pick.grid.set_current(len(barred) - 1 - barred[::-1].index(False))
    press("Return", "Ctrl+Return")

    go_to(window, "Verify")
    press("Escape", "A", "A")
    save("verify")

    gold = go_to(window, "Gold")
    save("gold-decision")
    press("1")
    gold.tasks.table.go_to(1)
    save("gold-summaries")
    press("P", "Down", "Down", "Down")
    save("gold-proposals")
    QApplication.activeModalWidget().reject()
