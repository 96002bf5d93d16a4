"""pickset new, add, relink and status."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from annotator.cli.arguments import JsonOption, ProjectArgument, opened
from annotator.console import notice, progress_bar, result, result_json
from annotator.study.wording import counted

if TYPE_CHECKING:
    from annotator.store.project import Project

commands = typer.Typer()
Folders = Annotated[list[Path], typer.Argument(metavar="FOLDER...", help="Each becomes a collection.")]


@commands.command()
def new(
    project: ProjectArgument,
    folders: Folders,
    concepts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own concepts, in place of the standard ones.")
    ] = None,
    protocol: Annotated[
        Literal["solo", "lean", "paper"],
        typer.Option(
            case_sensitive=False,
            help="solo: one person. lean: a team, asked only what is in doubt. paper: five see every photo.",
        ),
    ] = "solo",
) -> None:
    """Create a project from folders of photos."""
    from annotator.store.server import is_url
    from annotator.study.project.people import PROTOCOLS
    from annotator.workflows.project.projects import create_project

    make = partial(create_project, folders=folders, concept_list=concepts, protocol=PROTOCOLS[protocol])
    if is_url(project):
        from annotator.workflows.team.server import create_on_server

        with progress_bar() as progress:
            created = create_on_server(project, make, progress)
    else:
        created = make(Path(project))
    with created:
        _read_and_report(created)


@commands.command()
def add(project: ProjectArgument, folders: Folders) -> None:
    """Add folders to a project, and pick up changes in those it has."""
    from annotator.workflows.project.folders import add_folders

    with opened(project) as current:
        add_folders(current, folders)
        _read_and_report(current)


@commands.command()
def relink(project: ProjectArgument, collection: str, folder: Path) -> None:
    """Say where a collection's folder has moved."""
    from annotator.workflows.project import folders, projects

    with opened(project) as current:
        with progress_bar() as progress:
            found = folders.relink(current, projects.find_collection(current, collection), folder, progress)
        if found:
            notice(found)
        _read_and_report(current)


@commands.command()
def status(project: ProjectArgument, as_json: JsonOption = False) -> None:
    """Show a project's photos, labels and skipped files."""
    from annotator.workflows.project import folders, projects

    with opened(project, members=True) as current:
        _refresh(current)
        state, others = projects.status(current), folders.passed_over(current)
    if as_json:
        result_json(asdict(state) | {"passed_over": [asdict(each) for each in others]})
        return
    result(f"Photos      {state.images:,}")
    result(f"Labelled    {state.labelled:,}" + (f" by {state.labeller}" if state.labeller else ""))
    result(f"Concepts    {state.concepts:,}")
    result(f"Protocol    {state.protocol}")
    for name, count in state.collections.items():
        result(f"Collection  {name}: {count:,}")
    for skipped in state.skipped:
        result(f"Skipped     {skipped}")
    for each in others:
        result(f"Passed over {each}")


def _refresh(project: "Project") -> None:
    from annotator.workflows.project import folders

    with progress_bar() as progress:
        if found := folders.refresh(project, progress):
            notice(found)
    for moved in folders.unreachable(project):
        notice(f'The folder of "{moved.name}" is not at {moved.root}. Plug it in, or use pickset relink.')


def _read_and_report(project: "Project") -> None:
    from annotator.study.project.photos import skipped_lines
    from annotator.workflows.project.folders import passed_over
    from annotator.workflows.project.projects import status

    _refresh(project)
    state = status(project)
    for line in skipped_lines(state.skipped):
        notice(line)
    for each in passed_over(project):
        notice(f"Passed over {each}")
    photos, collections = counted(state.images, "photo"), counted(len(state.collections), "collection")
    result(f"{project.location}: {photos} in {collections}")
