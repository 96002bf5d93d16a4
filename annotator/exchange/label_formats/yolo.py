"""YOLO's labels: a text file for each photo, whose class numbers are named by a list nearby."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from annotator.errors import UserError
from annotator.exchange.label_formats.found import FoundLabels
from annotator.exchange.text_files import read_text

YAML_SUFFIXES = (".yaml", ".yml")
LABEL_LINE = re.compile(r"\s*(\d{1,6})(?:\.0*)?((?:[ \t]+[-+]?[\d.]+(?:[eE][-+]?\d+)?){4,})\s*")
NAMES_KEY = re.compile(r"^names\s*:", re.MULTILINE)
_PLAIN_LISTS = ("classes.txt", "obj.names", "_darknet.labels", "labels.txt", "*.names")
_NO_LABELS = re.compile(r"classes|labels|train|val|valid|test|notes|(readme|licen[cs]e).*", re.IGNORECASE)
_LEVELS_UP = 4


class ClassLists:
    """Finds the class list of each label file: the nearest one, in its folder or in those above."""

    def __init__(self, chosen: Path | None = None) -> None:
        self._chosen = chosen
        self._read = lru_cache(None)(self._read_list)
        self._nearest = lru_cache(None)(self._find_list)

    def of(self, label_file: Path) -> tuple[dict[int, str], bool]:
        """Return the label file's class names by number, and whether its lines hold keypoints."""
        if not (listing := self._chosen or self._nearest(label_file.absolute().parent)):
            raise UserError(
                f"{label_file.name} holds YOLO labels, but no data.yaml or classes.txt nearby names its "
                "classes. Put that beside it, or export COCO or Open Images."
            )
        return self._read(listing)

    def _find_list(self, folder: Path) -> Path | None:
        for place in [folder, *folder.parents][:_LEVELS_UP]:
            files = [file for suffix in YAML_SUFFIXES for file in sorted(place.glob(f"*{suffix}"))]
            files = [file for file in files if NAMES_KEY.search(read_text(file))]
            if len({tuple(self._read(file)[0].items()) for file in files}) > 1:
                raise UserError(
                    f"{files[0].name} and {files[1].name} in {place} name different classes. "
                    "Import the one that belongs to these labels."
                )
            files += (file for pattern in _PLAIN_LISTS for file in sorted(place.glob(pattern)))
            if files:
                return files[0]
        return None

    def _read_list(self, file: Path) -> tuple[dict[int, str], bool]:
        text = read_text(file)
        if file.suffix.lower() in YAML_SUFFIXES:
            return yaml_classes(text, file), "kpt_shape" in text
        numbered = [re.fullmatch(r"(\d+)[:.,]?\s+(.+)", line.strip()) for line in text.strip().splitlines()]
        if all(numbered) and (names := {int(line[1]): line[2] for line in numbered if line}) and 0 in names:
            return names, False
        return dict(enumerate(map(str.strip, text.splitlines()))), False


def read_yolo(file: Path, lists: ClassLists) -> FoundLabels:
    """Read each box, polygon and pose as a "yes". A line with a confidence is a model's, and skipped."""
    found, (names, has_keypoints) = FoundLabels("YOLO"), lists.of(file)
    chosen = []
    for number, line in enumerate(read_text(file).splitlines(), 1):
        if not line.strip():
            continue
        if not (parsed := LABEL_LINE.fullmatch(line)):
            raise UserError(f"{file}, line {number}: this is not a class number with coordinates. Mend it.")
        if not (name := names.get(int(parsed[1]))):
            raise UserError(f"{file}, line {number}: the class list has no class {parsed[1]}. Add it.")
        if len(parsed[2].split()) % 2 and not has_keypoints:
            found.passed_over["lines with a confidence, which are a model's"] += 1
        else:
            chosen.append(name)
    found.classes = list(names.values())
    found.add_choices(file.stem, "", chosen)
    return found


def may_hold_labels(file: Path) -> bool:
    """Whether this may be a label file, and not a class list or a README that lies beside them."""
    return file.suffix.lower() == ".txt" and not _NO_LABELS.fullmatch(file.stem)


def yaml_classes(text: str, file: Path) -> dict[int, str]:
    """The `names` of a data.yaml by number. They may be written as a list or as a mapping."""
    names = _parse_yaml(text, file).get("names")
    numbered = {str(key): name for key, name in enumerate(names)} if isinstance(names, list) else names
    if not isinstance(numbered, dict) or not all(
        number.isdecimal() and isinstance(name, str) for number, name in numbered.items()
    ):
        raise UserError(f'The "names" of {file.name} are not a list of classes. Write them as "0: cat".')
    return dict(sorted((int(number), name) for number, name in numbered.items()))


def dataset_folder(file: Path) -> Path:
    """The folder that a data.yaml describes: its `path`, where that exists, or else its own."""
    stated = _parse_yaml(read_text(file), file).get("path")
    is_local = isinstance(stated, str) and not re.match(r"[\\/]{2}", stated)
    return folder if is_local and (folder := file.parent / str(stated)).is_dir() else file.parent


def _parse_yaml(text: str, file: Path) -> dict[str, Any]:
    try:
        # This loader builds only text, lists and mappings, so a class called "no" stays text.
        document = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        place = f" at line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise UserError(f"{file.name} is not valid YAML{place}. Mend it.") from error
    return document if isinstance(document, dict) else {}
