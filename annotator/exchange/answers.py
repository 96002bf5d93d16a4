"""Work files: the small JSON files in which a person's answers travel back to the lead."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, get_args

from annotator.errors import UserError
from annotator.exchange.text_files import read_text
from annotator.store.concepts import AddedKind
from annotator.store.entry_kinds import KINDS, kind_named
from annotator.store.work import Entry
from annotator.study.team import PacketAddress, PhotoIdentity, TaskIdentity

SUFFIX = ".pickset-work"
FORMAT = 2
WHAT_TO_DO = "holds someone's answers. Merge it in Project ▸ Packets, or with pickset packet merge."
SEAL = re.compile(r'"seal"\s*:\s*"[0-9a-f]{32}"')
"""The text near the start of every work file, by which one is recognized whatever its name."""
_BEGINNING = 20_000
_ENTRY_TYPES: dict[str, Any] = {
    "id": str, "kind": str, "person_id": int, "sequence": int, "created_at": int | float, "imported": bool,
    "image_id": int | None, "image_hash": str | None, "task_id": int | None, "subject": str, "body": dict,
}  # fmt: skip
_values = itemgetter(*_ENTRY_TYPES)
_LISTED_ID = re.compile(r'{"id":"([^"]+)"')


class PortableEntry(NamedTuple):
    """An entry of the ledger, with identities in place of one project's row numbers."""

    entry: Entry
    """Its body names photos by `PhotoIdentity`. Its `image_id` and `task_id` mean nothing."""
    photo: PhotoIdentity | None
    task: TaskIdentity | None

    @classmethod
    def of(
        cls, entry: Entry, photos: Mapping[int, PhotoIdentity], tasks: Mapping[int, TaskIdentity]
    ) -> "PortableEntry":
        if (kind := kind_named(entry.kind)).photo_fields:
            entry = replace(entry, body=kind.with_photos(entry.body, photos.__getitem__))
        photo = None if entry.image_id is None else photos[entry.image_id]
        return cls(entry, photo, None if entry.task_id is None else tasks[entry.task_id])

    @property
    def photos(self) -> list[PhotoIdentity]:
        """Every photo that the entry or its task names."""
        own = [self.photo] if self.photo else []
        return [
            *own,
            *KINDS[self.entry.kind].photos_in(self.entry.body),
            *(self.task.seen if self.task else ()),
        ]


@dataclass(frozen=True)
class Answers:
    """All of one person's work so far. Each work file has it all, so a lost file does no harm."""

    address: PacketAddress
    items: list[PortableEntry]
    concepts: dict[str, AddedKind]
    """The concepts that were added to the vocabulary, by anyone, and that the answers may name."""

    @property
    def ids(self) -> set[str]:
        return {each.entry.id for each in self.items}

    @classmethod
    def joined(cls, address: PacketAddress, parts: Sequence["Answers"]) -> "Answers":
        """Merge several sets of answers. Where an entry is in more than one, the last version wins."""
        items = {each.entry.id: each for part in parts for each in part.items}
        concepts = {name: kind for part in parts for name, kind in part.concepts.items()}
        return cls(address, list(items.values()), concepts)


def is_work_file(file: Path) -> bool:
    with file.open(encoding="utf-8", errors="replace") as stream:
        return file.suffix.lower() == SUFFIX or bool(SEAL.search(stream.read(_BEGINNING)))


def write_answers(file: Path, answers: Answers) -> None:
    file.write_text(to_json(answers), encoding="utf-8")


def read_answers(file: Path) -> Answers:
    return from_json(read_text(file))


def append_answers(file: Path, answers: Answers) -> None:
    """Append the answers as a new line, so that a line cut short by a crash cannot corrupt them."""
    with file.open("a", encoding="utf-8") as stream:
        stream.write(f"\n{to_json(answers)}")


def read_appended(file: Path) -> list[Answers]:
    found = []
    for line in file.read_text(encoding="utf-8", errors="replace").split("\n"):
        with suppress(UserError):
            found.append(from_json(line))
    return found


def is_covered(file: Path, answers: Answers) -> bool:
    """Check quickly that every answer in the file is among these. False may only mean "not sure"."""
    text = file.read_text(encoding="utf-8", errors="replace")
    listed = _LISTED_ID.findall(text)
    return 0 < len(listed) == text.count('"sequence"') and answers.ids.issuperset(listed)


