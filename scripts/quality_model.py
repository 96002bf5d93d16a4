"""Fit the model of photo quality and appeal, and write it to the resources.

    python -m scripts.quality_model DATA CACHE

DATA holds quality/ (BIQ2021: photos/, and scores.csv with image,score,subset), coco/ and imagenet/.
Quality is fitted to BIQ2021's observers, and appeal to the model-labelled ratings of COCO's photos in
model_ratings.csv. Both also learn to rank a photo above its simulated spoiled twin. No album is fitted on.
"""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from annotator.labellers.siglip_towers import TextTower
from annotator.study.project.quality import MODEL_FILE, QualityModel, spline_terms
from scripts import twins
from scripts.measured_photos import Measured, jpegs, measured, measured_twins
from scripts.siglip_files import RESOURCES, siglip_folder

Floats = NDArray[np.floating]
SPOILED_TWINS, BLOCKED_TWINS = 360, 300
PIXEL_PENALTY, EMBEDDING_PENALTY, SIDEWAYS_PENALTY, PEOPLE_PENALTY = 3.0, 0.8, 0.2, 0.5
TWIN_WEIGHT, TWIN_MARGIN = 3.0, 0.15
APPEAL_PIXEL_PENALTY, APPEAL_EMBEDDING_PENALTY = 25.0, 2.0
APPEAL_TWIN_WEIGHT, APPEAL_TWIN_MARGIN = 1.0, 0.25
CAPTIONS = (
    ("people smiling at the camera", "people with their backs to the camera"),
    ("a photo", "a photo of a screen"),
)
"""Captions for a photo that one would show, and for its opposite. COCO has too few of these to learn from."""


class TrainingPhotos(NamedTuple):
    observed: Measured
    """BIQ2021's photos."""
    mean_scores: Floats
    everyday: Measured
    """COCO's photos."""
    ratings: Floats
    spoiled: Measured
    """A blurred, shaken or dark twin of each of the first everyday photos."""
    blocked: Measured
    """Likewise, with heads in front."""
    caption_directions: Floats
    sideways: Floats
    """The fitted weights of the sideways model, which no other part depends on."""


def fit(photos: TrainingPhotos) -> QualityModel:
    every = np.vstack([each.statistics for each in (photos.observed, photos.everyday, photos.spoiled)])
    knots = np.quantile(every, (0, 0.5, 1), axis=0) + np.array([[-1e-3], [0], [1e-3]])
    observed, everyday, spoiled, blocked = (
        np.hstack([spline_terms(each.statistics, knots), each.embeddings], dtype=float)
        for each in (photos.observed, photos.everyday, photos.spoiled, photos.blocked)
    )
    terms = observed.shape[1] - photos.observed.embeddings.shape[1]
    gaps = everyday[: len(spoiled)] - spoiled

    def penalties(of_terms: float, of_embedding: float) -> Floats:
        return np.repeat([0, of_terms, of_embedding], [1, terms - 1, observed.shape[1] - terms])

    pixels_alone, quality = (
        _ridge(
            observed[:, :width],
            photos.mean_scores,
            penalties(PIXEL_PENALTY, EMBEDDING_PENALTY)[:width],
            gaps[:, :width],
            TWIN_WEIGHT,
            TWIN_MARGIN,
        )
        for width in (terms, None)
    )
    # The quality and the captions are further inputs, which are cheap to lean on.
    hints = np.vstack([3 * quality, 15 * np.pad(photos.caption_directions, ((0, 0), (terms, 0)))])
    with_hints = np.vstack([np.eye(len(quality)), hints]).T
    appeal = with_hints @ _ridge(
        everyday @ with_hints,
        (photos.ratings - 1) / 4,
        np.append(penalties(APPEAL_PIXEL_PENALTY, APPEAL_EMBEDDING_PENALTY), np.ones(len(hints))),
        np.vstack([gaps, everyday[: len(blocked)] - blocked]) @ with_hints,
        APPEAL_TWIN_WEIGHT,
        APPEAL_TWIN_MARGIN,
    )
    parts = knots, pixels_alone, quality, appeal, photos.sideways
    return QualityModel(*(each.astype(np.float32) for each in parts))


def _ridge(
    inputs: Floats, targets: Floats, penalties: Floats, gaps: Floats, gap_weight: float, margin: float
) -> Floats:
    """Ridge regression, with a squared hinge loss on each twin that comes within a margin of its original."""
    normal, close = inputs.T @ inputs + np.diag(penalties), gaps
    for _ in range(8):
        weights = np.linalg.solve(
            normal + gap_weight * close.T @ close,
            inputs.T @ targets + gap_weight * margin * close.sum(axis=0),
        )
        close = gaps[gaps @ weights < margin]
    return weights


