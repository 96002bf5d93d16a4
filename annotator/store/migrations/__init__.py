"""Alembic migrations. A revision's id is the project format's version."""

from pathlib import Path

from sqlalchemy import Connection

FORMAT_VERSIONS = ("1",)
"""Oldest first. Listed here so that opening an up-to-date project need not import Alembic."""


def upgrade(connection: Connection) -> None:
    """Bring the database to the newest format, inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
