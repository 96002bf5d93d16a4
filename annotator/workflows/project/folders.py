"""Keeping a project's collections in step with their folders."""

import itertools
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from annotator.errors import UserError
from annotator.images.decoder import FORMAT_NAMES
from annotator.images.finder import find_photos
from annotator.images.other_files import SIDECAR, OtherFiles, by_kind
from annotator.progress import Progress, silent
from annotator.store import photos, withdrawals
from annotator.store.project import Project, StoreError
from annotator.study.project.photo_names import loose_key
from annotator.study.project.photos import Collection
from annotator.study.wording import counted
from annotator.workflows.project.file_changes import measure_signals, read_changes
from annotator.workflows.project.previews import send_previews

_FILES_TRIED = 100


def add_folders(project: Project, folders: Sequence[Path], progress: Progress = silent) -> list[Collection]:
    """Add the folders as collections, in one transaction. Their files are listed; `refresh` reads them."""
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


def relink(project: Project, collection: Collection, folder: Path, progress: Progress = silent) -> str:
    """Point a collection at the place to which its folder has moved, and `refresh`."""
    root = folder.resolve()
    # Copying between systems can change the letter case or the Unicode form of every name.
    known = {loose_key(record.path) for record in photos.file_records(project, collection)}
    if known.isdisjoint(map(loose_key, _photo_paths(root, progress))):
        raise UserError(f'{root} holds none of the photos of "{collection.name}". Choose the folder itself.')
    photos.set_root(project, collection, str(root))
    return refresh(project, progress)


def unreachable(project: Project) -> list[Collection]:
    """The collections whose folder has been moved or unplugged, which often leaves an empty one behind."""

    def is_there(collection: Collection) -> bool:
        root, records = Path(collection.root), photos.file_records(project, collection)
        known = (root / record.path for record in itertools.islice(records, _FILES_TRIED))
        return root.is_dir() and (any(map(Path.is_file, known)) or bool(find_photos(root).paths))

    return [each for each in photos.all_collections(project) if each.root and not is_there(each)]


def refresh(project: Project, progress: Progress = silent) -> str:
    """Read new and changed files, and follow renamed ones. Returns a notice of the changes, or ""."""
    here = photos.collections_here(project)
    changes = sum((read_changes(project, collection, progress) for collection in here), Counter[str]())
    withdrawals.withdraw_copies(project)
    measure_signals(project, progress)
    send_previews(project, progress)
    found = ", ".join(f"{count:,} {what}" for what, count in sorted(changes.items()))
    return found and f"Photos: {found}."


def up_to_date(project: Project, progress: Progress = silent) -> Project:
    """The project with its folders read, so that no result gives a replaced photo its old labels."""
    with suppress(StoreError):  # a read-only project can still be read
        refresh(project, progress)
    return project


def passed_over(project: Project) -> list[OtherFiles]:
    """Count, by kind, the files in the project's folders that are not read as photos."""
    others = (find_photos(Path(each.root)).others for each in photos.collections_here(project))
    return by_kind(sum(others, Counter[str]()))


def left_out_notice(project: Project) -> str:
    """One sentence that counts the skipped and passed-over files. Empty if there are none worth telling."""
    counts = [each.counted for each in passed_over(project) if each.kind != SIDECAR]
    if skipped := len(photos.skipped_files(project)):
        counts.insert(0, counted(skipped, "unreadable or missing photo"))
    return f"Skipped {', '.join(counts)}." if counts else ""


def _photo_paths(root: Path, progress: Progress) -> list[str]:
    if not root.is_dir():
        raise UserError(f"There is no folder {root}. Check its name.")
    if (printable := str(root).encode(errors="replace").decode()) != str(root):
        raise UserError(f"The name of {printable} is not valid Unicode. Rename the folder.")
    listing = find_photos(root, progress)
    if not listing.paths:
        others = "".join(f" It holds {each}" for each in by_kind(listing.others))
        raise UserError(f"There are no photos in {root}.{others} Pickset reads {FORMAT_NAMES}.")
    return listing.paths
