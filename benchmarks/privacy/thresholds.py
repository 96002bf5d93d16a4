"""How well SigLIP 2 screens for private concepts: `python -m benchmarks.privacy.thresholds DATA SCORES`.

SCORES is the folder that `python -m benchmarks.labelling.quality DATA --scores SCORES` fills. No score in it
comes from a calibration that saw the photo.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from annotator.labellers import siglip_run
from annotator.study.labels.concept_table import class_concepts, concept_table
from annotator.study.labels.label_sheet import Flags
from annotator.study.labels.scores import ScoreTable
from annotator.study.suspicion import ConceptGroup, group_of, screen
from benchmarks.privacy.truth import SETS, Truth
from benchmarks.timing import table

SCENE_TRIAL = 0.0001
"""About the lowest threshold that leaves three quarters of the photos without a scene."""


def read_scores(folder: Path, recipe: int) -> tuple[list[str], ScoreTable]:
    sets = [np.load(folder / f"{name}.npz") for name in SETS]
    scores = np.concatenate([each["scores"] for each in sets]).astype(np.float16)
    concepts = tuple(sets[0]["concepts"].tolist())
    run = replace(siglip_run.describe([]), settings={"recipe": recipe}, concepts=concepts)
    paths = [path for each in sets for path in each["paths"].tolist()]
    return paths, ScoreTable(run, scores, np.ones(len(scores), bool))


def measure(truth: Truth, names: Sequence[str], bars: Callable[[str], Flags], among: Flags) -> list[str]:
    """Over all pairs of a photo and a concept that occurs: the share barred, and the share that remains."""
    names = [name for name in names if truth.shows(name).any()]
    barred = np.array([bars(name) for name in names])
    shown, lacking = (
        np.array([flags(name) & among for name in names]) for flags in (truth.shows, truth.lacks)
    )
    caught, kept = barred[shown], ~barred[lacking]
    return [
        f"{caught.mean():.1%} of {len(caught):,}" if len(caught) else "",
        f"{kept.mean():.0%} of {len(kept):,}" if len(kept) else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scores", type=Path)
    parser.add_argument("--recipe", type=int, default=siglip_run.RECIPE, help="the scoring that made SCORES")
    arguments = parser.parse_args()
    paths, scores = read_scores(arguments.scores, arguments.recipe)
    truth = Truth(arguments.data, paths)

    def bars(name: str) -> Flags:
        screening = screen(scores, name)
        return screening.score >= SCENE_TRIAL if group_of(name) is ConceptGroup.SCENE else ~screening.cleared

    def members(group: ConceptGroup) -> list[str]:
        return [name for name in concept_table() if group_of(name) is group]

    kinds = {
        "objects": members(ConceptGroup.OBJECT),
        **{
            f"`{name}`": [name] for name in ("car", "cake", "wine", "animal", "person", "human face", "child")
        },
        "worn things": members(ConceptGroup.WORN),
        "scenes (trial)": members(ConceptGroup.SCENE),
    }
    held_out = np.isin(truth.sets, ["albums", "corel"])
    rows = [
        [kind, *measure(truth, names, bars, ~held_out), *measure(truth, names, bars, held_out)]
        for kind, names in kinds.items()
    ]
    coco = [name for name in class_concepts("coco") if name != "person"]
    rows.insert(1, ["COCO's 79 objects, in COCO", *measure(truth, coco, bars, truth.sets == "coco"), "", ""])
    in_park = np.array(["/theme-park/" in path for path in paths])
    rows.append(
        ["a day at an `amusement park` (trial)", "", "", *measure(truth, ["amusement park"], bars, in_park)]
    )
    print(table(["private", "barred", "remain", "barred, other sets", "remain, other sets"], rows))


if __name__ == "__main__":
    main()
