"""Keeping a project's collections in step with their folders."""

import itertools
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from annotator.errors import UserError
from annotator.images.decoder import UnreadablePhotoError
from annotator.images.finder import find_photos
from annotator.images.inspection import content_hash
from annotator.progress import Progress, silent
from annotator.store import photos, withdrawals
from annotator.store.photos import FileRecord
from annotator.store.project import Project
from annotator.study.photo_names import loosely
from annotator.study.photos import Collection
from annotator.workflows.team.portable_previews import send_previews

MISSING = "the file is no longer in the folder"
_NEW = 0
_FILES_A_STEP = 128


def add_folders(project: Project, folders: Sequence[Path], progress: Progress = silent) -> list[Collection]:
    """List each folder as a collection, all or none. Their files are not read yet: `refresh` does that."""
    roots = [folder.resolve() for folder in folders]
    listed = {root: _photo_paths(root, progress) for root in roots}
    with project.transaction():
        return [_add(project, root, paths) for root, paths in listed.items()]


def _add(project: Project, root: Path, paths: list[str]) -> Collection:
    known = photos.all_collections(project)
    if same := next((collection for collection in known if collection.root == str(root)), None):
        return same
    base = root.name or "photos"
    names = itertools.chain([base], (f"{base} ({number})" for number in itertools.count(2)))
    taken = {collection.name.casefold() for collection in known}
    collection = photos.add_collection(
        project, next(n for n in names if n.casefold() not in taken), str(root)
    )
    photos.add_paths(project, collection, paths)
    return collection


def relink(project: Project, collection: Collection, folder: Path, progress: Progress = silent) -> Collection:
    """Point a collection at the place to which its folder has moved."""
    root = folder.resolve()
    # Copying between systems can change the letter case or the Unicode form of every name.
    known = {loosely(record.path) for record in photos.file_records(project, collection)}
    if known.isdisjoint(map(loosely, _photo_paths(root, progress))):
        raise UserError(f'{root} holds none of the photos of "{collection.name}". Choose the folder itself.')
    moved = photos.set_root(project, collection, str(root))
    _refresh(project, moved, progress)
    withdrawals.withdraw_copies(project)
    send_previews(project, progress)
    return moved


def unreachable(project: Project) -> list[Collection]:
    """The collections whose folder has been moved or unplugged."""
    return [each for each in photos.all_collections(project) if each.root and not Path(each.root).is_dir()]


def refresh(project: Project, progress: Progress = silent) -> bool:
    """Read new and changed files, and follow renamed ones. Says whether anything changed."""
    here = [each for each in photos.all_collections(project) if each.root and Path(each.root).is_dir()]
    changes = [_refresh(project, collection, progress) for collection in here]
    withdrawals.withdraw_copies(project)
    send_previews(project, progress)
    return any(changes)


def _photo_paths(root: Path, progress: Progress) -> list[str]:
    if not root.is_dir():
        raise UserError(f"There is no folder {root}. Check its name.")
    if (printable := str(root).encode(errors="replace").decode()) != str(root):
        raise UserError(f"The name of {printable} is not valid Unicode. Rename the folder.")
    paths = find_photos(root, progress).paths
    if not paths:
        raise UserError(f"There are no photos in {root}. Pickset reads JPEG, PNG, WebP, TIFF, BMP and GIF.")
    return paths


def _refresh(project: Project, collection: Collection, progress: Progress) -> bool:
    root = Path(collection.root)
    listing = find_photos(root, progress)
    if not listing.paths:
        return False  # an unplugged drive often leaves an empty folder behind
    # Both end up without the files that are as they were.
    unread, known = set(listing.paths), {}
    for done, record in enumerate(photos.file_records(project, collection)):
        if done % 1000 == 0:
            progress("Checking photos", min(done, len(listing.paths)), len(listing.paths))
        is_sound = record.path in unread and not record.problem
        if is_sound and (record.size, record.modified_ns) == _stamp(f"{root}/{record.path}"):
            unread.remove(record.path)
        else:
            known[record.path] = record
    stale = [known.get(path) or FileRecord(_NEW, path, None, None, None, None) for path in sorted(unread)]

    changed = False
    found = [
        known.get(path, FileRecord(_NEW, path, None, None, None, None))._replace(problem=problem)
        for path, problem in listing.problems.items()
    ]
    for step in _read(root, stale, progress):
        # First readings are stored as they come, so that a cancelled import resumes.
        first = {record.path for record in step if record.image_id and known[record.path].size is None}
        photos.update_records(project, [record for record in step if record.path in first])
        found += [record for record in step if record.path not in first]
        changed |= bool(first)
    listed = {*unread, *listing.problems}
    gone = [record for path, record in known.items() if path not in listed]
    records = [record for record in _follow(known, found, gone) if record != known.get(record.path)]
    _store(project, collection, records)
    return changed or bool(records)


def _stamp(file: str) -> tuple[int, int]:
    try:
        status = os.stat(file)  # noqa: PTH116 - building 100,000 paths costs more than asking about them
    except OSError:
        return -1, -1
    return status.st_size, status.st_mtime_ns


def _read(root: Path, stale: Sequence[FileRecord], progress: Progress) -> Iterator[list[FileRecord]]:
    def read(old: FileRecord) -> FileRecord:
        size, modified_ns = _stamp(f"{root}/{old.path}")
        record = old._replace(size=size, modified_ns=modified_ns)
        try:
            thorough = old.problem not in {None, MISSING}
            return record._replace(hash=content_hash(root / old.path, thorough=thorough), problem=None)
        except UnreadablePhotoError as error:
            return record._replace(problem=str(error))

    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        for start in range(0, len(stale), _FILES_A_STEP):
            step: list[FileRecord] = []
            for record in pool.map(read, stale[start : start + _FILES_A_STEP]):
                progress("Reading photos", start + len(step), len(stale))
                step.append(record)
            yield step


def _follow(
    known: dict[str, FileRecord], found: list[FileRecord], gone: list[FileRecord]
) -> list[FileRecord]:
    """Say which photo each file now is: first by content (a rename), then by path (an edit)."""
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


def _store(project: Project, collection: Collection, records: list[FileRecord]) -> None:
    if not records:
        return
    with project.transaction():
        photos.update_records(project, [record for record in records if record.image_id != _NEW])
        new = [record for record in records if record.image_id == _NEW]
        photos.add_paths(project, collection, (record.path for record in new))
        ids = {record.path: record.image_id for record in photos.file_records(project, collection)}
        photos.update_records(project, [record._replace(image_id=ids[record.path]) for record in new])
