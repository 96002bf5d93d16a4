"""Reading a collection's files, and finding which were added, edited, renamed or deleted."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from annotator.images.decoder import UnreadablePhotoError
from annotator.images.finder import find_photos
from annotator.images.inspection import Inspection, file_stamp, inspect
from annotator.images.metadata import sidecars
from annotator.images.signals import measure_file
from annotator.progress import Progress, silent
from annotator.store import photos, signals, withdrawals
from annotator.store.photos import FileRecord
from annotator.store.project import Project
from annotator.study.project.photos import Collection, Photo
from annotator.study.project.signals import SignalValues

MISSING = "the file is no longer in the folder"
_NEW = 0
"""The image id of a file that the project does not list yet."""
_FILES_A_STEP = 128
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def read_changes(project: Project, collection: Collection, progress: Progress) -> Counter[str]:
    """Store what has changed in the collection's folder, and count the photos by what happened to each."""
    root = Path(collection.root)
    listing = find_photos(root, progress)
    if not listing.paths:
        return Counter()  # an unplugged drive often leaves an empty folder behind
    # Unchanged files are in neither of these two.
    unread, known = set(listing.paths), {}
    for done, record in enumerate(photos.file_records(project, collection)):
        if done % 1000 == 0:
            progress("Checking photos", min(done, len(listing.paths)), len(listing.paths))
        if record.path in listing.paired:  # it was a photo before its JPEG came, and may have labels
            unread.add(record.path)
        file = f"{root}/{record.path}".replace("/", os.sep)
        is_sound = record.path in unread and record.picture and not record.problem
        if is_sound and (record.size, record.modified_ns, record.sidecars) == file_stamp(
            file, sidecars(file, listing.sidecars)
        ):
            unread.remove(record.path)
        else:
            known[record.path] = record
    stale = [known.get(path) or FileRecord(_NEW, path) for path in sorted(unread)]

    changes: Counter[str] = Counter()
    found = [
        known.get(path, FileRecord(_NEW, path))._replace(problem=problem)
        for path, problem in listing.problems.items()
    ]
    reader = _FileReader(project, collection, listing.sidecars)
    for step in reader.read(stale, progress):
        # A file that cannot be a rename is stored at once, so that a cancelled import resumes.
        settled = {
            new.path
            for new in step
            if new.image_id and (known[new.path].size is None or known[new.path].hash == new.hash)
        }
        reader.store([record for record in step if record.path in settled], known)
        found += [record for record in step if record.path not in settled]
        changes.update(_change(known[record.path], record) for record in step if record.path in settled)
    listed = {*unread, *listing.problems}
    gone = [record for path, record in known.items() if path not in listed]
    records = [record for record in _follow(known, found, gone) if record != known.get(record.path)]
    reader.store(records, known)
    before = {record.image_id: record for record in known.values()}
    changes.update(_change(before.get(record.image_id), record) for record in records)
    del changes[""]
    return changes


def record_first_readings(project: Project, readings: Mapping[Photo, Inspection]) -> dict[int, str]:
    """Store what `inspect` found in the files of unread photos, and return their hashes by image id."""
    with project.transaction():
        hashes = photos.hashes(project, (photo.id for photo in readings))
        unread = {photo: reading for photo, reading in readings.items() if hashes.get(photo.id, "") is None}
        by_picture = photos.hashes_of_pictures(project, [reading.picture for reading in unread.values()])
        records = [
            _identified(FileRecord(photo.id, photo.path), reading, by_picture)
            for photo, reading in unread.items()
        ]
        photos.update_records(project, records)
        signals.put(project, {photo: reading.signals for photo, reading in unread.items()})
        withdrawals.withdraw_copies(project)
    hashes.update((record.image_id, record.hash) for record in records)
    return {image_id: digest for image_id, digest in hashes.items() if digest}


def is_edited(project: Project, photo: Photo) -> bool:
    """Whether the photo's file now holds another picture than the project knows."""
    if not (photo.hash and photo.file and photo.file.is_file()):
        return False
    return not inspect(photo.file).shows(photo.hash, photos.picture_of(project, photo))


def measure_signals(project: Project, progress: Progress = silent) -> None:
    """Measure the labelled photos that lack a signal. This needs no model."""

    def measure(photo: Photo) -> SignalValues:
        try:
            return measure_file(photo.file) if photo.file else {}
        except UnreadablePhotoError:
            return {}

    here = photos.collections_here(project)
    if not (here and (wanted := signals.unmeasured_ids(project))):
        return
    lacking = [photo for each in here for photo in photos.list_photos(project, each) if photo.id in wanted]
    for step in _in_threads(measure, lacking, "Measuring photos", progress):
        signals.put(project, dict(step))


