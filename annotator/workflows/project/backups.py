"""Keeping and restoring backups."""

import shutil
from datetime import datetime
from pathlib import Path

from annotator.errors import UserError, describe
from annotator.exchange.output import new_file
from annotator.progress import Notify
from annotator.store.backups import Backup, back_up
from annotator.store.project import Project


def try_back_up(project: Project, reason: str, notify: Notify) -> None:
    """Make a backup. A failure is reported, but does not raise."""
    try:
        back_up(project, reason)
    except (UserError, OSError) as error:
        notify(str(describe(error)))


def restored_name(backup: Backup) -> Path:
    original = Path(backup.original)
    return original.with_stem(
        f"{original.stem} as of {datetime.fromtimestamp(backup.made_at):%Y-%m-%d %H.%M.%S}"
    )


def restore(backup: Backup, file: Path) -> None:
    """Restore a backup into a new file, so that the current project is not lost either."""
    with new_file(file) as draft:
        shutil.copyfile(backup.file, draft)
