"""Which tasks a collection's labels suggest, and which tasks cannot be done."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.study.gold.tasks import MAX_SIZE, BarReason, Task, TaskKind
from annotator.study.gold.themes import absent_themes, themes
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.wording import counted, quoted
from summarizer_core import PRESENT

_MOST_TRIED = 400
_BEST_SHARE = 0.15
_MOST_BARRED = 0.7
_LEAST_CHOICES_A_PICK = 2


class ConceptOverlap(StrEnum):
    """Whether the concepts of a query or a private set occur in a collection, and in the same photos."""

    NONE = ""
    ONE = "one concept"
    TOGETHER = "both in one photo"
    APART = "in different photos"
    ONE_ABSENT = "only one in the collection"
    ABSENT = "not in the collection"
    SEVERAL = "several concepts"


class Slot(NamedTuple):
    kind: TaskKind
    case: ConceptOverlap


_PAIRS: dict[TaskKind, tuple[ConceptOverlap, ConceptOverlap]] = {
    "query": (ConceptOverlap.TOGETHER, ConceptOverlap.ONE_ABSENT),
    "private": (ConceptOverlap.APART, ConceptOverlap.TOGETHER),
    "joint": (ConceptOverlap.APART, ConceptOverlap.ONE_ABSENT),
}
SLOTS = (
    Slot("generic", ConceptOverlap.NONE),
    *(
        Slot(kind, case)
        for kind, pairs in _PAIRS.items()
        for case in (ConceptOverlap.ONE, ConceptOverlap.ONE, *pairs)
    ),
    Slot("update", ConceptOverlap.NONE),
)
"""The paper's thirteen kinds of task, and an update task."""


