"""pickset people, protocol and instructions."""

from dataclasses import asdict, replace
from typing import Annotated, Literal

import typer

from annotator.cli.arguments import JsonOption, ProjectArgument, opened, split_list
from annotator.console import result, result_json, result_table
from annotator.errors import UserError

commands = typer.Typer()
_ROLES = "annotator, summarizer, verifier or lead"


@commands.command()
def people(
    project: ProjectArgument,
    action: Annotated[
        Literal["add", "roles", "drop", "reinstate", "judge"] | None,
        typer.Argument(
            case_sensitive=False,
            help="add a person or a role; set their roles; or drop them, which moves their unfinished work "
            "to others. To leave their work out too, use pickset withdraw. reinstate an annotator whom the "
            "lean protocol passes over; or let it judge them again.",
        ),
    ] = None,
    name: Annotated[str | None, typer.Argument(metavar="NAME")] = None,
    role: Annotated[list[str] | None, typer.Option(metavar="A,B", help=f"{_ROLES}.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List a project's people and their progress, or change who takes part."""
    from annotator.study.project.people import parse_role
    from annotator.workflows.project import people as team
    from annotator.workflows.project.overview import study_overview

    roles = frozenset(map(parse_role, split_list(role)))
    if action and name is None:
        raise UserError(f"Name the person: pickset people PROJECT {action} NAME")
    if action in {"add", "roles"} and not roles:
        raise UserError(f"Say what they do: add --role with {_ROLES}.")
    with opened(project) as current:
        if action == "add":
            team.add_person(current, name or "", roles)
        elif action:
            person = team.find_person(current, name or "")
            if action == "roles":
                team.change_person(current, replace(person, roles=roles))
            elif action == "drop":
                team.drop_out(current, person)
            else:
                team.set_reinstated(current, person, reinstated=action == "reinstate")
        overview = study_overview(current)
    workloads, is_lean = overview.whole.people, overview.protocol.is_lean
    careless = {each.person: {"outcome": each.outcome, "why": each.why} for each in overview.careless}
    if as_json:
        result_json(
            [
                {
                    "name": each.person.name,
                    "roles": sorted(each.person.roles),
                    "standing": each.person.status,
                }
                | {"work": {role: part._asdict() for role, part in each.parts.items()}}
                | ({"questions": each.questions._asdict()} if is_lean else {})
                | ({"careless": careless[each.person]} if each.person in careless else {})
                for each in workloads
            ]
        )
        return
    rows = [
        [each.person.name, each.person.description, *(str(part) for part in each.parts.values())]
        + [str(each.questions)] * is_lean
        for each in workloads
    ]
    result_table(["name", "roles", "photos", "tasks", "verdicts"] + ["questions"] * is_lean, rows)
    for each in overview.careless:
        result(f"{each.person.name} ({each.outcome}). {each.why}")


@commands.command()
def protocol(
    project: ProjectArgument,
    start: Annotated[
        Literal["solo", "lean", "paper"] | None,
        typer.Argument(case_sensitive=False, help="Start from this protocol's numbers."),
    ] = None,
    annotators: Annotated[int | None, typer.Option(help="Annotators for each photo.")] = None,
    quorum: Annotated[int | None, typer.Option(help="Votes that settle a label.")] = None,
    most_voters: Annotated[
        int | None, typer.Option(help="Lean: the most votes for a label in doubt.")
    ] = None,
    summarizers: Annotated[int | None, typer.Option(help="Summarizers for each task.")] = None,
    verifiers: Annotated[int | None, typer.Option(help="Verdicts for each summary.")] = None,
    rejections: Annotated[int | None, typer.Option(help="Rejections that exclude a summary.")] = None,
    separate_roles: Annotated[
        bool | None,
        typer.Option(
            "--separate-roles/--mixed-roles",
            help="Separate: annotators do not summarize, and nobody verifies their own summary.",
        ),
    ] = None,
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="The consensus method: weighted or majority.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show or change the numbers by which a study runs."""
    from annotator.store import settings
    from annotator.study.project.people import NUMBERS, PROTOCOLS
    from annotator.workflows.labels import consensus
    from annotator.workflows.project.people import change_protocol

    numbers = dict(
        zip(NUMBERS, (annotators, quorum, most_voters, summarizers, verifiers, rejections), strict=True)
    )
    with opened(project) as current:
        before = settings.protocol(current)
        changes = {key: value for key, value in numbers.items() if value is not None}
        wanted = (PROTOCOLS[start] if start else before).with_numbers(changes)
        if separate_roles is not None:
            wanted = replace(wanted, separate_roles=separate_roles)
        if wanted != before or method:
            change_protocol(current, wanted, method)
        shown = {
            key: value for key, value in asdict(wanted).items() if wanted.is_lean or key != "most_voters"
        } | {"method": consensus.project_method(current)}
    if as_json:
        result_json(shown)
    else:
        result_table(["setting", "value"], [[key, str(value)] for key, value in shown.items()])


@commands.command()
def instructions(
    project: ProjectArgument,
    role: Annotated[str, typer.Argument(help=f"{_ROLES}.")],
    text: Annotated[str | None, typer.Argument(help='New instructions; "" brings the default back.')] = None,
) -> None:
    """Show or write the instructions that people of a role read before they start."""
    from annotator.study.project.people import parse_role
    from annotator.workflows.project import instructions as written

    with opened(project) as current:
        if text is not None:
            written.set_instructions(current, {parse_role(role): text})
        result(written.instructions(current, parse_role(role)))
