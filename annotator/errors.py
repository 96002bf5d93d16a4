"""The errors that a user can cause and cure."""

import importlib.util


class UserError(Exception):
    """A mistake or a mishap, worded as one line that names the cause and the cure."""


def require_extra(extra: str, *modules: str, purpose: str) -> None:
    """Refuse with the install command unless the extra's modules are installed. Imports nothing."""
    if any(importlib.util.find_spec(module) is None for module in modules):
        raise UserError(
            f'{purpose} needs the {extra} extra. In Pickset\'s folder, run: pip install ".[{extra}]"'
        )
