"""Finding a data set's photos in a project. They go by content, since any camera has an IMG_0001.jpg."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from operator import itemgetter

from annotator.exchange.dataset.study import PhotoRow
from annotator.study.project.photos import Photo

# Ever looser keys into (content, path, collection). Names only decide between identical photos.
_KEYS = (itemgetter(0, 1, 2), itemgetter(0, 1), itemgetter(0, 2), itemgetter(0))


class DatasetPhotos:
    def __init__(self, rows: Sequence[PhotoRow], among: Sequence[Photo], pictures: Mapping[str, str]) -> None:
        """`pictures` has the picture digest of each of the project's hashes."""
        self.rows = rows
        self.by_row: dict[int, Photo] = {}
        by_hash = [(photo.hash, photo) for photo in reversed(among) if photo.hash]
        by_picture = [(pictures[digest], photo) for digest, photo in by_hash if digest in pictures]
        for key, contents in product(_KEYS, (by_hash, by_picture)):
            if len(self.by_row) < len(rows):
                self._match(key, contents)
        self._by_name = {
            (rows[place].collection, rows[place].image): each for place, each in self.by_row.items()
        }
        shares = Counter((name, photo.collection.id) for (name, _), photo in self._by_name.items())
        self._collection_ids = dict(pair for pair, _ in reversed(shares.most_common()))

    def _match(
        self, key: Callable[[tuple[str, str, str]], object], contents: list[tuple[str, Photo]]
    ) -> None:
        """Give each row that has no photo yet a free one with the same key."""
        taken = {photo.id for photo in self.by_row.values()}
        free = defaultdict(list)
        for digest, photo in contents:
            if photo.id not in taken:
                free[key((digest, photo.path, photo.collection.name))].append(photo)
        for place, row in enumerate(self.rows):
            copy = row.file_sha256, row.file.split("/", 2)[-1]
            for digest, path in ((row.sha256, row.image), (row.picture, row.image), copy):
                if place not in self.by_row and (found := free.get(key((digest, path, row.collection)))):
                    self.by_row[place] = found.pop()

    @property
    def missing(self) -> list[str]:
        return [
            f"{row.collection}/{row.image}" for place, row in enumerate(self.rows) if place not in self.by_row
        ]

    def photo(self, collection: str, image: str) -> Photo | None:
        """Find a row's photo by name. Reading the table has stripped the spaces around its names."""
        return self._by_name.get((collection.strip(), image.strip()))

    def collection_id(self, collection: str) -> int | None:
        """The id of the project's collection that holds most of this collection's photos."""
        return self._collection_ids.get(collection.strip())

    def photo_in_task(self, collection: str, image: str) -> Photo | None:
        """Like `photo`, but None if it is now in another collection than the rest of its task's photos."""
        photo = self.photo(collection, image)
        return photo if photo and photo.collection.id == self.collection_id(collection) else None
