"""Query and conditioning rows, seen from the collection."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from summarizer_core.checks import Floats, Indices
from summarizer_core.collection import Collection


@dataclass(frozen=True, eq=False)
class Anchors:
    """m rows that a summary is drawn to or kept from: outside rows, items, or the mean of a group."""

    similarities: Floats
    """m × n, to each item."""
    features: Floats
    """m × d."""
    blends: Floats
    """m × n: each row as a combination of items; zero for an outside row."""
    shares: Floats
    """Weights that give each kind of row (avoided, private, barred, seen) one vote in all."""

    def __len__(self) -> int:
        return len(self.shares)

    @cached_property
    def nearest(self) -> Floats:
        """Each item's greatest similarity to a row."""
        return np.asarray(self.similarities.max(axis=0, initial=0))

    @cached_property
    def total(self) -> Floats:
        return np.asarray(self.similarities.sum(axis=0))

    @cached_property
    def mean(self) -> Floats:
        """Each item's mean similarity to each kind of row, summed over the kinds."""
        return self.shares @ self.similarities


def _one_kind(similarities: Floats, features: Floats, blends: Floats) -> Anchors:
    return Anchors(similarities, features, blends, np.ones(len(features)) / max(1, len(features)))


def from_rows(collection: Collection, name: str, rows: Floats) -> Anchors:
    nothing = np.zeros((len(rows), collection.size))
    if not len(rows):
        return _one_kind(nothing, rows, nothing)
    similarities = collection.row_similarity.against(rows).astype(float)
    if similarities.min() < 0:
        raise ValueError(f"{name} holds negative numbers, but the features hold none")
    return _one_kind(similarities, rows, nothing)


def from_items(collection: Collection, items: Indices) -> Anchors:
    blends = np.zeros((len(items), collection.size))
    blends[np.arange(len(items)), items] = 1
    return _one_kind(collection.rows(items), collection.features.take(items), blends)


def from_group(collection: Collection, items: Indices) -> Anchors:
    """The items' mean, at unit length in the similarity's own space. For the cosine, their mean direction."""
    blend = np.zeros(collection.size)
    blend[items] = 1 / len(items)
    similarities = collection.sums(blend)
    length = np.sqrt(similarities @ blend) or 1.0
    features = np.clip(collection.features.sum_of(blend), collection.features.low, collection.features.high)
    return _one_kind(similarities[None] / length, features[None], blend[None] / length)


def joined(*parts: Anchors) -> Anchors:
    return Anchors(
        np.concatenate([part.similarities for part in parts]),
        np.concatenate([part.features for part in parts]),
        np.concatenate([part.blends for part in parts]),
        np.concatenate([part.shares for part in parts]),
    )


def in_one_space(collection: Collection, anchors: Anchors) -> tuple[Floats, Floats]:
    """The rows' similarities to the items (m × n) and to each other (m × m), fit for a determinant.

    With embeddings or a precomputed matrix, an outside row has no place among the items, so the item
    most like it stands in.
    """
    similarities, blends = anchors.similarities.copy(), anchors.blends.copy()
    outside = np.flatnonzero(~blends.any(axis=1))
    if collection.row_similarity is not collection.similarity or not collection.has_features:
        matched = outside[similarities[outside].any(axis=1)]
        stand_ins = from_items(collection, similarities[matched].argmax(axis=1))
        similarities[matched], blends[matched] = stand_ins.similarities, stand_ins.blends
        return similarities, similarities @ blends.T
    among = similarities @ blends.T
    if len(outside):
        rows = anchors.features[outside]
        among[:, outside] = among[outside].T
        among[np.ix_(outside, outside)] = collection.similarity.between(rows, rows)
    return similarities, among
