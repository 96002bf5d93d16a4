"""Recognizing a project file. Every reader of files asks this, so it does not import SQLAlchemy."""

import os
import sqlite3
import stat
from contextlib import closing
from pathlib import Path, PurePath
from urllib.parse import quote

from annotator.errors import UserError

APPLICATION_ID = int.from_bytes(b"PkSt")
_PAGE_BYTES = 4096
"""No project is smaller. Most label files are, and asking SQLite about each takes longer than reading it."""


def is_project(file: Path) -> bool:
    """Whether the file is a project or a packet. Ask this before reading a file in any other way.

    On POSIX, closing any descriptor of a file drops all of the process's locks on it. SQLite guards against
    that for its own descriptors, so it reads the header here. `immutable` keeps it from touching anything.
    """
    status = file.stat()
    if not stat.S_ISREG(status.st_mode) or status.st_size < _PAGE_BYTES:
        return False
    try:
        with closing(sqlite3.connect(f"{read_only_uri(file.resolve())}&immutable=1", uri=True)) as connection:
            connection.execute("PRAGMA writable_schema = ON")  # or a truncated project would go unrecognized
            return bool(connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    except sqlite3.OperationalError as error:
        raise UserError(f"Cannot read {file}. Check its permissions and the drive.") from error
    except sqlite3.DatabaseError:
        return False


def read_only_uri(file: PurePath) -> str:
    """The URI by which SQLite reads a file. It refuses `as_uri`'s form for a Windows network drive."""
    path = quote(os.fsencode(file.as_posix()), safe="/:")
    return f"file://{'' if path.startswith('/') else '/'}{path}?mode=ro"
