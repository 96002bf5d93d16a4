"""A throwaway PostgreSQL server on loopback, with passwords as on Debian."""

import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
from psycopg import sql

from annotator.workflows.team import server as workflows

PASSWORD = f"secret-{secrets.token_hex(8)}"


class Server:
    def __init__(self, folder, fsync):
        self._folder, self._databases = folder, []
        # PostgreSQL refuses to run as root.
        self._user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        if self._user:
            for path in (folder, folder / "password"):
                os.chown(path, self._user.pw_uid, self._user.pw_gid)
        self._run(
            "initdb", "--no-sync", "-Uadmin", "-EUTF8", "--no-locale", "-Ascram-sha-256", "--pwfile=password"
        )
        with (folder / "data/postgresql.conf").open("a") as settings:
            settings.write(
                f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
            )
            settings.write(f"fsync = {fsync}\n")
        self.start()

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log")

    def stop(self, mode="fast"):
        if (self._folder / "data/postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def crash_and_restart(self):
        self.stop("immediate")
        self.start()

    def url(self, role, database, password=PASSWORD):
        return f"postgresql://{role}{password and ':' + password}@127.0.0.1:{self.port}/{database}"

    def psql(self, role, database):
        """A plain connection, as someone who does without Pickset has."""
        return psycopg.connect(self.url(role, database), autocommit=True)

    def new_role(self, options=""):
        name = f"role_{secrets.token_hex(4)}"
        with self.psql("admin", "postgres") as admin:
            statement = sql.SQL("CREATE ROLE {} LOGIN PASSWORD {} {}")
            admin.execute(statement.format(sql.Identifier(name), PASSWORD, sql.SQL(options)))
        return name

    def new_database(self, options=""):
        """Its name, which is also that of the ordinary role that owns it."""
        name = self.new_role()
        with self.psql("admin", "postgres") as admin:
            admin.execute(f"CREATE DATABASE {name} OWNER {name} {options}")
        self._databases.append(name)
        return name

    @contextmanager
    def tidied(self):
        """Drops the databases made inside. Left to pile up, their files are slow to delete."""
        kept = len(self._databases)
        yield self
        with self.psql("admin", "postgres") as admin:
            while len(self._databases) > kept:
                admin.execute(f"DROP DATABASE {self._databases.pop()} WITH (FORCE)")

    def _run(self, program, *arguments):
        as_user = (
            {"user": self._user.pw_uid, "group": self._user.pw_gid, "extra_groups": []} if self._user else {}
        )
        done = subprocess.run(
            [_program(program), "--pgdata=data", *arguments],
            cwd=self._folder,
            capture_output=True,
            text=True,
            **as_user,
        )
        assert done.returncode == 0, done.stderr


class Team:
    """A project copied to a server, where each person gets a database role when first asked for."""

    def __init__(self, server, project):
        self.server, self.database = server, server.new_database()
        self.url = server.url(self.database, self.database)
        self.project = workflows.push(project, self.url)
        """As the database's owner, who is the first lead."""
        self._logins = {person.name: login for person, login in workflows.members(self.project) if login}

    def login(self, name):
        if name not in self._logins:
            self._logins[name] = self.server.new_role()
            workflows.link(self.project, name, self._logins[name])
        return self._logins[name]

    def url_of(self, name, password=PASSWORD):
        return self.server.url(self.login(name), self.database, password)

    def psql(self, name):
        return self.server.psql(self.login(name), self.database)


@contextmanager
def throwaway_server(*, fsync=False):
    """Without `fsync` it is quicker, and still survives its own crash, though not the machine's."""
    with tempfile.TemporaryDirectory(prefix="pickset-postgres-") as folder:
        server = Server(Path(folder), fsync)
        try:
            yield server
        finally:
            server.stop("immediate")


def _program(name):
    installed = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = installed[-1] if installed else shutil.which(name)
    assert found, "These tests start a PostgreSQL server of their own. Install it: apt install postgresql"
    return found
