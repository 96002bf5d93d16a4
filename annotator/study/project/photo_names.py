"""Matching the names that people and other programs write to a project's photos."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import process

from annotator.errors import UserError
from annotator.study.project.photos import Photo

_SPLIT = re.compile(r"(?:obj_)?(train|val|test)(?:ing|id|idation)?(?:[-_ ]?(?:\d+|data|set|images))?")
_CONTAINER = re.compile(
    r"\.\.?|im(age|g)s?|jpegimages|annotations?|labels?|data(set)?|default|photos|ds\d*|ann"
)


def loose_key(name: str) -> str:
    """A key that is the same for any slash, letter case and Unicode form."""
    return unicodedata.normalize("NFC", name.strip().replace("\\", "/")).casefold()


def split_of(folder: str) -> str:
    """Return "train", "val" or "test" if the folder is named after that split, or else ""."""
    return named[1] if (named := _SPLIT.fullmatch(folder.casefold())) else ""


def is_container(folder: str) -> bool:
    """Whether this is a folder that tools make for themselves, such as "images" or "train"."""
    return bool(split_of(folder) or _CONTAINER.fullmatch(folder.casefold()))


def is_own_path(photo: Photo, name: str) -> bool:
    """Whether the name is the photo's path, alone or below the name of its collection."""
    path = loose_key(photo.path)
    return loose_key(name) == path or f"/{loose_key(name)}".endswith(
        f"/{loose_key(photo.collection.name)}/{path}"
    )


class PhotoFinder:
    """Finds photos by name as people and other programs write it: any slash, letter case or Unicode form."""

    def __init__(self, among: Sequence[Photo]) -> None:
        self._by_name: defaultdict[str, list[Photo]] = defaultdict(list)
        self._by_file_name: defaultdict[str, list[Photo]] = defaultdict(list)
        self._collections = {loose_key(each.name) for each in {photo.collection for photo in among}}
        for photo in among:
            path = loose_key(photo.path)
            self._by_name[path].append(photo)
            self._by_name[f"{loose_key(photo.collection.name)}/{path}"].append(photo)
            self._by_file_name[path.rpartition("/")[2]].append(photo)

    def matches(self, name: str, collection: str = "", *, in_any_folder: bool = False) -> list[Photo]:
        """The photos that the name may mean: by their path, `COLLECTION/PATH` or a longer path.

        A bare file name, or with `in_any_folder` the last part of any name, matches in every folder.
        """
        parts = loose_key(name).split("/")
        endings = ("/".join(parts[start:]) for start in range(len(parts)))
        candidates = [self._by_name.get(ending, []) for ending in endings]
        if len(parts) == 1 or in_any_folder:
            candidates.append(self._by_file_name.get(parts[-1], []))
        for dropped, found in enumerate(candidates):
            if collection:
                found = [
                    photo for photo in found if loose_key(photo.collection.name) == loose_key(collection)
                ]
            if dropped and len(parts) > 1:
                found = [photo for photo in found if not self._lies_elsewhere(photo, parts)]
            if found:
                return [photo for photo in found if photo.path == name] or found
        return []

    def _lies_elsewhere(self, photo: Photo, parts: Sequence[str]) -> bool:
        """Whether the name's folders rule the photo out, as "val/1.jpg" does train/1.jpg.

        Other folders may differ, since people move and rename the folder that holds their photos.
        """
        if ".rf." in parts[-1]:  # Roboflow deals photos into splits of its own
            return False
        own = loose_key(f"{photo.collection.root or photo.collection.name}/{photo.path}").split("/")
        shared = 0
        while shared < min(len(own), len(parts)) - 1 and own[-2 - shared] == parts[-2 - shared]:
            shared += 1
        named, actual = parts[: -1 - shared], own[: -1 - shared]
        if not named or not actual:
            return False
        # Of the folders above the collection's, only that of train/images says anything about its photos.
        depth = photo.path.count("/") + 2
        depth += own[-depth].startswith("im") if depth < len(own) else 0
        splits = [next(filter(None, map(split_of, path[-2::-1])), "") for path in (parts[-4:], own[-depth:])]
        if all(splits) and splits[0] != splits[1]:
            return True
        if named[-1] in self._collections - {loose_key(photo.collection.name)}:
            return not is_container(named[-1])
        # Numbered siblings, such as day1 and day2, or 100CANON and 101CANON.
        shapes = {re.sub(r"\d+", "0", folder) for folder in (named[-1], actual[-1])}
        return len(shapes) == 1 and not shared

    def has(self, name: str) -> bool:
        """Whether the whole text is a photo's name."""
        return loose_key(name) in self._by_name or loose_key(name) in self._by_file_name

    def find(self, name: str, collection: str = "") -> Photo:
        found = self.matches(name, collection)
        if len(found) > 1:
            options = " or ".join(f"{photo.collection.name}/{photo.path}" for photo in found[:3])
            raise UserError(f'Several photos are called "{name}". Write {options}.')
        if not found:
            near = process.extractOne(loose_key(name), list(self._by_name), score_cutoff=80)
            cure = f'Did you mean "{self._by_name[near[0]][0].path}"?' if near else "Check its name."
            raise UserError(f'There is no photo "{name}". {cure}')
        return found[0]
