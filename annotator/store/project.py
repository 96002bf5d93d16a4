"""An open project: its connections and transactions."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, Engine, Insert, Row, Select, Table
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError, IntegrityError

from annotator.batches import BATCH_SIZE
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


class ReadOnlyError(StoreError):
    """The project's file or its folder may not be written."""


class Project:
    """An open project, which every query takes as its first argument. Several threads may share it."""

    restricted = False
    """True for a member on a server, who sees only their own work, and so cannot tally or assign any."""
    # Taking the write lock first makes a second writer wait, where an upgrade would fail.
    _begin_writing = "BEGIN IMMEDIATE"
    _begin_snapshot = "BEGIN"

    def __init__(self, engine: Engine, *, name: str, location: str, file: Path | None) -> None:
        self.engine = engine
        self.name = name
        self.location = location
        """The path or the URL that opens the project. It holds no password."""
        self.file = file
        """None on a server."""
        self._thread = threading.local()

    def transaction(self) -> AbstractContextManager[Connection]:
        """Make the writes in the block atomic. An inner transaction joins the outer one."""
        return self._begun(self._begin_writing)

    @property
    def is_writing(self) -> bool:
        """Whether this thread is inside `transaction`."""
        return getattr(self._thread, "begin", None) == self._begin_writing

    def snapshot(self) -> AbstractContextManager[Connection]:
        """Make the reads in the block see the project as it was at one moment."""
        return self._begun(self._begin_snapshot)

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
            raise self._explained(error.orig) from error

    def rows(self, query: Select[*tuple[Any, ...]]) -> Iterator[Row[*tuple[Any, ...]]]:
        """Fetch the rows in steps, since one long fetch would block the window's thread."""
        with self.reading() as connection:
            for step in connection.execute(query).partitions(BATCH_SIZE):
                yield from step

    def insert_new(self, table: Table) -> Insert:
        """An INSERT that passes over rows whose key is already there."""
        return sqlite.insert(table).on_conflict_do_nothing()

    @contextmanager
    def _begun(self, begin: str) -> Iterator[Connection]:
        with self.reading() as connection:
            if getattr(self._thread, "connection", None):
                yield connection
                return
            connection.exec_driver_sql(begin)
            self._thread.connection, self._thread.begin = connection, begin
            try:
                yield connection
                connection.commit()
            finally:
                self._thread.connection = self._thread.begin = None

    def _explained(self, error: BaseException | None) -> UserError:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if code == "SQLITE_READONLY":
            self.close()  # a connection stays read-only, even once the file no longer is
        refusal = ReadOnlyError if code in {"SQLITE_READONLY", "SQLITE_CANTOPEN"} else StoreError
        return refusal(f"Cannot use {self.location}: {_CAUSES.get(code) or str(error).splitlines()[0]}.")

    def close(self) -> None:
        """Close the connections. A later query opens a new one."""
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
