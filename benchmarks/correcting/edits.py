"""How many edits learning saves a simulated annotator: `python -m benchmarks.correcting.edits DATA SCORES`.

DATA is described in docs/benchmarks/labels.md. `benchmarks.labelling.quality --scores` fills SCORES.
The annotator ticks what a photo clearly shows, unticks what it does not show, and leaves what is arguable.
"""

import argparse
from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from annotator.images.decoder import decode
from annotator.labellers.siglip_evidence import WHOLE
from annotator.study.labels.label_editing import LabelEditor, Suggestion
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.labels.similar_photos import Turn, carried_over, similar_in_a_row
from annotator.study.labels.suggestions import ModelOutputs, Suggester
from annotator.study.labels.vocabulary import standard_vocabulary
from annotator.study.project import near_duplicates
from benchmarks.photo_signals.groups import fingerprints
from benchmarks.timing import table
from scripts.labelled_photos import Label, read_labelled_photos
from scripts.siglip_files import window_embeddings

CONFIRMED = 20
ORDERS = 10
EDITOR = LabelEditor(standard_vocabulary())
NAMES = EDITOR.vocabulary.names


def correct(suggestion: Suggestion, truth: NDArray[np.int8]) -> tuple[int, PhotoLabels]:
    """Count the edits, and return the confirmed labels. A tick that another implies needs no edit."""
    shown = EDITOR.with_implied(set(compress(NAMES, truth == Label.SHOWN)))
    absent = set(compress(NAMES, truth == Label.ABSENT)) - shown
    labels, count = PhotoLabels(0, 0), 0
    while wrong := (ticks := EDITOR.ticks(labels, suggestion)) & absent or shown - ticks:
        name = min(wrong - EDITOR.implied(wrong))
        labels = EDITOR.vote(labels, name, present=name in shown, proposed=name in suggestion.ticked)
        count += 1
    return count, EDITOR.confirm(labels, suggestion, suggestion.ticked)


class Simulation:
    """One collection, with the edits that each photo needs when nothing is learned."""

    def __init__(self, outputs: ModelOutputs, truths: NDArray[np.int8]) -> None:
        self.outputs, self.truths = outputs, truths
        unlearned = list(map(correct, map(EDITOR.suggest, outputs.scores, outputs.scores), truths))
        self.edits = np.array([count for count, _ in unlearned])
        self.answers = [labels for _, labels in unlearned]

    def suggestions(self, confirmed: dict[int, PhotoLabels], rows: Sequence[int]) -> list[Suggestion]:
        present = np.array([[name in labels.yes for name in NAMES] for labels in confirmed.values()])
        ahead = self.outputs[np.array(rows)]
        learned = Suggester(self.outputs[np.array(list(confirmed))], present).probabilities(ahead)
        return list(map(EDITOR.suggest, ahead.scores, learned))

    def after_the_first(self, order: list[int]) -> tuple[int, int]:
        """The other photos' edits, without learning and with what the first `CONFIRMED` alone have taught."""
        done, ahead = order[:CONFIRMED], order[CONFIRMED:]
        suggestions = self.suggestions({row: self.answers[row] for row in done}, ahead)
        return self.edits[ahead].sum(), sum(
            count for count, _ in map(correct, suggestions, self.truths[ahead])
        )

    def throughout(self, turns: list[Turn]) -> tuple[int, int]:
        """All photos' edits, without learning and as in the window, where every photo teaches the next."""
        first = turns[0].row
        total, confirmed, before = self.edits[first], {first: self.answers[first]}, self.answers[first]
        for row, is_similar, is_near_duplicate in turns[1:]:
            [suggestion] = self.suggestions(confirmed, [row])
            if is_similar:
                suggestion = carried_over(EDITOR, suggestion, before, is_near_duplicate=is_near_duplicate)
            count, before = correct(suggestion, self.truths[row])
            total, confirmed[row] = total + count, before
        return self.edits.sum(), total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scores", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the photos' embeddings")
    arguments = parser.parse_args()
    rows = []
    for name in "albums", "beach-album", "coco":
        labelled = read_labelled_photos(arguments.data, name)
        embeddings = window_embeddings(labelled.photos, arguments.cache)[:, WHOLE].astype(np.float32)
        prints = fingerprints(map(decode, labelled.photos))
        outputs = ModelOutputs(np.load(arguments.scores / f"{name}.npz")["scores"], embeddings)
        album_of = np.array([each.parent.name if name == "albums" else name for each in labelled.photos])
        for album in sorted(set(album_of)):
            mine = np.flatnonzero(album_of == album)
            simulation = Simulation(outputs[mine], labelled.labels[mine])
            groups = near_duplicates.groups(prints[mine], embeddings[mine], np.full(len(mine), np.nan))
            turns = similar_in_a_row(embeddings[mine], groups)
            shuffles = (np.random.default_rng(seed).permutation(len(mine)).tolist() for seed in range(ORDERS))
            counts = (
                simulation.after_the_first([turn.row for turn in turns]),
                simulation.after_the_first(list(range(len(mine)))),
                np.mean(list(map(simulation.after_the_first, shuffles)), axis=0),
                simulation.throughout(turns),
            )
            cells = [f"{before:.0f} → {after:.0f} ({1 - after / before:.0%})" for before, after in counts]
            rows.append([album, len(mine), *cells])
    orders = ["the rest, in the window's order", "in file order", "in random orders"]
    print(table(["collection", "photos", *orders, "all, learning throughout"], rows))


if __name__ == "__main__":
    main()
