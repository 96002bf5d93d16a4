"""Teams and votes for tests."""

from dataclasses import replace

from annotator.store import concept_changes, labels, people, photos, settings, work
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.project.people import PAPER, Role
from annotator.workflows.project.people import add_person, change_person


def paper_team(project, annotators=5):
    """Turn a solo project into one by the paper's protocol, and return its annotators."""
    change_person(project, replace(people.everyone(project)[0], roles=frozenset([Role.LEAD])))
    settings.set_protocol(project, PAPER)
    return [add_person(project, f"annotator {n}", [Role.ANNOTATOR]) for n in range(1, annotators + 1)]


def confirm(project, person, photo, yes=(), *, shown=(), proposed=(), seconds=0.0):
    seen = frozenset([*yes, *shown, *proposed])
    said = PhotoLabels(
        photo.id, person.id, frozenset(yes), frozenset(), seen, frozenset(proposed), True, seconds
    )
    work.append(project, [labels.labels_entry(said, photo)])


def split_vote(project, team, photo, concepts, yeses):
    """Everyone confirms the photo with the concepts before them, and the first `yeses` tick them."""
    for place, person in enumerate(team):
        confirm(project, person, photo, concepts if place < yeses else (), shown=concepts)


def rule(project, photo, concept, present, lead=None):
    lead = lead or people.everyone(project)[0]
    names = concept_changes.history(project).stored_names(concept)
    work.append(project, [labels.ruling_entry(lead.id, photo, name, present=present) for name in names])


def first_photos(project, count):
    return photos.list_photos(project)[:count]
