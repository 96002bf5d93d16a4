"""An open project: its connections and transactions."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, Engine, Insert, Table
from sqlalchemy.exc import DBAPIError, IntegrityError

from annotator.errors import UserError

_CAUSES = {
    "SQLITE_FULL": "the disk is full. Free some space and try again",
    "SQLITE_READONLY": "it is read-only. Copy it to a folder where you may write",
    "SQLITE_CANTOPEN": "its folder is missing or read-only. Check the drive and try again",
    "SQLITE_IOERR": "the disk failed or is full. Check the drive and try again",
    "SQLITE_BUSY": "another program is holding it. Close that program and try again",
    "SQLITE_CORRUPT": "it is damaged. Restore a backup",
    "SQLITE_NOTADB": "it is damaged. Restore a backup",
}


class StoreError(UserError):
    """The database could not be read or written. Nothing was changed, and trying again is safe."""


class Project:
    """What every query takes first. Safe to use from several threads."""

    def __init__(self, engine: Engine, *, name: str, location: str, file: Path | None) -> None:
        self.engine = engine
        self.name = name
        self.location = location
        """What opens it again, and may be shown."""
        self.file = file
        self._thread = threading.local()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """All writes inside happen together or not at all. An inner transaction joins the outer one."""
        with self.reading() as connection:
            if getattr(self._thread, "connection", None):
                yield connection
                return
            if self.engine.dialect.name == "sqlite":
                # Taking the write lock first makes a second writer wait, where an upgrade would fail.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            self._thread.connection = connection
            try:
                yield connection
                connection.commit()
            finally:
                self._thread.connection = None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that sees this thread's open transaction, if it has one."""
        if connection := getattr(self._thread, "connection", None):
            yield connection
            return
        try:
            with self.engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except DBAPIError as error:
            code = "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])
            cause = _CAUSES.get(code) or str(error.orig).splitlines()[0]
            raise StoreError(f"Cannot use {self.location}: {cause}.") from error

    def insert_new(self, table: Table) -> Insert:
        """An INSERT that passes over rows whose key is already there."""
        if self.engine.dialect.name == "sqlite":
            from sqlalchemy.dialects import sqlite

            return sqlite.insert(table).on_conflict_do_nothing()
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table).on_conflict_do_nothing()

    def close(self) -> None:
        """Let go of the connections. A later query opens a new one."""
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