def _fit_sideways(upright: Floats, turned: Floats) -> Floats:
    """Logistic regression on embeddings, with both classes weighing the same.

    Orientation lies in directions of little variance, so the penalty follows the covariance, as if whitened.
    """
    signs = np.repeat([-1, 1], [len(upright), len(turned)])
    inputs = np.column_stack([np.vstack([upright, turned]), np.ones(len(signs))]) * signs[:, None]
    shares = len(signs) / 2 / np.where(signs > 0, len(turned), len(upright))
    covariance = np.cov(np.vstack([upright, turned]).T)
    relative = covariance / covariance.diagonal().mean() + 0.1 * np.eye(len(covariance))
    penalties = np.pad(SIDEWAYS_PENALTY * relative, (0, 1))

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins = inputs @ weights
        value = shares @ np.logaddexp(0, -margins) + weights @ penalties @ weights / 2
        return value, penalties @ weights - (shares * expit(-margins)) @ inputs

    return minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x


def _log_odds_of_prior(data: Path, coco: Measured) -> Floats:
    """Return weights that give about 0 for a photo of people and -1 for one of things.

    Most photos that were taken upright and lost their orientation show people, and close-ups of things
    have no obvious up.
    """
    with (data / "coco/truth.csv").open(encoding="utf-8") as stream:
        with_people = {row["image"] for row in csv.DictReader(stream) if row["concept"] == "person"}
    targets = np.array([0 if file.name in with_people else -1 for file in jpegs(data / "coco")])
    inputs = np.column_stack([coco.embeddings, np.ones(len(targets))])
    penalties = np.append(np.full(coco.embeddings.shape[1], PEOPLE_PENALTY), 0)
    return np.linalg.solve(inputs.T @ inputs + np.diag(penalties), inputs.T @ targets)


def training_photos(data: Path, cache: Path) -> TrainingPhotos:
    cache.mkdir(parents=True, exist_ok=True)

    def altered(name: str, rows: slice, ways: Sequence[twins.Twin], kind: str) -> Measured:
        return measured_twins(jpegs(data / name)[rows], ways, cache / f"{name}-{kind}")

    observed, everyday, imagenet = (measured(data / name, cache) for name in ("quality", "coco", "imagenet"))
    spoiled = altered("coco", slice(SPOILED_TWINS), [*twins.SPOILED.values()], "twins")
    # The upright photos include cropped and tilted ones, so that neither passes for turning.
    upright = [observed, everyday, imagenet, spoiled]
    upright.append(altered("coco", slice(250), [twins.portrait], "portraits"))
    upright.append(altered("coco", slice(None), [twins.tilted], "tilted"))
    turned = [
        altered("coco", slice(None), [twins.sideways], "sideways"),
        altered("coco", slice(None), [twins.turned], "turned"),
        altered("imagenet", slice(None), [twins.sideways], "sideways"),
        altered("quality", slice(None, None, 3), [twins.sideways], "sideways"),
    ]
    sideways = _fit_sideways(*(np.vstack([each.embeddings for each in sets]) for sets in (upright, turned)))
    text = TextTower(siglip_folder())
    return TrainingPhotos(
        observed,
        np.array([float(row["score"]) for row in observers_rows(data)]),
        everyday,
        model_ratings(data, jpegs(data / "coco")),
        spoiled,
        altered("coco", slice(BLOCKED_TWINS), [twins.blocked], "blocked"),
        np.array([np.subtract(*text.embed(pair)) for pair in CAPTIONS]),
        sideways + _log_odds_of_prior(data, everyday),
    )


def observers_rows(data: Path) -> list[dict[str, str]]:
    """Return BIQ2021's row for each of its photos."""
    with (data / "quality/scores.csv").open(encoding="utf-8") as stream:
        by_name = {row["image"]: row for row in csv.DictReader(stream)}
    return [by_name[file.name] for file in jpegs(data / "quality")]


def model_ratings(data: Path, photos: Sequence[Path]) -> Floats:
    """Return a vision-language model's rating of each photo, from 1 (delete it) to 5 (a highlight)."""
    with Path(__file__).with_name("model_ratings.csv").open(encoding="utf-8") as stream:
        by_file = {data / row["image"]: float(row["rating"]) for row in csv.DictReader(stream)}
    return np.array([by_file[photo] for photo in photos])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    given = parser.parse_args()
    np.savez(RESOURCES / MODEL_FILE, **fit(training_photos(given.data, given.cache))._asdict())


if __name__ == "__main__":
    main()
