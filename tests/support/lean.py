"""A lean study over the demo album, with simulated annotators."""

import random
from dataclasses import replace

import numpy as np

from annotator.store import labels, people, photos, settings, work
from annotator.study.labels.label_editing import LabelEditor
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.labels.simulation import Habits, Scene, answer, simulate
from annotator.study.project.people import LEAN, Role
from annotator.workflows.labels.assigning import assigned_photos
from annotator.workflows.labels.consensus import settled_labels
from annotator.workflows.labels.questions import QuestionSession
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.people import add_person, change_person

CAREFUL, LAZY, ENTER_ONLY = Habits(0.95, 0.005), Habits(0.1, 0.005), Habits(0, 0)
SLOPPY = Habits(0.6, 0.2)


class LeanStudy:
    """The truth is drawn from the model's scores."""

    def __init__(self, project, team):
        self.chance = random.Random(0)
        change_person(project, replace(people.everyone(project)[0], roles=frozenset([Role.LEAD])))
        settings.set_protocol(project, LEAN)
        self.team = [add_person(project, f"annotator {n + 1}", [Role.ANNOTATOR]) for n in range(len(team))]
        self.habits = {person.name: habits for person, habits in zip(self.team, team, strict=True)}
        data, self.scenes = CollectionData(project), {}
        editor = LabelEditor(data.vocabulary)
        for photo, row in zip(data.photos, data.model_scores.astype(np.float32), strict=True):
            suggestion = editor.suggest(row, row)
            ticked, likely = editor.rows(PhotoLabels(photo.id, 0), suggestion, 6)
            shown = frozenset(ticked + likely) - editor.implied(ticked + likely)
            truth = {name for name in sorted(shown) if self.chance.random() < 0.9 * suggestion.scores[name]}
            self.scenes[photo.id] = Scene(photo.id, truth, shown.intersection(ticked), shown)

    def correct(self, project, person, most=None):
        """Correct the person's next photos, and return their number."""
        [collection] = photos.all_collections(project)
        habits = self.habits[person.name]
        done = {
            each.image_id for each in labels.current_labels(project, person_id=person.id) if each.confirmed
        }
        entries = [
            labels.labels_entry(simulate(self.scenes[photo.id], person.id, habits, self.chance), photo)
            for photo in assigned_photos(project, person, collection)
            if photo.id not in done
        ][:most]
        work.append(project, entries)
        return len(entries)

    def answer(self, project, person):
        """Answer all the person's questions, and return their number."""
        session = QuestionSession(project, person, photos.all_collections(project)[0])
        count, habits = session.left, self.habits[person.name]
        while session.left:
            concept, asked = session.next_page()
            given = {
                each: answer(concept in self.scenes[each.id].truth, habits, self.chance) for each in asked
            }
            session.answer(concept, given, 1)()
        return count

    def mistakes(self, project):
        """The model's, and those among the settled labels."""
        settled = settled_labels(project)
        return (
            sum(len(each.proposed ^ each.truth) for each in self.scenes.values()),
            sum(
                len(settled[key].present ^ each.truth - settled[key].disputed)
                for key, each in self.scenes.items()
            ),
        )
