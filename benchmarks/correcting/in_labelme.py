"""labelme's side of `benchmarks.correcting`, which runs this in labelme's own Python."""

import json
import sys
import time

from labelme._app import MainWindow
from labelme._widgets._canvas import Canvas
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from benchmarks.correcting.keys import hold, run_for, run_until


def main() -> None:
    folder, presses = sys.argv[1], int(sys.argv[2])
    application = QApplication([])
    application.setStyle("Fusion")
    painted, paint = set(), Canvas.paintEvent

    def paint_and_note(canvas: Canvas, event: object) -> None:
        paint(canvas, event)
        painted.add(window._image_path)

    Canvas.paintEvent = paint_and_note
    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    run_for(2)
    start = time.perf_counter()
    window._load_from_file_or_dir(file_or_dir=folder)
    run_until(lambda: any(painted))
    first = time.perf_counter() - start
    paths = window.image_list
    waits = hold(window, Qt.Key.Key_D, lambda number: paths[number] in painted, presses)
    print(json.dumps({"first": first, "waits": waits}))
    window.close()


if __name__ == "__main__":
    main()
