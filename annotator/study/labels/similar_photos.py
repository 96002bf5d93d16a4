"""Putting similar photos in a row, so that each starts from the annotator's answer for the one before."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.study.labels.label_editing import LIKELY, LabelEditor, Suggestion
from annotator.study.labels.photo_labels import PhotoLabels

SIMILAR = 0.86
"""The cosine of SigLIP 2's embeddings from which carrying an answer over saves edits."""
_ONE_EVENT = 0.58
"""The mean cosine from which photos are of one event. Unrelated photos have about 0.5."""
_OPENING_PHOTOS = 20


class Turn(NamedTuple):
    """One photo's place in the order."""

    row: int
    is_similar: bool = False
    """To the photo before it."""
    is_near_duplicate: bool = False


def similar_in_a_row(embeddings: NDArray[np.float32] | None, groups: NDArray[np.intp]) -> list[Turn]:
    """After each photo comes a near-duplicate, or else a similar one, or else the first that is left.

    An event opens with a photo of each of its scenes, so that the first corrections teach about all of them.
    """
    count = len(groups)
    cosines = np.zeros((count, count), np.float32) if embeddings is None else embeddings @ embeddings.T
    likeness = cosines + 2 * (groups[:, None] == groups).astype(np.float32)
    opening = _OPENING_PHOTOS if count > _OPENING_PHOTOS and cosines.mean() >= _ONE_EVENT else 0
    left = np.ones(count, bool)
    turns: list[Turn] = []
    for place in range(count):
        turn = Turn(int(left.argmax()))
        if turns:
            before = turns[-1].row
            row = int(np.where(left, likeness[before], -1).argmax())
            is_near_duplicate = bool(groups[before] == groups[row])
            if place < opening and not is_near_duplicate:
                turn = Turn(_best_for_the_rest(cosines, left))
            elif likeness[before, row] >= SIMILAR:
                turn = Turn(row, True, is_near_duplicate)
        left[turn.row] = False
        turns.append(turn)
    return turns


def _best_for_the_rest(cosines: NDArray[np.float32], left: NDArray[np.bool_]) -> int:
    """The photo that most raises the others' likeness to one already shown, as in facility location."""
    gains = (cosines - cosines[~left].max(axis=0)).clip(min=0).sum(axis=1)
    return int(np.where(left, gains, -1).argmax())


def carried_over(
    editor: LabelEditor, suggestion: Suggestion, before: PhotoLabels, *, is_near_duplicate: bool
) -> Suggestion:
    """Carry over the person's edits, except unlikely additions. A near-duplicate gets every tick."""
    added = {name for name in before.yes - before.proposed if suggestion.scores.get(name, 0) >= LIKELY}
    kept = before.yes if is_near_duplicate else added
    # A near-duplicate also passes on what was left unticked, so that a no lasts through a whole burst.
    denied = before.no | (before.shown - before.yes if is_near_duplicate else set())
    ticked = kept.union(name for name in suggestion.ticked if denied.isdisjoint(editor.with_implied({name})))
    return Suggestion(frozenset(ticked - editor.implied(ticked)), suggestion.scores)