class TaskDesigner:
    """Proposes and examines the tasks of one collection.

    `features` has a row for each of `image_ids`. `with_bars` adds the barred photos to a task.
    """

    def __init__(
        self,
        collection_id: int,
        image_ids: Sequence[int],
        features: NDArray[np.float16],
        vocabulary: Vocabulary,
        with_bars: Callable[[Task], Task],
    ) -> None:
        self.collection_id = collection_id
        self.with_bars = with_bars
        self._image_ids = np.array(image_ids, dtype=int)
        self._features = features
        self._vocabulary = vocabulary
        self._photos_of: dict[str, frozenset[int]] = {}

    def showing(self, *names: str) -> frozenset[int]:
        """The photos that show any of the concepts."""
        for name in set(names) - self._photos_of.keys():
            present = self._features[:, self._vocabulary.index(name)] >= PRESENT
            self._photos_of[name] = frozenset(self._image_ids[present].tolist())
        return frozenset().union(*(self._photos_of[name] for name in names))

    def case_of(self, names: Sequence[str]) -> ConceptOverlap:
        found = [photos for name in names if (photos := self.showing(name))]
        if not found:
            return ConceptOverlap.ABSENT if names else ConceptOverlap.NONE
        if len(names) != 2:
            return ConceptOverlap.ONE if len(names) == 1 else ConceptOverlap.SEVERAL
        if len(found) == 1:
            return ConceptOverlap.ONE_ABSENT
        return ConceptOverlap.TOGETHER if found[0] & found[1] else ConceptOverlap.APART

    def refusal(self, task: Task) -> str:
        """Explain why a task cannot be done, or return "" if it can. The task must have its bars."""
        if not 1 <= task.size <= MAX_SIZE:
            return f"A summary has from 1 to {MAX_SIZE} photos. Change the size."
        vocabulary = self._vocabulary
        for wanted, hidden in itertools.product(task.query, task.private):
            if vocabulary.resolve(wanted).model_name in vocabulary.covered(vocabulary.resolve(hidden)):
                return f"Keeping “{hidden}” private bars every photo of “{wanted}”. Change one of the two."
        closed = task.barred.union(task.seen)
        if (left := len(self._image_ids) - len(closed)) < task.size:
            return _too_few(task, left)
        matching = self.showing(*task.query)
        if matching and not matching - closed:
            return f"Every photo of {quoted(task.query, 'or')} is barred or seen. Change the task."
        if task.query and not matching and self._is_labelled:
            return f"No photo is labelled {quoted(task.query, 'or')}. Label one, or choose another concept."
        return ""

    def propose(self, slot: Slot, size: int, taken: Sequence[Task] = ()) -> Task | None:
        """The best doable task for the slot. It avoids the `taken` tasks, and prefers other concepts."""
        wordings = {task.wording for task in taken}
        cramped = None
        for query, private, seen in itertools.islice(self._ideas(slot, size, taken), _MOST_TRIED):
            task = Task(0, self.collection_id, query, private, seen, size)
            if task.wording not in wordings and not self.refusal(task := self.with_bars(task)):
                matching = self.showing(*query)
                roomy = len(task.barred) <= _MOST_BARRED * len(self._image_ids)
                if roomy and len(matching - task.barred) >= min(size, len(matching) / 2):
                    return task
                # With hardly more photos than it needs, everyone would pick the same summary.
                if roomy or len(self._image_ids) - len(task.barred) >= _LEAST_CHOICES_A_PICK * size:
                    cramped = cramped or task
        return cramped

    def _ideas(
        self, slot: Slot, size: int, taken: Sequence[Task]
    ) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], tuple[int, ...]]]:
        """Yield (query, private, seen) for possible tasks, the best first."""
        if slot.kind == "generic":
            yield (), (), ()
            return
        if slot.kind == "update":
            ids = self._image_ids.tolist()
            for seed in range(len(taken) + 1):
                yield (), (), tuple(sorted(random.Random(seed).sample(ids, min(size, len(ids)))))
            return
        sets = self._sets(slot.case, size, taken, private=slot.kind == "private")
        if slot.kind != "joint":
            yield from ((each, (), ()) if slot.kind == "query" else ((), each, ()) for each in sets)
            return
        private_case = {
            ConceptOverlap.APART: ConceptOverlap.ONE_ABSENT,
            ConceptOverlap.ONE_ABSENT: ConceptOverlap.APART,
        }.get(slot.case, slot.case)
        private_sets = self._sets(private_case, size, taken, private=True)[:20]
        ranked = []
        for (first, query), (second, private) in itertools.product(
            enumerate(sets[:20]), enumerate(private_sets)
        ):
            # The two should pull against each other: some of the query's photos are private.
            pulls = bool(self.showing(*query) & self.showing(*private))
            if set(query).isdisjoint(private):
                ranked.append((first + second - 10 * pulls, query, private))
        yield from ((query, private, ()) for _, query, private in sorted(ranked))

    def _sets(
        self, case: ConceptOverlap, size: int, taken: Sequence[Task], *, private: bool
    ) -> list[tuple[str, ...]]:
        """Sets of one or two concepts that fit the case, the best first."""

        def usable(names: Sequence[str]) -> list[str]:
            return [name for name in names if not private or self._left_if_private(name) >= size]

        uses = Counter(name for task in taken for name in (*task.query, *task.private))
        ideal = max(size, _BEST_SHARE * len(self._image_ids))
        cost = {
            name: abs(math.log(len(self.showing(name)) / ideal))
            + uses[name]
            + (len(self.showing(name)) < size)
            for name in usable(self._themes)
        }
        best = sorted(cost, key=cost.__getitem__)
        if case is ConceptOverlap.ONE:
            return [(name,) for name in best]
        if case is ConceptOverlap.ONE_ABSENT:
            absent = sorted(usable(self._absent), key=uses.__getitem__)
            return [pair for pair in zip(best, itertools.cycle(absent)) if not self._related(*pair)]
        pairs = [
            pair
            for pair in itertools.combinations(best, 2)
            if self.case_of(pair) is case and not self._related(*pair)
        ]
        return sorted(pairs, key=lambda pair: cost[pair[0]] + cost[pair[1]])

    def _left_if_private(self, name: str) -> int:
        return len(self._image_ids) - len(self.with_bars(Task(0, self.collection_id, private=(name,))).barred)

    def _related(self, *names: str) -> bool:
        first, second = map(self._vocabulary.resolve, names)
        covered = self._vocabulary.covered
        return first.model_name in covered(second) or second.model_name in covered(first)

    @cached_property
    def _is_labelled(self) -> bool:
        return bool((self._features >= PRESENT).any())

    @cached_property
    def _themes(self) -> list[str]:
        return themes(self._features, self._vocabulary)

    @cached_property
    def _absent(self) -> list[str]:
        return absent_themes(self._features, self._vocabulary, self._themes)


def _too_few(task: Task, left: int) -> str:
    taken_out = " and ".join(word for word, some in (("private", task.barred), ("seen", task.seen)) if some)
    problem = f"A summary needs {counted(task.size, 'photo')}, but the collection has {left or 'none'}"
    problem += f" besides the {taken_out} ones." if taken_out else "."
    if unchecked := [bar.concept for bar in task.bars if bar.reason is BarReason.UNCHECKED]:
        return f"{problem} Photos are barred until checked for {quoted(unchecked)}: do that in Correct."
    return f"{problem} Lower the size{', or change the task' if taken_out else ''}."
