"""How good the labels are: agreement among people, and the model against their consensus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotator.batches import batches
from annotator.store import concepts, packets, people, photos, scores
from annotator.store.project import Project
from annotator.study.explore import features
from annotator.study.labels.agreement import agreement_with_others, alpha, alphas, habits, known, ratio
from annotator.study.labels.label_sheet import Ints
from annotator.study.labels.lean import Accuracy, estimate_accuracy
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.project.photos import Collection, Photo
from annotator.workflows.labels.consensus import Tally, tally
from summarizer_core import PRESENT


@dataclass(frozen=True)
class ConceptAgreement:
    name: str
    photos: int
    """The number of photos in which anyone proposed the concept."""
    present: int
    alpha: float | None
    precision: float | None
    recall: float | None


@dataclass(frozen=True)
class AnnotatorAgreement:
    name: str
    votes: int
    agreement: float | None
    photos: int = 0
    seconds: float | None = None
    unedited: float | None = None


@dataclass(frozen=True)
class Agreement:
    """The figures of the agreement page. One that the votes cannot give yet is None."""

    alpha: float | None
    precision: float | None
    recall: float | None
    concepts: list[ConceptAgreement]
    annotators: list[AnnotatorAgreement]
    accuracy: Accuracy | None = None
    """Of the whole project, from the lean protocol's audit."""


def measure_agreement(
    project: Project, collection: Collection | None = None, *, simulated: bool = False
) -> Agreement:
    current = tally(project, simulated=simulated)
    votes, vocabulary = current.consensus.votes, concepts.vocabulary(project)
    listed = photos.list_photos(project, collection)
    image_ids = [photo.id for photo in listed]
    pairs = np.isin(votes.image, image_ids) & current.proposed
    yeses, voters, codes = votes.yeses[pairs], votes.voters[pairs], votes.concept[pairs]
    count = len(votes.concepts)
    proposed, by_concept = np.bincount(codes, minlength=count), alphas(yeses, voters, codes, count)
    present = np.bincount(
        votes.concept[pairs & current.consensus.present & current.consensus.decided], None, count
    )
    hits, claimed, true = _model_against(current, project, vocabulary, listed)
    precision, recall = ratio(hits, claimed), ratio(hits, true)
    agreeing = agreement_with_others(votes, pairs)
    stated = votes.stated(current.sheet)
    cast = Counter(stated.person[np.isin(votes.image, image_ids)[stated.pair]].tolist())
    confirming = habits(current.sheet, np.isin(current.sheet.image, image_ids))
    return Agreement(
        alpha(yeses, voters),
        known(ratio(hits.sum(), claimed.sum())),
        known(ratio(hits.sum(), true.sum())),
        [
            ConceptAgreement(
                votes.concepts[code],
                int(proposed[code]),
                int(present[code]),
                *map(known, (by_concept[code], precision[column], recall[column])),
            )
            for code in np.argsort(-proposed, kind="stable")[: np.count_nonzero(proposed)]
            for column in [vocabulary.index(votes.concepts[code])]
        ],
        [
            AnnotatorAgreement(each.name, cast[each.id], agreeing.get(each.id), *confirming.get(each.id, ()))
            for each in people.everyone(project)
            if each.id in agreeing or each.id in confirming
        ],
        estimate_accuracy(*current.lean.audit(in_rounds=bool(packets.dispatches(project))))
        if current.lean
        else None,
    )


def _model_against(current: Tally, project: Project, vocabulary: Vocabulary, listed: Sequence[Photo]) -> Ints:
    """Count, for each concept's settled labels: true positives, predicted positives and real positives."""
    counts = np.zeros((3, len(vocabulary)), np.int64)
    judged = [photo for photo in listed if photo.id in current.settled]
    for step in batches(judged):
        if not (tables := scores.own_tables(project, step)):
            break
        names = {name for table in tables for name in table.run.concepts}
        knows = [concept.model_name in names for concept in vocabulary.concepts]
        scored = np.any([table.scored for table in tables], axis=0)
        # What people have not settled keeps this -1, and is counted neither way.
        unsettled = np.full((len(step), len(vocabulary)), -1, np.float16)
        settled = {row: current.settled[photo.id] for row, photo in enumerate(step)}
        truth = features.with_labels(unsettled, vocabulary, settled).astype(np.int8)
        counted = np.outer(scored, knows) & (truth >= 0)
        claims = counted & (features.model_scores(vocabulary, tables, len(step)) >= PRESENT)
        facts = counted & (truth > 0)
        counts += [each.sum(axis=0) for each in (claims & facts, claims, facts)]
    return counts
