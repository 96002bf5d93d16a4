"""Asking for files and folders, and taking those that are dropped."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from annotator.gui.widgets.dialog import activity_of, make_transient
from annotator.gui.widgets.theme import icon
from annotator.progress import Progress

Chosen = Callable[[Path], object]
_Mode = QFileDialog.FileMode
_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


def choose_file(parent: QWidget, title: str, kinds: str, then: Chosen) -> None:
    _open(QFileDialog(parent, title, "", kinds), _Mode.ExistingFile, lambda paths: then(paths[-1]))


def choose_files(parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]) -> None:
    _open(QFileDialog(parent, title, "", kinds), _Mode.ExistingFiles, then)


def choose_folder(parent: QWidget, title: str, then: Chosen) -> None:
    # For a typed path, Qt may list the folder above it too, and first.
    _open(QFileDialog(parent, title), _Mode.Directory, lambda paths: then(paths[-1]))


def choose_new_file(parent: QWidget, title: str, suggestion: str, then: Chosen) -> None:
    """Ask where to save, and to confirm replacing a file. A suggestion with no suffix asks for a folder."""
    suffix = Path(suggestion).suffix
    dialog = QFileDialog(parent, title, "", f"*{suffix}" if suffix else "")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    if not suffix:  # Save would only step into a folder that exists
        names = (f"{suggestion} {number}" if number > 1 else suggestion for number in count(1))
        suggestion = next(name for name in names if not dialog.directory().exists(name))
    dialog.selectFile(suggestion)
    _open(dialog, _Mode.AnyFile, lambda paths: then(paths[0]))


def save_as(parent: QWidget, title: str, suggestion: str, write: Callable[[Path, Progress], object]) -> None:
    """Ask where to save, run `write` as a job, and report the saved path."""
    activity = activity_of(parent)

    def save(target: Path) -> None:
        activity.run_job(
            parent, "Saving", partial(write, target), lambda _: activity.notify(f"Saved {target}")
        )

    choose_new_file(parent, title, suggestion, save)


def dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def _open(dialog: QFileDialog, mode: _Mode, then: Callable[[list[Path]], object]) -> None:
    dialog.setFileMode(mode)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    make_transient(dialog)
    dialog.open()
    # Where the system has no file dialog, Qt's own draws black arrows, which the dark theme hides.
    for name, arrow in _ARROWS.items():
        if button := dialog.findChild(QToolButton, name):
            button.setIcon(icon(arrow))
