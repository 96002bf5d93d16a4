"""Connections to a server, and what its errors mean."""

import os
from typing import Any

import psycopg
from sqlalchemy import Insert, Table, create_engine, event
from sqlalchemy.dialects import postgresql
from sqlalchemy.exc import DisconnectionError

from annotator.errors import UserError
from annotator.store.project import Project, StoreError
from annotator.store.server.address import ServerAddress

# Left alone, both ends take hours to notice that a laptop has left the network.
_KEEPALIVES = {
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}
_SESSION = """
    SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET lock_timeout = '60s'; SET jit = off; SET search_path = {}
"""
_ADVICE = {
    "password": "Check the role and its password, which Pickset also looks for in ~/.pgpass and PGPASSWORD",
    "does not exist": "Check the URL",
    "pg_hba.conf": "Ask the server's administrator to let this role in",
    "lock timeout": "Someone is making a long change. Try again",
    "connection slots": "Ask the server's administrator to raise max_connections",
    "too many clients": "Ask the server's administrator to raise max_connections",
    "certificate": "Check the certificate that the lead gave you, and the host in the URL",
    "space left": "Free some space on the server",
}
_DENIED = "42501"
_BAD_DATA = "22"


class RefusedError(UserError):
    """The server's rules forbid it, so trying again is useless."""


class ServerProject(Project):
    # As in a file, transactions take turns. An edit is no transaction: see `work.append`.
    _begin_writing = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(0)"
    _begin_snapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

    def __init__(self, address: ServerAddress, *, restricted: bool = False) -> None:
        """Connects when first used. If `restricted`, views of one's own rows stand in for some tables."""
        self.restricted = restricted
        self._address = address
        # `Project.transaction` says BEGIN itself, so that a read takes one round trip.
        engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            isolation_level="AUTOCOMMIT",
            use_native_hstore=False,
            pool_size=4,
            max_overflow=-1,
        )
        event.listen(engine, "checkout", _drop_if_closed)
        name = address.options.get("dbname", "server")
        super().__init__(engine, name=name, location=address.url, file=None)

    def insert_new(self, table: Table) -> Insert:
        return postgresql.insert(table).on_conflict_do_nothing()

    def _connect(self) -> psycopg.Connection[Any]:
        options: dict[str, Any] = {
            "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", "5"),
            "fallback_application_name": "pickset",
            **_KEEPALIVES,
            **self._address.options,
            **self._address.secrets,
            "client_encoding": "utf8",
        }
        connection = psycopg.connect(autocommit=True, **options)
        connection.execute(_SESSION.format("pickset_own, pickset" if self.restricted else "pickset"))
        return connection

    def _explained(self, error: BaseException | None) -> UserError:
        state = getattr(error, "sqlstate", None) or ""
        cause = " ".join(str(error).partition("\n")[0].split("failed: ")[-1].removeprefix("FATAL:").split())
        if state == _DENIED and cause.startswith("permission denied"):
            # Edits must wait, since the lead may let the login in again.
            return StoreError("This login is shut out, or has other roles. Ask the lead, or connect again.")
        if state == _DENIED and cause.startswith("new row violates"):
            return RefusedError(f"The server refused: {cause}. If your roles have changed, connect again.")
        if state.startswith((_DENIED, _BAD_DATA)):
            return RefusedError(f"The server refused: {cause}.")
        if "no password supplied" in cause:
            return StoreError("The server wants a password. Give it on connecting, or put it in ~/.pgpass.")
        cures = (cure for sign, cure in _ADVICE.items() if sign in cause)
        cure = next(cures, "Check the network, and that the server is running")
        return StoreError(f"Cannot use {self.location}: {cause.rstrip('.')}. {cure}.")


def _drop_if_closed(connection: psycopg.Connection[Any], *pool_details: object) -> None:
    """Discard a pooled connection that the server has closed. This needs no round trip."""
    try:
        connection.pgconn.consume_input()
        connection.pgconn.consume_input()
    except psycopg.OperationalError as error:
        raise DisconnectionError from error
