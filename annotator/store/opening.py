"""Creating and opening project files."""

import shutil
import sqlite3
import tempfile
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import QueuePool, create_engine, text

from annotator.errors import UserError
from annotator.folders import cache_folder
from annotator.store import migrations
from annotator.store.backups import BEFORE_A_MIGRATION, back_up
from annotator.store.file_header import APPLICATION_ID
from annotator.store.file_header import is_project as is_project
from annotator.store.project import Project, ReadOnlyError

SUFFIX = ".pickset"
_LOCK_WAIT_SECONDS = 60


def with_suffix(file: Path) -> Path:
    """Add `.pickset` to a name that has no suffix."""
    return file if file.suffix else file.with_suffix(SUFFIX)


@contextmanager
def creating(file: Path) -> Iterator[Project]:
    """Yield an empty project to fill. It appears at `file` only if the block succeeds."""
    if file.exists():
        raise UserError(f"{file} already exists. Choose another name, or add folders to it with pickset add.")
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid.uuid4().hex}.part")
    draft.touch()
    try:
        with _connect(draft, shown_as=file) as project:
            with project.transaction() as connection:
                connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
                migrations.create(connection)
            yield project
        draft.rename(file)
    finally:
        draft.unlink(missing_ok=True)


def open_file(file: Path) -> Project:
    """Open a project, and migrate an older format after a backup. Any other file is refused untouched."""
    with open_without_migrating(file) as project:
        if not is_outdated(project):
            return project
        back_up(project, BEFORE_A_MIGRATION)
    try:
        _migrate(file, shown_as=file)
    except ReadOnlyError:
        return open_read_only(file)
    return project


def open_read_only(file: Path) -> Project:
    """Open a project without changing it. An older format is read through a migrated temporary copy."""
    with open_without_migrating(file) as stored:
        if not is_outdated(stored):
            return _connect(file, shown_as=file, read_only=True)
        folder = tempfile.mkdtemp(dir=cache_folder("new"))
        project = _connect(copy := Path(folder, file.name), shown_as=file, read_only=True)
        weakref.finalize(project, shutil.rmtree, folder, ignore_errors=True)
        with stored.reading() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(copy),))
    _migrate(copy, shown_as=file)
    project.file = stored.file
    return project


def open_without_migrating(file: Path) -> Project:
    """Open a project in whatever format it has. Only its settings can be read in all of them."""
    if not file.is_file():
        raise UserError(f"There is no project at {file}. Create one with: pickset new PROJECT FOLDER")
    if not is_project(file):
        raise UserError(f"{file} is not a Pickset project. Choose a {SUFFIX} file, or a folder of photos.")
    return _connect(file, shown_as=file)


def is_outdated(project: Project) -> bool:
    """Whether the project needs a migration. A newer format is refused."""
    with project.reading() as connection:
        version = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if version not in migrations.FORMAT_VERSIONS:
        raise UserError(
            f"{project.location} was made by a newer Pickset (format {version}). Update Pickset to open it."
        )
    return bool(version != migrations.FORMAT_VERSIONS[-1])


def _migrate(file: Path, *, shown_as: Path) -> None:
    # SQLite alters a table by replacing it, which foreign keys forbid. They are checked at the end.
    with (
        _connect(file, shown_as=shown_as, foreign_keys=False) as project,
        project.transaction() as connection,
    ):
        migrations.upgrade(connection)
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise UserError(
                f"{shown_as} cannot be migrated whole, and is unchanged. Use the earlier Pickset."
            )


def _connect(file: Path, *, shown_as: Path, foreign_keys: bool = True, read_only: bool = False) -> Project:
    path = file.resolve()

    def connect() -> sqlite3.Connection:
        # `Project.transaction` says BEGIN itself. The journal stays SQLite's default, the rollback
        # journal: unlike WAL it works on network shares, and leaves one file to copy.
        connection = sqlite3.connect(
            path, timeout=_LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute(f"PRAGMA foreign_keys = {foreign_keys:d}")
        connection.execute(f"PRAGMA query_only = {read_only:d}")
        return connection

    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)
    return Project(engine, name=shown_as.stem, location=str(shown_as.resolve()), file=path)
