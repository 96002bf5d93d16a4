"""Label Studio's JSON export: a list of tasks, each with its photo and people's annotations."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from annotator.errors import UserError
from annotator.exchange.json_files import field, items, read_json, reading
from annotator.exchange.other_tools import FoundLabels, NamedVote
from annotator.images.decoder import SUFFIXES

# Label Studio puts eight random digits before the name of an uploaded file.
_UPLOADED = re.compile(r".*?\bupload/(?:\d+/)?(?:[0-9a-f]{8}-)?")
_ANSWERS = {"yes": True, "no": False}


def read_label_studio(file: Path) -> FoundLabels:
    document, found = read_json(file), FoundLabels("Label Studio")
    with reading(file, "In Label Studio, export the project as JSON, not JSON-MIN.") as place:
        for task in place.walk("task", document if isinstance(document, list) else [document]):
            image = _photo_name(field(task, "data", dict))
            if predictions := field(task, "predictions", list, default=[]):
                found.passed_over["predictions, which are a model's"] += len(predictions)
            # Before version 1.0 they were called completions.
            for annotation in field(task, "completions" if "completions" in task else "annotations", list):
                if field(annotation, "was_cancelled", bool, default=False):
                    found.passed_over["skipped annotations"] += 1
                    continue
                person = _person(field(annotation, "completed_by", int, str, dict, default=""))
                for result in field(annotation, "result", list):
                    if not (said := list(_labels(result))):
                        found.passed_over["results that hold no label"] += 1
                    found.votes += (NamedVote(image, person, *each) for each in said)
    return found


def _photo_name(data: dict[str, Any]) -> str:
    """A project may call its photo anything, so it is the one value that names a photo's file."""
    names = {key: _file_name(value) for key, value in data.items() if isinstance(value, str)}
    photos = [name for name in names.values() if PurePosixPath(name).suffix.lower() in SUFFIXES]
    if name := names.get("image") or (photos[0] if len(photos) == 1 else ""):
        return name
    raise UserError(f'its data names {"several photos" if photos else "no photo"}, and has no "image"')


def _file_name(address: str) -> str:
    if "://" not in address and not address.startswith("/data/"):
        return address
    try:
        parts = urlsplit(address)
    except ValueError:
        return address
    if "local-files" in parts.path and (local := parse_qs(parts.query).get("d")):
        return local[0]
    return _UPLOADED.sub("", unquote(parts.path), count=1).lstrip("/")


def _person(user: int | str | dict[str, Any]) -> str:
    if isinstance(user, dict):
        user = field(user, "email", str, default="") or field(user, "id", int, str)
    return f"Label Studio user {user}" if str(user).isdigit() else str(user)


def _labels(result: object) -> Iterator[tuple[str, bool]]:
    """A choice of Yes or No answers for the concept after which its control is named."""
    value = field(result, "value", dict, default={})
    for key in value:
        if key.endswith("labels"):
            yield from ((name, True) for name in items(value, key, str))
    for choice in items(value, "choices", str):
        answer = _ANSWERS.get(choice.casefold())
        yield (choice, True) if answer is None else (field(result, "from_name", str), answer)
    for path in items(value, "taxonomy", list):
        yield from ((name, True) for name in items({"taxonomy": path}, "taxonomy", str)[-1:])
