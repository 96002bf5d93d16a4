"""Starting the window."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from annotator.errors import UserError

if TYPE_CHECKING:
    from annotator.gui.shell.main_window import MainWindow


_TITLE_BAR_HEIGHT = 48


def has_display() -> bool:
    if sys.platform in {"win32", "darwin"}:
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def has_screen() -> bool:
    """Whether anyone could see the window."""
    return has_display() and not os.environ.get("QT_QPA_PLATFORM", "").startswith(("offscreen", "minimal"))


def run_window(start: Callable[["MainWindow"], object] | None = None) -> None:
    """Show the window, call `start` with it, and return when it is closed."""
    if not has_display():
        raise UserError("There is no display for the window. pickset summarize and pickset demo need none.")
    try:
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise UserError(f"Qt cannot start ({error}). Install the package that has this library.") from error
    from annotator.gui.runtime.background import explain

    window = make_window()
    sys.excepthook = lambda kind, error, trace: window.activity.fail(explain(error))
    # A handler runs in the middle of whatever Python is doing, so the closing waits for the event loop.
    signal.signal(
        signal.SIGINT, lambda number, frame: QTimer.singleShot(0, window, QApplication.closeAllWindows)
    )
    if start:
        start(window)
    QApplication.exec()


def make_window() -> "MainWindow":
    """Start Qt if it is not running, and show the main window at a size that fits the screen."""
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from annotator.gui.shell.main_window import Application, MainWindow
    from annotator.gui.widgets.theme import apply_theme, picture

    if QApplication.instance() is None:
        application = Application(["Pickset"])
        apply_theme(application)
        application.styleHints().colorSchemeChanged.connect(lambda: apply_theme(application))
        application.setWindowIcon(QIcon(picture("icon")))
    window = MainWindow()
    room = window.screen().availableSize()
    if has_screen() and (
        room.width() < window.width() or room.height() < window.height() + _TITLE_BAR_HEIGHT
    ):
        window.resize(window.size().boundedTo(room))
        window.showMaximized()
    else:
        window.show()
    # The modules loaded so far are never freed, so spare the garbage collector from scanning them.
    gc.freeze()
    return window
