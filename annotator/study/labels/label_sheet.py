"""Everyone's labels as columns. A study has too many to keep an object for each."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from annotator.batches import BATCH_SIZE

Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]
Float64Array: TypeAlias = NDArray[np.float64]
_Names: TypeAlias = Collection[str]
LabelRow: TypeAlias = tuple[int, int, _Names, _Names, _Names, _Names, bool, float]
"""The fields of `PhotoLabels`, in order. Lists of names are sorted."""


class Mentions(NamedTuple):
    """Which rows name which concepts."""

    row: Ints
    concept: Ints


@dataclass(frozen=True, eq=False)
class LabelSheet:
    """A row for each person and photo."""

    concepts: list[str]
    image: Ints
    person: Ints
    confirmed: Flags
    seconds: Float64Array
    unedited: Flags
    yes: Mentions
    no: Mentions
    shown: Mentions
    proposed: Mentions

    @classmethod
    def of(cls, rows: Iterable[LabelRow]) -> Self:
        codes: defaultdict[str, int] = defaultdict(count().__next__)
        numbers: list[float] = []
        lengths: list[list[int]] = [[], [], [], []]
        named: list[list[int]] = [[], [], [], []]
        remaining = iter(rows)
        while step := list(islice(remaining, BATCH_SIZE)):
            for image_id, person_id, yes, _, _, proposed, confirmed, seconds in step:
                numbers += image_id, person_id, confirmed, seconds, yes == proposed
            for place, column in enumerate(list(zip(*step, strict=True))[2:6]):
                lengths[place] += map(len, column)
                named[place] += map(codes.__getitem__, chain.from_iterable(column))
        image, person, finished, spent, unedited = np.array(numbers, np.float64).reshape(-1, 5).T
        mentions = (
            Mentions(np.repeat(np.arange(len(image)), np.array(sizes, np.int64)), np.array(each, np.int64))
            for sizes, each in zip(lengths, named, strict=True)
        )
        ids = image.astype(np.int64), person.astype(np.int64)
        return cls(list(codes), *ids, finished > 0, spent, unedited > 0, *mentions)

    @classmethod
    def joined(cls, sheets: Sequence["LabelSheet"]) -> "LabelSheet":
        """The rows of several sheets, one sheet after another."""
        if len(sheets) < 2:
            return sheets[0] if sheets else cls.of([])
        codes: defaultdict[str, int] = defaultdict(count().__next__)
        recoded = [np.array([codes[name] for name in sheet.concepts], np.int64) for sheet in sheets]
        starts = np.cumsum([0, *(len(sheet.image) for sheet in sheets)])
        columns: list[Any] = [
            np.concatenate(parts) for parts in zip(*(each._columns for each in sheets), strict=True)
        ]
        mentions: Iterator[Any] = (
            Mentions(
                np.concatenate([each.row + start for each, start in zip(parts, starts, strict=False)]),
                np.concatenate([new[each.concept] for each, new in zip(parts, recoded, strict=True)]),
            )
            for parts in zip(*(sheet._mentions for sheet in sheets), strict=True)
        )
        return cls(list(codes), *columns, *mentions)

    def without(self, person_ids: Sequence[int]) -> "LabelSheet":
        """The sheet without these people's rows."""
        kept = ~np.isin(self.person, person_ids)
        if kept.all():
            return self
        new_row = np.cumsum(kept) - 1
        mentions: Iterator[Any] = (
            Mentions(new_row[row[kept[row]]], concept[kept[row]]) for row, concept in self._mentions
        )
        return LabelSheet(self.concepts, *(column[kept] for column in self._columns), *mentions)

    @property
    def _columns(self) -> tuple[Any, ...]:
        return self.image, self.person, self.confirmed, self.seconds, self.unedited

    @property
    def _mentions(self) -> tuple[Any, ...]:
        return self.yes, self.no, self.shown, self.proposed

    def pairs(
        self, mentions: Mentions, concepts: Container[str], among: Flags | None = None
    ) -> Iterator[tuple[int, str]]:
        """The distinct (image id, concept) mentions of these concepts, in all rows or `among` some."""
        chosen = self._of(mentions, concepts) & (True if among is None else among[mentions.row])
        width = len(self.concepts)
        keys = set((self.image[mentions.row[chosen]] * width + mentions.concept[chosen]).tolist())
        return ((key // width, self.concepts[key % width]) for key in keys)

    def _of(self, mentions: Mentions, concepts: Container[str]) -> Flags:
        return np.array([name in concepts for name in self.concepts], bool)[mentions.concept]
