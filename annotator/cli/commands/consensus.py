"""pickset consensus and agreement."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.arguments import JsonOption, ProjectArgument, opened
from annotator.console import notice, result, result_json, result_table
from annotator.errors import UserError
from annotator.study.wording import counted

if TYPE_CHECKING:
    from annotator.exchange.labels import LabelTable

commands = typer.Typer()


@commands.command()
def consensus(
    source: Annotated[
        str,
        typer.Argument(
            metavar="PROJECT|VOTES.csv", help="A project, or a CSV file of image,annotator,concept,present."
        ),
    ],
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="weighted (the default) or majority.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="OUT.csv", help="Write to this file, not to standard output."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace OUT.csv.")] = False,
) -> None:
    """Turn votes into labels, each with a confidence."""
    from annotator.exchange.output import new_file
    from annotator.exchange.tables import csv_text, write_rows
    from annotator.study.labels.agreement import alpha

    table, notices = _labels(source, method)
    if out:
        with new_file(out, replace=force) as draft:
            if out.resolve() == Path(source).resolve():
                raise UserError(f"{out} holds the votes themselves. Choose another name.")
            write_rows(draft, table.header, table.rows())
    else:
        result(csv_text(table.header, table.rows()).removesuffix("\n"))
    votes = table.consensus.votes
    decided = counted(int(table.consensus.decided.sum()), "label")
    agreement = _figure(alpha(votes.yeses[table.compared], votes.voters[table.compared]))
    notice(f"{decided} settled from {counted(table.vote_count, 'vote')}. Krippendorff's alpha: {agreement}")
    for line in notices + table.notices():
        notice(line)


@commands.command()
def agreement(project: ProjectArgument, as_json: JsonOption = False) -> None:
    """Show how far annotators agree, and how the model compares with their consensus."""
    from annotator.workflows.labels.agreement import measure_agreement
    from annotator.workflows.project.folders import up_to_date

    with opened(project) as current:
        found = measure_agreement(up_to_date(current))
    if as_json:
        result_json(asdict(found))
        return
    result(f"Krippendorff's alpha  {_figure(found.alpha)}")
    result(f"Model's precision     {_figure(found.precision)}")
    result(f"Model's recall        {_figure(found.recall)}")
    if found.accuracy:
        result(f"Labels' accuracy      {found.accuracy}")
    for heading, items in (("annotator", found.annotators), ("concept", found.concepts)):
        if records := [asdict(each) for each in items]:
            result("")
            rows = [[_figure(value) for value in record.values()] for record in records]
            result_table([heading, *list(records[0])[1:]], rows)


def _labels(source: str, method: str | None) -> tuple["LabelTable", list[str]]:
    path = Path(source)
    if path.suffix.lower() in {".csv", ".tsv", ".txt"} or (path.is_file() and not _is_database(path)):
        from annotator.exchange.labels import LabelTable
        from annotator.study.labels.consensus import DEFAULT_METHOD

        return LabelTable.from_votes_file(path, method or DEFAULT_METHOD), []
    from annotator.workflows.exchange import vote_export
    from annotator.workflows.project.folders import up_to_date

    with opened(source) as project:
        table = vote_export.project_labels(up_to_date(project), method)
        return table, vote_export.left_out(project)


def _is_database(file: Path) -> bool:
    with file.open("rb") as stream:
        return file.suffix == ".pickset" or stream.read(6) == b"SQLite"


def _figure(value: float | str | None) -> str:
    return "-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
