"""The entries that someone who is no lead may write: who may, and what the body must hold.

History is for good, so a server and a merge both turn away an entry that the lead's screens could not read.
"""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from annotator.store import flags, labels, summaries
from annotator.study.people import Role


class Field(Enum):
    TEXT = auto()
    CONCEPTS = auto()
    IMAGE_IDS = auto()
    SECONDS = auto()
    YES_OR_NO = auto()
    YES_NO_OR_NOTHING = auto()


class MemberKind(NamedTuple):
    roles: tuple[Role, ...]
    body: Mapping[str, Field]


_PICKS = {"images": Field.IMAGE_IDS, "disputed": Field.IMAGE_IDS, "seconds": Field.SECONDS}
MEMBER_KINDS = {
    labels.LABELS: MemberKind(
        (Role.ANNOTATOR,),
        dict.fromkeys(("yes", "no", "shown", "proposed"), Field.CONCEPTS)
        | {"confirmed": Field.YES_OR_NO, "seconds": Field.SECONDS},
    ),
    summaries.DRAFT: MemberKind((Role.SUMMARIZER,), _PICKS),
    summaries.SUMMARY: MemberKind((Role.SUMMARIZER,), _PICKS),
    summaries.VERDICT: MemberKind(
        (Role.VERIFIER,),
        {"accepted": Field.YES_NO_OR_NOTHING, "reason": Field.TEXT, "seconds": Field.SECONDS},
    ),
    flags.FLAG: MemberKind(tuple(Role), {"note": Field.TEXT}),
    flags.RESOLUTION: MemberKind(tuple(Role), {}),
}

_HOLDS: dict[Field, Callable[[Any], bool]] = {
    Field.TEXT: lambda value: type(value) is str,
    Field.CONCEPTS: lambda value: type(value) is list and all(type(each) is str for each in value),
    Field.IMAGE_IDS: lambda value: type(value) is list and all(type(each) is int for each in value),
    Field.SECONDS: lambda value: type(value) in (int, float) and abs(value) < 1e9,
    Field.YES_OR_NO: lambda value: type(value) is bool,
    Field.YES_NO_OR_NOTHING: lambda value: value is None or type(value) is bool,
}


def is_well_formed(kind: str, body: Mapping[str, Any]) -> bool:
    return all(name in body and _HOLDS[field](body[name]) for name, field in MEMBER_KINDS[kind].body.items())
