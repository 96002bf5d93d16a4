"""`pickset text`: summarize documents."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotator import console
from annotator.cli.arguments import JsonOption, split_list
from annotator.errors import UserError
from annotator.progress import Progress

if TYPE_CHECKING:
    from annotator.workflows.documents.reading import Document
    from annotator.workflows.documents.summarizing import DocumentSummary

commands = typer.Typer()


@commands.command()
def text(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE…", help="Text, PDF, Word, HTML, subtitles, tables, or folders. - is standard input."
        ),
    ] = None,
    words: Annotated[int, typer.Option(metavar="N", help="The most words that the summary may have.")] = 100,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="coverage (the default), SpOpt, SpOpt-delta, or a measure such as FL."
        ),
    ] = None,
    compress: Annotated[
        bool, typer.Option("--compress", help="Also drop words. Needs the text extra.")
    ] = False,
    query: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Words or phrases that the summary is about.")
    ] = None,
    avoid: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Words or phrases to steer away from.")
    ] = None,
    private: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Terms that must never appear.")
    ] = None,
    seen: Annotated[list[str] | None, typer.Option(metavar="FILE,FILE", help="Texts already read.")] = None,
    reference: Annotated[
        list[str] | None, typer.Option(metavar="FILE,FILE", help="Summaries to score against, with ROUGE.")
    ] = None,
    eta: Annotated[float, typer.Option(min=0, help="η, the weight of the query.")] = 1.0,
    nu: Annotated[float, typer.Option(min=0, help="ν, how firmly to keep away.")] = 1.0,
    as_json: JsonOption = False,
) -> None:
    """Summarize documents."""
    from annotator.workflows.documents.summarizing import DocumentRequest, summarize_documents

    if not files and sys.stdin.isatty():
        raise UserError("Name the files or folders to summarize, or pipe text in.")
    with console.progress_bar() as progress:
        documents = _read(files or [Path("-")], progress)
        request = DocumentRequest(
            words,
            method,
            compress,
            query=tuple(split_list(query)),
            avoid=tuple(split_list(avoid)),
            private=tuple(split_list(private)),
            seen=_read(_listed_paths(seen), progress),
            references=_read(_listed_paths(reference), progress),
            eta=eta,
            nu=nu,
        )
        result = summarize_documents(documents, request, progress)
    for notice in result.summary.notices:
        console.notice(notice)
    if as_json:
        console.result_json(_as_json(result))
        return
    console.result(result.summary.text)
    for line in result.score_lines:
        console.notice(line)


def _listed_paths(values: list[str] | None) -> list[Path]:
    """Split comma-separated paths, but keep whole the name of an existing file that contains a comma."""
    return [
        Path(name)
        for value in values or ()
        for name in ([value] if Path(value).exists() else split_list([value]))
    ]


def _read(paths: list[Path], progress: Progress) -> "tuple[Document, ...]":
    from annotator.workflows.documents.reading import MOST_BYTES, parse_document, read_documents

    reading = read_documents([path for path in paths if path != Path("-")], progress)
    for line in reading.skipped:
        console.notice(f"Skipped: {line}")
    piped = [parse_document(sys.stdin.buffer.read(MOST_BYTES + 1))] if Path("-") in paths else []
    return (*reading.documents, *piped)


def _as_json(result: "DocumentSummary") -> dict[str, Any]:
    return {
        "summary": result.summary.text,
        "words": result.summary.words,
        "method": result.summary.method,
        "sentences": [
            {
                "text": passage.pick.text,
                "file": str(passage.document.path or "-"),
                "line": passage.line,
                "dropped": [piece.text.strip() for piece in passage.pick.pieces if not piece.is_kept],
            }
            for passage in result.passages
        ],
        "rouge": {name: asdict(score) for name, score in result.scores.items()},
        "notices": result.summary.notices,
    }
