"""Writing output files and folders atomically, and protecting the files that are already there."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange.answers import is_work_file
from annotator.images.decoder import SUFFIXES
from annotator.images.inspection import is_contact_sheet
from annotator.store import opening
from annotator.store.server import is_url


@contextmanager
def new_file(file: Path, *, replace: bool = False, keeps_answers: bool = False) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, and rename it to `file` if the block succeeds.

    Even with `replace`, it never takes the place of a project, a packet or a photo. It replaces a work file
    only if the caller has seen that the new one `keeps_answers`.
    """
    _check_replaceable(file, replace, keeps_answers)
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid.uuid4().hex}.part{file.suffix}")
    try:
        yield draft
        _check_replaceable(file, replace, keeps_answers)  # writing may have taken minutes
        try:
            draft.replace(file)
        except PermissionError as error:  # Windows refuses while any program has the file open
            raise UserError(
                f"Cannot replace {file}, which is open in another program or protected. "
                "Close it there, or choose another name."
            ) from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a temporary folder, and rename it to `folder` if the block succeeds."""
    _refuse_url(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} already exists and is not an empty folder. Choose another name.")
    # Not hidden, since a kill leaves it behind with photos in it.
    draft = folder.resolve().with_name(f"{folder.resolve().name[:100]}.unfinished-{uuid.uuid4().hex[:8]}")
    draft.mkdir(parents=True)
    try:
        yield draft
        if folder.exists():
            for entry in list(draft.iterdir()):
                entry.rename(folder / entry.name)
        else:
            draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _refuse_url(path: Path) -> None:
    if is_url(str(path)):  # or its password would become a folder's name
        raise UserError("A server's URL was given where the output belongs. Name a file or a folder there.")


def _check_replaceable(file: Path, replace: bool, keeps_answers: bool) -> None:
    _refuse_url(file)
    if file.is_dir():
        raise UserError(f"{file} is a folder. Name a file.")
    if not file.exists() or not file.stat().st_size:
        return
    if not file.is_file():
        raise UserError(f"{file} is a device or a pipe. Name a file.")
    # Projects are told first, since reading one in any other way would drop this process's locks on it.
    if file.suffix.lower() == opening.SUFFIX or opening.is_project(file):
        raise UserError(f"{file} already exists, and is a project or a packet. Choose another name.")
    if file.suffix.lower() in SUFFIXES and not is_contact_sheet(file):
        raise UserError(f"{file} already exists, and is a photo. Choose another name.")
    if is_work_file(file):
        if not keeps_answers:
            raise UserError(
                f"{file} already exists, and is a work file whose answers would be lost. Choose another name."
            )
    elif not replace:
        raise UserError(f"{file} already exists. Choose another name, or delete it first.")
