"""A project's votes, and the consensus that follows from them."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from annotator.store import concepts, labels, people, photos, scores, settings
from annotator.store import consensus as stored
from annotator.store.project import Project
from annotator.study.explore import features
from annotator.study.labels.consensus import DEFAULT_METHOD, Consensus, check_method, reach_consensus
from annotator.study.labels.label_editing import LabelEditor
from annotator.study.labels.label_sheet import Flags, Float64Array, LabelSheet
from annotator.study.labels.lean import LeanLabels, TeamReliability, lottery, measure_team
from annotator.study.labels.photo_labels import Settled
from annotator.study.labels.votes import Votes, votes_from_sheet
from annotator.study.project.people import Role
from annotator.workflows.derived import (
    ANNOTATORS,
    COUNTED_PEOPLE,
    PHOTOS,
    PROTOCOL,
    SCORES,
    VOTES,
    Derived,
    MemberTable,
)

_METHOD = "consensus_method"
_PHOTOS_A_BLOCK = 2000
_SOURCES = (*VOTES, *PHOTOS, *ANNOTATORS, *PROTOCOL, *SCORES, f"settings.{_METHOD}")


@dataclass(frozen=True, eq=False)
class Tally:
    """Everyone's labels at one moment, and their consensus."""

    sheet: LabelSheet
    consensus: Consensus
    quorum: int
    added: Container[str]
    """The concepts that were added to the vocabulary."""
    lean: LeanLabels | None
    """None under any other protocol."""

    @cached_property
    def complete(self) -> set[int]:
        """The ids of the photos that a quorum has confirmed."""
        image_ids, confirmations = np.unique(self.sheet.image[self.sheet.confirmed], return_counts=True)
        return set(image_ids[confirmations >= self.quorum].tolist())

    @cached_property
    def votes_by_person(self) -> Counter[int]:
        """How many votes each person gave, counted as in the votes export."""
        return Counter(self.consensus.votes.stated(self.sheet).person.tolist())

    @cached_property
    def proposed(self) -> Flags:
        """The pairs on which agreement is measured."""
        votes = self.consensus.votes
        # The lean protocol also lists what was only shown, on which everyone would agree.
        return votes.was_ticked | (votes.yeses > 0) if self.lean else votes.voters > 0

    @cached_property
    def settled(self) -> dict[int, Settled]:
        sheet, settled = self.sheet, self.consensus.settled(self.complete)
        # A confirmation denies an added concept only if the concept was shown.
        for image_id, name in sheet.pairs(sheet.shown, self.added, among=sheet.confirmed):
            if (each := settled.get(image_id)) and each.complete and name not in each.present | each.disputed:
                settled[image_id] = replace(each, absent=each.absent | {name})
        return settled


def project_method(project: Project) -> str:
    return str(settings.get(project, _METHOD, DEFAULT_METHOD))


def set_method(project: Project, method: str) -> None:
    settings.put(project, _METHOD, check_method(method))


def tally(project: Project, *, method: str | None = None, simulated: bool = False) -> Tally:
    """The consensus of the whole project, so that a person's reliability is measured on all their work."""
    simulated = simulated and any(person.simulated for person in people.everyone(project))
    if method and check_method(method) != project_method(project):
        return _tally(project, None, method, simulated=simulated)
    return (_tally_with_simulated if simulated else _real_tally)(project)


def collection_tally(project: Project, collection_id: int) -> Tally:
    """Says which of a collection's labels are settled or disputed, without reading other collections.

    For whether a settled label is present, use `tally`.
    """
    return _collection_tally(project, collection_id)


def real_labels(project: Project, collection_id: int | None) -> LabelSheet:
    """The labels of one collection, or of all, without the simulated people's."""
    simulated = [person.id for person in people.everyone(project) if person.simulated]
    return _all_labels(project, collection_id).without(simulated)


def settled_labels(project: Project, collection_id: int | None = None) -> dict[int, Settled]:
    """What real people have settled, by image id."""
    settled = all_settled_labels(project)
    wanted = settled.keys() if collection_id is None else photos.usable_ids(project, collection_id)
    return {image_id: each for image_id, each in settled.items() if image_id in wanted}


def _all_labels(project: Project, collection_id: int | None) -> LabelSheet:
    if collection_id is None:
        return LabelSheet.joined(list(label_sheet.everywhere(project).values()))
    return label_sheet(project, collection_id)


