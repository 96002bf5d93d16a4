"""Arguments that several commands share."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated

import typer

from annotator.console import notice
from annotator.errors import UserError
from annotator.study.wording import LIST_SEPARATORS

if TYPE_CHECKING:
    from annotator.store.project import Project

ProjectArgument = Annotated[
    str, typer.Argument(metavar="PROJECT", help="A .pickset file, or a postgresql:// URL.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_MOST_PARTS_IN_A_NAME = 15


def opened(location: str, *, members: bool = False) -> AbstractContextManager["Project"]:
    from annotator.workflows.opening import maintained_project

    return maintained_project(location, notice, members=members)


def split_list(
    values: Sequence[str] | None, is_name: Callable[[str], object] = lambda text: False
) -> list[str]:
    """Split the values of a repeatable `A,B` option into items. A known name may contain a comma."""
    items = []
    for value in values or ():
        # An empty list may come from an unset shell variable, and then nothing would be private.
        if not value.strip(f" {LIST_SEPARATORS}"):
            raise UserError(f'The list "{value}" names nothing. Name something, or leave the option out.')
        # Items and separators alternate. A separator inside quotes does not split.
        parts = re.split(rf'([{LIST_SEPARATORS}])(?=(?:[^"]*"[^"]*")*[^"]*$)', value)
        while parts:
            longest = min(len(parts), _MOST_PARTS_IN_A_NAME)
            length = next((n for n in range(longest, 1, -2) if is_name("".join(parts[:n]).strip())), 1)
            items.append("".join(parts[:length]).strip())
            del parts[: length + 1]
    return list(filter(None, items))
