"""What is known about each item besides its features: quality, near-duplicate group and capture time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from summarizer_core.checks import Floats, Indices, Mask, dense, real_array

LEAST_QUALITY_SPREAD = 0.2
"""Stops an album of equally good photos from having its tiny differences magnified."""
POOR = -1.5
"""An item this many standard deviations under the median quality is a last resort."""
SHORT_PAUSE = 60.0
"""Seconds. Longer gaps between two items count by their logarithm, so a night is not worth 500 minutes."""


@dataclass(frozen=True, eq=False)
class Signals:
    """One entry for each item. A signal that the caller did not give is None."""

    quality: Floats | None
    """In standard deviations from the collection's median; 0 where unknown."""
    groups: Indices | None
    """Near-duplicates share a number, counted from 0."""
    positions: Floats | None
    """Places from 0 to 1 on the collection's timeline; NaN where unknown."""

    @classmethod
    def checked(
        cls, size: int, quality: ArrayLike | None, groups: ArrayLike | None, times: Iterable[Any] | None
    ) -> Self:
        return cls(
            None if quality is None else _standardized(_numbers("quality", quality, size)),
            None if groups is None else _group_numbers(groups, size),
            None if times is None else _positions(_numbers("times", _seconds(times), size)),
        )

    def subset(self, items: Indices) -> "Signals":
        quality, groups, positions = self.quality, self.groups, self.positions
        return Signals(
            None if quality is None else quality[items],
            None if groups is None else groups[items],
            None if positions is None else positions[items],
        )

    @cached_property
    def poor(self) -> Mask | None:
        return None if self.quality is None else self.quality < POOR

    def best_of_groups(self, among: Mask) -> Mask:
        """Narrow `among` to the items that have the highest quality in their group."""
        if self.groups is None or self.quality is None:
            return among
        best = np.full(int(self.groups.max()) + 1, -np.inf)
        np.maximum.at(best, self.groups[among], self.quality[among])
        return among & (self.quality >= best[self.groups])


def _numbers(name: str, given: ArrayLike, size: int) -> Floats:
    values = real_array(name, given).astype(float)
    if values.shape != (size,):
        raise ValueError(f"{name} must have {size} entries, one for each item, not shape {values.shape}")
    if np.isinf(values).any():
        raise ValueError(f"{name} holds infinity; use NaN for an unknown value")
    return values


def _standardized(quality: Floats) -> Floats | None:
    known = quality[~np.isnan(quality)]
    if not len(known):
        return None
    low, median, high = np.quantile(known, (0.25, 0.5, 0.75))
    # Unlike the standard deviation, the quartiles are not moved by a few black frames.
    return np.asarray(np.nan_to_num((quality - median) / max((high - low) / 1.35, LEAST_QUALITY_SPREAD)))


def _group_numbers(given: ArrayLike, size: int) -> Indices:
    """Groups may be numbers or text. A negative number, NaN, None or "" puts an item in no group."""
    labels: Any = dense(given)
    if labels.shape != (size,):
        raise ValueError(f"groups must have {size} entries, one for each item, not shape {labels.shape}")
    if labels.dtype.kind in "biuf":
        alone = ~(labels >= 0)
    else:
        alone = np.array(
            [each in (None, "") or (not isinstance(each, str) and not each >= 0) for each in labels]
        )
        labels = labels.astype(str)
    numbers = np.unique(labels, return_inverse=True)[1]
    numbers[alone] = numbers.max() + 1 + np.arange(np.count_nonzero(alone))
    return numbers


def _seconds(times: Iterable[Any]) -> ArrayLike:
    given: Any = dense(times)
    if given.dtype.kind == "M":
        return np.asarray((given - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    if given.dtype.kind in "biuf" or given.ndim != 1:
        return np.asarray(given)
    try:
        return [_second(each) for each in given.tolist()]
    except (TypeError, ValueError) as error:
        raise ValueError(f"times must hold seconds, datetimes or ISO 8601 text: {error}") from error


def _second(time: Any) -> float:
    if time is None or time != time or time in ("", "nan"):
        return math.nan
    if isinstance(time, str | date | np.datetime64):
        moment = datetime.fromisoformat(str(time))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return float(time)


def _positions(seconds: Floats) -> Floats | None:
    moments = np.unique(seconds[~np.isnan(seconds)])
    if len(moments) < 2:
        return None
    travelled = np.concatenate([[0], np.log1p(np.diff(moments) / SHORT_PAUSE).cumsum()])
    return np.asarray(np.interp(seconds, moments, travelled / travelled[-1]))
