"""pickset open and demo."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.arguments import ProjectArgument, opened
from annotator.console import notice, progress_bar, result

commands = typer.Typer()


@commands.command("open")
def open_window(
    project: ProjectArgument,
    name: Annotated[str | None, typer.Option("--as", metavar="NAME", help="Who is working.")] = None,
) -> None:
    """Open a project, or a folder of photos, in the window."""
    from annotator.gui.app import run_window
    from annotator.store import packets
    from annotator.workflows.project.identity import identify
    from annotator.workflows.project.projects import open_project

    with open_project(project) as current:
        person = identify(current, name) if name else None
        if packets.address(current):  # opened by its location, so that it joins an earlier packet
            run_window(lambda window: window.open_location(current.location))
        else:
            run_window(lambda window: window.show_project(current, person, label=Path(project).is_dir()))


@commands.command()
def demo(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[FOLDER]", help="Where to put the demo; or photos of your own to try it on."),
    ] = None,
) -> None:
    """Open the demo album. With no display, write contact sheets instead."""
    from annotator.gui.app import has_screen
    from annotator.workflows.demo import demo

    own = folder is not None and demo.holds_own_photos(folder)
    if has_screen():
        from annotator.gui.app import run_window

        run_window(
            lambda window: (
                window.open_location(str(folder))
                if own
                else window.open_in_background(lambda: demo.open_demo(folder))
            )
        )
        return
    from annotator.workflows.demo.sheets import write_sheets

    with opened(str(folder)) if own else demo.open_demo(folder) as project, progress_bar() as progress:
        sheets = write_sheets(project, own_photos=own, progress=progress, notify=notice)
    notice(f"There is no display, so here are three summaries of {project.location} as contact sheets:")
    for sheet in sheets:
        result(str(sheet))
