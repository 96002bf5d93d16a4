"""pickset import and export."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.arguments import ProjectArgument, opened
from annotator.cli.console import notice, progress_bar, result

commands = typer.Typer()


@commands.command("import")
def import_file(
    project: ProjectArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Votes, gold or embeddings.")],
) -> None:
    """Bring labels, summaries or embeddings into a project."""
    from annotator.workflows import importing

    with opened(project) as current, progress_bar() as progress:
        report = importing.import_file(current, file, progress)
    result(report)


@commands.command()
def export(
    project: ProjectArgument,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The file or folder to create.")],
    format_name: Annotated[
        str, typer.Option("--format", metavar="NAME", help="features, labels, votes, gold or images.")
    ],
    force: Annotated[bool, typer.Option("--force", help="Replace OUT, if it is a file.")] = False,
) -> None:
    """Write a project's data in another format."""
    from annotator.workflows import exporting

    with opened(project) as current, progress_bar() as progress:
        notices = exporting.export(current, format_name, out, replace=force, progress=progress)
    for line in notices:
        notice(line)
    result(str(out))
