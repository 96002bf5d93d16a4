"""The ways to show or hand on a summary. The caller has a person check a private summary first."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QFormLayout, QLineEdit, QWidget

from annotator.gui.runtime.photo_loader import PhotoLoader
from annotator.gui.runtime.session import Session
from annotator.gui.widgets.basics import label, named
from annotator.gui.widgets.dialog import Dialog, make_transient
from annotator.gui.widgets.files import save_as
from annotator.gui.widgets.keys import add_key
from annotator.gui.widgets.theme import GAP
from annotator.images.previews import PreviewSize
from annotator.progress import Progress
from annotator.study.project.photos import Photo
from annotator.workflows.explore import saving
from annotator.workflows.explore.explorer import PhotoSummary

_SLIDE_MS, _FADE_MS = 4000, 400
_HINT = "← → other photos     Space pauses     Esc ends"


class Slideshow(QDialog):
    def __init__(self, parent: QWidget, loader: PhotoLoader, photos: Sequence[Photo]) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Slideshow")
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setCursor(Qt.CursorShape.BlankCursor)
        make_transient(self)
        self._loader, self._photos = loader, list(photos)
        self.position = 0
        self._previous: Photo | None = None
        self.timer = QTimer(self, interval=_SLIDE_MS)
        self.timer.timeout.connect(lambda: self._step(1))
        self._fade = QVariantAnimation(self)
        self._fade.setStartValue(0.0)
        self._fade.setEndValue(1.0)
        self._fade.setDuration(_FADE_MS)
        self._fade.valueChanged.connect(self._repaint)
        loader.loaded.connect(self._repaint)
        add_key(self, "Right | PgDown", "Next photo", lambda: self._step(1))
        add_key(self, "Left | PgUp", "Previous photo", lambda: self._step(-1))
        add_key(self, "Space", "Pause or resume", self._toggle_pause)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocus()
        self._step(0)
        self.timer.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._step(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            shown = self._fade.currentValue()
            for photo, opacity in ((self._previous, 1 - shown), (self._photos[self.position], shown)):
                image = self._loader.image(photo, PreviewSize.LARGE) if photo and opacity else None
                if image is not None:
                    size = image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                    (frame := QRect(QPoint(), size)).moveCenter(self.rect().center())
                    painter.setOpacity(opacity)
                    painter.drawImage(frame, image)
            if self._previous is None or not self.timer.isActive():
                self._paint_hint(painter, _HINT if self.timer.isActive() else "Paused. Space resumes.")

    def _paint_hint(self, painter: QPainter, text: str) -> None:
        box = painter.fontMetrics().boundingRect(text).adjusted(-2 * GAP, -GAP, 2 * GAP, GAP)
        box.moveCenter(QPoint(self.width() // 2, self.height() - 5 * GAP))
        painter.setOpacity(0.7)
        painter.fillRect(box, Qt.GlobalColor.black)
        painter.setOpacity(1)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _repaint(self, _: object) -> None:
        self.update()

    def _step(self, by: int) -> None:
        count = len(self._photos)
        self._previous = self._photos[self.position] if by else None
        self.position = (self.position + by) % count
        self.setAccessibleDescription(f"Photo {self.position + 1} of {count}")
        coming = [self._photos[(self.position + ahead) % count] for ahead in range(3)]
        self._loader.prefetch(coming, PreviewSize.LARGE)
        self._fade.stop()
        self._fade.start()
        if self.timer.isActive():
            self.timer.start()

    def _toggle_pause(self) -> None:
        if self.timer.isActive():
            self.timer.stop()
        else:
            self.timer.start()
        self.update()


class SheetDialog(Dialog):
    """Asks for the title of a sheet or a gallery, and then where to save it."""

    def __init__(
        self, parent: QWidget, session: Session, result: PhotoSummary, kind: str, suffix: str
    ) -> None:
        form = QFormLayout()
        note = label("The file holds no locations, dates or other metadata.", "faint")
        super().__init__(parent, f"Save a {kind}", form, note, action="Save…")
        self.title = named(QLineEdit(saving.default_title(result), placeholderText="No title"), "Title")
        self.file_names = QCheckBox("Show file names")
        form.addRow("Title", self.title)
        form.addRow("", self.file_names)
        self.title.setFocus()
        self.title.selectAll()
        self.setMinimumWidth(440)

        def choose_file() -> None:
            title, file_names = self.title.text().strip(), self.file_names.isChecked()

            def write(file: Path, progress: Progress) -> None:
                saving.save_sheet(
                    session.project, result, file, title=title, file_names=file_names, replace=True
                )

            save_as(parent, f"Save the {kind}", f"summary{suffix}", write)

        self.accepted.connect(choose_file)


def save_sheet(parent: QWidget, session: Session, result: PhotoSummary) -> None:
    SheetDialog(parent, session, result, "picture", ".png").open()


def save_gallery(parent: QWidget, session: Session, result: PhotoSummary) -> None:
    SheetDialog(parent, session, result, "web page", ".html").open()


def save_copies(parent: QWidget, session: Session, result: PhotoSummary) -> None:
    write = partial(saving.save_copies, session.project, result)
    save_as(parent, "Name a new folder for the photos", "summary", write)


def start_slideshow(parent: QWidget, session: Session, result: PhotoSummary) -> None:
    session.run_job(
        "Starting the slideshow",
        lambda progress: saving.check_still_allowed(session.project, result),
        lambda _: Slideshow(parent.window(), session.loader, result.photos).showFullScreen(),
    )


def copy_command(parent: QWidget, session: Session, result: PhotoSummary) -> None:
    QApplication.clipboard().setText(saving.repeat_command(session.project, session.collection, result))
    session.activity.notify("The command that repeats this summary is on the clipboard.")
