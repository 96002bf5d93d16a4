"""What the lean protocol saves, and what it costs in accuracy.

    python -m benchmarks.lean crowd CROWD_FOLDER
    python -m benchmarks.lean tune CROWD_FOLDER
    python -m benchmarks.lean study TRUTH SCORES/coco.npz [--runs 100]

CROWD_FOLDER is as for benchmarks.consensus. TRUTH holds photos/ and truth.csv, from COCO 2017
(https://cocodataset.org), and `benchmarks.labelling.quality --scores` fills SCORES.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress, count, product
from math import ceil
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from annotator.study.labels.consensus import Consensus, reach_consensus
from annotator.study.labels.label_editing import LabelEditor
from annotator.study.labels.label_sheet import Float64Array, Ints, LabelSheet
from annotator.study.labels.lean import (
    PHOTOS_BETWEEN_REFRESHES,
    QUESTIONS_A_PAGE,
    LabelQuestion,
    LeanLabels,
    PassedOver,
    estimate_accuracy,
    measure_team,
    pass_over,
)
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.labels.reliability import (
    LOOK_AHEAD,
    answer_values,
    log_odds,
    measure_reliability,
    worth_asking,
)
from annotator.study.labels.simulation import Habits, Scene, answer, simulate
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.labels.votes import Votes, votes_from_sheet
from annotator.study.project.assignment import share
from annotator.study.project.people import LEAN, PAPER
from benchmarks.consensus import CrowdSet, crowd_sets
from benchmarks.timing import table
from scripts.labelled_photos import read_true_labels

CAREFUL, LAZY, SLOPPY = Habits(0.9, 0.01), Habits(0.1, 0.005), Habits(0.7, 0.1)
TEAMS = {
    "3 careful, 1 lazy, 1 sloppy": [CAREFUL] * 3 + [LAZY, SLOPPY],
    "2 careful, 2 lazy, 1 sloppy": [CAREFUL] * 2 + [LAZY] * 2 + [SLOPPY],
    "5 careful": [CAREFUL] * 5,
    "5 middling": [Habits(0.7, 0.03)] * 5,
}
SECONDS = {"photo": 3.0, "row": 0.7, "tile": 1.2, "page": 2.0, "key": 0.3, "typed": 3.0, "ruling": 4.0}
_ROWS, _TRIAL_PHOTOS = 10, 30
_FIRST_STUDY_SEED = 5000
"""The protocol was developed on lower seeds."""
_LABELS, _BUDGET, _TUNING_SEED = 80_000, 0.65, 10_000


def replay(crowd: CrowdSet, seed: int) -> tuple[float, float, float, float]:
    """The accuracy and the votes a label of a fixed five, and then of the lean rule, audit left out.

    The five are a random choice, and answer in a random order. The rule knows who is next, and skips nobody.
    """
    item, turn, labels = crowd.item, crowd.random_turns(seed), len(crowd.truth)
    among = turn < LEAN.most_voters
    fixed = crowd.accuracy(reach_consensus(crowd.votes(among)).present)
    queue = np.zeros((labels, LEAN.most_voters + LOOK_AHEAD), np.int64)
    queue[item[among], turn[among]] = crowd.person[among]
    most = np.bincount(item[among])
    asked, price = np.minimum(most, LEAN.annotators), None
    while True:
        votes = replace(crowd.votes(turn < asked[item]), score=np.full(labels, np.nan))
        reliability = measure_reliability(votes)
        odds = log_odds(votes, reliability)
        next_people = np.take_along_axis(queue, asked[:, None] + np.arange(LOOK_AHEAD), 1)
        values = answer_values(odds, most - asked, next_people, reliability)
        price = price or worth_asking(values)
        if not (in_doubt := values > price).any():
            return fixed, most.mean(), crowd.accuracy(odds.total > 0), asked.mean()
        asked += in_doubt


def replays(
    sets: Sequence[CrowdSet], labels: int, first_seed: int, constants: dict[str, Any]
) -> Float64Array:
    """By set, the mean of enough replays to decide this many labels. `constants` replace the usual."""
    with patch.dict(measure_reliability.__globals__, constants):
        return np.array(
            [
                np.mean([replay(each, first_seed + n) for n in range(ceil(labels / len(each.truth)))], axis=0)
                for each in sets
            ]
        )


def crowd_table(sets: Sequence[CrowdSet], found: Float64Array) -> None:
    found, rows = np.vstack([found, found.mean(axis=0)]), []
    for name, (accuracy, votes) in (("fixed five", found.T[:2]), ("lean", found.T[2:])):
        cells = (f"{right:.4f} ({each:.2f})" for right, each in zip(accuracy, votes, strict=True))
        rows.append([name, *cells, f"{votes[-1] / found[-1, 1]:.1%}"])
    print(table(["accuracy (votes a label)", *(each.name for each in sets), "mean", "votes"], rows))


def tune(sets: Sequence[CrowdSet]) -> None:
    """Choose the constants with each set held out in turn, and test them there on other seeds."""
    candidates = [_within_budget(sets, *shares) for shares in product((0.8, 0.9, 0.95), (0.5, 0.65, 0.8))]
    accuracy = np.array([replays(sets, _LABELS // 2, _TUNING_SEED, each)[:, 2] for each in candidates])
    for each, row in zip(candidates, accuracy, strict=True):
        print(
            each["_USUAL"][1, 0],
            each["_INDEPENDENCE"],
            each["_WORTH_ASKING"],
            row.round(4),
            f"{row.mean():.4f}",
        )
    chosen = (accuracy.sum(axis=1, keepdims=True) - accuracy).argmax(axis=0)
    print("The rows chosen without each set, from 0:", chosen)
    held_out = [replays([each], _LABELS, 0, candidates[row]) for each, row in zip(sets, chosen, strict=True)]
    crowd_table(sets, np.vstack(held_out))


def _within_budget(sets: Sequence[CrowdSet], first_guess: float, independence: float) -> dict[str, Any]:
    """Add the lowest price of an answer that keeps to the budget of votes. That takes no truth."""
    usual = measure_reliability.__globals__["_USUAL"].copy()
    usual[1] = first_guess, 1 - first_guess
    shares, low, high = {"_USUAL": usual, "_INDEPENDENCE": independence}, 0.01, 0.074
    while high - low > 0.0006:
        price = round((low + high) / 2, 4)
        _, fixed, _, lean = replays(sets, _LABELS // 25, _TUNING_SEED, shares | {"_WORTH_ASKING": price}).sum(
            0
        )
        low, high = (price, high) if lean > _BUDGET * fixed else (low, price)
    return shares | {"_WORTH_ASKING": high}


class Outcome(NamedTuple):
    seconds: float
    wrong: float
    """Labels for each 100 photos, over every concept, so those that nobody found count too."""
    accuracy: float
    """Among the labels that the model or an annotator ticked."""
    rounds: int = 1
    is_covered: bool = True
    rulings: float = 0
    """For each 100 photos."""


class SimulatedStudy:
    def __init__(
        self, scenes: Sequence[Scene], scores: Float64Array, names: list[str], team: list[Habits], seed: int
    ) -> None:
        self.scenes, self.scores = scenes, scores
        self.column = {name: at for at, name in enumerate(names)}
        self.people = list(range(len(team)))
        self.chance = random.Random(seed)
        self.team = self.chance.sample(team, len(team))
        self.cost: Counter[str] = Counter()
        self.said: dict[tuple[int, int], PhotoLabels] = {}
        self.held: list[tuple[int, int]] = []

    def paper(self) -> Outcome:
        for scene, person_id in product(self.scenes, self.people):
            self._confirm(scene, person_id)
        votes = votes_from_sheet(LabelSheet.of(each.row for each in self.said.values()))
        return self._outcome(reach_consensus(votes, quorum=PAPER.quorum, rulings=[]))

    def lean(self, first_photos: Sequence[int], *, in_rounds: bool) -> Outcome:
        """In each round, everyone does the work that they have.

        `first_photos` limits the photos a person in the first rounds, which hold no questions.
        """
        lottery = np.random.default_rng(self.chance.getrandbits(32)).random(self.scores.shape)
        passed: PassedOver = {"no_photos": [], "redone": []}
        questions: list[LabelQuestion] = []
        for rounds in count():
            most_photos = first_photos[rounds] if rounds < len(first_photos) else None
            if not (self._correct(passed, most_photos) or questions or most_photos):
                break
            self._answer(questions)
            votes = self._votes()
            labels = LeanLabels(votes, measure_team(votes), LEAN, self.people, lottery[self._cells(votes)])
            passed = pass_over(labels.reliability, self.people, LEAN.annotators)
            questions = [] if most_photos else labels.questions([], in_rounds=in_rounds)
        outcome, estimate = (
            self._outcome(labels.consensus),
            estimate_accuracy(*labels.audit(in_rounds=in_rounds)),
        )
        assert estimate
        return outcome._replace(rounds=rounds, is_covered=estimate.low <= outcome.accuracy <= estimate.high)

    def _votes(self) -> Votes:
        votes = votes_from_sheet(LabelSheet.of(each.row for each in self.said.values()), with_shown=True)
        return replace(votes, score=self.scores[self._cells(votes)])

    def _cells(self, votes: Votes) -> tuple[Ints, Ints]:
        return votes.image, np.array([self.column[name] for name in votes.concepts])[votes.concept]

    def _correct(self, passed: PassedOver, most_photos: int | None) -> bool:
        """Share the photos out, and have each person go through theirs. Says whether anyone had any."""
        done = {key for key, said in self.said.items() if said.confirmed and key[1] not in passed["redone"]}
        takers = [each for each in self.people if each not in passed["no_photos"]]
        needed = dict.fromkeys(range(len(self.scenes)), LEAN.annotators)
        self.held = sorted(share(needed, takers, held=self.held, done=done, mixed=True) - done)
        for person_id in takers:
            for image_id in [image_id for image_id, holder in self.held if holder == person_id][:most_photos]:
                self._confirm(self.scenes[image_id], person_id)
        return bool(self.held)

    def _answer(self, questions: Sequence[LabelQuestion]) -> None:
        for tiles in Counter((each.concept, each.person_id) for each in questions).values():
            self.cost.update(page=ceil(tiles / QUESTIONS_A_PAGE), tile=tiles)
        for concept, image_id, person_id in questions:
            present = answer(concept in self.scenes[image_id].truth, self.team[person_id], self.chance)
            self.cost["key"] += present
            before = self.said.get((image_id, person_id), PhotoLabels(image_id, person_id))
            self.said[image_id, person_id] = before.voting(concept, present=present)

    def _confirm(self, scene: Scene, person_id: int) -> None:
        said = simulate(scene, person_id, self.team[person_id], self.chance)
        self.said[scene.image_id, person_id], edits = said, said.yes ^ scene.proposed
        self.cost.update(photo=1, row=len(scene.shown), key=1 + len(edits), typed=len(edits - scene.shown))

    def _outcome(self, found: Consensus) -> Outcome:
        """A careful lead rules on every dispute."""
        votes, present = found.votes, found.present.copy()
        labels = zip(votes.image, votes.concept, strict=True)
        truth = np.array([votes.concepts[code] in self.scenes[image].truth for image, code in labels])
        present[found.disputed] = [answer(each, CAREFUL, self.chance) for each in truth[found.disputed]]
        self.cost["ruling"] = found.disputed.sum()
        missed = sum(len(each.truth) for each in self.scenes) - (present & truth).sum()
        seconds = sum(SECONDS[name] * count for name, count in self.cost.items())
        return Outcome(
            seconds / len(self.scenes),
            100 * (missed + (present & ~truth).sum()) / len(self.scenes),
            np.mean((present == truth)[votes.was_ticked]),
            rulings=100 * self.cost["ruling"] / len(self.scenes),
        )


WAYS: dict[str, Callable[[SimulatedStudy], Outcome]] = {
    "paper": SimulatedStudy.paper,
    "lean": lambda study: study.lean([PHOTOS_BETWEEN_REFRESHES] * 10, in_rounds=False),
    "lean, by packets": lambda study: study.lean([], in_rounds=True),
    "lean, by packets after a trial": lambda study: study.lean([_TRIAL_PHOTOS], in_rounds=True),
}


def study_table(names: list[str], scores: Float64Array, present: np.ndarray, runs: int) -> None:
    editor, scenes, rows = LabelEditor(Vocabulary.from_names(names)), [], []
    for number, (row, true) in enumerate(zip(scores.astype(np.float32), present, strict=True)):
        ticked, likely = editor.rows(PhotoLabels(number, 0), editor.suggest(row, row), _ROWS)
        scenes.append(
            Scene(number, set(compress(names, true)), frozenset(ticked), frozenset(ticked + likely))
        )
    seeds = range(_FIRST_STUDY_SEED, _FIRST_STUDY_SEED + runs)
    for name, team in TEAMS.items():
        outcomes = {
            way: [run(SimulatedStudy(scenes, scores, names, team, seed)) for seed in seeds]
            for way, run in WAYS.items()
        }
        paper = fmean(each.seconds for each in outcomes["paper"])
        for protocol, found in outcomes.items():
            seconds, wrong, accuracy, rounds, covered, rulings = np.mean(found, axis=0)
            figures = [
                f"{seconds:.1f} ({seconds / paper:.1%})",
                f"{accuracy:.4f}",
                f"{wrong:.1f} ± {np.std([each.wrong for each in found]) / runs**0.5:.1f}",
                f"{rulings:.0f}",
                f"{rounds:.2f}" if "packets" in protocol else "",
            ]
            rows.append([name, protocol, *figures, "" if protocol == "paper" else f"{covered:.0%}"])
    print(
        table(
            [
                "team",
                "protocol",
                "seconds a photo",
                "accuracy",
                "wrong",
                "rulings",
                "rounds",
                "interval covers",
            ],
            rows,
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["crowd", "tune", "study"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=100)
    options = parser.parse_args()
    if options.what == "study":
        truth, scored = read_true_labels(options.paths[0]), np.load(options.paths[1])
        files, concepts = [Path(path).name for path in scored["paths"]], list(scored["concepts"])
        rows = [files.index(file.name) for file in truth.photos]
        scores = scored["scores"][np.ix_(rows, list(map(concepts.index, truth.concepts)))]
        study_table(truth.concepts, scores.astype(np.float64), truth.present, options.runs)
    elif options.what == "tune":
        tune(crowd_sets(options.paths[0]))
    else:
        crowd_table(sets := crowd_sets(options.paths[0]), replays(sets, _LABELS, 0, {}))


if __name__ == "__main__":
    main()
