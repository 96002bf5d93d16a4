"""Reading and writing JSON. A fault in a file is reported in plain words, with its place."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annotator.errors import UserError
from annotator.exchange.text_files import read_text

_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false", list: "a list"}
_REQUIRED: Any = object()


def read_json(file: Path) -> Any:
    return _parse(read_text(file), file.name)


def read_json_lines(file: Path) -> list[Any]:
    lines = enumerate(read_text(file).split("\n"), 1)
    return [_parse(line, file.name, number) for number, line in lines if line.strip()]


def write_json(file: Path, value: object, *, indent: int | None = 2) -> None:
    """Write ASCII only, since pycocotools and others open JSON in the system's encoding."""
    file.write_text(json.dumps(value, indent=indent) + "\n", encoding="utf-8", newline="\n")


def write_json_lines(file: Path, values: Iterable[object]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    # With many small writes in quick succession, the window's thread never gets its turn.
    with file.open("w", encoding="utf-8", newline="\n", buffering=2**20) as stream:
        stream.writelines(f"{encode(value)}\n" for value in values)


def field(owner: object, key: str, *kinds: type, default: Any = _REQUIRED) -> Any:
    """Return the value under `key`, after checking its type. With a default it may be absent or null."""
    if not isinstance(owner, dict):
        raise UserError(f'there is {_shown(owner)} where an object with "{key}" belongs')
    value = owner.get(key)
    if type(value) in kinds:
        return value
    if int in kinds and type(value) is float and value.is_integer():  # as pandas writes ids
        return int(value)
    if value is None and default is not _REQUIRED:
        return default
    if key not in owner:
        raise UserError(f'"{key}" is missing')
    raise UserError(f'"{key}" is {_shown(value)}, and must be {_KINDS.get(kinds[0], "an object")}')


def items(owner: object, key: str, *kinds: type) -> list[Any]:
    """Return the list under `key`, after checking its items' types. An absent list is empty."""
    found: list[Any] = field(owner, key, list, default=[])
    if not set(map(type, found)).issubset(kinds):
        odd = next(each for each in found if type(each) not in kinds)
        raise UserError(f'"{key}" holds {_shown(odd)}, where {_KINDS.get(kinds[0], "an object")} belongs')
    return found


class Place:
    """The item that a reader has reached, for error messages."""

    part = ""
    number = 0

    def walk(self, part: str, values: Iterable[Any]) -> Iterator[Any]:
        self.part = part
        for self.number, value in enumerate(values, 1):
            yield value
        self.part = ""


@contextmanager
def reading(file: Path, cure: str) -> Iterator[Place]:
    """Add the file's name, the current item and `cure` to any `UserError` that the block raises."""
    place = Place()
    try:
        yield place
    except UserError as error:
        where = f"{file.name}, {place.part} {place.number}" if place.part else file.name
        raise UserError(f"{where}: {str(error).removesuffix('.')}. {cure}") from error


def _parse(text: str, name: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        cause = (
            "it is cut short" if error.pos >= len(text.rstrip()) else error.msg.removesuffix(" at").lower()
        )
        raise UserError(
            f"{name} is not valid JSON at line {first_line + error.lineno - 1}, column {error.colno}: "
            f"{cause}. Mend it, or export it again."
        ) from error
    except (ValueError, RecursionError) as error:
        cause = str(error) if isinstance(error, ValueError) else "it is nested too deeply"
        raise UserError(f"{name} is not valid JSON: {cause}. Mend it, or export it again.") from error


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and (twice := [key for key, value in pairs if found[key] != value]):
        raise ValueError(f'an object has "{twice[0]}" twice')
    return found


def _shown(value: object) -> str:
    return json.dumps(value)[:40]
