"""Opening the project that a server holds."""

from sqlalchemy import Connection, text

from annotator.errors import UserError
from annotator.store import migrations
from annotator.store.opening import is_outdated
from annotator.store.server import rules
from annotator.store.server.address import ServerAddress
from annotator.store.server.project import ServerProject


def open_server(address: ServerAddress) -> ServerProject:
    """Open the project as the person whose role logs in. Anyone but a lead gets a restricted project."""
    with ServerProject(address) as probe, probe.reading() as connection:
        if not holds_project(connection):
            raise UserError(
                f"There is no project at {address.url}. Copy one there with: pickset server push PROJECT URL"
            )
        login, person_id, lead = connection.execute(text("SELECT session_user, me(), is_lead()")).one()
        if person_id is None and not lead:
            raise UserError(
                f'The database role "{login}" is not an active member of this project. '
                f"Ask its lead to run: pickset server link URL NAME {login}"
            )
        if is_outdated(probe):
            _migrate(probe)
        elif _is_owner(connection):
            rules.add_new_declarations(connection)
    return ServerProject(address, restricted=not lead)


def _migrate(project: ServerProject) -> None:
    """Migrate in one transaction, without the rules, which would lock the columns that they read."""
    with project.transaction() as connection:
        if not _is_owner(connection):
            raise UserError(
                f"{project.location} is in an older format. "
                "Ask the lead who owns it to open it with this Pickset."
            )
        rules.remove(connection)
        migrations.upgrade(connection)
        rules.install(connection)


def _is_owner(connection: Connection) -> bool:
    return bool(connection.scalar(text("SELECT has_schema_privilege('pickset', 'CREATE')")))


def holds_project(connection: Connection) -> bool:
    return connection.scalar(text("SELECT to_regnamespace('pickset')")) is not None
