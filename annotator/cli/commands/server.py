"""pickset server: a project on PostgreSQL."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.arguments import ProjectArgument, opened
from annotator.console import notice, progress_bar, result, result_table
from annotator.study.wording import counted

commands = typer.Typer()
on_server = typer.Typer(help="Work as a team on a PostgreSQL server.")
commands.add_typer(on_server, name="server")
Url = Annotated[str, typer.Argument(metavar="URL", help="postgresql://ROLE@HOST/DATABASE")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="A person of the project.")]


@on_server.command()
def push(
    project: ProjectArgument,
    url: Url,
    lead: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="The lead whom the URL's role stands for.")
    ] = None,
) -> None:
    """Copy a project, with previews of its photos, into an empty database."""
    from annotator.workflows.team import server

    with opened(project) as current, progress_bar() as progress:
        pushed = server.push(current, url, lead=lead, progress=progress)
    with pushed:
        if missing := server.photos_without_previews(pushed):
            notice(f"{counted(missing, 'photo')} could not be read for a preview. See: pickset status URL")
    notice(f"Work on the server from now on. {current.location} will not be updated.")
    notice("Let each person in with: pickset server link URL NAME ROLE")
    result(pushed.location)


@on_server.command()
def pull(url: Url, file: Annotated[Path, typer.Argument(metavar="OUT.pickset")]) -> None:
    """Copy the whole project into a new file, previews and history included."""
    from annotator.workflows.team import server

    with opened(url) as current, progress_bar() as progress:
        written = server.pull(current, file, progress)
    result(str(written))


@on_server.command()
def link(url: Url, name: Name, role: Annotated[str, typer.Argument(help="Their database role.")]) -> None:
    """Let a database role log in as one of the project's people."""
    from annotator.workflows.team import server

    with opened(url) as current:
        result(f"{server.link(current, name, role).name} logs in as {role}.")


@on_server.command()
def unlink(url: Url, name: Name) -> None:
    """Shut a person out. Their work and their share stay."""
    from annotator.workflows.team import server

    with opened(url) as current:
        result(f"{server.link(current, name, None).name} has no login.")


@on_server.command()
def logins(url: Url) -> None:
    """List who logs in as which database role."""
    from annotator.workflows.team import server

    with opened(url) as current:
        rows = [[person.name, person.description, login or "-"] for person, login in server.members(current)]
    result_table(["name", "roles", "login"], rows)


@on_server.command()
def share(url: Url) -> None:
    """Hand out new work, such as summaries to verify. A lead's open window does so by itself."""
    with opened(url):
        pass  # closing the project refreshes it, which hands out the work
