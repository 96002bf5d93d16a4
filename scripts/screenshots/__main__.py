"""python -m scripts.screenshots [MODULE…] [--dark] [--into FOLDER]"""

import argparse
import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.gui.app import make_window
from annotator.gui.widgets.theme import apply_theme
from annotator.workflows.demo.demo import open_demo

ROOT = Path(__file__).parents[2]


def main() -> None:
    sys.path.append(str(ROOT / "tests"))
    from support.window import screenshot, settle

    everything = [
        each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)]) if each.name[0] != "_"
    ]
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("modules", nargs="*", default=everything)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--into", type=Path, default=ROOT / "docs" / "images")
    options = parser.parse_args()
    options.into.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    for name in options.modules:
        with tempfile.TemporaryDirectory() as home:
            os.environ["PICKSET_HOME"] = home
            window = make_window()
            apply_theme(QApplication.instance(), dark=options.dark)
            QTest.qWaitForWindowActive(window)
            window.show_project(open_demo())
            settle()
            importlib.import_module(f"scripts.screenshots.{name}").capture(
                window, lambda picture, window=window: screenshot(window, options.into / f"{picture}.jpg")
            )
            window.close()
            settle()


main()