class _FileReader:
    """Reads a collection's files into records, and stores each record with its file's signals."""

    def __init__(self, project: Project, collection: Collection, listed_sidecars: set[str]) -> None:
        self._project, self._collection, self._sidecars = project, collection, listed_sidecars
        self._signals: dict[str, SignalValues] = {}

    def read(self, stale: Sequence[FileRecord], progress: Progress) -> Iterator[list[FileRecord]]:
        by_picture: dict[str, str] = {}
        for step in _in_threads(self._inspect, stale, "Reading photos", progress):
            readings = {old.path: each for old, each in step if isinstance(each, Inspection)}
            self._signals.update((path, reading.signals) for path, reading in readings.items())
            pictures = [reading.picture for reading in readings.values()]
            by_picture.update(photos.hashes_of_pictures(self._project, pictures))
            yield [
                _identified(old, each, by_picture) if isinstance(each, Inspection) else each
                for old, each in step
            ]

    def store(self, records: list[FileRecord], known: Mapping[str, FileRecord]) -> None:
        if not records:
            return
        project, collection = self._project, self._collection
        with project.transaction():
            listed = [record for record in records if record.image_id != _NEW]
            photos.update_records(project, listed)
            edited = [each for each in listed if (old := known.get(each.path)) and old.hash != each.hash]
            signals.forget(project, [record.image_id for record in edited])
            if new := [record for record in records if record.image_id == _NEW]:
                photos.add_paths(project, collection, (record.path for record in new))
                ids = {record.path: record.image_id for record in photos.file_records(project, collection)}
                new = [record._replace(image_id=ids[record.path]) for record in new]
                photos.update_records(project, new)
            signals.put(
                project,
                {
                    Photo(each.image_id, collection, each.path, each.hash): self._signals.pop(each.path, {})
                    for each in listed + new
                },
            )

    def _inspect(self, old: FileRecord) -> Inspection | FileRecord:
        """Read a file. If it is unreadable, return its record with the reason filled in."""
        file = Path(self._collection.root, old.path)
        try:
            return inspect(file, thorough=old.problem not in {None, MISSING}, listed_sidecars=self._sidecars)
        except UnreadablePhotoError as error:
            return old._replace(**file_stamp(str(file), [])._asdict(), problem=str(error))


def _identified(old: FileRecord, reading: Inspection, by_picture: dict[str, str]) -> FileRecord:
    """The record of a file that was just read. A picture that the project knows keeps its hash."""
    is_same = reading.shows(old.hash, old.picture)
    first_hash = by_picture.setdefault(
        reading.picture, old.hash if is_same and old.hash else reading.file_hash
    )
    digest = old.hash if is_same else first_hash
    return old._replace(**reading.stamp._asdict(), hash=digest, picture=reading.picture, problem=None)


def _in_threads(
    read: Callable[[_Item], _Result], items: Sequence[_Item], title: str, progress: Progress
) -> Iterator[list[tuple[_Item, _Result]]]:
    """Run `read` on the items in threads, and yield (item, result) pairs, a batch for each transaction."""
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        for start in range(0, len(items), _FILES_A_STEP):
            some, step = items[start : start + _FILES_A_STEP], list[tuple[_Item, _Result]]()
            for pair in zip(some, pool.map(read, some), strict=True):
                progress(title, start + len(step), len(items))
                step.append(pair)
            yield step


def _follow(
    known: dict[str, FileRecord], found: list[FileRecord], gone: list[FileRecord]
) -> list[FileRecord]:
    """Match the files to the project's photos: first by picture (a rename), then by path (an edit)."""
    altered = [new for new in found if new.path not in known or known[new.path].hash != new.hash]
    displaced = gone + [known[new.path] for new in altered if new.path in known]
    by_hash = defaultdict(list)
    for old in displaced:
        by_hash[old.hash].append(old.image_id)
    moved_to = {new.path: by_hash[new.hash].pop() for new in altered if new.hash and by_hash[new.hash]}
    moved = set(moved_to.values())
    records = [
        new._replace(image_id=moved_to.get(new.path, _NEW if new.image_id in moved else new.image_id))
        for new in found
    ]
    placed = {record.image_id for record in records}
    for old in displaced:
        if old.image_id not in placed:
            path = f"{old.path} (replaced, {old.image_id})" if old.path in moved_to else old.path
            records.append(old._replace(path=path, problem=MISSING))
    return records


def _change(old: FileRecord | None, new: FileRecord) -> str:
    """What happened to a photo. Empty if only its file's time or metadata changed."""
    if new.problem:
        return "" if old and old.problem else "missing" if new.problem == MISSING else "unreadable"
    if old is None or old.hash is None:
        return "new"
    if old.hash != new.hash:
        return "edited"
    return "renamed" if old.path != new.path else "back" if old.problem else ""
