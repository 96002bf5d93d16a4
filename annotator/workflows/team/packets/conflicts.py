"""Deciding which answer counts when a person has answered the same question in two copies of their packet."""

import json
import time
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from annotator.store.entry_kinds import KINDS, NUMBER, question_of
from annotator.store.work import Entry
from annotator.study.wording import counted, quoted

CLOCK_TOLERANCE_SECONDS = 300


class Conflict(NamedTuple):
    counts: Entry
    replaced: Entry
    is_certain: bool
    """Whether the two computers' clocks show which answer was given later."""

    @property
    def difference(self) -> str:
        """How the two answers differ, as a sentence. Empty if they say the same."""
        for name, field in KINDS[self.counts.kind].body.items():
            first, second = self.counts.body.get(name), self.replaced.body.get(name)
            if field is NUMBER or json.dumps(first) == json.dumps(second):
                continue
            if field.holds_photos:
                return f"They differ in {counted(len({*(first or ())} ^ {*(second or ())}), 'photo')}."
            if field.holds_concepts:
                return f"They differ on {quoted(sorted({*(first or ())} ^ {*(second or ())}))}."
            return f"One has {name} {json.dumps(first)}, and the other {json.dumps(second)}."
        return ""


def in_order(
    stored: Sequence[Entry], new: Sequence[Entry], sequences: dict[str, int], not_before: float
) -> tuple[list[Entry], list[Conflict]]:
    """Number a person's new entries so that their later answer to each question has the highest sequence.

    `stored` is their history here, and `sequences` has the number of every entry in the sending copy. If that
    copy knew the answer that counts here, its own order decides. Otherwise the two clocks do, and a time
    before `not_before` or in the future shows that a clock is wrong.
    """
    if not stored:
        return list(new), []
    counting = {question_of(entry): entry for entry in stored}
    sent: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry in (*stored, *new):
        if entry.id in sequences:
            sent[question_of(entry)].append(entry)
    by_id, conflicts, now = {entry.id: entry for entry in new}, [], time.time()

    def is_believable(entry: Entry) -> bool:
        return not_before - CLOCK_TOLERANCE_SECONDS <= entry.created_at <= now + CLOCK_TOLERANCE_SECONDS

    for question in dict.fromkeys(map(question_of, new)):
        if (ours := counting.get(question)) is None:
            continue
        theirs = max(sent[question], key=lambda entry: (sequences[entry.id], entry.id))
        later = theirs
        if ours.id not in sequences and theirs.id in by_id:
            earlier, later = sorted((ours, theirs), key=lambda e: (is_believable(e), e.created_at, e.id))
            far_apart = later.created_at - earlier.created_at > CLOCK_TOLERANCE_SECONDS
            conflicts.append(Conflict(later, earlier, far_apart and is_believable(earlier)))
        if later.id in by_id:
            by_id[later.id] = replace(later, sequence=max(later.sequence, ours.sequence + 1, 1))
            continue
        for entry in sent[question]:
            if entry.id in by_id and entry.sequence >= ours.sequence:  # kept as history, below all others
                by_id[entry.id] = replace(entry, sequence=min(ours.sequence, 0) - abs(entry.sequence))
    return list(by_id.values()), [each for each in conflicts if each.difference]
