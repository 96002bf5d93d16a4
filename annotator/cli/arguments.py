"""Arguments that several commands share."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from annotator.store.project import Project

ProjectArgument = Annotated[str, typer.Argument(metavar="PROJECT", help="A .pickset file.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def opened(location: str) -> "Project":
    from annotator.workflows.projects import open_project

    return open_project(location)


def split_list(values: Sequence[str] | None) -> list[str]:
    """The items of an option that takes `A,B` and may be repeated."""
    return [item.strip() for value in values or () for item in re.split("[,;]", value) if item.strip()]
