"""The concepts of a project: the standard ones, or a user's own list, plus any added later."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import compress
from typing import Literal, TypeAlias

from annotator.errors import UserError
from annotator.study.labels.concept_history import ConceptHistory
from annotator.study.labels.concept_search import NameIndex, plurals, spelling_key
from annotator.study.labels.concept_table import (
    NEWER_CONCEPTS,
    ancestor_names,
    class_concepts,
    concept_table,
    covered_names,
)

Kind: TypeAlias = Literal["object", "scene", "own", "tag"]
"""An "own" concept is a user's, which SigLIP 2 scores by name. Only people assign a "tag"."""
AddedKind: TypeAlias = Literal["own", "tag", "person"]
"""What a user can add. A "person" is a tag that names one."""

MAX_NAME_LENGTH = 100
MAX_CONCEPTS = 25_000


@dataclass(frozen=True)
class Concept:
    name: str
    """As the user spelled it."""
    kind: Kind
    model_name: str
    """The standard concept that the name stands for, or else the name itself. Scores are stored under it."""
    is_person: bool = False
    """Whether it is a tag that names a person, and so cannot be in a photo without people."""

    @property
    def added_kind(self) -> AddedKind:
        return "person" if self.is_person else "tag" if self.kind == "tag" else "own"

    @property
    def is_standard(self) -> bool:
        """Whether it stands for a standard concept, under whatever name."""
        return self.kind in {"object", "scene"}


def is_easier_to_clear(concept: Concept, other: Concept) -> bool:
    """Whether a model might clear a photo of `concept` that it could not clear of `other`."""
    if concept.is_person:
        return not other.is_person
    return concept.is_standard and concept.model_name != other.model_name


class Vocabulary:
    """An ordered list of concepts. It never changes."""

    def __init__(self, concepts: Iterable[Concept], first_added: int | None = None) -> None:
        self.concepts = tuple(concepts)
        self.first_added = len(self.concepts) if first_added is None else first_added
        """The concepts from here on came later, and may be newer than a photo's confirmation."""
        self.names = tuple(concept.name for concept in self.concepts)
        self._positions = {name: position for position, name in enumerate(self.names)}
        self.history = ConceptHistory()
        self.retired: dict[str, Concept] = {}
        self._closed: set[str] = set()
        """Earlier names that are not aliases, because as private concepts they would bar fewer photos."""

    @classmethod
    def from_names(cls, names: Iterable[str]) -> "Vocabulary":
        """Make a vocabulary from a user's own list. Blank and repeated names are dropped."""
        spellings: dict[str, str] = {}
        for name in filter(spelling_key, names):
            spellings.setdefault(spelling_key(name), tidy_name(name))
        if not spellings:
            raise UserError("The concept list is empty. Give one name a line.")
        if len(spellings) > MAX_CONCEPTS:
            raise UserError(f"The concept list has over {MAX_CONCEPTS:,} names. Shorten it.")
        kept = list(spellings.values())
        return cls(map(_concept, kept, standard_names(kept)))

    def __len__(self) -> int:
        return len(self.concepts)

    def extended(self, name: str, kind: AddedKind = "own") -> "Vocabulary":
        """A copy with one more concept at the end. A standard name keeps its meaning, unless it is a tag."""
        grown = self.with_added([(name := tidy_name(name), kind)])
        if len(grown) == len(self):
            taken = self.resolve(name).name
            raise UserError(f'"{name}" is already the concept "{taken}". Use that, or another name.')
        return grown

    def with_added(self, added: Iterable[tuple[str, AddedKind]]) -> "Vocabulary":
        """Append new concepts, skipping those that are there: two people may spell one in two ways."""
        concepts, keys = list(self.concepts), {"", *map(spelling_key, self.names), *self._earlier_names}
        for name, kind in added:
            # Tags are mostly people's names, which have no plurals or aliases.
            if spelling_key(name) in keys or (kind == "own" and self.find(name)):
                continue
            keys.add(spelling_key(name))
            concepts.append(_added_concept(name, kind))
        return Vocabulary(concepts, self.first_added)

    def with_stored(self, added: Iterable[tuple[str, AddedKind]]) -> "Vocabulary":
        """Append a project's stored additions. Votes refer to them by name, so none is dropped as an alias.

        One of `NEWER_CONCEPTS` is left out if the project already had a concept of that name or meaning.
        """
        keys = {spelling_key(name) for name in self.names[: self.first_added]}
        stored = []
        for name, kind in added:
            if spelling_key(name) not in keys:
                keys.add(spelling_key(name))
                stored.append(_added_concept(name, kind))
        taken = keys | {concept.model_name for concept in stored}
        newer = [concept for concept in self.concepts[self.first_added :] if concept.name not in taken]
        return Vocabulary([*self.concepts[: self.first_added], *newer, *stored], self.first_added)

    def with_history(self, history: ConceptHistory) -> "Vocabulary":
        """Apply the project's renames, merges and retirements. Earlier names become aliases."""
        renamed = [_renamed(concept, history.source(concept.name)) for concept in self.concepts]
        by_name = {concept.name: concept for concept in reversed(renamed)}
        stays = [
            by_name[each.name] is each and history.current(each.name) == each.name not in history.retired
            for each in renamed
        ]
        changed = Vocabulary(compress(renamed, stays), sum(stays[: self.first_added]))
        changed.history = history
        changed.retired = {name: by_name[name] for name in sorted(history.retired)}
        changed._closed = {
            name
            for name in history.earlier_names
            if (now := history.current(name)) in history.retired
            or is_easier_to_clear(by_name[now], by_name[history.source(name)])
        }
        return changed

    def earlier_name(self, text: str) -> str | None:
        """The retired or replaced name that the text spells, exactly as votes carry it."""
        return self._earlier_names.get(spelling_key(text))

    def voted_on(self, name: str) -> Concept | None:
        """The concept that a stored vote is about, even a retired one."""
        name = self.history.current(name)
        return self.retired.get(name) or self.find(name)

    def index(self, name: str) -> int:
        """The position of the concept with exactly this name. Raises KeyError."""
        return self._positions[name]

    def find(self, text: str) -> Concept | None:
        """The concept that the text names, whatever its case, number or alias. Never a guess at a typo."""
        if self._closed and self.earlier_name(text) in self._closed:
            return None
        position = self._positions[text] if text in self._positions else self._index.find(text)
        if position is not None:
            return self.concepts[position]
        listed_as_plural = (self._index.find(form) for form in plurals(spelling_key(text)))
        found = (self.concepts[at] for at in listed_as_plural if at is not None)
        return next((concept for concept in found if concept.kind == "own"), None)

    def resolve(self, text: str) -> Concept:
        if concept := self.find(text):
            return concept
        if name := self.earlier_name(text):
            if (now := self.history.current(name)) in self.retired:
                raise UserError(
                    f'"{name}" is retired. The lead can restore it in Project ▸ Concepts and tags.'
                )
            raise UserError(f'"{name}" was merged into "{now}". Use that name.')
        near = ", ".join(f'"{concept.name}"' for concept in self.search(text, 4))
        cure = f"Did you mean {near}?" if near else "Try another word, or add it as a concept."
        raise UserError(f'There is no concept "{" ".join(text.split())[:MAX_NAME_LENGTH]}". {cure}')

    def search(self, text: str, limit: int = 10) -> list[Concept]:
        """Matches for a search box, best first. Forgives unfinished words and typos."""
        return [self.concepts[position] for position in self._index.search(text, limit)]

    def choices(self, text: str, limit: int) -> list[list[str]]:
        """Return the possible meanings of typed text. A list such as "person, dog" has one, or none."""
        parts = [part for part in re.split("[,;]", text) if part.strip()]
        if len(parts) < 2 or self.find(text):
            return [[concept.name] for concept in self.search(text, limit)]
        found = [concept.name for concept in map(self.find, parts) if concept]
        return [found] if len(found) == len(parts) else []

    def is_exact(self, text: str) -> bool:
        """Whether the first of `choices` is just what was typed, and not a completion or a guess."""
        return bool(self.find(text)) or len(next(iter(self.choices(text, 1)), ())) > 1

    def covered(self, concept: Concept) -> frozenset[str]:
        """The `model_name`s of the concept, its descendants and its parts, whether or not they are listed."""
        return covered_names(concept.model_name)

    def names_covered(self, concept: Concept) -> set[str]:
        """The listed or retired names of the concept, its descendants and its parts."""
        covered = self.covered(concept)
        return {each.name for each in (*self.concepts, *self.retired.values()) if each.model_name in covered}

    def ancestors(self, concept: Concept) -> list[Concept]:
        """The listed concepts that it implies, nearest first."""
        listed = self.by_model_name
        return [listed[name] for name in ancestor_names(concept.model_name) if name in listed]

    @cached_property
    def by_model_name(self) -> dict[str, Concept]:
        return {concept.model_name: concept for concept in reversed(self.concepts)}

    @cached_property
    def _earlier_names(self) -> dict[str, str]:
        return {spelling_key(name): name for name in self.history.earlier_names}

    @cached_property
    def _index(self) -> NameIndex:
        earlier = [
            (name, self._positions[self.history.current(name)])
            for name in self.history.earlier_names
            if name not in self._closed
        ]
        aliases = (
            (alias, position)
            for position, concept in enumerate(self.concepts)
            if (standard := concept_table().get(concept.model_name))
            for alias in (standard.name, *standard.aliases)
        )
        return NameIndex(self.names, [*earlier, *aliases])


