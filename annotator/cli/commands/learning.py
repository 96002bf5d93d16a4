"""pickset train, evaluate and mixtures."""

from collections.abc import Sequence
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.cli.arguments import JsonOption, ProjectArgument, opened, split_list
from annotator.console import notice, progress_bar, result, result_json, result_table
from annotator.errors import UserError

if TYPE_CHECKING:
    from annotator.workflows.learning.mixtures_view import MixtureView
    from summarizer_core import Mode

commands = typer.Typer()
_BAR_WIDTH = 24


class RecipeName(StrEnum):
    STANDARD = "standard"
    PAPER = "paper"


class Features(StrEnum):
    SCORES = "scores"
    LABELS = "labels"


ModeOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="MODE,MODE", help="generic, query, private or joint. By default all that have gold."
    ),
]
RecipeOption = Annotated[
    RecipeName, typer.Option(case_sensitive=False, help="Pickset's own, or the paper's.")
]
EpochsOption = Annotated[int, typer.Option(min=1, max=10_000, help="Passes over the gold.")]
SeedOption = Annotated[int, typer.Option(min=0, help="The same seed and gold give the same result.")]
FeaturesOption = Annotated[
    Features,
    typer.Option(case_sensitive=False, help="What the measures see: model scores or consensus labels."),
]
BarOption = Annotated[bool, typer.Option(help="Bar private photos, or only avoid them as in the paper.")]
EmbeddingsOption = Annotated[bool, typer.Option(help="Use imported embeddings, if any, as the similarity.")]


@commands.command()
def train(
    project: ProjectArgument,
    name: Annotated[str, typer.Option(help='By default "learned 1", "learned 2"…')] = "",
    mode: ModeOption = None,
    recipe: RecipeOption = RecipeName.STANDARD,
    epochs: EpochsOption = 20,
    seed: SeedOption = 0,
    features: FeaturesOption = Features.SCORES,
    bar: BarOption = True,
    embeddings: EmbeddingsOption = True,
    as_json: JsonOption = False,
) -> None:
    """Learn a mixture from the gold summaries, and keep it in the project."""
    from annotator.workflows.learning.mixtures import mixture_document
    from annotator.workflows.learning.mixtures_view import view_mixture
    from annotator.workflows.learning.training import train_mixture
    from annotator.workflows.learning.training_data import setup_from_options
    from annotator.workflows.project.folders import up_to_date

    setup = setup_from_options(split_list(mode), recipe, epochs, seed, features, bar, embeddings)
    with opened(project) as current, progress_bar() as progress:
        kept = train_mixture(up_to_date(current, progress), setup, name, progress=progress)
        view = view_mixture(current, kept.name)
    if as_json:
        result_json(mixture_document(kept))
    else:
        _print_mixtures([view], list(kept.modes))
    notice(
        f'Kept as “{kept.name}”. Use it with --model "{kept.name}"; pickset evaluate gives held-out scores.'
    )


@commands.command()
def evaluate(
    project: ProjectArgument,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT.csv", help="Also write CSV.")
    ] = None,
    compare: Annotated[
        list[str] | None, typer.Option(metavar="NAME|FILE", help="Also score this mixture. May be repeated.")
    ] = None,
    mode: ModeOption = None,
    recipe: RecipeOption = RecipeName.STANDARD,
    epochs: EpochsOption = 20,
    seed: SeedOption = 0,
    features: FeaturesOption = Features.SCORES,
    bar: BarOption = True,
    embeddings: EmbeddingsOption = True,
    as_json: JsonOption = False,
) -> None:
    """Score mixtures, single measures, people and chance on held-out gold."""
    from annotator.exchange.output import new_file
    from annotator.workflows.learning.evaluating import HEADER, evaluate_project
    from annotator.workflows.learning.training_data import setup_from_options
    from annotator.workflows.project.folders import up_to_date

    setup = setup_from_options(split_list(mode), recipe, epochs, seed, features, bar, embeddings)
    with opened(project) as current, new_file(output) if output else nullcontext() as draft:
        with progress_bar() as progress:
            report = evaluate_project(up_to_date(current, progress), setup, compare or (), progress=progress)
        if draft:
            report.write_csv(draft)
    if as_json:
        result_json(report.records())
        return
    for table in report.tables():
        bars = ["#" * round(row.f.mean * _BAR_WIDTH) for row in table.rows]
        result(f"{table.title}\n{table.statement}")
        _print_rows(
            [(*HEADER, "F"), *((*cells, bar) for cells, bar in zip(table.cells(), bars, strict=True))]
        )


@commands.command()
def mixtures(
    project: ProjectArgument,
    action: Annotated[
        list[str] | None,
        typer.Argument(metavar="[show NAME… | export NAME OUT.json | import FILE [NAME] | delete NAME]"),
    ] = None,
) -> None:
    """List, compare, export, import or delete a project's mixtures."""
    from annotator.workflows.learning.mixtures import delete_mixture, export_mixture, import_mixture
    from annotator.workflows.learning.mixtures_view import list_mixtures, view_mixture
    from summarizer_core import MODES

    with opened(project) as current:
        match action or []:
            case []:
                _print_rows([(view.name, view.origin) for view in list_mixtures(current)])
            case ["show", *names] if names:
                _print_mixtures([view_mixture(current, name) for name in names], MODES)
            case ["export", name, file]:
                export_mixture(view_mixture(current, name).as_kept(), Path(file))
                result(f"Wrote {file}")
            case ["import", file, *names] if len(names) < 2:
                result(f"Kept as “{import_mixture(current, Path(file), *names).name}”.")
            case ["delete", name]:
                delete_mixture(current, name)
                result(f"Deleted “{name}”.")
            case _:
                raise UserError("Use show NAME…, export NAME OUT.json, import FILE [NAME] or delete NAME.")


def _print_mixtures(views: Sequence["MixtureView"], modes: Sequence["Mode"]) -> None:
    from annotator.workflows.learning.mixtures_view import component_rows

    for mode in modes:
        result("\n".join([mode.capitalize(), *(f"{view.name}: {view.notes[mode]}" for view in views)]))
        _print_rows([("Measure", *(view.name for view in views)), *component_rows(views, mode)])


def _print_rows(rows: Sequence[Sequence[str]]) -> None:
    result_table(rows[0], rows[1:])
    result("")
