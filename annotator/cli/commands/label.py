"""pickset label and models."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.arguments import JsonOption, ProjectArgument, opened
from annotator.console import notice, progress_bar, result, result_json, result_table
from annotator.errors import UserError
from annotator.study.wording import counted

commands = typer.Typer()
_models = typer.Typer()
commands.add_typer(_models, name="models")


@commands.command()
def label(
    project: ProjectArgument,
    labeller: Annotated[
        str | None,
        typer.Option(
            metavar="NAME[+NAME]",
            help="Models from `pickset models`, or your own .pt file. The project keeps the choice.",
        ),
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster: HOST:PORT, or auto.")
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Also replace scores that an earlier version of Pickset made.")
    ] = False,
) -> None:
    """Give every photo its model scores, resuming where the last run stopped."""
    from annotator.labellers.runners import ray_runner, run_locally
    from annotator.store import settings
    from annotator.workflows.labels import labelling
    from annotator.workflows.project import folders, projects

    runner = run_locally if ray is None else ray_runner(ray)
    with opened(project) as current:
        settings.refuse_in_packet(current, "run a model")
        with progress_bar() as progress:
            folders.refresh(current, progress)
            report = labelling.label(
                current, labeller, progress=progress, notify=notice, runner=runner, update=update
            )
        state = projects.status(current)
        moved = folders.unreachable(current)
    for skipped in state.skipped:
        notice(f"Skipped {skipped}")
    result(
        f"Labelled {counted(report.labelled, 'photo')} with {report.labeller}. "
        f"{state.labelled:,} of {state.images:,} now have its scores."
    )
    if state.labelled < state.images:
        where = f'The folder of "{moved[0].name}" is not at {moved[0].root}' if moved else "Files are missing"
        raise UserError(f"{where}, so some photos are not labelled. Plug it in, or use pickset relink.")


@_models.callback(invoke_without_command=True)
def list_models(context: typer.Context, as_json: JsonOption = False) -> None:
    """List the models that can label photos, or install one."""
    if context.invoked_subcommand:
        return
    from annotator.workflows.labels import models

    listed = models.list_models()
    if as_json:
        result_json([each.as_json() for each in listed])
        return
    result_table(models.COLUMNS, [each.cells() for each in listed])
    notice(f"New projects use {models.default_labeller()}. Install with: pickset models get NAME")


@_models.command()
def get(names: Annotated[list[str], typer.Argument(metavar="NAME[+NAME]")]) -> None:
    """Download a model's weights."""
    from annotator.workflows.labels import models

    with progress_bar() as progress:
        installed = models.get("+".join(names), progress=progress)
    for name, location in installed.items():
        result(f"{name} is installed at {location}")


@_models.command()
def add(name: str, file: Path) -> None:
    """Install weights from a file. Under a new name, add your own Ultralytics .pt model."""
    from annotator.workflows.labels import models

    with progress_bar() as progress:
        location = models.add(name, file, progress=progress)
    result(f"{name.lower()} is installed at {location}")
