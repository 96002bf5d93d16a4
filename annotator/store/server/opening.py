"""Opening the project that a server holds."""

from sqlalchemy import Connection, text

from annotator.errors import UserError
from annotator.store.opening import bring_up_to_date
from annotator.store.server.address import Address
from annotator.store.server.project import ServerProject


def open_server(address: Address) -> ServerProject:
    """As the person whose database role logs in. Anyone but a lead gets a restricted project."""
    with ServerProject(address) as probe, probe.reading() as connection:
        if not holds_project(connection):
            raise UserError(
                f"There is no project at {address.url}. Copy one there with: pickset server push PROJECT URL"
            )
        login, person_id, lead = connection.execute(text("SELECT session_user, me(), is_lead()")).one()
        if person_id is None and not lead:
            raise UserError(
                f'The database role "{login}" is no active member of this project. '
                f"Ask its lead to run: pickset server link URL NAME {login}"
            )
        bring_up_to_date(probe)
    return ServerProject(address, restricted=not lead)


def holds_project(connection: Connection) -> bool:
    return connection.scalar(text("SELECT to_regnamespace('pickset')")) is not None
