"""What a summarizer is asked to do, and which photos they may not use."""

import hashlib
from collections.abc import Callable, Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from annotator.study.project.photos import Photo
from annotator.study.wording import counted, quoted

TaskKind = Literal["generic", "query", "private", "joint", "update"]
DEFAULT_SIZE = 5
MAX_SIZE = 200


class BarReason(StrEnum):
    """Why a photo is barred, the strongest reason first."""

    RULED = "ruled"
    LABELLED = "labelled"
    SUSPECTED = "suspected"
    UNCHECKED = "unchecked"


_REASONS = {
    BarReason.RULED: "The lead has ruled that this photo shows “{}”.",
    BarReason.LABELLED: "This photo is labelled “{}”.",
    BarReason.SUSPECTED: "A model suspects “{}” in this photo, and nobody has cleared it.",
    BarReason.UNCHECKED: "Nobody has checked this photo for “{}”.",
}


class Bar(NamedTuple):
    """The photos that one private concept bars on one ground. It names no person."""

    concept: str
    reason: BarReason
    image_ids: frozenset[int]

    @property
    def explanation(self) -> str:
        return _REASONS[self.reason].format(self.concept)


@dataclass(frozen=True)
class Task:
    id: int
    """0 until it is stored."""
    collection_id: int
    query: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    seen: tuple[int, ...] = ()
    size: int = DEFAULT_SIZE
    bars: tuple[Bar, ...] = ()
    """Sorted by `BarReason`."""

    @cached_property
    def barred(self) -> frozenset[int]:
        return frozenset().union(*(bar.image_ids for bar in self.bars))

    @property
    def wording(self) -> Hashable:
        """A key that is equal for two tasks if they ask for the same thing."""
        return (self.collection_id, *map(frozenset, (self.query, self.private, self.seen)), self.size)

    @property
    def kind(self) -> TaskKind:
        if self.seen:
            return "update"
        if self.query:
            return "joint" if self.private else "query"
        return "private" if self.private else "generic"

    @property
    def title(self) -> str:
        """The task in words, such as: About “fish”, none showing “person”."""
        parts = [f"About {quoted(self.query) if self.query else 'the whole collection'}"]
        if self.private:
            parts.append(f"none showing {quoted(self.private, 'or')}")
        if self.seen:
            parts.append(f"beyond {counted(len(self.seen), 'photo')} already seen")
        return ", ".join(parts)

    @property
    def short_title(self) -> str:
        """The task as lists show it, such as: fish + castle, no person."""
        parts = [" + ".join(self.query) or "everything"]
        if self.private:
            parts.append(f"no {' or '.join(self.private)}")
        if self.seen:
            parts.append(f"{len(self.seen):,} seen")
        return ", ".join(parts)

    @property
    def instruction(self) -> str:
        subject = f"what this collection shows of {quoted(self.query)}" if self.query else "this collection"
        sentences = [f"Pick {counted(self.size, 'photo')} to sum up {subject}."]
        if self.private:
            sentences.append(f"None may show {quoted(self.private, 'or')}.")
        if self.seen:
            sentences.append("Add what is new to someone who knows the photos marked “seen”.")
        return " ".join(sentences)

    def renamed(self, name_of: Callable[[str], str]) -> "Task":
        query, private = (tuple(dict.fromkeys(map(name_of, names))) for names in (self.query, self.private))
        return replace(self, query=query, private=private)

    def among(self, image_ids: Container[int]) -> "Task":
        """A copy without the seen photos that have left the collection."""
        return replace(self, seen=tuple(image for image in self.seen if image in image_ids))

    def arranged(self, photos: Mapping[int, Photo]) -> list[Photo]:
        """The photos with the seen ones first and the barred ones last."""
        seen, closed = set(self.seen), self.barred.union(self.seen)
        first = [photo for key, photo in photos.items() if key in seen] if seen else []
        last = [photo for key, photo in photos.items() if key in closed and key not in seen] if closed else []
        return first + [photo for key, photo in photos.items() if key not in closed] + last

    def bars_on(self, image_id: int) -> list[Bar]:
        return [bar for bar in self.bars if image_id in bar.image_ids]


def in_personal_order(photos: Iterable[Photo], person_name: str) -> Sequence[Photo]:
    """Shuffle the photos for this person. It is the same on any machine, and new photos do not disturb it."""

    def place(photo: Photo) -> bytes:
        return hashlib.blake2b(f"{person_name}\0{photo.path}".encode(), digest_size=8).digest()

    return sorted(photos, key=place)
