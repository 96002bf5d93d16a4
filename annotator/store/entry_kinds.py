"""The kinds of work in the ledger. Servers, packets and data sets all follow the declarations in `KINDS`.

Entries are never deleted, so a server, a merge and an import refuse any that the screens could not read.
"""

import json
from collections.abc import Callable, Container, Hashable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any, Literal, get_args

from annotator.errors import UserError
from annotator.store import flags, labels, marks, summaries
from annotator.store.work import Entry
from annotator.study.explore.request import Mark
from annotator.study.gold.verification import REASONS
from annotator.study.project.people import Role


@dataclass(frozen=True)
class Field:
    is_valid: Callable[[Any], bool]
    sql_test: str
    """The same check for a server, as an SQL/JSON path test of the value at {}."""
    holds_concepts: bool = False
    holds_photos: bool = False
    presets: Container[str] | None = None
    """Set for text that people type. A data set leaves it out unless it is one of these."""
    is_optional: bool = False


def optional(field: Field) -> Field:
    """A field that entries may lack, such as one that is newer than its kind of entry."""
    return replace(field, is_optional=True)


def free_text(presets: Container[str] = ()) -> Field:
    return Field(lambda value: type(value) is str, '{}.type() == "string"', presets=presets)


def one_of(*choices: str | bool | None) -> Field:
    types = set(map(type, choices))  # or 1 would pass for True
    return Field(
        lambda value: type(value) in types and value in choices,
        f"({' || '.join(f'{{0}} == {json.dumps(choice)}' for choice in choices)})",
    )


def is_list_of(kind: type, value: Any) -> bool:
    return type(value) is list and {kind}.issuperset(map(type, value))


CONCEPTS = Field(partial(is_list_of, str), '!exists({}[*] ? (@.type() != "string"))', holds_concepts=True)
PHOTOS = Field(partial(is_list_of, int), '!exists({}[*] ? (@.type() != "number"))', holds_photos=True)
"""Image ids, all from the collection of the entry's own photo or task."""
NUMBER = Field(lambda value: type(value) in (int, float) and abs(value) < 1e9, "{}.abs() < 1e9")
YES_OR_NO = one_of(True, False)
YES_NO_OR_NOTHING = one_of(True, False, None)


class Subject(Enum):
    """What an entry's `subject` holds, unless it refers to another entry."""

    NOTHING = auto()
    CONCEPT = auto()
    IMPORTED_PICKS = auto()
    """See `summaries.picks_entry`."""


@dataclass(frozen=True)
class EntryKind:
    about: Literal["photo", "task"]
    """On a server, members may write about any photo, but only about a task that was assigned to them."""
    roles: tuple[Role, ...]
    """Who may write it, besides a lead. With none, it stays out of packets."""
    body: Mapping[str, Field]
    noun: tuple[str, str] | None = None
    """How a merge report counts it, in the singular and the plural. None leaves it out."""
    subject: Subject = Subject.NOTHING
    refers_to: str = ""
    """The kind of entry whose id is its subject: a summary assigned to the person, or their own entry."""
    accumulates: bool = False
    """True if a later entry about the same thing adds to the earlier one, and does not replace it."""
    draft_of: str = ""
    """The kind of entry that it becomes when the person submits it."""

    @cached_property
    def concept_fields(self) -> list[str]:
        return [name for name, field in self.body.items() if field.holds_concepts]

    @cached_property
    def photo_fields(self) -> list[str]:
        return [name for name, field in self.body.items() if field.holds_photos]

    def is_valid(self, body: Mapping[str, Any]) -> bool:
        for name, field in self.body.items():  # a loop, since a merge checks many thousands
            if not (field.is_valid(body[name]) if name in body else field.is_optional):
                return False
        return True

    def concepts_in(self, subject: str, body: Mapping[str, Any]) -> set[str]:
        named: set[str] = set().union(*[body.get(name, ()) for name in self.concept_fields])
        return named | {subject} if self.subject is Subject.CONCEPT else named

    def photos_in(self, body: Mapping[str, Any]) -> list[Any]:
        """Return the photos that an entry's body names, each once, in the order of the fields."""
        if not self.photo_fields:
            return []
        return list(dict.fromkeys(each for name in self.photo_fields for each in body.get(name, ())))

    def with_concepts(
        self, subject: str, body: Mapping[str, Any], rename: Callable[[str], str]
    ) -> tuple[str, dict[str, Any]]:
        """The subject and the body, with every concept renamed."""
        renamed = {name: sorted(set(map(rename, body[name]))) for name in self.concept_fields if name in body}
        return rename(subject) if self.subject is Subject.CONCEPT else subject, {**body, **renamed}

    def with_photos(self, body: Mapping[str, Any], convert: Callable[[Any], Any]) -> dict[str, Any]:
        """The body with every photo converted, such as from an id to a file name."""
        converted = dict(body)
        for name in self.photo_fields:
            if name in body:
                converted[name] = list(dict.fromkeys(map(convert, body[name])))
        return converted

    def subject_here(self, subject: str, body: Mapping[str, Any], *, imported: bool) -> str:
        """Return the subject for an entry from another project, whose body now has this one's image ids."""
        if self.subject is Subject.IMPORTED_PICKS:
            return summaries.picks_subject(body["images"], imported=imported)
        return subject


