"""Signals: what Pickset knows about each photo besides its labels. Each is declared here, once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from annotator.study.project import near_duplicates, quality
from annotator.study.project.photos import Photo

SignalValues: TypeAlias = Mapping[str, NDArray[Any]]
"""One photo's values, by the signal's name."""
EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True)
class Signal:
    name: str
    """The key of its stored values. After a change of name, every photo is measured again."""
    dtype: str
    shape: tuple[int, ...]
    shared: bool
    """Whether packets carry it, and a server's members may read it. Metadata is never shared."""
    export: Callable[[NDArray[np.floating]], NDArray[Any]] | None = None
    """Turns all photos' values into an array of the features export, under the signal's name."""


def iso_times(taken: NDArray[np.floating]) -> NDArray[np.str_]:
    """ISO 8601 text, with the time zone where the file gives one. Empty where the time is unknown."""

    def text(seconds: float, offset: float) -> str:
        zone = None if np.isnan(offset) else timezone(timedelta(seconds=offset))
        return (EPOCH + timedelta(seconds=seconds)).replace(tzinfo=zone).isoformat()

    return np.array(["" if np.isnan(seconds) else text(seconds, offset) for seconds, offset in taken], str)


PIXEL_STATISTICS = Signal("pixel_statistics", "<f4", (39,), shared=True)
FINGERPRINT = Signal("fingerprint", "u1", (12, 12, 3), shared=True)
TAKEN = Signal("taken", "<f8", (2,), shared=False, export=iso_times)
"""The camera's clock in seconds since 1970, and that clock's offset from UTC in seconds."""
RATING = Signal("rating", "<f4", (), shared=False)
"""The owner's stars from 1 to 5, or -1 for a rejected photo."""

SIGNALS = {signal.name: signal for signal in (PIXEL_STATISTICS, FINGERPRINT, TAKEN, RATING)}
SHARED_SIGNALS = tuple(name for name, signal in SIGNALS.items() if signal.shared)


class PhotoSignals:
    """The signals of some photos, and what follows from them. Every array has a row for each photo."""

    def __init__(
        self,
        photos: Sequence[Photo],
        stored: Mapping[str, NDArray[np.floating]],
        embeddings: NDArray[np.float32] | None,
    ) -> None:
        self._photos, self._embeddings = photos, embeddings
        self.stored = stored
        """The values of each declared signal, by its name. NaN where a photo has none."""

    @property
    def ratings(self) -> NDArray[np.floating]:
        return self.stored[RATING.name]

    @cached_property
    def quality(self) -> NDArray[np.float32]:
        """From 0 to 1, counting the owner's stars and edits. NaN for a photo that is not measured yet."""
        return self._scores(quality.shipped_model().quality)

    @cached_property
    def appeal(self) -> NDArray[np.float32]:
        """Like `quality`, but predicts whether the owner would show the photo."""
        model = quality.shipped_model()
        return self._scores(model.appeal, model.upright_factors(self._embeddings, self.groups))

    def appeal_favouring(self, highlights: NDArray[np.bool_]) -> NDArray[np.float32]:
        """Return `appeal`, raised for some photos and their near-duplicates unless the owner rated them."""
        favoured = np.isin(self.groups, self.groups[highlights]) & np.isnan(self.ratings)
        return np.where(favoured, quality.as_highlight(self.appeal), self.appeal)

    @cached_property
    def times(self) -> NDArray[np.float64]:
        """Capture times in seconds since 1970, all on the clock of the album's usual time zone, or NaN."""
        clock, offsets = self.stored[TAKEN.name].astype(np.float64).T
        # An offset of zero often only says that the source keeps its times in UTC.
        local = offsets[np.abs(offsets) > 0]
        usual = np.quantile(local, 0.5, method="lower") if len(local) else 0
        times: NDArray[np.float64] = clock + np.nan_to_num(usual - offsets)
        return times

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        """Near-duplicates share a number. Groups are numbered from 0, in the order of their first photos."""
        first: dict[object, int] = {}
        copies = [(first.setdefault(each.hash or each.id, row), row) for row, each in enumerate(self._photos)]
        known = [pair for pair in copies if pair[0] != pair[1]] + self._edits
        return near_duplicates.groups(self.stored[FINGERPRINT.name], self._embeddings, self.times, known)

    def exported(self) -> dict[str, NDArray[Any]]:
        """The arrays that the features export adds."""
        declared = {name: each.export(self.stored[name]) for name, each in SIGNALS.items() if each.export}
        return {"quality": self.quality, "group": self.groups, **declared}

    def _scores(
        self, weights: NDArray[np.floating], factors: NDArray[np.float32] | int = 1
    ) -> NDArray[np.float32]:
        predicted = quality.shipped_model().predict(
            weights, self.stored[PIXEL_STATISTICS.name], self._embeddings
        )
        predicted *= factors * quality.screenshot_factors([photo.path for photo in self._photos])
        return quality.with_owners_choices(predicted, self.ratings, self._edits)

    @cached_property
    def _edits(self) -> list[tuple[int, int]]:
        return near_duplicates.edited_pairs(self._photos)
