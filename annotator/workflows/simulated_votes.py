"""The demo's simulated annotators, so that Overview and Consensus have something to show."""

import random

import numpy as np

from annotator.store import labels, people, work
from annotator.store.project import Project
from annotator.study.people import Role
from annotator.study.scores import PRESENT
from annotator.study.simulation import Habits, Scene, simulate
from annotator.workflows.knowledge import Knowledge

# Each with the share of the photos that they have finished.
_TEAM = (
    (Habits(0.95, 0.01), 1.0),
    (Habits(0.8, 0.03), 1.0),
    (Habits(0.7, 0.05), 0.9),
    (Habits(0.3, 0.01), 0.7),
)
_SHOWN = 6
_FAINTEST_SHOWN = 0.15


def add_simulated_annotators(project: Project) -> None:
    """They do not see the photos: the "truth" that they work towards is drawn from the model's scores."""
    knowledge, chance = Knowledge(project), random.Random(0)
    vocabulary, scenes = knowledge.vocabulary, []
    for photo, row in zip(knowledge.photos, knowledge.model_scores.astype(np.float32), strict=True):
        likely = {vocabulary.concepts[at]: row[at] for at in np.flatnonzero(row >= _FAINTEST_SHOWN)}
        implied = {
            parent for each in likely if likely[each] >= PRESENT for parent in vocabulary.ancestors(each)
        }
        shown = [each for each in sorted(likely, key=lambda each: -likely[each]) if each not in implied][
            :_SHOWN
        ]
        truth = {each.name for each in shown if chance.random() < likely[each]}
        proposed = frozenset(each.name for each in shown if likely[each] >= PRESENT)
        scenes.append((photo, Scene(photo.id, truth, proposed, frozenset(each.name for each in shown))))
    with project.transaction():
        for number, (habits, finished) in enumerate(_TEAM, 1):
            person = people.add(project, f"simulated annotator {number}", [Role.ANNOTATOR], simulated=True)
            entries = [
                labels.labels_entry(simulate(scene, person.id, habits, chance), photo)
                for photo, scene in scenes[: round(finished * len(scenes))]
            ]
            work.append(project, entries)
