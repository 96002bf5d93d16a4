"""Matching the photo names in other tools' files to a project's photos. A doubtful match is not made."""

import base64
import filecmp
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

import numpy as np

from annotator.images.decoder import SUFFIXES, UnreadablePhotoError, decode
from annotator.images.inspection import upright_size
from annotator.progress import Progress, silent
from annotator.study.project.photo_names import PhotoFinder, is_container, is_own_path, loose_key
from annotator.study.project.photos import Photo

SEVERAL = "Names that do not tell which photo is meant"
OTHER_PHOTO = "Names of another photo than the project's"
OTHER_SIZE = "Photos that were labelled at another size"
PERHAPS_RENAMED = "Names that may be moved or renamed photos"

_UPLOAD_FOLDER = re.compile(r".*?\b(?:data|media)/upload/(?:\d+/)?")
# Label Studio puts eight hex digits and "-" before an upload, and "__" before a download; old versions, 32.
_HASH = r"(?:\d+-)?(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32}|[0-9a-f]{8})(?:-|__)"
_DATE_OR_COUNTER = r"(?:19|20)\d\d[01]\d[0-3]\d|[0-3]\d[0-3]\d(?:19|20)\d\d|000\d{5}"
_SURE_PREFIX = re.compile(rf"^(?:(?!{_DATE_OR_COUNTER}){_HASH})+")
_ANY_PREFIX = re.compile(rf"^(?:{_HASH})+")
# Where a name is taken, its converter adds four hex digits, and its server seven letters and digits.
_ANY_SUFFIX = re.compile(r"_(?:[0-9a-f]{4}|[0-9A-Za-z]{7})$")
_SURE_SUFFIX = re.compile(r"_(?:(?=.*\d[a-f]|.*[a-f]\d)[0-9a-f]{4}|(?=.*[a-z])(?=..*[A-Z])[0-9A-Za-z]{7})$")
_ROBOFLOW = re.compile(r"(?P<stem>.+?)(?:_(?P<suffix>jpe?g|png|bmp|webp|tiff?|heic|avif))?\.rf\.\w{8,}", re.I)
_MOST_COMPARED = 20
# Of 255, between thumbnails. Resizing and saving again change them by 1 or 2.
_ALIKE = 6


@dataclass
class Matching:
    photos: dict[str, Photo] = field(default_factory=dict)
    """By name, for the certain matches."""
    doubts: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By name, for the others that fit some photo: the kind of doubt, and the particulars."""


class _Respelling(NamedTuple):
    """One way in which a name and a photo's path may have come to differ."""

    of_name: Callable[[str], str]
    of_photo: Callable[[str], str]
    certain: bool = True


def match_photos(
    among: Sequence[Photo],
    names: Iterable[str],
    sizes: Mapping[str, tuple[int, int]] | None = None,
    files: Mapping[str, Path] | None = None,
    progress: Progress = silent,
) -> Matching:
    """Match each name, and check the match against the photo that was labelled (`files`) or its size."""
    matching, paths = Matching(), {name: path_in_address(name) for name in names}
    claims: defaultdict[int, list[str]] = defaultdict(list)
    for done, (name, (found, certain)) in enumerate(_candidates(among, paths, files or {}).items()):
        progress("Matching photos", done, len(paths))
        file = (files or {}).get(name)
        if file and len(found) <= _MOST_COMPARED and (same := _showing(file, found)) is not None:
            if len(same) == 1 and same[0].file != file.resolve():
                matching.photos[name] = same[0]
                continue
            if not same:
                if certain:
                    matching.doubts[name] = OTHER_PHOTO, f"{found[0].path} shows another picture"
                continue
            found, certain = same, True
        if len(found) > 1 or not certain:
            options = " or ".join(f"{photo.collection.name}/{photo.path}" for photo in found[:3])
            matching.doubts[name] = (SEVERAL if certain else PERHAPS_RENAMED), f"perhaps {options}"
        elif not _ROBOFLOW.search(name + found[0].path) and (differs := _other_size(found[0], sizes, name)):
            matching.doubts[name] = OTHER_SIZE, differs
        else:
            matching.photos[name] = found[0]
            claims[found[0].id].append(name)
    for claimants in claims.values():
        # a/1.jpg and b/1.jpg are two photos, of which the project's 1.jpg is one at most.
        if len(claimants) > 1 and len({loose_key(paths[name]) for name in claimants}) > 1:
            photo = matching.photos[claimants[0]]
            for name in claimants:
                if not is_own_path(photo, paths[name]):
                    del matching.photos[name]
                    matching.doubts[name] = SEVERAL, f"another name fits {photo.path} too"
    return matching


