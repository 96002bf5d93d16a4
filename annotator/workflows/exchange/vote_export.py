"""Writing a project's votes and labels. Simulated and withdrawn people are left out of both."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from annotator.exchange.labels import LabelTable
from annotator.exchange.tables import write_rows
from annotator.exchange.votes import ImageName, write_votes
from annotator.progress import Progress, silent
from annotator.store import people, photos
from annotator.store.project import Project
from annotator.study.wording import counted
from annotator.workflows.exchange.pseudonyms import Pseudonyms
from annotator.workflows.labels.consensus import tally
from annotator.workflows.project.collection_data import CollectionData


def export_votes(
    project: Project, file: Path, progress: Progress = silent, names: Pseudonyms | None = None
) -> list[str]:
    """Write the votes as CSV, and return notices for the user."""
    progress("Exporting votes", 0, 0)
    rows = _vote_rows(project, names or Pseudonyms(project, real_names=True))
    write_votes(file, rows, collections=len(photos.all_collections(project)) > 1)
    return left_out(project) + ([] if rows else ["Nobody has voted yet, so there are no rows."])


def vote_records(project: Project) -> list[dict[str, Any]]:
    """The rows of the votes export, keyed by its columns."""
    return [
        {"image": image.path, "annotator": person, "concept": concept, "present": int(present)}
        | ({"collection": image.collection} if image.collection else {})
        for image, person, concept, present in _vote_rows(project, Pseudonyms(project, real_names=True))
    ]


def _vote_rows(project: Project, names: Pseudonyms) -> list[tuple[ImageName, str, str, bool]]:
    # An imported "no" clears a photo, so only those are written that the privacy rule counts here too.
    votes = tally(project).consensus.votes.stated(CollectionData(project).human_evidence.labels)
    images, concepts = _image_names(project), names.concepts(votes.concepts)
    order = np.lexsort((votes.pair, votes.person, votes.image[votes.pair]))
    columns = (votes.image[votes.pair], votes.person, votes.concept[votes.pair], votes.present)
    return [
        (images[image_id], names.people[person_id], concepts[code], present)
        for image_id, person_id, code, present in zip(
            *(each[order].tolist() for each in columns), strict=True
        )
    ]


def export_labels(
    project: Project, file: Path, progress: Progress = silent, names: Pseudonyms | None = None
) -> list[str]:
    """Write the consensus as CSV, and return notices for the user."""
    progress("Exporting labels", 0, 0)
    found = tally(project).consensus
    if names:
        found = replace(found, votes=replace(found.votes, concepts=names.concepts(found.votes.concepts)))
    table = LabelTable(found, _image_names(project))
    write_rows(file, table.header, table.rows())
    return left_out(project) + table.notices()


def project_labels(project: Project, method: str | None = None) -> LabelTable:
    found = tally(project, method=method)
    table = LabelTable(found.consensus, _image_names(project))
    table.vote_count, table.compared = found.votes_by_person.total(), found.proposed
    return table


def left_out(project: Project) -> list[str]:
    simulated = sum(person.simulated for person in people.everyone(project))
    return [f"The work of {counted(simulated, 'simulated person', 'simulated people')} is left out."] * bool(
        simulated
    )


def _image_names(project: Project) -> dict[int, ImageName]:
    several = len(photos.all_collections(project)) > 1
    return {
        photo.id: ImageName(photo.path, photo.collection.name if several else "")
        for photo in photos.list_photos(project)
    }
