"""pickset summarize."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotator.cli.arguments import JsonOption, opened, split_list
from annotator.console import notice, progress_bar, result, result_json

if TYPE_CHECKING:
    from annotator.workflows.explore.explorer import PhotoSummary

commands = typer.Typer()
Names = list[str] | None


class Ordering(StrEnum):
    PICK = "pick"
    TIME = "time"


def _concepts(text: str) -> Any:
    return typer.Option(metavar="A,B", help=text)


def _files(text: str) -> Any:
    return typer.Option(metavar="FILE,FILE", help=text)


def _amount(text: str) -> Any:
    return typer.Option(metavar="X", min=0, help=f"{text} On a mixture, a multiple of its own value.")


@commands.command()
def summarize(
    source: Annotated[str, typer.Argument(metavar="PROJECT|FOLDER", help="New photos are labelled first.")],
    k: Annotated[int, typer.Option("-k", min=1, metavar="N", help="How many photos.")] = 5,
    collection: Annotated[str | None, typer.Option(metavar="NAME", help="One collection, not all.")] = None,
    query: Annotated[Names, _concepts("Concepts or phrases that the summary is about.")] = None,
    avoid: Annotated[Names, _concepts("Concepts or phrases to steer away from.")] = None,
    private: Annotated[Names, _concepts("Concepts that must never appear.")] = None,
    like: Annotated[Names, _files("Photos to use as the query.")] = None,
    seen: Annotated[Names, _files("Photos already seen: pick others, unlike them.")] = None,
    keep: Annotated[Names, _files("Photos that must stay, unless they are private.")] = None,
    ban: Annotated[Names, _files("Photos that must not appear.")] = None,
    eta: Annotated[float | None, _amount("The pull of the query.")] = None,
    nu: Annotated[float | None, _amount("The push from what is avoided, private or seen.")] = None,
    lam: Annotated[float | None, _amount("The penalty on picks that are alike.")] = None,
    model: Annotated[str, typer.Option(metavar="NAME|FILE", help="A measure or a mixture.")] = "default",
    model_scores: Annotated[
        bool, typer.Option("--model-scores", help="Ignore people's labels, except for privacy.")
    ] = False,
    embeddings: Annotated[bool, typer.Option(help="Use imported embeddings, if any.")] = True,
    marks: Annotated[bool, typer.Option(help="Keep and ban the photos marked so in Explore.")] = True,
    order: Annotated[
        Ordering | None,
        typer.Option(
            case_sensitive=False,
            help="As picked, or by capture time. By default the list is as picked and the sheet by time.",
        ),
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Write a contact sheet, or a gallery for OUT.html.")
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The title of the sheet.")] = None,
    file_names: Annotated[bool, typer.Option("--file-names", help="Name each photo on the sheet.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Pick the photos that best sum up a project or a folder."""
    if asked := [*(query or ()), *(avoid or ()), *(private or ())]:
        from annotator.labellers import phrase_worker

        # The text network loads on another core, while the imports below take as long.
        phrase_worker.warm_up_for(split_list(asked))
    from annotator.exchange.contact_sheet import check_sheet_name
    from annotator.store import concepts, photos
    from annotator.study.explore.request import SummaryRequest
    from annotator.study.project.photo_names import PhotoFinder
    from annotator.study.project.photos import Photo
    from annotator.workflows.explore import saving, summarizing
    from annotator.workflows.project import projects

    if sheet:
        check_sheet_name(sheet)
    with opened(source) as project, progress_bar() as progress:
        chosen = projects.find_collection(project, collection) if collection else None
        vocabulary = concepts.vocabulary(project)
        about, avoided, hidden = (
            tuple(split_list(each, vocabulary.names.__contains__)) for each in (query, avoid, private)
        )
        summarizing.read_folders(project, progress, notice)
        finder = PhotoFinder(photos.list_photos(project, chosen) if like or seen or keep or ban else [])

        def found(names: Names) -> tuple[Photo, ...]:
            return tuple(map(finder.find, split_list(names, finder.has)))

        request = SummaryRequest(
            k,
            query=about,
            avoid=avoided,
            private=hidden,
            like=found(like),
            seen=found(seen),
            keep=found(keep),
            ban=found(ban),
            eta=eta,
            nu=nu,
            lam=lam,
            model=model,
            model_scores_only=model_scores,
            own_embeddings=embeddings,
        )
        answer = summarizing.summarize(
            project, request, chosen, marks=marks, progress=progress, notify=notice
        )
        several = chosen is None and len(photos.all_collections(project)) > 1
        by_time = answer.reordered(answer.in_order("time"))
        _report(by_time if order == Ordering.TIME else answer, as_json=as_json, with_collections=several)
        if sheet and answer.photos:
            shown = answer if order == Ordering.PICK else by_time
            saving.save_sheet(project, shown, sheet, title=title, file_names=file_names)
            notice(f"Wrote {sheet}")


def _report(answer: "PhotoSummary", *, as_json: bool, with_collections: bool) -> None:
    for note in answer.notes:
        notice(note)
    others = [photo.path for photo, matches in zip(answer.photos, answer.matches, strict=True) if not matches]
    if others and len(others) < len(answer.photos):
        notice(f"Not a match: {', '.join(others)}")
    if answer.barring:
        notice(answer.privacy_note())
    if not as_json:
        for photo in answer.photos:
            result(f"{photo.collection.name}/{photo.path}" if with_collections else photo.path)
        return
    request = answer.request
    result_json(
        {
            "images": [photo.path for photo in answer.photos],
            "collections": [photo.collection.name for photo in answer.photos],
            "concepts": [[name for name, _ in answer.concepts(place)] for place in range(len(answer.photos))],
            "matches": answer.matches,
            "gains": answer.summary.gains,
            "value": answer.summary.value,
            "model": request.model,
            "query": request.query,
            "avoid": request.avoid,
            "private": request.private,
            "barred": len(answer.summary.barred),
            "unchecked": [photo.path for photo in answer.unchecked],
            "notes": answer.notes,
        }
    )
