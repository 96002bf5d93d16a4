"""Packets, and the identities that are the same in every copy of a project."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class PacketAddress:
    """Whose packet it is, and of which project. Work files carry it back."""

    study: str
    seal: str
    """The same in all of a person's packets. Only the project can compute it."""
    person_id: int
    """Their row number within the packet. Another copy of the project may give it to someone else."""
    name: str
    serial: int
    """Higher in a later packet."""
    uid: str
    """The person's identity in every copy of the project."""
    signature: str
    """Proves that the project gave this name to this uid. Empty in format 1."""

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any]) -> "PacketAddress":
        """Read a stored address. Format 1 had no uid, so it gets the one that the migration would give."""
        uid = f"{fields['person_id']}:{_digest(fields['name'])}"
        return cls(**{"uid": uid, "signature": "", **fields})


def address_of(project_id: str, uid: str, person_id: int, name: str, serial: int) -> PacketAddress:
    seal, signature = seal_of(project_id, uid), _digest(f"{project_id} {uid} {name}")
    return PacketAddress(_digest(project_id), seal, person_id, name, serial, uid, signature)


def seal_of(project_id: str, uid: str) -> str:
    """Compute a person's seal.

    Format 1's people keep that of their row number, so old packets still merge.
    """
    return _digest(f"{project_id} {uid.partition(':')[0]}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Dispatch:
    """What the lead knows of a person's packets."""

    serial: int
    made_at: float
    returned: int = 0
    """The serial of the latest packet from which new answers have come."""
    first_made_at: float = 0
    """When their first packet was made, or 0 if that is not known."""

    @property
    def is_out(self) -> bool:
        return self.returned < self.serial


class PhotoIdentity(NamedTuple):
    """A photo as a work file names it. Format 1 gave row numbers for the collection and the path."""

    collection: str | int
    path: str | int
    hash: str
    """Empty if it is not known. Format 1 gave only the beginning for the photos of a summary."""
    picture: str = ""


class TaskIdentity(NamedTuple):
    """A task as a work file names it: by what it asks."""

    row: int
    """Only decides between tasks that ask the same."""
    collection: str | int
    query: tuple[str, ...]
    private: tuple[str, ...]
    seen: tuple[PhotoIdentity, ...]
    size: int
