"""Who took each photo, and on what terms, from a CREDITS.csv in its collection's folder."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from annotator.exchange.photo_matching import match_photos
from annotator.exchange.tables import read_table, write_rows
from annotator.study.project.photo_names import loose_key
from annotator.study.project.photos import Photo
from annotator.study.wording import counted

FILE_NAME = "CREDITS.csv"
_SUFFIXES = {".csv", ".tsv", ".xlsx"}
_MOST_SHOWN = 10
_FILE_COLUMN = {"file": ("image", "photo", "file name", "path")}
_COLUMNS = {
    "author": ("photographer", "creator", "credit", "artist", "owner", "copyright", "attribution", "byline"),
    "licence": ("license", "rights", "terms"),
    "source": ("url", "link", "source url"),
    "changes": (),
}


class Credit(NamedTuple):
    author: str = ""
    licence: str = ""
    source: str = ""
    changes: str = ""


def read_credits(photos: Sequence[Photo]) -> dict[int, Credit]:
    """Return the credit of each photo that has one, by image id."""
    return {image_id: credit for credits, _ in _read_all(photos) for image_id, credit in credits.items()}


def credit_notices(photos: Sequence[Photo]) -> list[str]:
    """Return warnings about the rows and columns of CREDITS.csv files that could not be used."""
    return [notice for _, notices in _read_all(photos) for notice in notices]


def write_credits(
    folder: Path, photos: Sequence[Photo], names: Sequence[str], credits: Mapping[int, Credit]
) -> None:
    """Write a CREDITS.csv into each collection's folder of copies. `names` are `COLLECTION/PATH`."""
    rows = defaultdict(list)
    for photo, name in zip(photos, names, strict=True):
        if (credit := credits.get(photo.id)) and (folder / name).exists():
            collection, _, path = name.partition("/")
            rows[collection].append((path, *credit))
    for collection, listed in rows.items():
        write_rows(folder / collection / FILE_NAME, ["file", *Credit._fields], listed)


def _read_all(photos: Sequence[Photo]) -> Iterator[tuple[dict[int, Credit], list[str]]]:
    by_collection = defaultdict(list)
    for photo in photos:
        by_collection[photo.collection].append(photo)
    for collection, own in by_collection.items():
        files = Path(collection.root).glob("[Cc][Rr][Ee][Dd][Ii][Tt][Ss].*") if collection.root else ()
        if file := min((each for each in files if each.suffix.lower() in _SUFFIXES), default=None):
            yield _read(file, own)


def _read(file: Path, photos: Sequence[Photo]) -> tuple[dict[int, Credit], list[str]]:
    table = read_table(file, _FILE_COLUMN, _COLUMNS)
    columns = (table.columns.get(name, [""] * len(table.lines)) for name in _COLUMNS)
    rows = {name: Credit(*cells) for name, *cells in zip(table.columns["file"], *columns, strict=True)}
    # A row for a file that is there but withdrawn must neither be reported nor go to a namesake.
    paths = {loose_key(photo.path) for photo in photos}
    names = [
        name
        for name in rows
        if loose_key(name).removeprefix("./") in paths or not os.path.isfile(file.parent / name.lstrip("/\\"))  # noqa: PTH113 (a cell may be no valid path)
    ]
    matched = match_photos(photos, names).photos
    place, notices = f"{file.name} of {photos[0].collection.name}", []
    if unmatched := [name for name in names if name not in matched]:
        shown = ", ".join(unmatched[:_MOST_SHOWN]) + ", …" * (len(unmatched) > _MOST_SHOWN)
        notices.append(f"{place} has {counted(len(unmatched), 'row')} for no photo of the project: {shown}")
    if "author" not in table.columns:
        notices.append(f'{place} has no column "author", so nobody is credited by name.')
    return {photo.id: rows[name] for name, photo in matched.items() if any(rows[name])}, notices
