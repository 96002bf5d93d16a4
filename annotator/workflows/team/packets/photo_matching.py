"""Finding the photos that a work file names, in a project that may have other names and row numbers."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from annotator.store import photos, transfer
from annotator.store.project import Project
from annotator.study.gold.verification import contents_of
from annotator.study.team import PhotoIdentity


class MatchedPhoto(NamedTuple):
    id: int
    collection_id: int
    hash: str
    """This project's hash for the picture that the person saw, or theirs if it has been replaced since."""


class PhotoMatches(NamedTuple):
    photos: dict[PhotoIdentity, MatchedPhoto]
    collection_ids: dict[str | int, int]


class PhotoIndex:
    """Every photo of a project, usable or not. Photos match by content; names only decide between copies."""

    def __init__(self, project: Project) -> None:
        self._photos = transfer.photo_identities(project)
        # Format 1 names collections and photos by their row numbers.
        self._collection_ids: dict[str | int, int] = {
            key: each.id for each in photos.all_collections(project) for key in (each.name, each.id)
        }
        self._by_content: dict[str, list[int]] = defaultdict(list)
        self._by_path: dict[tuple[int, str | int], int] = {}
        for image_id, photo in self._photos.items():
            self._by_path[self._collection_of(image_id), photo.path] = image_id
            for key in _content_keys(photo):
                self._by_content[key].append(image_id)

    def match(self, named: Iterable[PhotoIdentity]) -> PhotoMatches:
        copies = {
            photo: {image_id for key in _content_keys(photo) for image_id in self._by_content.get(key, ())}
            for photo in set(named)
        }
        collection_ids = self._match_collections(copies)
        at_path = {photo: self._at_path(photo, collection_ids) for photo in copies}
        # A photo whose picture has been replaced goes by its path, if most of its neighbours are in place.
        in_place: Counter[str] = Counter()
        for photo, ids in copies.items():
            if photo.hash or photo.picture:
                in_place[_folder(photo)] += 1 if at_path[photo] in ids else -1
        found = {}
        for photo, ids in copies.items():
            there, home = at_path[photo], collection_ids.get(photo.collection)
            if there is not None and there in ids:
                found[photo] = MatchedPhoto(there, self._collection_of(there), self._photos[there].hash)
            elif ids:
                ranked = (
                    (self._collection_of(each) != home, self._photos[each].path != photo.path, each)
                    for each in ids
                )
                best = min(ranked)[-1]
                found[photo] = MatchedPhoto(best, self._collection_of(best), self._photos[best].hash)
            elif there is not None and in_place[_folder(photo)] >= 0:
                found[photo] = MatchedPhoto(there, self._collection_of(there), photo.hash)
        return PhotoMatches(found, collection_ids)

    def _match_collections(self, copies: dict[PhotoIdentity, set[int]]) -> dict[str | int, int]:
        """Match each of the file's collections to the one here with most of its photos. Names break ties."""
        votes = Counter(
            (photo.collection, collection_id)
            for photo, ids in copies.items()
            for collection_id in set(map(self._collection_of, ids))
        )
        ranked = sorted(votes, key=lambda pair: (votes[pair], self._collection_ids.get(pair[0]) == pair[1]))
        return self._collection_ids | dict(ranked)

    def _at_path(self, photo: PhotoIdentity, collection_ids: dict[str | int, int]) -> int | None:
        if isinstance(photo.path, int):
            return photo.path if photo.path in self._photos else None
        return self._by_path.get((collection_ids.get(photo.collection, 0), photo.path))

    def _collection_of(self, image_id: int) -> int:
        return self._collection_ids[self._photos[image_id].collection]


def _content_keys(photo: PhotoIdentity) -> list[str]:
    """Return the photo's hash and picture digest. The hash is shortened, as in format 1's summaries."""
    return [key for key in (photo.hash and contents_of([photo.hash]), photo.picture) if key]


def _folder(photo: PhotoIdentity) -> str:
    """Return what the photo's path is unique within: its collection, or "" for format 1's row numbers."""
    return photo.collection if isinstance(photo.collection, str) else ""