def _tally(project: Project, collection_id: int | None, method: str, *, simulated: bool) -> Tally:
    protocol, team, vocabulary = (
        settings.protocol(project),
        people.everyone(project),
        concepts.vocabulary(project),
    )
    sheet = (_all_labels if simulated else real_labels)(project, collection_id)
    rulings = labels.current_rulings(project, collection_id=collection_id)
    annotators = [person.id for person in team if person.takes_work(Role.ANNOTATOR)]
    ancestors = LabelEditor(vocabulary).ancestors
    votes, lean = votes_from_sheet(sheet, rulings, with_shown=protocol.is_lean), None
    if protocol.is_lean:
        score, drawn = _scores_and_lottery(project, collection_id, votes)
        votes = replace(votes, score=score)
        reliability = (collection_id and team_reliability(project)) or measure_team(votes)
        lean = LeanLabels(
            votes,
            reliability,
            protocol,
            annotators,
            drawn,
            rulings,
            ancestors,
            by_majority=collection_id is None and method == "majority",
            reinstated={person.id for person in team if person.reinstated},
        )
        reached = lean.consensus
    else:
        expected = votes.still_to_come(protocol.annotators, annotators)
        reached = reach_consensus(
            votes, method, quorum=protocol.quorum, rulings=rulings, expected=expected, ancestors=ancestors
        )
    return Tally(sheet, reached, protocol.quorum, frozenset(vocabulary.names[vocabulary.first_added :]), lean)


def _scores_and_lottery(
    project: Project, collection_id: int | None, votes: Votes
) -> tuple[Float64Array, Float64Array]:
    """For each pair, the model's score (NaN if it has none) and its number in the audit's lottery."""
    owner = next((each for each in photos.all_collections(project) if each.id == collection_id), None)
    voted = set(votes.image.tolist())
    listed = sorted(photo for photo in photos.list_photos(project, owner) if photo.id in voted)
    vocabulary = concepts.vocabulary(project)
    columns = np.array([vocabulary.index(name) for name in votes.concepts], np.int64)[votes.concept]
    rows = np.searchsorted([photo.id for photo in listed], votes.image)
    score = np.zeros(len(rows))
    for start in range(0, len(listed), _PHOTOS_A_BLOCK):
        block = listed[start : start + _PHOTOS_A_BLOCK]
        pairs = slice(*np.searchsorted(rows, [start, start + len(block)]))
        matrix = features.model_scores(vocabulary, scores.own_tables(project, block), len(block))
        score[pairs] = matrix[rows[pairs] - start, columns[pairs]]
    drawn = lottery([photo.hash or photo.path for photo in listed], rows, votes.concepts, votes.concept)
    return np.where(score > 0, score, np.nan), drawn


def _team_reliability(project: Project, _: int) -> TeamReliability | None:
    lean = _real_tally(project).lean if settings.protocol(project).is_lean else None
    return lean.reliability if lean and len(lean.votes.pair) else None


label_sheet = Derived(
    "label_sheet",
    lambda project, collection_id: labels.current_sheet(project, simulated=True, collection_id=collection_id),
    ("work.labels", *PHOTOS, *COUNTED_PEOPLE, "concepts"),
)
"""Everyone's labels in a collection, simulated people's included."""
_real_tally = Derived(
    "tally",
    lambda project, _: _tally(project, None, project_method(project), simulated=False),
    _SOURCES,
    per_collection=False,
)
_tally_with_simulated = Derived(
    "tally_with_simulated",
    lambda project, _: _tally(project, None, project_method(project), simulated=True),
    _SOURCES,
    per_collection=False,
)
all_settled_labels = Derived(
    "settled_labels",
    lambda project, _: _real_tally(project).settled,
    _SOURCES,
    per_collection=False,
    table=MemberTable(
        lambda project, _: stored.stored_labels(project),
        lambda project, _, settled: stored.store_labels(project, settled),
        in_packets=False,
    ),
)
# It rests on every collection's votes, and a few more hardly move it, so no reader waits for them.
team_reliability = Derived(
    "annotator_reliability",
    _team_reliability,
    (*PHOTOS, *ANNOTATORS, *PROTOCOL, *SCORES),
    lagging=("work.labels",),
    per_collection=False,
    as_json=True,
)
COLLECTION_SOURCES = (*VOTES, *PHOTOS, *ANNOTATORS, *PROTOCOL, *SCORES, team_reliability)
"""What `collection_tally` is computed from."""
_collection_tally = Derived(
    "collection_tally",
    lambda project, collection_id: _tally(project, collection_id, "majority", simulated=False),
    COLLECTION_SOURCES,
    latest_only=True,
)
