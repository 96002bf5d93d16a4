"""Helpers for work on many rows."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

BATCH_SIZE = 1000
_Member = TypeVar("_Member")


def batches(items: Sequence[_Member]) -> Iterator[Sequence[_Member]]:
    """Split a long list, to bound the size of a query and the memory that one step takes."""
    return (items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE))


@contextmanager
def garbage_collection_paused() -> Iterator[None]:
    """For work that builds many lasting objects and no cycles, which the collector would scan in vain."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