def path_in_address(address: str) -> str:
    """The path that a URL or one of Label Studio's addresses stands for. A plain path is kept."""
    path = address.replace("\\", "/")
    if "://" in path or re.match(r"/(data|tasks|storage-data|projects)/.*[?%]|/data/upload/", path):
        with suppress(ValueError):
            parts = urlsplit(path)
            query = parse_qs(parts.query)
            if "local-files" in parts.path and "d" in query:
                return query["d"][0].replace("\\", "/")
            if inner := query.get("filepath") or query.get("fileuri"):
                is_plain = "/" in inner[0] and "." in inner[0]
                uri = inner[0] if is_plain else base64.urlsafe_b64decode(f"{inner[0]}==").decode()
                return re.sub(r"^\w+://[^/]*/|^upload/(\d+/)?", "", uri)
            # In a bucket's keys, "#", "?" and "%" are plain characters.
            is_bucket = parts.scheme in {"s3", "gs", "azure-blob"}
            path = path.split("/", 3)[-1] if is_bucket else unquote(parts.path).lstrip("/")
    return _UPLOAD_FOLDER.sub("", path, count=1)


def names_a_photo(text: str) -> bool:
    return posixpath.splitext(path_in_address(text))[1].lower() in SUFFIXES


def without_suffix(path: str) -> str:
    """Remove the suffix if it is a photo format's, so that a name such as "v1.2" stays whole."""
    stem, suffix = posixpath.splitext(path)
    return stem if suffix.lower() in SUFFIXES else path


def _candidates(
    among: Sequence[Photo], paths: Mapping[str, str], files: Mapping[str, Path]
) -> dict[str, tuple[list[Photo], bool]]:
    """For each name, find the photos that it may mean, and whether that match is certain.

    The respellings are tried in order, and the first that finds any photo is used.
    """
    by_id, left = {photo.id: photo for photo in among}, dict(paths)
    candidates = {}
    for of_name, of_photo, certain in _RESPELLINGS:
        finders: dict[bool, PhotoFinder] = {}
        for name, path in list(left.items()):
            wanted = of_name(path)
            if (bare := without_suffix(wanted) == wanted) not in finders:
                spelled = ((photo, of_photo(photo.path)) for photo in among)
                finders[bare] = PhotoFinder(
                    [photo._replace(path=without_suffix(each) if bare else each) for photo, each in spelled]
                )
            # Where the photo came along, its picture will show whether the file's name alone is enough.
            *folders, _ = wanted.split("/")
            anywhere = name in files or all(map(is_container, folders))
            found = [by_id[each.id] for each in finders[bare].matches(wanted, in_any_folder=anywhere)]
            if of_name is _before_roboflow:
                found = [each for each in found if _ROBOFLOW.search(path + each.path)]
            if found:
                candidates[name] = found, certain
                del left[name]
    return candidates


def _of_stem(respell: Callable[[str], str]) -> Callable[[str], str]:
    """Turn a function on a file's stem into one on its whole path."""

    def of_path(path: str) -> str:
        folder, slash, name = path.rpartition("/")
        stem = without_suffix(name)
        return f"{folder}{slash}{respell(stem)}{name[len(stem) :]}"

    return of_path


