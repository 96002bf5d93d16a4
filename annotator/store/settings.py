"""A project's settings: JSON values by key."""

from dataclasses import asdict
from typing import Any

from sqlalchemy import select

from annotator.errors import UserError
from annotator.store.project import Project
from annotator.store.schema import settings
from annotator.study.project.people import Protocol

PACKET = "packet"


def get(project: Project, key: str, default: Any = None) -> Any:
    with project.reading() as connection:
        value = connection.scalar(select(settings.c.value).where(settings.c.key == key))
    return default if value is None else value


def put(project: Project, key: str, value: Any) -> None:
    with project.transaction() as connection:
        connection.execute(settings.delete().where(settings.c.key == key))
        connection.execute(settings.insert().values(key=key, value=value))


def refuse_in_packet(project: Project, action: str) -> None:
    """Refuse an action in a packet: only its holder's work goes back to the lead, so it would be lost."""
    if address := get(project, PACKET):
        raise UserError(
            f"This packet is for {address['name']}'s own work. Only the lead's project can {action}."
        )


def protocol(project: Project) -> Protocol:
    return Protocol(**get(project, "protocol"))


def set_protocol(project: Project, value: Protocol) -> None:
    put(project, "protocol", asdict(value))


def labellers(project: Project) -> list[str]:
    """The models whose scores the project uses; none until it is first labelled."""
    return list(get(project, "labellers", []))


def set_labellers(project: Project, names: list[str]) -> None:
    put(project, "labellers", names)
