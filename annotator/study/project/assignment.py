"""Sharing work evenly. One rule serves photos, tasks and summaries."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def share(
    needed: Mapping[Item, int],
    people: Sequence[int],
    *,
    held: Iterable[tuple[Item, int]] = (),
    done: Iterable[tuple[Item, int]] = (),
    barred: Iterable[tuple[Item, int]] = (),
    load: Counter[int] | None = None,
    mixed: bool = False,
) -> set[tuple[Item, int]]:
    """Who has which item, as (item, person) pairs: `needed[item]` people for each, or all who may.

    Work that is `done` counts whoever did it, never moves, and is part of the answer. Other work stays with
    whoever `held` it, unless they are no longer among `people`, or moving it makes the loads more even.
    A load includes finished work, so doing one's share never earns more. `load` has what people were given
    before, and gains what they get here. `mixed` varies who works together, so that all can be compared.
    """
    finished = {pair for pair in done if pair[0] in needed}
    closed = finished | set(barred)
    load = Counter() if load is None else load
    load.update(person for _, person in finished)
    finishers = Counter(item for item, _ in finished)
    holders: dict[Item, list[int]] = {item: [] for item in needed}
    for item, person in held:
        if (
            item in holders
            and person in people
            and person not in holders[item]
            and (item, person) not in closed
        ):
            holders[item].append(person)
            load[person] += 1

    def by_load(person: int) -> tuple[int, int]:
        return load[person], person

    def free_for(item: Item) -> list[int]:
        return [person for person in people if person not in holders[item] and (item, person) not in closed]

    chance = Random(0)
    for item, current in holders.items():
        missing = max(0, needed[item] - finishers[item]) - len(current)
        if missing > 0:
            free = sorted(free_for(item))
            if mixed:
                chance.shuffle(free)
            added = sorted(free, key=load.__getitem__)[:missing]
            current += added
            load.update(added)
        elif missing < 0:
            current.sort(key=by_load)
            load.subtract(current[missing:])
            del current[missing:]

    moved = bool(people) and max(map(by_load, people))[0] > min(map(by_load, people))[0] + 1
    while moved:
        moved = False
        # Move items from the end of the list, since people work from its start.
        for item in reversed(holders):
            current = holders[item]
            if not current or not (free := free_for(item)):
                continue
            giver, taker = max(current, key=by_load), min(free, key=by_load)
            if load[giver] > load[taker] + 1:
                current[current.index(giver)] = taker
                load[giver] -= 1
                load[taker] += 1
                moved = True
    finished.update((item, person) for item, current in holders.items() for person in current)
    return finished
