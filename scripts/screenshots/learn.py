"""Learn, on the demo album dealt out to four collections, with simulated summaries as their gold."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from annotator.gui.shell.main_window import MainWindow
from annotator.store import people
from support.learning import add_gold, split_album
from support.window import go_to, press, settle


def capture(window: MainWindow, save: Callable[[str], object]) -> None:
    demo = window.open_session.project, window.open_session.person
    with tempfile.TemporaryDirectory() as folder:
        project = split_album(Path(folder), collections=4)
        add_gold(project, summaries=8)
        window.show_project(project, people.everyone(project)[0])
        settle()
        go_to(window, "Learn")
        press("Ctrl+T", "M")
        save("learn")
        press("Home", "Ctrl+Return", "M")
        save("evaluation")
        window.show_project(*demo)
        settle()
