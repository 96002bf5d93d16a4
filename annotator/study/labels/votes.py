"""Votes as arrays, on the pairs of photo and concept that anyone proposed.

Nearly every concept is absent from any photo, and counting those pairs would make everyone agree.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotator.study.labels.label_sheet import Flags, Float64Array, Ints, LabelSheet
from annotator.study.labels.photo_labels import Ruling


@dataclass(frozen=True, eq=False)
class Votes:
    """Votes on (photo, concept) pairs.

    `image` and `concept` have a value for each pair, the rest for each vote.
    """

    concepts: Sequence[str]
    image: Ints
    concept: Ints
    """Positions in `concepts`."""
    pair: Ints
    person: Ints
    present: Flags
    offered: NDArray[np.int8]
    """What Enter alone would have said: 1 for "yes", -1 for "no", 0 where the vote was not a confirmation."""
    aware: Flags
    """False for the "no" of someone who confirmed the photo and was never shown the concept."""
    score: Float64Array | None = None
    """For each pair, the model's score or NaN. Only the lean protocol reads it."""

    def count(self, which: Flags | Float64Array) -> Float64Array:
        """For each pair, the sum of `which` over its votes."""
        return np.bincount(self.pair, which, len(self.image)).astype(np.float64, copy=False)

    @cached_property
    def voters(self) -> Ints:
        return np.bincount(self.pair, minlength=len(self.image))

    @cached_property
    def yeses(self) -> Ints:
        return np.bincount(self.pair[self.present], minlength=len(self.image))

    @cached_property
    def was_ticked(self) -> Flags:
        """The pairs that came ticked, or that someone ticked while correcting the photo."""
        return self.count((self.offered > 0) | ((self.offered < 0) & self.present)) > 0

    def only(self, kept: Flags) -> "Votes":
        """With these votes alone, on the same pairs."""
        names = "pair", "person", "present", "offered", "aware"
        return replace(self, **{name: getattr(self, name)[kept] for name in names})

    def stated(self, sheet: LabelSheet) -> "Votes":
        """Only the votes on pairs with a "yes", or an explicit "no" in the `sheet`. The rest is silence."""
        codes, width = {name: code for code, name in enumerate(self.concepts)}, len(self.concepts)
        denied = [image_id * width + codes[name] for image_id, name in sheet.pairs(sheet.no, codes)]
        return self.only(((self.yeses > 0) | np.isin(self.image * width + self.concept, denied))[self.pair])

    def still_to_come(self, most: int, person_ids: Sequence[int]) -> Ints:
        """For each pair, how many of these people can still vote on it, if it gets at most `most` votes."""
        free = len(person_ids) - self.count(np.isin(self.person, person_ids)).astype(np.int64)
        return np.minimum(most - self.voters, free).clip(0)

    def family(self, ancestors: Callable[[str], Sequence[str]], parents: Flags) -> tuple[Ints, Ints]:
        """Each of the `parents` with each of its descendants in the same photo, as (children, parents)."""
        codes = {name: code for code, name in enumerate(self.concepts)}
        pair_of = {(self.image[pair], self.concept[pair]): pair for pair in np.flatnonzero(parents)}
        near = np.flatnonzero(np.isin(self.image, self.image[parents]))
        links = [
            (child, pair_of[image_id, codes[name]])
            for child, image_id, code in zip(near, self.image[near].tolist(), self.concept[near], strict=True)
            for name in ancestors(self.concepts[code])
            if (image_id, codes.get(name)) in pair_of
        ]
        child, parent = np.array(links, np.int64).reshape(-1, 2).T
        return child, parent

    def find(self, rulings: Sequence[Ruling]) -> Ints:
        """The pair that each ruling is about."""
        codes = {name: code for code, name in enumerate(self.concepts)}
        wanted = [ruling.image_id * len(codes) + codes[ruling.concept] for ruling in rulings]
        return np.searchsorted(self.image * len(codes) + self.concept, wanted)


def votes_from_rows(
    concepts: Sequence[str], image: Ints, person: Ints, concept: Ints, present: Flags
) -> Votes:
    """Build votes from one row each. Of repeated rows, the last counts."""
    width = max(1, len(concepts))
    keys, pair = np.unique(image * width + concept, return_inverse=True)
    _, from_end = np.unique((pair * (person.max(initial=0) + 1) + person)[::-1], return_index=True)
    last = len(pair) - 1 - from_end
    pair_image, pair_concept = np.divmod(keys, width)
    offered, aware = np.zeros(len(last), np.int8), np.ones(len(last), bool)
    return Votes(concepts, pair_image, pair_concept, pair[last], person[last], present[last], offered, aware)


def votes_from_sheet(sheet: LabelSheet, rulings: Sequence[Ruling] = (), *, with_shown: bool = False) -> Votes:
    """Turn labels into votes. Confirming a photo votes on all its pairs, and other work on those it names.

    `with_shown` adds the pairs that were on someone's screen, though nobody ticked them.
    """
    concepts = sorted({*sheet.concepts, *(each.concept for each in rulings)})
    codes = {name: code for code, name in enumerate(concepts)}
    recoded = np.array([codes[name] for name in sheet.concepts], np.int64)
    width, image = max(1, len(concepts)), sheet.image
    yes, no, proposed, shown = (
        each.row * width + recoded[each.concept]
        for each in (sheet.yes, sheet.no, sheet.proposed, sheet.shown)
    )
    named = np.concatenate([yes, no, proposed, shown if with_shown else shown[:0]])
    ruled = np.array([each.image_id * width + codes[each.concept] for each in rulings], np.int64)
    keys = np.concatenate([image[named // width] * width + named % width, ruled])
    pair_image, pair_concept = np.divmod(np.unique(keys, return_counts=True)[0], width)

    first = np.searchsorted(pair_image, image)
    lengths = np.searchsorted(pair_image, image, side="right") - first
    source = np.repeat(np.arange(len(image)), lengths)
    pair = np.arange(len(source)) + np.repeat(first - (np.cumsum(lengths) - lengths), lengths)
    said = source * width + pair_concept[pair]
    present, denied, ticked, seen = (_among(said, part) for part in (yes, no, proposed, shown))
    confirmed = sheet.confirmed[source]
    cast = present | denied | confirmed
    offered = np.where(ticked, np.int8(1), np.int8(-1)) * confirmed
    aware = present | denied | ticked | seen
    columns = (pair[cast], sheet.person[source[cast]], present[cast], offered[cast], aware[cast])
    return Votes(concepts, pair_image, pair_concept, *columns)


def _among(ascending: Ints, wanted: Ints) -> Flags:
    """Like `np.isin`, but faster because the first array is sorted already."""
    found = np.zeros(len(ascending), bool)
    if len(ascending):
        places = np.searchsorted(ascending, wanted).clip(max=len(ascending) - 1)
        found[places[ascending[places] == wanted]] = True
    return found
