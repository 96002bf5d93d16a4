"""Which photos a private set bars. Every screen, command and export asks here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from annotator.study.labels.concept_table import covered_names
from annotator.study.labels.label_sheet import Flags, LabelSheet
from annotator.study.labels.photo_labels import Ruling, Sighting
from annotator.study.labels.scores import ScoreTable
from annotator.study.labels.vocabulary import Concept, Vocabulary
from annotator.study.project.photos import Photo
from annotator.study.suspicion import MEASURED_GROUPS, ConceptGroup, group_of, screen


@dataclass(frozen=True)
class Evidence:
    """The scores, labels and rulings of some photos. The tables' rows follow `photos`."""

    photos: Sequence[Photo]
    vocabulary: Vocabulary
    tables: Sequence[ScoreTable]
    labels: LabelSheet
    rulings: Sequence[Ruling]
    copies: Mapping[int, str] = field(default_factory=dict)
    """Hashes by image id, of copies that are not among `photos`. The labels and rulings cover them too."""
    near_duplicates: Callable[[], NDArray[np.intp]] | None = None
    """Returns a group number for each photo. That is costly, so it is called only when it matters."""
    before_edits: Sequence[Sighting] = ()
    """These labels are void, but a cropped or retouched photo probably still shows what they name."""

    @cached_property
    def model_names(self) -> dict[str, str]:
        """The `Concept.model_name` of each name that a vote or a ruling uses."""
        voted = {*self.labels.concepts, *(ruling.concept for ruling in self.rulings)}
        voted.update(each.concept for each in self.before_edits)
        found = ((name, self.vocabulary.voted_on(name)) for name in voted)
        return {name: concept.model_name for name, concept in found if concept}


@dataclass(frozen=True, eq=False)
class Finding:
    """What is known about one private concept, with a value for each photo."""

    concept: Concept
    labelled: Flags
    """A person saw it there."""
    checked: Flags
    """A person was asked about this very concept and said no, and nobody saw it."""
    suspected: Flags
    """A model suspects it, or it was seen in a near-duplicate or before an edit, and nobody has checked."""
    cleared: Flags
    """A model with a measured threshold does not suspect it, and nothing speaks against that."""
    score: NDArray[np.float32]
    """The highest score that any model gives it. For a person's tag, that is the score of `person`."""

    @property
    def barred(self) -> Flags:
        return ~(self.checked | self.cleared)

    @property
    def needs_question(self) -> Flags:
        """The photos that a person must look at before a summary with them is saved in the window."""
        return ~(self.checked | self.cleared) if self.concept.is_person else ~self.checked


@dataclass(frozen=True, eq=False)
class Barring:
    """The answer for a set of private concepts, with a flag for each photo."""

    findings: tuple[Finding, ...]
    barred: Flags
    labelled: Flags
    """Barred because a person saw a private concept."""
    suspected: Flags
    """Barred on a model's suspicion. The other barred photos are those that nothing could clear."""
    checked: Flags
    """No question is left to ask about it."""
    unscreened: tuple[str, ...]
    """The private concepts that bar some photos only because no model can screen for them."""

    def describe_checks(self, picks: Sequence[int]) -> str:
        """Say how far people have checked these rows."""
        rows = list(picks)
        if unchecked := int((~self.checked[rows]).sum()):
            return f"No person has checked {unchecked} of the picks, and models miss things."
        if not all(each.checked[rows].all() for each in self.findings):
            return "People have checked every pick but those in which no person was found."
        return "People have checked every pick." if rows else ""


def bar(evidence: Evidence, private: Sequence[Concept]) -> Barring:
    """Bar every photo that neither a person nor a measured model has cleared of each private concept."""
    findings = tuple((_find_person if each.is_person else _find)(evidence, each) for each in private)
    barred, labelled, suspected, questioned = np.zeros((4, len(evidence.photos)), bool)
    for each in findings:
        barred |= each.barred
        labelled |= each.labelled
        suspected |= each.suspected
        questioned |= each.needs_question
    unscreened = tuple(
        each.concept.name for each in findings if (each.barred & ~each.labelled & ~each.suspected).any()
    )
    return Barring(findings, barred, labelled, suspected, ~questioned, unscreened)


