"""Grouping the photos that show one shot: bursts, copies, edits and spoiled attempts."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from annotator.study.numerics import cosine_basis
from annotator.study.project.photos import Photo, unedited_stem

# A pair's likeness is the sum of two cosines, of fingerprints and of embeddings. Thresholds are set by eye.
_ALIKE = 1.68
_SAME_LAYOUT = 0.97
"""Fingerprints this close need no embedding to agree, since blur changes an embedding a lot."""
_LEAST_LAYOUT = 0.55
_ASSUMED_COSINE = 0.8
"""The cosine that is assumed between two embeddings if a photo has none."""
_SECONDS_APART, _TIME_BONUS = (2, 10, 60, 600), (0.18, 0.08, 0, -0.15)

_LEAF_SIZE = 1024
_TREES = 4
_NEAREST = 3
_PAIRS_A_STEP = 10_000


def edited_pairs(photos: Sequence[Photo]) -> list[tuple[int, int]]:
    """The rows of each original and its edited version, as their file names give them."""
    stems = [(photo.collection.id, photo.path.rpartition(".")[0]) for photo in photos]
    row_of = {stem: row for row, stem in enumerate(stems)}
    originals = (row_of.get((owner, unedited_stem(stem)), row) for row, (owner, stem) in enumerate(stems))
    return [(original, row) for row, original in enumerate(originals) if stems[original] != stems[row]]


def groups(
    fingerprints: NDArray[np.floating],
    embeddings: NDArray[np.float32] | None,
    times: NDArray[np.float64],
    known: Sequence[tuple[int, int]] = (),
) -> NDArray[np.intp]:
    """A group number for each photo. The pairs of rows in `known` always share one.

    The most alike pairs join first. Two groups join only if their first photos are still similar, so that
    a slow pan or a time-lapse does not become one group.
    """
    layouts = layout_vectors(fingerprints)
    first, second = _candidate_pairs(layouts, times)
    likeness = np.empty(len(first))
    for start in range(0, len(first), _PAIRS_A_STEP):
        step = slice(start, start + _PAIRS_A_STEP)
        likeness[step] = _likeness(first[step], second[step], layouts, embeddings, times)
    order = np.argsort(-likeness, kind="stable")[: np.count_nonzero(likeness >= _ALIKE)]
    parent = list(range(len(layouts)))

    def root(row: int) -> int:
        while parent[row] != row:
            parent[row] = parent[parent[row]]
            row = parent[row]
        return row

    for position, pair in enumerate(
        [*known, *zip(first[order].tolist(), second[order].tolist(), strict=True)]
    ):
        if parent[pair[0]] == parent[pair[1]]:  # most pairs of a large burst, so skip them cheaply
            continue
        low, high = sorted(map(root, pair))
        if low != high and (position < len(known) or _may_join(layouts, (low, high), pair)):
            parent[high] = low
    return np.unique(np.array([root(row) for row in range(len(parent))], np.intp), return_inverse=True)[1]


def layout_vectors(fingerprints: NDArray[np.floating]) -> NDArray[np.float32]:
    """Unit vectors of each photo's coarse shapes and colours, which exposure and blur hardly change.

    They are low frequencies of the cosine transform, the finer ones weighted up since they tell scenes apart.
    """
    side = fingerprints.shape[1]
    frequency = np.hypot(*np.mgrid[:side, :side])
    waves = np.kron(cosine_basis(side), cosine_basis(side)).reshape(-1, side, side) * frequency
    brightness_and_colours = ((1 / 3, 1 / 3, 1 / 3), 7), ((1, 0, -1), 3), ((-1 / 3, 2 / 3, -1 / 3), 3)
    basis = np.hstack(
        [
            np.kron(waves[:, (frequency > 0) & (frequency <= finest)], np.array(mix)[:, None])
            for mix, finest in brightness_and_colours
        ],
        dtype=np.float32,
    )
    vectors = np.nan_to_num(fingerprints.reshape(len(fingerprints), len(basis)) @ basis)
    # The floor keeps the noise of blank frames from passing for a layout.
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(30), np.float32)


def _may_join(layouts: NDArray[np.float32], roots: tuple[int, int], pair: tuple[int, int]) -> bool:
    """Whether two groups' first photos are alike. Exact copies always join, as one may be sideways."""
    return bool(
        layouts[roots[0]] @ layouts[roots[1]] >= _LEAST_LAYOUT or layouts[pair[0]] @ layouts[pair[1]] > 0.999
    )


def _likeness(
    first: NDArray[np.intp],
    second: NDArray[np.intp],
    layouts: NDArray[np.float32],
    embeddings: NDArray[np.float32] | None,
    times: NDArray[np.float64],
) -> NDArray[np.floating]:
    layout = np.vecdot(layouts[first], layouts[second])
    timing = np.nan_to_num(np.interp(np.abs(times[first] - times[second]), _SECONDS_APART, _TIME_BONUS))
    differs = layout < np.where(timing < 0, 0.995, _SAME_LAYOUT)
    content = np.zeros(len(first))
    if embeddings is not None:
        content[differs] = np.vecdot(embeddings[first[differs]], embeddings[second[differs]])
    content[content == 0] = _ASSUMED_COSINE
    return np.asarray(layout + np.where(differs, content + timing, 1))


def _candidate_pairs(layouts: NDArray[np.float32], times: NDArray[np.float64]) -> NDArray[np.intp]:
    """Each photo with its nearest layouts and its neighbours by name and time, as two arrays of rows."""
    count = len(layouts)
    found = [np.empty((2, 0), np.intp)]
    for order in (np.arange(count), np.argsort(times)[: np.isfinite(times).sum()]):
        for gap in (1, 2):
            pairs = np.array([order[:-gap], order[gap:]])
            found.append(pairs[:, np.vecdot(layouts[pairs[0]], layouts[pairs[1]]) >= _LEAST_LAYOUT])
    random = np.random.default_rng(0)
    for _ in range(_TREES if count > _LEAF_SIZE else 1):
        for rows in _leaves(layouts, np.flatnonzero(layouts.any(axis=1)), random):
            cosines = layouts[rows] @ layouts[rows].T
            np.fill_diagonal(cosines, 0)
            for _ in range(_NEAREST if len(rows) else 0):
                nearest = np.arange(len(rows)), cosines.argmax(axis=1)
                found.append(np.array([rows, rows[nearest[1]]])[:, cosines[nearest] >= _ALIKE - 1])
                cosines[nearest] = 0
    low, high = np.sort(np.hstack(found), axis=0)
    return np.array(np.divmod(np.unique(low * count + high), max(count, 1)))


def _leaves(
    layouts: NDArray[np.float32], rows: NDArray[np.intp], random: np.random.Generator
) -> Iterator[NDArray[np.intp]]:
    """The leaves of a random projection tree. Similar photos mostly share one, so others are not compared."""
    if len(rows) <= _LEAF_SIZE:
        yield rows
        return
    direction = random.standard_normal(layouts.shape[1], np.float32)
    for half in np.array_split(rows[np.argsort(layouts[rows] @ direction)], 2):
        yield from _leaves(layouts, half, random)
