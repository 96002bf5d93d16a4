"""Previews for painting: decoded on other threads, and kept in memory."""

import math
import os
import threading
from collections import OrderedDict
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from PIL.Image import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from annotator.errors import UserError
from annotator.gui.runtime.background import dispatcher, explain, post
from annotator.gui.runtime.photo_requests import MOST_WANTED, PreviewQueue, PreviewRequest, Purpose
from annotator.images.previews import Previews, PreviewSize
from annotator.store.project import StoreError
from annotator.study.project.photos import Photo

_MEMORY_BYTES = {PreviewSize.THUMBNAIL: 96_000_000, PreviewSize.LARGE: 96_000_000}


def to_qimage(pixels: Image) -> QImage:
    """Convert an RGB image to the pixel format that Qt paints fastest."""
    packed = QImage(pixels.tobytes("raw", "RGBX"), *pixels.size, QImage.Format.Format_RGBX8888)
    return packed.convertToFormat(QImage.Format.Format_RGB32)


class _Memory(OrderedDict[Photo, QImage]):
    """A least-recently-used cache of images, limited in bytes, that always holds a screenful."""

    def __init__(self, size: PreviewSize) -> None:
        super().__init__()
        self._room, self._fewest = _MEMORY_BYTES[size], MOST_WANTED[size]

    def keep(self, photo: Photo, image: QImage) -> None:
        self._room -= image.sizeInBytes() - (self[photo].sizeInBytes() if photo in self else 0)
        self[photo] = image
        self.move_to_end(photo)
        while self._room < 0 and len(self) > self._fewest:
            self._room += self.popitem(last=False)[1].sizeInBytes()


class PhotoLoader(QObject):
    loaded = Signal(int)
    """The id of a photo that can now be painted, or whose `problem` is now known."""

    def __init__(self, previews: Previews, parent: QObject) -> None:
        super().__init__(parent)
        dispatcher()
        self.previews = previews
        self._memory = {size: _Memory(size) for size in PreviewSize}
        self._rough: set[Photo] = set()
        self._problems: dict[Photo, str] = {}
        self._requests = PreviewQueue(lambda photo, size: not (self.has(photo, size) or self.problem(photo)))
        self._threads = [
            threading.Thread(target=self._serve, daemon=True)
            for _ in range(max(2, min(6, os.cpu_count() or 1)))
        ]
        for thread in self._threads:
            thread.start()

    def image(self, photo: Photo, size: PreviewSize) -> QImage | None:
        """The preview, if it is in memory. Otherwise request it, and return the other size or None."""
        if photo in self._memory[size]:
            self._memory[size].move_to_end(photo)
            if size is PreviewSize.LARGE and photo in self._rough:
                self._requests.want_sharp(photo)
            return self._memory[size][photo]
        if photo not in self._problems:
            self._requests.want(photo, size)
        return next((memory[photo] for memory in self._memory.values() if photo in memory), None)

    def has(self, photo: Photo, size: PreviewSize) -> bool:
        return photo in self._memory[size]

    def problem(self, photo: Photo) -> str:
        return self._problems.get(photo, "")

    @property
    def busy(self) -> bool:
        """Whether a preview for the screen is still being loaded."""
        return self._requests.busy

    def prefetch(self, photos: Iterable[Photo], size: PreviewSize) -> None:
        """Load these photos into memory next, in order. This replaces the previous prefetch list."""
        named = list(photos)
        for photo in reversed(named):
            if self.has(photo, size):
                self._memory[size].move_to_end(photo)
        self._requests.want_next(named, size)

    def build_when_idle(self, photos: Iterable[Photo], size: PreviewSize) -> None:
        """Cache these previews on disk, on one thread. This replaces the previous list."""
        self._requests.want_cached(photos, size)

    def forget_problems(self) -> None:
        self._problems.clear()

    def close(self) -> None:
        self._requests.close()
        for thread in self._threads:
            thread.join()

    def _serve(self) -> None:
        while request := self._requests.take():
            if request.purpose is Purpose.BUILD:
                with suppress(UserError, OSError):
                    self.previews.build(request.photo, request.size)
                self._requests.finish(request)
                continue
            try:
                post(self, partial(self._arrived, request, *self._load(request)))
            except StoreError:
                post(self, partial(self._failed, request, "No connection"))
            except Exception as error:
                post(self, partial(self._failed, request, explain(error)))

    def _load(self, request: PreviewRequest) -> tuple[dict[PreviewSize, QImage], bool]:
        """Decode a request into images by size, and say whether they are rough."""
        photo, size, purpose = request
        if size is PreviewSize.THUMBNAIL:
            return {size: to_qimage(self.previews.get(photo, size))}, False
        rough = self.previews.rough(photo) if purpose is Purpose.SHOW else None
        pixels = rough or self.previews.get(photo, size)
        images: dict[PreviewSize, QImage] = {size: to_qimage(pixels)}
        if not self.has(photo, PreviewSize.THUMBNAIL):
            small = pixels.reduce(math.ceil(max(pixels.size) / PreviewSize.THUMBNAIL))
            images[PreviewSize.THUMBNAIL] = to_qimage(small)
        return images, rough is not None

    def _arrived(self, request: PreviewRequest, images: dict[PreviewSize, QImage], rough: bool) -> None:
        for size, image in images.items():
            self._memory[size].keep(request.photo, image)
        if request.size is PreviewSize.LARGE:
            (self._rough.add if rough else self._rough.discard)(request.photo)
        self._requests.finish(request)
        self.loaded.emit(request.photo.id)

    def _failed(self, request: PreviewRequest, problem: str) -> None:
        self._problems[request.photo] = problem
        self._rough.discard(request.photo)
        self._requests.finish(request)
        self.loaded.emit(request.photo.id)
