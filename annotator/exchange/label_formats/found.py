"""Labels as they are read from other tools' files, and as they are written to them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from annotator.study.project.photos import Photo

Image = TypeVar("Image")
PersonKey = TypeVar("PersonKey")
KEYWORDS = "Keyword"
PLACEHOLDER_CLASSES = frozenset({"__ignore__", "_background_", "__background__"})
"""What labelme and its kin put at the top of a class list."""


class NamedVote(NamedTuple):
    """A vote in the other tool's spellings."""

    image: str
    person: str
    """Empty where the format names nobody."""
    concept: str
    """Empty for a yes or no whose question the file does not name."""
    present: bool


@dataclass
class FoundLabels:
    tool: str
    votes: list[NamedVote] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    """The classes that people chose from. The list also tells which "mouse" is meant."""
    reviewed: set[tuple[str, str]] = field(default_factory=set)
    """The (image, person) pairs for which the person chose among all of `classes`."""
    sizes: dict[str, tuple[int, int]] = field(default_factory=dict)
    """By image, the width and height of the photo that was labelled, where the file states them."""
    files: dict[str, Path] = field(default_factory=dict)
    """By image, the photo that was labelled, where it came with the labels."""
    passed_over: Counter[str] = field(default_factory=Counter)
    """Counts of what is not a person's label, by a plural description."""

    @property
    def are_keywords(self) -> bool:
        """Whether these are XMP or IPTC keywords. Unknown ones become tags, as they often name people."""
        return self.tool == KEYWORDS

    def add_choices(self, image: str, person: str, chosen: Iterable[str]) -> None:
        """Record that the person reviewed the photo and chose these classes."""
        names = [name for name in map(str.strip, chosen) if name and name not in PLACEHOLDER_CLASSES]
        self.reviewed.add((image, person))
        self.votes += (NamedVote(image, person, name, True) for name in names)
        self.classes += names

    def add_size(self, image: str, width: object, height: object) -> None:
        """Record the photo's size, unless it is 0 or empty, which tools write when they do not know it."""
        sides = [str(side).strip().removesuffix(".0") for side in (width, height)]
        if all(side.isdecimal() and len(side) < 10 and int(side) for side in sides):
            self.sizes[image] = int(sides[0]), int(sides[1])

    def extend(self, other: "FoundLabels", rename: Callable[[str], str]) -> None:
        """Add another file's labels, with its photos' names passed through `rename`."""
        names = {name: rename(name) for name in other.images()}
        self.votes += (NamedVote(names[image], *rest) for image, *rest in other.votes)  # type: ignore[arg-type]
        self.classes = list(dict.fromkeys(self.classes + other.classes))
        self.reviewed |= {(names[image], person) for image, person in other.reviewed}
        self.sizes |= {names[name]: size for name, size in other.sizes.items() if name in names}
        self.files |= {names[name]: file for name, file in other.files.items() if name in names}
        self.passed_over += other.passed_over

    def images(self) -> list[str]:
        named = [*(vote.image for vote in self.votes), *sorted(image for image, _ in self.reviewed)]
        return list(dict.fromkeys(named))

    def notices(self) -> list[str]:
        return [f"Passed over {what}: {count:,}." for what, count in self.passed_over.items()]


def unchosen(
    chosen: Mapping[tuple[Image, PersonKey], Set[str]], offered: Mapping[tuple[Image, PersonKey], Set[str]]
) -> Iterator[tuple[tuple[Image, PersonKey], str]]:
    """The classes that a person was offered for a photo and passed over, although someone else chose them.

    Each is that person's "no". Without them, one person's "dog" would stand unopposed against four "cat"s.
    A class that nobody chose gets no vote at all, since a "no" would clear the photo for privacy.
    """
    by_anyone: defaultdict[Image, set[str]] = defaultdict(set)
    for (image, _), names in chosen.items():
        by_anyone[image] |= names
    for key, names in offered.items():
        yield from ((key, name) for name in sorted((by_anyone[key[0]] & names) - chosen.get(key, set())))


class LabelledPhoto(NamedTuple):
    """A photo to export. Concepts are given by their positions in the vocabulary."""

    photo: Photo
    name: str
    """Its path, under its collection's name where there are several."""
    present: Sequence[int]
    absent: Sequence[int]
    scored: Sequence[tuple[int, float]]
    """The model's labels, of the concepts that people have not settled."""
