"""A project on a PostgreSQL server."""

from annotator.store.project import Project
from annotator.store.server.address import is_url, parse

__all__ = ["connect", "is_url"]


def connect(url: str, password: str = "") -> Project:
    """Open the project at a URL, as the person whose database role logs in."""
    address = parse(url, password)  # first, since it says how to install what the next line imports
    from annotator.store.server.opening import open_server

    return open_server(address)
