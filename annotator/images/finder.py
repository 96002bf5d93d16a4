"""Finding the photo files under a folder."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from annotator.errors import UserError
from annotator.images.decoder import RAW_SUFFIXES, SUFFIXES
from annotator.images.metadata import SIDECAR_SUFFIXES
from annotator.images.other_files import PAIRED_RAW
from annotator.progress import Progress, silent

MAX_PHOTOS = 1_000_000
# Folders in which systems keep thumbnails and deleted files, besides those that start with a dot.
_SYSTEM_FOLDERS = frozenset({"@eaDir", "__MACOSX", "$RECYCLE.BIN", "#recycle", "System Volume Information"})
_HOUSEKEEPING = re.compile(r"(eh)?thumbs\.db|desktop\.ini|credits\.csv|.*\.pickset(-journal)?", re.IGNORECASE)
"""The system's and Pickset's own files, which nobody would expect among the photos."""
# Pixel phones name a pair NAME.RAW-01.COVER.jpg and NAME.RAW-02.ORIGINAL.dng.
_AFTER_SHOT_NAME = re.compile(r"\.raw-\d\d\.[^/]*$|\.[^./]*$")


@dataclass(frozen=True)
class Listing:
    paths: list[str] = field(default_factory=list)
    """Of the photos: POSIX, under the root, sorted."""
    problems: dict[str, str] = field(default_factory=dict)
    """What could not be listed, and why."""
    paired: set[str] = field(default_factory=set)
    """RAW files that are left out of `paths`, because a photo of the same name stands for each."""
    sidecars: set[str] = field(default_factory=set)
    """The XMP and JSON files, with the root, in lower case."""
    others: Counter[str] = field(default_factory=Counter)
    """The number of files that are not in `paths`, by suffix."""


def find_photos(root: Path, progress: Progress = silent) -> Listing:
    """List the photos under a folder. Links are followed, but no folder is listed twice."""
    listing = Listing()
    visited: set[tuple[int, int]] = set()
    pending = [""]
    while pending:
        progress("Finding photos", len(listing.paths), 0)
        prefix = pending.pop()
        try:
            status = (root / prefix).stat()
            if (status.st_dev, status.st_ino) in visited:
                continue
            if status.st_ino:  # some network drives number nothing
                visited.add((status.st_dev, status.st_ino))
            with os.scandir(root / prefix) as found:
                entries = sorted((entry for entry in found if entry.name[0] != "."), key=lambda e: e.name)
        except OSError as error:
            if not prefix:
                raise
            listing.problems[prefix] = f"the folder cannot be read: {error.strerror}"
            continue
        for entry in entries:
            _list_entry(entry, root, prefix + entry.name, listing, pending)
        if len(listing.paths) > MAX_PHOTOS:
            raise UserError(f"{root} holds over {MAX_PHOTOS:,} photos. Add its subfolders one by one.")
    _leave_out_paired_raws(listing)
    listing.paths.sort()
    return listing


def _list_entry(entry: os.DirEntry[str], root: Path, path: str, listing: Listing, pending: list[str]) -> None:
    is_link = entry.is_symlink()
    # A link may lead to itself, or into someone else's folder. `os.path` then answers no, where others raise.
    is_folder = os.path.isdir(entry) if is_link else entry.is_dir()  # noqa: PTH112
    if is_folder and entry.name in _SYSTEM_FOLDERS:
        return
    if not is_folder and (suffix := _suffix(entry.name)) not in SUFFIXES:
        if suffix in SIDECAR_SUFFIXES:
            listing.sidecars.add(str(root / path).lower())
        if not _HOUSEKEEPING.fullmatch(entry.name):
            listing.others[suffix if suffix[1:].isalnum() else ""] += 1
    elif (printable := path.encode(errors="replace").decode()) != path:
        listing.problems[printable] = "its name is not valid Unicode; rename it"
    elif is_folder:
        pending.insert(0 if is_link else len(pending), f"{path}/")
    elif os.path.isfile(entry) if is_link else entry.is_file():  # noqa: PTH113
        listing.paths.append(path)
    else:
        listing.problems[path] = "it is a broken link, or not a plain file"


def _leave_out_paired_raws(listing: Listing) -> None:
    if raws := {path for path in listing.paths if _suffix(path) in RAW_SUFFIXES}:
        developed = {_AFTER_SHOT_NAME.sub("", path.lower()) for path in listing.paths if path not in raws}
        listing.paired.update(path for path in raws if _AFTER_SHOT_NAME.sub("", path.lower()) in developed)
        listing.paths[:] = [path for path in listing.paths if path not in listing.paired]
        listing.others.update(PAIRED_RAW for _ in listing.paired)


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower() if "." in name else ""
