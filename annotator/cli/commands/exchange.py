"""pickset import, export, withdraw and reinstate."""

from pathlib import Path
from typing import Annotated

import typer

from annotator.cli.arguments import ProjectArgument, opened
from annotator.console import notice, progress_bar, result

commands = typer.Typer()
_FORMATS = (
    "dataset, report, gold, labels, votes, features, images, coco, open-images, cvat, class-folders or xmp."
)
_Photos = Annotated[
    list[str] | None, typer.Argument(metavar="[PHOTO]...", help="A photo, with its identical copies.")
]
_People = Annotated[
    list[str] | None, typer.Option("--person", metavar="NAME", help="A person, with all their work.")
]


@commands.command("import")
def import_file(
    project: ProjectArgument,
    source: Annotated[Path, typer.Argument(metavar="FILE|FOLDER", help="A file, a folder or a zip.")],
    annotator: Annotated[
        str, typer.Option("--as", metavar="NAME", help="Whose votes another tool's labels become.")
    ] = "",
    add_concepts: Annotated[
        bool, typer.Option("--add-concepts", help="Add the concepts that the project lacks.")
    ] = False,
    concept: Annotated[
        str, typer.Option(metavar="NAME", help="What the file's yes/no answers are about.")
    ] = "",
    resized: Annotated[
        bool, typer.Option("--resized", help="People labelled resized copies of the photos.")
    ] = False,
    label_format: Annotated[
        str,
        typer.Option(
            "--format",
            metavar="NAME",
            help="Which labels to read where a folder has several kinds: coco, cvat, label-studio, "
            "open-images, voc, labelme, yolo, crowd, class-folders or xmp.",
        ),
    ] = "",
) -> None:
    """Bring labels, votes, gold, embeddings or a data set into a project.

    Labels may be COCO, Open Images, CVAT XML, Label Studio JSON, Pascal VOC, YOLO, labelme, class folders,
    XMP or IPTC keywords, or the results of Mechanical Turk or Toloka.
    A data set that has its photos makes PROJECT, if that is a new name.
    """
    from annotator.workflows.exchange import importing
    from annotator.workflows.exchange.import_report import ImportOptions

    if importing.makes_project(project, source):
        with progress_bar() as progress:
            report = importing.create_project_from(Path(project), source, progress)
    else:
        options = ImportOptions(
            annotator.strip(), add_concepts, concept.strip(), resized, label_format.strip().lower()
        )
        with opened(project) as current, progress_bar() as progress:
            report = importing.import_file(current, source, progress, options)
    result(f"{report.summary}\n{report.details()}".strip())
    if report.can_add_concepts:
        notice("To keep the labels of those concepts too, import again with --add-concepts.")


@commands.command()
def export(
    project: ProjectArgument,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The file or folder to create.")],
    format_name: Annotated[str, typer.Option("--format", metavar="NAME", help=_FORMATS)],
    photos: Annotated[
        bool, typer.Option("--photos", help="dataset: add copies of the photos. report: add thumbnails.")
    ] = False,
    licence: Annotated[
        str,
        typer.Option("--licence", "--license", metavar="TEXT", help="dataset, report: the labels' licence."),
    ] = "",
    names: Annotated[bool, typer.Option("--names", help="dataset, report: use no pseudonyms.")] = False,
    notes: Annotated[bool, typer.Option("--notes", help="dataset, report: add people's notes.")] = False,
    model_labels: Annotated[
        bool,
        typer.Option(
            "--model-labels", help="coco, open-images, cvat: add the model's labels where people gave none."
        ),
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace OUT, if it is a file.")] = False,
) -> None:
    """Write a project's data in another format."""
    from annotator.workflows.exchange import exporting
    from annotator.workflows.exchange.export_options import ExportOptions

    options = ExportOptions(photos, names, notes, licence.strip(), model_labels)
    with opened(project) as current, progress_bar() as progress:
        notices = exporting.export(current, format_name, out, options, replace=force, progress=progress)
    for line in notices:
        notice(line)
    result(str(out))


@commands.command()
def withdraw(project: ProjectArgument, photos: _Photos = None, people: _People = None) -> None:
    """Leave photos or people out of every result and export. With none, list those that are."""
    _set_withdrawn(project, photos or [], people or [], withdrawn=True)


@commands.command()
def reinstate(project: ProjectArgument, photos: _Photos = None, people: _People = None) -> None:
    """Bring back withdrawn photos or people, with their work."""
    _set_withdrawn(project, photos or [], people or [], withdrawn=False)


def _set_withdrawn(location: str, photos: list[str], names: list[str], *, withdrawn: bool) -> None:
    from annotator.store import people, withdrawals
    from annotator.workflows.project import folders, withdrawing

    with opened(location) as project:
        if photos or names:
            with progress_bar() as progress:
                folders.refresh(project, progress)
            found = withdrawing.find_photos(project, photos)
            lines = [withdrawing.set_withdrawn(project, found, names, withdrawn=withdrawn)]
        else:
            gone = withdrawals.every_photo(project, withdrawn=True)
            lines = [f"Photo   {photo.collection.name}/{photo.path}" for photo in gone]
            lines += [f"Person  {name}" for name in people.withdrawn_names(project)]
    result("\n".join(lines) or "Nothing is withdrawn.")
