"""Creating and opening project files."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import QueuePool, create_engine, text

from annotator.errors import UserError
from annotator.store import migrations
from annotator.store.backups import back_up
from annotator.store.project import Project

SUFFIX = ".pickset"
_APPLICATION_ID = b"PkSt"
_APPLICATION_ID_OFFSET = 68
_SQLITE_MAGIC = b"SQLite format 3\0"
_LOCK_WAIT_SECONDS = 60


def with_suffix(file: Path) -> Path:
    """A name with no suffix gets a project's."""
    return file if file.suffix else file.with_suffix(SUFFIX)


@contextmanager
def creating(file: Path) -> Iterator[Project]:
    """An empty project to fill. It appears at `file` only if the block succeeds."""
    if file.exists():
        raise UserError(f"{file} already exists. Choose another name, or add folders to it with pickset add.")
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid.uuid4().hex}.part")
    draft.touch()
    try:
        with _connect(draft, shown_as=file) as project:
            with project.transaction() as connection:
                connection.exec_driver_sql(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
                migrations.create(connection)
            yield project
        draft.rename(file)
    finally:
        draft.unlink(missing_ok=True)


def open_file(file: Path) -> Project:
    """Open a project, migrating an older format. Any other file is refused untouched."""
    if not file.is_file():
        raise UserError(f"There is no project at {file}. Create one with: pickset new PROJECT FOLDER")
    if not is_project(file):
        raise UserError(f"{file} is not a Pickset project. Choose a {SUFFIX} file, or a folder of photos.")
    project = _connect(file, shown_as=file)
    try:
        if is_outdated(project):
            _migrate(file)
    except BaseException:
        project.close()
        raise
    return project


def is_project(file: Path) -> bool:
    """By its first bytes, so that SQLite never touches another program's file."""
    with file.open("rb") as stream:
        header = stream.read(_APPLICATION_ID_OFFSET + len(_APPLICATION_ID))
    return header.startswith(_SQLITE_MAGIC) and header.endswith(_APPLICATION_ID)


def is_outdated(project: Project) -> bool:
    """A newer format is refused."""
    with project.reading() as connection:
        version = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if version not in migrations.FORMAT_VERSIONS:
        raise UserError(
            f"{project.location} was made by a newer Pickset (format {version}). Update Pickset to open it."
        )
    return bool(version != migrations.FORMAT_VERSIONS[-1])


def _migrate(file: Path) -> None:
    # SQLite alters a table by replacing it, which foreign keys forbid. They are checked at the end.
    with _connect(file, shown_as=file, foreign_keys=False) as project:
        back_up(project, "before a migration")
        with project.transaction() as connection:
            migrations.upgrade(connection)
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise UserError(
                    f"{file} cannot be migrated whole, and is unchanged. Use the earlier Pickset."
                )


def _connect(file: Path, *, shown_as: Path, foreign_keys: bool = True) -> Project:
    path = file.resolve()

    def connect() -> sqlite3.Connection:
        # `Project.transaction` says BEGIN itself. The journal stays SQLite's default, the rollback
        # journal: unlike WAL it works on network shares, and leaves one file to copy.
        connection = sqlite3.connect(
            path, timeout=_LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        connection.execute(f"PRAGMA foreign_keys = {foreign_keys:d}")
        return connection

    engine = create_engine("sqlite://", creator=connect, poolclass=QueuePool, max_overflow=-1)
    return Project(engine, name=shown_as.stem, location=str(shown_as.resolve()), file=path)
