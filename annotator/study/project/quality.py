"""Predicts a photo's quality and appeal from its pixel statistics and its SigLIP 2 embedding.

Quality is how well the photo is shot: sharp and well exposed. Appeal is whether its owner would show it, so
it also counts faces towards the camera and a clear view. Summaries go by appeal.
"""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.study.numerics import expit

MODEL_FILE = "quality.npz"
CENTREPIECES = {"cake", "christmas tree"}
"""Concepts that a celebration's summary should show, although few of its photos do."""
# The constants are set by eye.
_BLANK_SPREADS = (0.03, 0.15)
"""A frame whose brightness varies less than the first has no quality; above the second it loses none."""
_SIDEWAYS_LOG_ODDS, _SIDEWAYS_FACTORS = (-1.3, -0.9), (1.0, 0.3)
"""Over this range of log-odds that it lies on its side, a photo loses most of its appeal."""
_USUAL_QUARTILE = -2.7
"""Where an album's lower quartile of log-odds is above this, as at a dark concert, all are lowered to it."""
_HIGHLIGHT_ODDS = 3.0
_SCREENSHOT = re.compile(r"screen[ _-]?(shot|cap)|bildschirmfoto|captur[ae] d[e'’]", re.I)
_QUALITY_OF_STARS = {-1: 0.0, 1: 0.2, 2: 0.45, 3: 0.7, 4: 0.85, 5: 1.0}
_WEIGHT_OF_STARS = 0.7


class QualityModel(NamedTuple):
    """Linear models. `quality` and `appeal` have a weight for each spline term, then for the embedding."""

    knots: NDArray[np.floating]
    """Knots × statistics. Each statistic counts through a function that is linear between its knots."""
    pixels_alone: NDArray[np.floating]
    """Gives both the quality and the appeal of a photo that has no embedding."""
    quality: NDArray[np.floating]
    appeal: NDArray[np.floating]
    sideways: NDArray[np.floating]
    """A logistic model of whether a photo lies on its side. The last weight is the bias."""

    def predict(
        self,
        weights: NDArray[np.floating],
        statistics: NDArray[np.floating],
        embeddings: NDArray[np.float32] | None,
    ) -> NDArray[np.float32]:
        """Return scores from 0 to 1. A row of zeros in `embeddings` means that the photo has none."""
        terms = spline_terms(statistics, self.knots)
        score, not_blank = terms @ self.pixels_alone, np.interp(statistics[:, 0], _BLANK_SPREADS, (0, 1))
        of_terms, of_embedding = np.split(weights, [terms.shape[1]])
        if embeddings is not None and embeddings.shape[1] == len(of_embedding):
            score = np.where(embeddings.any(axis=1), terms @ of_terms + embeddings @ of_embedding, score)
        # A logistic curve in place of clipping, so that the worst and the best photos keep their order.
        return np.asarray(not_blank * expit(4.8 * (score - 0.5)), np.float32)

    def upright_factors(
        self, embeddings: NDArray[np.float32] | None, groups: NDArray[np.intp]
    ) -> NDArray[np.float32]:
        """Return 1 for each photo of an album that seems upright, and less for one that seems sideways."""
        factors = np.zeros(len(groups), np.float32)
        if embeddings is None or embeddings.shape[1] != len(self.sideways) - 1 or not embeddings.any():
            return factors + 1
        embedded, log_odds = embeddings.any(axis=1), embeddings @ self.sideways[:-1] + self.sideways[-1]
        log_odds -= max(0, np.quantile(log_odds[embedded], 0.25) - _USUAL_QUARTILE)
        own = np.where(embedded, np.interp(log_odds, _SIDEWAYS_LOG_ODDS, _SIDEWAYS_FACTORS), 1)
        # A group shares its mildest verdict, or a false alarm would rank a photo under its blurred twin.
        np.maximum.at(factors, groups, own)
        return factors[groups]


def spline_terms(statistics: NDArray[np.floating], knots: NDArray[np.floating]) -> NDArray[np.float32]:
    """A constant, and how far each statistic has come from each knot to the next, from 0 to 1."""
    ramps = ((statistics[:, None, :] - knots[:-1]) / np.diff(knots, axis=0)).clip(0, 1)
    count = len(statistics)
    return np.hstack([np.ones((count, 1)), ramps.reshape(count, knots[1:].size)], dtype=np.float32)


@cache
def shipped_model() -> QualityModel:
    """Fitted to BIQ2021's observers and to COCO photos by `scripts/quality_model.py`."""
    with files("annotator.resources").joinpath(MODEL_FILE).open("rb") as stream, np.load(stream) as arrays:
        return QualityModel(**arrays)


def as_highlight(appeal: NDArray[np.float32]) -> NDArray[np.float32]:
    """Multiply the odds of each appeal, which lifts a fair photo much more than a spoiled one."""
    return np.asarray(_HIGHLIGHT_ODDS * appeal / (1 + (_HIGHLIGHT_ODDS - 1) * appeal), np.float32)


def screenshot_factors(paths: Sequence[str]) -> NDArray[np.float32]:
    """A half for each file that is named as a screenshot, which is sharp but seldom worth showing."""
    return np.array([0.5 if _SCREENSHOT.search(path) else 1 for path in paths], np.float32)


def with_owners_choices(
    predicted: NDArray[np.float32], ratings: NDArray[np.floating], edits: Sequence[tuple[int, int]]
) -> NDArray[np.float32]:
    """Move a rated photo towards its stars, and put an edited photo above its original.

    `edits` holds pairs of rows: an original, and its edited version.
    """
    quality = predicted.copy()
    for original, edited in edits:
        quality[edited] = np.fmax(quality[edited], predicted[original])
        quality[original] = 0.7 * predicted[original]
    stars = np.interp(ratings, list(_QUALITY_OF_STARS), list(_QUALITY_OF_STARS.values()))
    weight = np.where(ratings < 0, 1, _WEIGHT_OF_STARS)
    return np.where(np.isnan(ratings), quality, quality + weight * (stars - quality)).astype(np.float32)
