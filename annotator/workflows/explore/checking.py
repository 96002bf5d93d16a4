"""Private summaries for someone who answers a question about each pick, and not about every photo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from annotator.store import concepts
from annotator.store.project import Project
from annotator.study.explore.private_risk import (
    CHOICES_A_PICK,
    DROPPING_RISK,
    HIGH_RISK,
    Risks,
    choices,
    least_risky,
    risks,
)
from annotator.study.explore.request import SummaryRequest, is_phrase, private_concept
from annotator.study.labels.label_sheet import Flags
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.privacy import Barring
from annotator.study.project.people import Person
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.explore.explorer import Explorer, PhotoSummary
from annotator.workflows.project.unsaved_work import WorkWrite, answer_entry, store_answer

_POOR_SHARE = 0.1
"""This share of a collection, the lowest in quality, does not count among the choices for a pick."""


@dataclass(frozen=True, eq=False)
class ProposedSummary:
    result: PhotoSummary
    suspects: list[Photo] = field(default_factory=list)
    """Photos that would have been picked but for a suspicion that may be wrong, the least likely first."""
    open_terms: Mapping[Photo, tuple[str, ...]] = field(default_factory=dict)
    """The terms that nobody has answered, for each unchecked pick and suspect in the order of asking."""

    @property
    def is_short(self) -> bool:
        return len(self.result.photos) < self.result.request.k

    def note(self) -> str:
        """Where the check stands. Empty if nothing is private."""
        result = self.result
        if result.unchecked:
            return (
                f"Unchecked: {len(result.unchecked)} of {counted(len(result.photos), 'pick')} may show "
                "something private. Check them before you save or show the summary."
            )
        sentences = [result.barring.describe_checks(result.summary.indices)] if result.barring else []
        if self.suspects:
            count = counted(len(self.suspects), "more photo" if result.photos else "photo")
            sentences.append(f"{count} would be picked if the model's suspicion is wrong.")
        return " ".join(sentences).strip()


def propose(explorer: Explorer, request: SummaryRequest, held: Sequence[Photo] = ()) -> ProposedSummary:
    """Summarize from the photos least likely to show anything private.

    The result may have picks that nothing has cleared. It lists them as unchecked, and cannot be saved then.
    The `held` photos, which were picks before, stay unless an answer has made them likely to be private.
    """
    if not request.private:
        return ProposedSummary(explorer.summarize(request))
    data = explorer.collection_data
    request = request.resolved(data.vocabulary)
    barring = explorer.bar(request.private)
    risk = _risk_of_any(explorer, request, barring)

    def flags(photos: Sequence[Photo]) -> Flags:
        return np.isin(np.arange(len(risk)), [data.row_of.get(photo.id, -1) for photo in photos])

    def by_risk(photos: Sequence[Photo]) -> list[Photo]:
        return sorted(photos, key=lambda photo: risk[data.row_of[photo.id]])

    candidates = explorer.described & ~barring.labelled & ~flags((*request.ban, *request.seen))
    eligible = candidates & ~barring.suspected
    firm = flags(request.keep) | barring.checked
    staying = eligible & (firm | (risk < DROPPING_RISK))
    earlier = dict.fromkeys(data.row_of.get(photo.id) for photo in (*request.keep, *held))
    rows = [row for row in earlier if row is not None and staying[row]]
    first = sorted(rows, key=lambda row: not firm[row])[: request.k]
    keep = tuple(data.photos[row] for row in rows if row in first)
    kept = flags(keep)
    wanted = max(1, request.k - len(keep))
    # Blurred photos resemble no example and hide who is in them, so they would often be the only choices.
    quality = np.nan_to_num(data.signals.appeal)
    good = quality >= np.quantile(quality, _POOR_SHARE)
    # Copies and near-duplicates are picked once, so a pool that looks large enough may not be.
    while True:
        pool = kept | choices(risk, eligible & ~kept & good, wanted) | choices(risk, eligible & ~kept, wanted)
        result = explorer.summarize(replace(request, keep=keep), pool=pool)
        if len(result.photos) >= request.k or wanted >= eligible.sum():
            break
        wanted *= 2

    missing = request.k - len(result.photos)
    doubtful = least_risky(risk, candidates & ~pool, CHOICES_A_PICK * missing, up_to=HIGH_RISK)
    doubtful |= candidates & flags(request.keep) & ~pool
    if not missing:
        doubtful &= barring.suspected
    suspects = []
    if doubtful.any():
        unhindered = explorer.summarize(request, pool=pool | doubtful).photos
        suspects = by_risk([photo for photo in unhindered if doubtful[data.row_of[photo.id]]])
    open_terms = {
        photo: tuple(
            term
            for term, finding in zip(request.private, barring.findings, strict=True)
            if finding.needs_question[data.row_of[photo.id]]
        )
        for photo in (*by_risk(result.unchecked), *suspects)
    }
    return ProposedSummary(replace(result, request=request), suspects, open_terms)


def storing_answer(
    project: Project, person: Person, vocabulary: Vocabulary, photo: Photo, shows: Mapping[str, bool | None]
) -> WorkWrite:
    """Return the write that stores the person's vote on each of these private terms. None takes one back."""
    votes = {private_concept(term, vocabulary).name: present for term, present in shows.items()}
    answer = answer_entry(person.id, photo, votes, vocabulary.history)
    return WorkWrite([answer], partial(store_answer, project, answer))


def record_answer(project: Project, person: Person, photo: Photo, shows: Mapping[str, bool | None]) -> None:
    """Store such votes at once."""
    storing_answer(project, person, concepts.vocabulary(project), photo, shows)()


def add_person(project: Project, name: str) -> str:
    """Add a tag for a person, and return its name. "Rose" becomes "Rose (person)", since it is a concept."""
    vocabulary = concepts.vocabulary(project)
    if (taken := vocabulary.find(name)) and not taken.is_person:
        name = f"{name} (person)"
    return concepts.add_missing(project, {name: "person"})[name]


def _risk_of_any(explorer: Explorer, request: SummaryRequest, barring: Barring) -> Risks:
    features, safe = explorer.features(request), np.ones(len(barring.barred), np.float32)
    for term, finding in zip(request.private, barring.findings, strict=True):
        if is_phrase(term):
            score: Risks | None = features.scores(term)
        else:
            score = None if finding.concept.kind == "tag" else finding.score
        safe *= 1 - risks(finding, score, explorer.collection_data.model_embeddings)
    return 1 - safe
