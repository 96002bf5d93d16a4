"""Writing results whole or not at all, and never over a user's file unasked."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotator.errors import UserError


@contextmanager
def new_file(file: Path, *, replace: bool = False) -> Iterator[Path]:
    """A path to write to, with the same suffix. It becomes `file` if the block succeeds."""
    if file.is_dir():
        raise UserError(f"{file} is a folder. Name a file.")
    if file.exists() and file.stat().st_size and not replace:
        raise UserError(f"{file} already exists. Choose another name, or delete it first.")
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid.uuid4().hex}.part{file.suffix}")
    try:
        yield draft
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """A folder to fill. It becomes `folder` if the block succeeds."""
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
