"""Previews for painting: decoded on other threads, the most recently wanted first, and kept in memory."""

import os
import threading
from collections import OrderedDict, deque
from collections.abc import Iterable
from typing import TypeAlias

from PIL.Image import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from annotator.gui.background import courier, explain, post
from annotator.images.previews import Previews, PreviewSize
from annotator.study.photos import Photo

_Key: TypeAlias = tuple[Photo, PreviewSize]
_MEMORY_BYTES = {PreviewSize.THUMBNAIL: 96_000_000, PreviewSize.LARGE: 112_000_000}
# Requests beyond these are for photos that have long scrolled past.
_MOST_WANTED = {PreviewSize.THUMBNAIL: 200, PreviewSize.LARGE: 12}


def to_qimage(pixels: Image) -> QImage:
    """In the format that Qt paints without converting."""
    data = pixels.convert("RGBA").tobytes("raw", "BGRA")
    return QImage(data, pixels.width, pixels.height, QImage.Format.Format_RGB32).copy()


class PhotoLoader(QObject):
    loaded = Signal(int)
    """The id of a photo that can now be painted, or whose `problem` is now known."""

    def __init__(self, previews: Previews, parent: QObject) -> None:
        super().__init__(parent)
        courier()
        self.previews = previews
        self._memory: dict[PreviewSize, OrderedDict[Photo, QImage]] = {
            size: OrderedDict() for size in PreviewSize
        }
        self._bytes = dict.fromkeys(PreviewSize, 0)
        self._problems: dict[Photo, str] = {}
        self._wanted: dict[PreviewSize, OrderedDict[Photo, None]] = {
            size: OrderedDict() for size in PreviewSize
        }
        self._next: deque[_Key] = deque()
        self._someday: deque[_Key] = deque()
        self._loading: set[_Key] = set()
        self._wake = threading.Condition()
        self._closed = False
        self._threads = [
            threading.Thread(target=self._serve, args=(number == 0,), daemon=True)
            for number in range(max(2, min(6, os.cpu_count() or 1)))
        ]
        for thread in self._threads:
            thread.start()

    def image(self, photo: Photo, size: PreviewSize) -> QImage | None:
        """That preview if it is in memory. Otherwise it is asked for, and the other size stands in."""
        if photo in self._memory[size]:
            self._memory[size].move_to_end(photo)
            return self._memory[size][photo]
        if photo not in self._problems:
            with self._wake:
                wanted = self._wanted[size]
                if (photo, size) not in self._loading:
                    wanted[photo] = None
                    wanted.move_to_end(photo)
                if len(wanted) > _MOST_WANTED[size]:
                    wanted.popitem(last=False)
                self._wake.notify_all()
        return next((memory[photo] for memory in self._memory.values() if photo in memory), None)

    def has(self, photo: Photo, size: PreviewSize) -> bool:
        return photo in self._memory[size]

    def problem(self, photo: Photo) -> str:
        return self._problems.get(photo, "")

    @property
    def busy(self) -> bool:
        with self._wake:
            return bool(self._loading or any(self._wanted.values()))

    def prefetch(self, photos: Iterable[Photo], size: PreviewSize) -> None:
        """Load these few into memory next, in order, in place of those last named."""
        with self._wake:
            self._next = deque((photo, size) for photo in photos)
            self._wake.notify_all()

    def build_when_idle(self, photos: Iterable[Photo], size: PreviewSize) -> None:
        """Fill the cache on disk, on one thread, in place of those last named."""
        with self._wake:
            self._someday = deque((photo, size) for photo in photos)
            self._wake.notify_all()

    def forget_problems(self) -> None:
        self._problems.clear()

    def close(self) -> None:
        with self._wake:
            self._closed = True
            self._wake.notify_all()
        for thread in self._threads:
            thread.join()

    def _serve(self, builds_when_idle: bool) -> None:
        while True:
            with self._wake:
                while not (self._closed or (key := self._take()) or (builds_when_idle and self._someday)):
                    self._wake.wait()
                if self._closed:
                    return
                idle_key = None if key else self._someday.popleft()
            if key:
                self._load(*key)
            elif idle_key:
                self.previews.build(*idle_key)

    def _take(self) -> _Key | None:
        while True:
            if size := next((size for size in reversed(PreviewSize) if self._wanted[size]), None):
                key = (self._wanted[size].popitem()[0], size)
            elif self._next:
                key = self._next.popleft()
            else:
                return None
            if key not in self._loading and not self.has(*key) and key[0] not in self._problems:
                self._loading.add(key)
                return key

    def _load(self, photo: Photo, size: PreviewSize) -> None:
        outcome: QImage | str
        try:
            outcome = to_qimage(self.previews.get(photo, size))
        except Exception as error:
            outcome = explain(error)
        post(self, lambda: self._arrived(photo, size, outcome))

    def _arrived(self, photo: Photo, size: PreviewSize, outcome: QImage | str) -> None:
        if isinstance(outcome, str):
            self._problems[photo] = outcome
        else:
            self._memory[size][photo] = outcome
            self._bytes[size] += outcome.sizeInBytes()
            while self._bytes[size] > _MEMORY_BYTES[size]:
                self._bytes[size] -= self._memory[size].popitem(last=False)[1].sizeInBytes()
        with self._wake:
            self._loading.discard((photo, size))
        self.loaded.emit(photo.id)