_PICKS = {"images": PHOTOS, "disputed": PHOTOS, "seconds": NUMBER}
KINDS = {
    labels.LABELS: EntryKind(
        "photo",
        (Role.ANNOTATOR,),
        {
            "yes": CONCEPTS,
            "no": CONCEPTS,
            "shown": CONCEPTS,
            "proposed": CONCEPTS,
            "confirmed": YES_OR_NO,
            "seconds": NUMBER,
        },
        noun=("photo", "photos"),
    ),
    labels.RULING: EntryKind("photo", (), {"present": YES_NO_OR_NOTHING}, subject=Subject.CONCEPT),
    summaries.SUMMARY: EntryKind(
        "task", (Role.SUMMARIZER,), _PICKS, noun=("summary", "summaries"), subject=Subject.IMPORTED_PICKS
    ),
    summaries.DRAFT: EntryKind(
        "task",
        (Role.SUMMARIZER,),
        _PICKS,
        noun=("draft", "drafts"),
        subject=Subject.IMPORTED_PICKS,
        draft_of=summaries.SUMMARY,
    ),
    summaries.VERDICT: EntryKind(
        "task",
        (Role.VERIFIER,),
        {"accepted": YES_NO_OR_NOTHING, "reason": free_text(REASONS), "seconds": NUMBER},
        noun=("verdict", "verdicts"),
        refers_to=summaries.SUMMARY,
    ),
    flags.FLAG: EntryKind(
        "photo", tuple(Role), {"note": free_text()}, noun=("flag", "flags"), accumulates=True
    ),
    flags.RESOLUTION: EntryKind(
        "photo", tuple(Role), {"answer": optional(free_text())}, refers_to=flags.FLAG
    ),
    marks.MARK: EntryKind("photo", (), {"mark": one_of(None, *get_args(Mark))}),
}


def kind_named(name: str) -> EntryKind:
    if name not in KINDS:
        raise UserError(f'This Pickset knows no kind of work "{name[:40]}". Update Pickset.')
    return KINDS[name]


def member_kinds() -> dict[str, EntryKind]:
    """The kinds that someone who is no lead may write."""
    return {name: kind for name, kind in KINDS.items() if kind.roles}


def question_of(entry: Entry) -> Hashable:
    """Return a key for what an entry answers. A person's later entry with the same key replaces it."""
    if kind_named(entry.kind).accumulates:
        return entry.id
    return entry.kind, entry.imported, entry.image_id, entry.task_id, entry.subject
