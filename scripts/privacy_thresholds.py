"""Make resources/siglip2_suspicion.csv: `python -m scripts.privacy_thresholds DATA SCORES`.

A model gives a faint score for an everyday object, such as a car, to nearly every photo. So an object with
enough examples gets its own threshold, as high as still bars 98 % of them.
SCORES is the folder that `python -m benchmarks.labelling.quality --scores` fills.
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from annotator.study.labels.concept_table import concept_table, covered_names
from annotator.study.suspicion import COMMON_OBJECTS_FILE, LOWEST_OBJECT_THRESHOLD, ConceptGroup, group_of
from scripts.labelled_photos import Label, columns, read_labelled_photos
from scripts.siglip_calibration import FITTED_SETS

_MISSED, _REMAINING = 0.02, 0.8
"""A threshold rises until it misses this share of the examples, or clears this share of the rest."""
_HIGHEST_THRESHOLD = 0.005
"""Above this, too many small vehicles and animals are missed."""
_FEWEST_EXAMPLES, _ENOUGH_EXAMPLES = 20, 50
"""With fewer than enough, the threshold stays at half the lowest example's score."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scores", type=Path)
    arguments = parser.parse_args()
    labels = np.concatenate([read_labelled_photos(arguments.data, name).labels for name in FITTED_SETS])
    scores = np.concatenate([np.load(arguments.scores / f"{name}.npz")["scores"] for name in FITTED_SETS])
    rows = []
    for name in sorted(name for name in concept_table() if group_of(name) is ConceptGroup.OBJECT):
        covered = columns(covered_names(name))
        best = scores[:, covered].max(axis=1)
        examples = np.sort(best[(labels[:, covered] == Label.SHOWN).any(axis=1)])
        if len(examples) < _FEWEST_EXAMPLES:
            continue
        safe = examples[int(_MISSED * len(examples))] * (0.9 if len(examples) >= _ENOUGH_EXAMPLES else 0.5)
        threshold = min(safe, np.quantile(best[(labels[:, covered] == Label.ABSENT).all(axis=1)], _REMAINING))
        if threshold > LOWEST_OBJECT_THRESHOLD:
            rows.append((name, f"{min(threshold, _HIGHEST_THRESHOLD):.5f}"))
    target = Path(__file__).parents[1] / "resources" / COMMON_OBJECTS_FILE
    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("concept", "threshold"), *rows])


if __name__ == "__main__":
    main()