def can_be_screened(concept: Concept) -> bool:
    """Whether SigLIP 2 can clear any photo of the concept."""
    return concept.is_person or group_of(concept.model_name) in MEASURED_GROUPS


def _find(evidence: Evidence, concept: Concept) -> Finding:
    name = concept.model_name
    labelled = _seen(evidence, covered_names(name))
    checked = _denied(evidence, name) & ~labelled
    suspected, cleared = np.zeros((2, len(labelled)), bool)
    score = np.zeros(len(labelled), np.float32)
    for table in evidence.tables:
        screening = screen(table, name)
        suspected |= screening.suspected
        cleared |= screening.cleared
        score = np.maximum(score, screening.score)
    suspected |= _seen_before_edits(evidence, covered_names(name)) & ~labelled
    if evidence.near_duplicates and labelled.any():
        groups = evidence.near_duplicates()
        suspected |= np.isin(groups, groups[labelled]) & ~labelled
    if group_of(name) in {ConceptGroup.PERSON, ConceptGroup.WORN}:
        # Where a model missed a person whom someone saw, it cannot vouch for their face, age or clothes.
        anyone = covered_names("person")
        seen = _seen(evidence, anyone) | _seen_before_edits(evidence, anyone)
        for table in evidence.tables:
            suspected |= seen & screen(table, "person").cleared
    return Finding(concept, labelled, checked, suspected & ~checked, cleared & ~suspected & ~labelled, score)


def _find_person(evidence: Evidence, tag: Concept) -> Finding:
    """Apply the rule to a person's tag. No model knows faces, so only photos without people are cleared."""
    tagged = _find(evidence, tag)
    anyone = _find(evidence, Concept("person", "object", "person"))
    return replace(tagged, cleared=~(anyone.barred | tagged.labelled | tagged.suspected), score=anyone.score)


def _seen(evidence: Evidence, model_names: frozenset[str]) -> Flags:
    """The photos in which someone saw one of the concepts, unless the lead ruled otherwise."""
    names, sheet = _implying_names(evidence, model_names), evidence.labels
    overruled = {(ruling.image_id, ruling.concept) for ruling in evidence.rulings if not ruling.present}
    seen = {ruling.image_id for ruling in evidence.rulings if ruling.present and ruling.concept in names}
    seen.update(pair[0] for pair in sheet.pairs(sheet.yes, names) if pair not in overruled)
    # What someone saw in a photo is in every copy of it.
    contents = {photo.hash for photo in evidence.photos if photo.id in seen and photo.hash}
    contents.update(digest for image_id, digest in evidence.copies.items() if image_id in seen)
    return np.array([photo.id in seen or photo.hash in contents for photo in evidence.photos], bool)


def _seen_before_edits(evidence: Evidence, model_names: frozenset[str]) -> Flags:
    """The photos in whose earlier picture someone saw one of the concepts, and copies of that picture."""
    names = _implying_names(evidence, model_names)
    seen = [each for each in evidence.before_edits if each.concept in names]
    if not seen:
        return np.zeros(len(evidence.photos), bool)
    ids, hashes = {each.image_id for each in seen}, {each.hash for each in seen}
    return np.array([photo.id in ids or photo.hash in hashes for photo in evidence.photos], bool)


def _denied(evidence: Evidence, model_name: str) -> Flags:
    """The photos with a "no" to this very concept. Confirming a photo without it is not one."""
    names, sheet = _voted_names(evidence, frozenset({model_name})), evidence.labels
    denied = {each.image_id for each in evidence.rulings if not each.present and each.concept in names}
    denied.update(image_id for image_id, _ in sheet.pairs(sheet.no, names))
    return np.array([photo.id in denied for photo in evidence.photos], bool)


def _implying_names(evidence: Evidence, model_names: frozenset[str]) -> set[str]:
    """The names whose "yes" means that one of these concepts is there. Whoever is tagged is a person."""
    if "person" in model_names:
        known = (*evidence.vocabulary.concepts, *evidence.vocabulary.retired.values())
        model_names |= {each.model_name for each in known if each.is_person}
    return _voted_names(evidence, model_names)


def _voted_names(evidence: Evidence, model_names: frozenset[str]) -> set[str]:
    """The names under which people voted on these concepts, some of which may be aliases by now."""
    return {name for name, model_name in evidence.model_names.items() if model_name in model_names}
