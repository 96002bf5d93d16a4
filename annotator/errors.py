"""The errors that a user can cause and fix."""

import importlib.util
import re
import sys

# ROLE:PASSWORD@ after any scheme or none, and libpq's password=. A colon before a slash ends a scheme.
_PASSWORD = re.compile(
    r"""(postgres\w*\W*?/+[^:/@\s]*:).+(?=@)
        | (\w:)(?![\s/\\])\S+(?=@)
        | (password\s*=\s*)(?:'(?:\\.|[^'])*'|[^&\s]+)""",
    re.IGNORECASE | re.VERBOSE,
)

LEFT_OUT_OF_APP = {
    "arro3": "Exporting a data set",
    "icu4py": "Summarizing text that is written without spaces",
    "pypdfium2": "Reading a PDF",
    "pyqtgraph": "Learning mixtures",
}
"""The dependencies that are too large for the app for volunteers, and what needs each."""


class UserError(Exception):
    """An error that the user can fix. Its message is one line that gives the cause and the fix."""


def is_volunteer_app() -> bool:
    """Whether this is the packaged app, which has no models and in which nothing can be installed."""
    return getattr(sys, "frozen", False)


def not_in_app(purpose: str) -> UserError:
    return UserError(
        f"{purpose} needs the full Pickset, and this is the smaller app for volunteers. "
        "Ask the lead of your study to do it."
    )


def require_extra(extra: str, *modules: str, purpose: str) -> None:
    """Refuse with the install command unless the extra's modules are installed. Imports nothing."""
    if any(importlib.util.find_spec(module) is None for module in modules):
        if is_volunteer_app():
            raise not_in_app(purpose)
        raise UserError(
            f'{purpose} needs the {extra} extra. In Pickset\'s folder, run: pip install ".[{extra}]"'
        )


def without_passwords(text: str) -> str:
    """Mask passwords, since a server's URL that is mistyped or misplaced comes back in a message."""
    return _PASSWORD.sub(r"\1\2\3***", text)


def describe(error: BaseException) -> str | None:
    """Return the message for an error that the user can fix, or None if it is a bug."""
    if isinstance(error, UserError):
        return without_passwords(" ".join(str(error).splitlines()))
    if isinstance(error, ModuleNotFoundError) and is_volunteer_app() and error.name:
        purpose = LEFT_OUT_OF_APP.get(error.name.partition(".")[0])
        return purpose and str(not_in_app(purpose))
    if isinstance(error, OSError):
        subject = f"Cannot use {error.filename}" if error.filename else "A file could not be read or written"
        subject = without_passwords(subject)
        return f"{subject}: {(error.strerror or str(error)).lower()}. Check the name and the drive."
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Close other programs, or work on a smaller collection."
    return None
