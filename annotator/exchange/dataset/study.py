"""What a data set is about: its settings, photos, concepts and tasks."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from annotator.errors import UserError
from annotator.exchange.credits import Credit
from annotator.exchange.dataset import FORMAT_VERSION, PHOTOS, STUDY, TASKS, VOCABULARY
from annotator.exchange.json_files import (
    field,
    items,
    read_json,
    read_json_lines,
    reading,
    write_json,
    write_json_lines,
)
from annotator.exchange.tables import read_table, write_rows
from annotator.study.gold.tasks import MAX_SIZE
from annotator.study.labels.consensus import check_method
from annotator.study.labels.scores import ModelRun
from annotator.study.labels.vocabulary import AddedKind
from annotator.study.project.people import NUMBERS, Protocol, Role, check_protocol, parse_role

CURE = "Get the data set again, or export it again."


@dataclass(frozen=True)
class Study:
    licence: str
    pseudonymous: bool
    protocol: Protocol
    consensus_method: str
    instructions: Mapping[Role, str]
    people: Mapping[str, frozenset[Role]]
    collections: list[str]
    labellers: list[str]
    """The models in `runs` whose scores the project uses. The others only screen for privacy."""
    runs: list[ModelRun]
    files: Mapping[str, str]
    """The SHA-256 of each file, by its name."""


class PhotoRow(NamedTuple):
    collection: str
    image: str
    sha256: str
    """The hash of the file that people saw."""
    file: str = ""
    """The path of its copy in the data set, if there is one."""
    file_sha256: str = ""
    picture: str = ""
    """The digest of the picture without its metadata. Format 1 has none."""


class ConceptRow(NamedTuple):
    concept: str
    kind: str
    origin: str
    """standard, listed (on the project's own list) or added."""
    standard_name: str
    person: str = ""
    """Not empty for a tag that names a person. Format 1 has none."""

    @property
    def added_kind(self) -> AddedKind:
        return "own" if self.kind != "tag" else "person" if self.person else "tag"


class TaskLine(NamedTuple):
    task: int
    collection: str
    query: list[str]
    private: list[str]
    seen: list[str]
    size: int
    barred: list[str]


def file_hash(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_study(folder: Path, study: Study, agreement: Mapping[str, object]) -> None:
    people = {name: sorted(roles) for name, roles in study.people.items()}
    document = {"pickset_dataset": FORMAT_VERSION, "agreement": agreement, **asdict(study), "people": people}
    write_json(folder / STUDY, document)


def read_study(folder: Path) -> Study:
    document = read_json(folder / STUDY)
    with reading(folder / STUDY, CURE):
        version = field(document, "pickset_dataset", int)
    if version > FORMAT_VERSION:
        raise UserError(
            f"{folder} was made by a newer Pickset (format {version}). Update Pickset to read it."
        )
    with reading(folder / STUDY, CURE):
        rules, texts, people, files = (
            field(document, key, dict) for key in ("protocol", "instructions", "people", "files")
        )
        protocol = Protocol(
            field(rules, "name", str),
            separate_roles=field(rules, "separate_roles", bool),
            **{
                number: field(rules, number, int)
                for number in NUMBERS
                if number in rules or number != "most_voters"
            },
        )
        check_protocol(protocol)
        return Study(
            field(document, "licence", str),
            field(document, "pseudonymous", bool),
            protocol,
            check_method(field(document, "consensus_method", str)),
            {parse_role(role): field(texts, role, str) for role in texts},
            {name: frozenset(map(parse_role, items(people, name, str))) for name in people},
            items(document, "collections", str),
            items(document, "labellers", str),
            list(map(_run, items(document, "runs", dict))),
            {name: field(files, name, str) for name in files},
        )


def _run(run: object) -> ModelRun:
    labeller, weights = field(run, "labeller", str), field(run, "weights_hash", str)
    return ModelRun(labeller, weights, field(run, "settings", dict), tuple(items(run, "concepts", str)))


def write_photos(folder: Path, rows: Iterable[tuple[PhotoRow, Credit]]) -> None:
    """Write photos.csv. `picture` is the last column, so that format 1's columns keep their places."""
    header = [*PhotoRow._fields[:-1], *Credit._fields, "picture"]
    write_rows(folder / PHOTOS, header, ((*row[:-1], *credit, row.picture) for row, credit in rows))


def read_photos(folder: Path) -> list[PhotoRow]:
    return list(map(PhotoRow._make, _read_rows(folder / PHOTOS, PhotoRow._fields)))


def write_vocabulary(folder: Path, rows: Iterable[ConceptRow]) -> None:
    write_rows(folder / VOCABULARY, ConceptRow._fields, rows)


def read_vocabulary(folder: Path) -> list[ConceptRow]:
    return list(map(ConceptRow._make, _read_rows(folder / VOCABULARY, ConceptRow._fields)))


def _read_rows(file: Path, names: Sequence[str]) -> Iterable[tuple[str, ...]]:
    """Read the named columns. The last is optional, since format 1 lacks it."""
    table = read_table(file, dict.fromkeys(names[:-1], ()), {names[-1]: ()})
    return zip(*(table.columns.get(name) or [""] * len(table.lines) for name in names), strict=True)


def write_tasks(folder: Path, lines: Iterable[TaskLine]) -> None:
    write_json_lines(folder / TASKS, (line._asdict() for line in lines))


def read_tasks(folder: Path) -> list[TaskLine]:
    """Read the tasks without their barred photos, which the privacy rule computes again."""
    lines, found = read_json_lines(folder / TASKS), []
    with reading(folder / TASKS, CURE) as place:
        for line in place.walk("task", lines):
            if not 1 <= (size := field(line, "size", int)) <= MAX_SIZE:
                raise UserError(f'"size" must be from 1 to {MAX_SIZE}')
            query, private, seen = (items(line, key, str) for key in ("query", "private", "seen"))
            number, collection = field(line, "task", int), field(line, "collection", str)
            found.append(TaskLine(number, collection, query, private, seen, size, []))
    return found