@cache
def standard_vocabulary() -> Vocabulary:
    concepts = [Concept(name, each.kind, name) for name, each in concept_table().items()]
    return Vocabulary(concepts, len(concepts) - len(NEWER_CONCEPTS))


def standard_names(names: Sequence[str]) -> list[str | None]:
    """The standard concept that each name of a list stands for, be it a user's list or a model's classes."""
    found = [concept.name if (concept := standard_vocabulary().find(name)) else None for name in names]
    coco = set(class_concepts("coco"))
    # COCO's "mouse" is the one beside its keyboard, and Open Images' is the animal.
    if "computer keyboard" in found and "computer mouse" not in found and _mostly_in(coco, found):
        return ["computer mouse" if name == "mouse" else name for name in found]
    return found


def _mostly_in(group: set[str], names: Sequence[str | None]) -> bool:
    return 2 * sum(name in group for name in names) > len(names)


def _concept(name: str, standard_name: str | None) -> Concept:
    if standard_name is None:
        return Concept(name, "own", name)
    return Concept(name, concept_table()[standard_name].kind, standard_name)


def _added_concept(name: str, kind: AddedKind) -> Concept:
    if kind == "own":
        return _concept(name, standard_names([name])[0])
    return Concept(name, "tag", f"{name} (tag)" if name in concept_table() else name, kind == "person")


def _renamed(concept: Concept, name: str) -> Concept:
    if name == concept.name or concept.is_standard:
        return replace(concept, name=name)
    return Concept(name, "own", name) if concept.kind == "own" else _added_concept(name, concept.added_kind)


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if not spelling_key(name):
        raise UserError("A concept needs a name. Type one.")
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(f'The name "{name[:30]}…" has over {MAX_NAME_LENGTH} characters. Shorten it.')
    return name