def to_json(answers: Answers) -> str:
    """Serialize the answers. Entries refer to photos and tasks by their positions in the file's lists."""
    photos = _numbered(photo for each in answers.items for photo in each.photos)
    tasks = _numbered(each.task for each in answers.items if each.task)
    entries = [
        {
            "id": entry.id, "kind": entry.kind, "person_id": answers.address.person_id,
            "sequence": entry.sequence, "created_at": entry.created_at, "imported": entry.imported,
            "image_id": photos.get(photo), "image_hash": entry.image_hash, "task_id": tasks.get(task),
            "subject": entry.subject, "body": KINDS[entry.kind].with_photos(entry.body, photos.__getitem__),
        }
        for entry, photo, task in answers.items
    ]  # fmt: skip
    document = {
        "format": FORMAT,
        "address": asdict(answers.address),
        "concepts": answers.concepts,
        "photos": list(photos),
        "tasks": [task._replace(seen=[photos[each] for each in task.seen]) for task in tasks],
        "entries": entries,
    }
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"), check_circular=False)


def from_json(text: str) -> Answers:
    """Read either format, and refuse a file that is not all its own person's well-formed work."""
    try:
        document = json.loads(text)
        if document["format"] > FORMAT:
            raise UserError("It was written by a newer Pickset. Update Pickset to merge it.")
        address = PacketAddress.from_fields(document["address"])
        _require(tuple(map(type, asdict(address).values())) == (str, str, int, str, int, str, str))
        _require(set(document["concepts"].values()) <= set(get_args(AddedKind)))
        entries = [_entry(each, address) for each in document["entries"]]
        if is_first_format := document["format"] == 1:
            photos = _format_1_photos(entries, document["tasks"])
        else:
            photos = dict(enumerate(map(_photo, document["photos"])))
        listed = [_task(each, photos) for each in document["tasks"]]
        tasks = {task.row if is_first_format else number: task for number, task in enumerate(listed)}
        return Answers(
            address, [PortableEntry.of(each, photos, tasks) for each in entries], document["concepts"]
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise UserError("It is damaged, or is not a packet or a work file. Ask for it again.") from error


def check_entry(entry: Entry, address: PacketAddress) -> None:
    """Refuse an entry that the packet's holder could not have made."""
    kind = kind_named(entry.kind)
    if entry.person_id != address.person_id:
        raise UserError(f"It holds work in another name than {address.name}'s. Each person sends their own.")
    if not kind.roles:
        raise UserError(
            f"It holds a {entry.kind}, which only a lead may make, and only in the project itself."
        )
    targets = (entry.image_id is not None, entry.task_id is not None)
    if targets != (kind.about == "photo", kind.about == "task") or not kind.is_valid(entry.body):
        raise UserError("It is damaged. Ask for it again, from Send my work.")


def _numbered(values: Iterable[Any]) -> dict[Any, int]:
    return {value: number for number, value in enumerate(dict.fromkeys(values))}


def _require(condition: bool) -> None:
    if not condition:
        raise TypeError


def _entry(fields: Mapping[str, Any], address: PacketAddress) -> Entry:
    _require(all(map(isinstance, _values(fields), _ENTRY_TYPES.values())))
    _require(0 < abs(fields["sequence"]) < 2**52 and abs(fields["created_at"]) < 1e11)
    check_entry(entry := Entry(**fields), address)
    return entry


def _photo(fields: Sequence[Any]) -> PhotoIdentity:
    photo = PhotoIdentity(*fields)
    _require(all(isinstance(each, str | int) for each in photo[:2]) and set(map(type, photo[2:])) == {str})
    return photo


def _task(fields: Sequence[Any], photos: Mapping[int, PhotoIdentity]) -> TaskIdentity:
    row, collection, query, private, seen, size = fields
    _require(isinstance(collection, str | int))
    concepts = tuple(map(str, query)), tuple(map(str, private))
    return TaskIdentity(int(row), collection, *concepts, tuple(photos[each] for each in seen), int(size))


def _format_1_photos(entries: Sequence[Entry], tasks: Sequence[Sequence[Any]]) -> dict[int, PhotoIdentity]:
    """Rebuild the list of photos, which format 1 lacks, from the hashes in the entries."""
    task_collections = {task[0]: task[1] for task in tasks}
    collections = {image_id: task[1] for task in tasks for image_id in task[4]}
    hashes: dict[int, str] = {}
    for entry in entries:
        named = [entry.image_id] if entry.image_id else KINDS[entry.kind].photos_in(entry.body)
        collections |= dict.fromkeys(named, task_collections.get(entry.task_id, 0))
        hashes.update(zip(named, (entry.image_hash or "").split(), strict=False))
    return {row: _photo((owner, row, hashes.get(row, ""))) for row, owner in collections.items()}
