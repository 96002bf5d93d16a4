"""Rotating backups of project files. They are kept in the user's data folder, in case a drive fails."""

import hashlib
import json
import sqlite3
import time
import uuid
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from annotator.errors import UserError
from annotator.folders import data_folder
from annotator.store.file_header import read_only_uri
from annotator.store.project import Project

BEFORE_A_MIGRATION = "before a migration"
MOST_KEPT = 10
"""The number of copies of each project that are kept for each reason."""
FEWEST_KEPT = 2
MOST_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Backup:
    original: str
    reason: str
    made_at: float
    state: str
    """The project file's size and time, which show whether it has changed since."""
    file: Path


def back_up(project: Project, reason: str) -> None:
    """Copy a project file, unless it has not changed since the last copy. Servers are not copied."""
    if project.file is None:
        return
    folder = data_folder("backups") / hashlib.sha256(bytes(project.file)).hexdigest()[:16]
    earlier = _listed(folder)
    copy = folder / f"{uuid.uuid4().hex}.pickset"
    try:
        folder.mkdir(exist_ok=True)
        with closing(sqlite3.connect(read_only_uri(project.file), uri=True, timeout=60)) as source:
            status = project.file.stat()
            state = f"{status.st_size} {status.st_mtime_ns}"
            # The last copy in an older format must not be rotated out with the everyday ones.
            alike = [each for each in earlier if reason != BEFORE_A_MIGRATION or each.reason == reason]
            if alike and alike[0].state == state:
                return
            with closing(sqlite3.connect(copy)) as target:
                source.backup(target)
                # A damaged copy must not push a good one out.
                if target.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise sqlite3.DatabaseError("the project is damaged")
        made = Backup(str(project.file), reason, time.time(), state, copy)
        copy.with_suffix(".json").write_text(json.dumps(asdict(made) | {"file": copy.name}), encoding="utf-8")
    except (sqlite3.Error, OSError) as error:
        _delete(copy)
        raise UserError(f"No backup of {project.name} could be made: {error}.") from error
    _rotate([made, *(each for each in earlier if each.reason == reason)])


def all_backups() -> list[Backup]:
    """The backups of every project, newest first."""
    return _listed(data_folder("backups"))


def _listed(folder: Path) -> list[Backup]:
    found = []
    for note in folder.rglob("*.json"):
        with suppress(OSError, ValueError):  # cut short, or rotated out just now
            fields = json.loads(note.read_text(encoding="utf-8"))
            found.append(Backup(**fields | {"file": note.with_name(fields["file"])}))
    return sorted((each for each in found if each.file.exists()), key=lambda each: -each.made_at)


def _rotate(newest_first: list[Backup]) -> None:
    room = MOST_BYTES // newest_first[0].file.stat().st_size
    for old in newest_first[max(FEWEST_KEPT, min(MOST_KEPT, room)) :]:
        _delete(old.file)


def _delete(copy: Path) -> None:
    copy.with_suffix(".json").unlink(missing_ok=True)
    copy.unlink(missing_ok=True)
