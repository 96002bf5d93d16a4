"""Moving a project to a server and back, and letting its people in."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.errors import UserError
from annotator.folders import cache_folder
from annotator.progress import Progress, silent
from annotator.store import people, photos
from annotator.store.opening import SUFFIX, with_suffix
from annotator.store.project import Project
from annotator.store.server import address, connect, logins
from annotator.study.project.people import Person, Role
from annotator.workflows.project import folders, identity
from annotator.workflows.project.people import find_person
from annotator.workflows.project.previews import send_previews
from annotator.workflows.refresh import refresh


def push(project: Project, url: str, *, lead: str | None = None, progress: Progress = silent) -> Project:
    """Copy the project into an empty database, and open it there. The URL's role becomes `lead`."""
    target = address.parse(url)
    from annotator.store.server.copying import check_empty, copy_to_server

    person = identity.identify(project, lead)
    if Role.LEAD not in person.roles:
        raise UserError(f'"{person.name}" is not a lead. Only a lead puts a project on a server.')
    check_empty(target)
    folders.refresh(project, progress)
    copy_to_server(project, target, person, progress)
    with connect(url) as pushed:
        send_previews(pushed, progress)
        refresh(pushed)
    return pushed


def create_on_server(url: str, create: Callable[[Path], Project], progress: Progress = silent) -> Project:
    """Create a project in a temporary file with `create`, and push it to the server."""
    with TemporaryDirectory(dir=cache_folder("new")) as folder, create(Path(folder, f"new{SUFFIX}")) as made:
        return push(made, url, progress=progress)


def pull(project: Project, file: Path, progress: Progress = silent) -> Path:
    """Copy everything into a new file, and return its path. The server stays as it is."""
    _require_server(project)
    identity.require_lead(project)
    from annotator.store.server.copying import copy_to_file

    if address.is_url(str(file)):
        raise UserError("A project is pulled into a file. Name one: pickset server pull URL OUT.pickset")
    file = with_suffix(file)
    if file.exists():
        raise UserError(f"{file} already exists. Choose another name.")
    copy_to_file(project, file, progress)
    return file


def link(project: Project, name: str, login: str | None) -> Person:
    """Let a database role log in as this person; None shuts them out. Their work stays."""
    _require_server(project)
    person = find_person(project, name)
    if login is None:
        logins.unlink(project, person)
    elif person.simulated or not person.active:
        raise UserError(
            f'"{person.name}" is not an active member. Bring them in with: pickset people URL add NAME'
        )
    else:
        logins.link(project, person, login)
    return person


def members(project: Project) -> list[tuple[Person, str | None]]:
    """The real people, each with their database role."""
    _require_server(project)
    linked = logins.linked(project)
    return [(each, linked.get(each.id)) for each in people.everyone(project) if not each.simulated]


def photos_without_previews(project: Project) -> int:
    return len(photos.without_preview(project))


def _require_server(project: Project) -> None:
    if project.file:
        raise UserError(f"{project.location} is a file. Name the server instead, as {address.EXAMPLE}.")