def _before_roboflow(path: str) -> str:
    """Undo Roboflow's renaming of "my photo (1).png" to "my-photo-1-_png.rf.HASH.jpg", as far as possible."""
    folder, slash, name = path.rpartition("/")
    stem = without_suffix(name)
    suffix = name[len(stem) :]
    if marked := _ROBOFLOW.fullmatch(stem):
        stem, suffix = marked["stem"], f".{marked['suffix']}" if marked["suffix"] else suffix
        while marked := _ROBOFLOW.fullmatch(stem):  # exported, uploaded and exported again
            stem = marked["stem"]
    words = re.findall(r"[^_\W]+", stem)
    return f"{folder}{slash}{'-'.join(words)}{suffix}"


_uploaded = _of_stem(lambda stem: re.sub(r"[^-\w.]", "", stem.strip().replace(" ", "_")))
_unprefixed = _of_stem(lambda stem: _SURE_PREFIX.sub("", stem))
_unmarked = _of_stem(lambda stem: _SURE_SUFFIX.sub("", _SURE_PREFIX.sub("", stem)))
_perhaps_unmarked = _of_stem(lambda stem: _ANY_SUFFIX.sub("", _ANY_PREFIX.sub("", stem)))
_RESPELLINGS = (
    _Respelling(str, str),
    _Respelling(lambda path: _unprefixed(unquote(path)), str),
    _Respelling(_unprefixed, _uploaded),
    _Respelling(_uploaded, _unprefixed),
    _Respelling(_unmarked, _uploaded),
    _Respelling(_uploaded, _unmarked),
    _Respelling(_unprefixed, _unprefixed),
    _Respelling(_before_roboflow, _before_roboflow),
    # Pickset's own copies: a.png becomes a.png.jpg, and a class folder has x__a.jpg for x/a.jpg.
    _Respelling(lambda path: re.sub(r"(\.\w{3,4})\.jpg$", r"\1", path), str),
    _Respelling(
        lambda path: re.sub(r"(\.\w{3,4})\.jpg$", r"\1", path.replace("__", "/")), str, certain=False
    ),
    _Respelling(_of_stem(lambda stem: _ANY_PREFIX.sub("", stem)), _uploaded, certain=False),
    _Respelling(_perhaps_unmarked, _uploaded, certain=False),
    _Respelling(_uploaded, _perhaps_unmarked, certain=False),
    _Respelling(without_suffix, str, certain=False),
    _Respelling(posixpath.basename, str, certain=False),
)


def _other_size(photo: Photo, sizes: Mapping[str, tuple[int, int]] | None, name: str) -> str:
    """How the photo's size differs from the stated one. Tools disagree on which way up a photo is."""
    if sizes and photo.file and (stated := sizes.get(name)):
        with suppress(UnreadablePhotoError):
            if sorted(size := upright_size(photo.file)) != sorted(stated):
                return f"{stated[0]} × {stated[1]}, but {photo.path} is {size[0]} × {size[1]}"
    return ""


def _showing(file: Path, photos: Sequence[Photo]) -> list[Photo] | None:
    """Return the photos that have the same picture as the file, or None if they cannot be compared."""
    present = [(photo, photo.file) for photo in photos if photo.file and photo.file.is_file()]
    if len(present) < len(photos):
        return None
    if same := [photo for photo, own in present if own.samefile(file)] or [
        photo for photo, own in present if filecmp.cmp(own, file, shallow=False)
    ]:
        return same
    try:
        wanted, *others = (
            np.asarray(decode(each, fit=64).resize((16, 16)), np.int16)
            for each in (file, *(own for _, own in present))
        )
    except UnreadablePhotoError:
        return None
    return [photo for photo, other in zip(photos, others, strict=True) if abs(other - wanted).mean() < _ALIKE]
