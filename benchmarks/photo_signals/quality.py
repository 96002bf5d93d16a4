"""Test the model of photo quality and appeal on photos that it was not fitted on.

    python -m benchmarks.photo_signals.quality DATA CACHE

DATA is as for `scripts.quality_model`, with albums/ and beach-album/ as well.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from annotator.study.project.quality import shipped_model
from scripts import twins
from scripts.measured_photos import Measured, jpegs, measured, measured_twins
from scripts.quality_model import fit, model_ratings, observers_rows, training_photos

FOLDS = 5


def against_observers(data: Path, cache: Path) -> None:
    photos, subsets = training_photos(data, cache), np.array([row["subset"] for row in observers_rows(data)])
    observed, scores = photos.observed, photos.mean_scores
    folds = np.random.default_rng(1).permutation(len(scores)) % FOLDS
    models = [
        fit(photos._replace(observed=Measured(*(part[kept] for part in observed)), mean_scores=scores[kept]))
        for kept in folds != np.arange(FOLDS)[:, None]
    ]
    for title, embeddings in (("with the embedding", observed.embeddings), ("pixels alone", None)):
        held_out = np.choose(
            folds, [each.predict(each.quality, observed.statistics, embeddings) for each in models]
        )
        print(f"quality {title}: Spearman {spearmanr(held_out, scores)[0]:.3f}")
        for name in np.unique(subsets):
            print(f"  {name}: {spearmanr(held_out[subsets == name], scores[subsets == name])[0]:.3f}")


def against_album_ratings(data: Path, cache: Path) -> None:
    model = shipped_model()
    for folder in (data / "albums", data / "beach-album"):
        files, photos = jpegs(folder), measured(folder, cache)
        ratings = model_ratings(data, files)
        for album in dict.fromkeys(file.parent for file in files):
            rows = np.flatnonzero([file.parent == album for file in files])
            inputs = photos.statistics[rows], photos.embeddings[rows]
            upright = model.upright_factors(inputs[1], np.arange(len(rows)))
            quality, appeal = model.predict(model.quality, *inputs), model.predict(model.appeal, *inputs)
            figures = (spearmanr(each, ratings[rows])[0] for each in (quality, appeal * upright))
            suspects = [files[row].name for row in rows[upright < 0.65]]
            print(
                album.name,
                "Spearman: quality {:.2f}, appeal {:.2f};".format(*figures),
                "sideways:",
                *suspects,
            )


def against_twins(data: Path, cache: Path) -> None:
    model, originals = shipped_model(), measured(data / "albums", cache)
    spoiled = measured_twins(jpegs(data / "albums"), [*twins.SPOILED.values()], cache / "albums-twins")
    for title, weights, embedded in (
        ("quality", model.quality, True),
        ("appeal", model.appeal, True),
        ("pixels alone", model.quality, False),
    ):
        above, below = (
            model.predict(weights, each.statistics, each.embeddings if embedded else None)
            for each in (originals, spoiled)
        )
        print(f"{title}: {np.sum(above > below)} of {len(above)} originals above their spoiled twins")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    given = parser.parse_args()
    for test in (against_observers, against_album_ratings, against_twins):
        test(given.data, given.cache)


if __name__ == "__main__":
    main()
