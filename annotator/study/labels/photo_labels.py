"""What people say about the concepts in a photo. Concepts go by `Concept.name`."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from annotator.study.labels.concept_history import ConceptHistory
from annotator.study.labels.label_sheet import LabelRow


@dataclass(frozen=True, slots=True)
class PhotoLabels:
    """One person's labels of one photo."""

    image_id: int
    person_id: int
    yes: frozenset[str] = frozenset()
    no: frozenset[str] = frozenset()
    """The concepts that the person denied one by one. Only these count as checked for privacy."""
    shown: frozenset[str] = frozenset()
    """The concepts that were on the screen, ticked or not."""
    proposed: frozenset[str] = frozenset()
    """The concepts that were ticked before the person began."""
    confirmed: bool = False
    """The photo is finished: for the consensus, every concept outside `yes` is a "no"."""
    seconds: float = 0.0

    def voting(self, concept: str, *, present: bool | None) -> "PhotoLabels":
        """A copy with a vote on this concept alone. None removes the vote."""
        yes = self.yes | {concept} if present else self.yes - {concept}
        return replace(self, yes=yes, no=self.no | {concept} if present is False else self.no - {concept})

    @property
    def row(self) -> LabelRow:
        sets = self.yes, self.no, self.shown, self.proposed
        return self.image_id, self.person_id, *sets, self.confirmed, self.seconds

    @property
    def met(self) -> frozenset[str]:
        """The concepts that the person voted on, or had on the screen when confirming."""
        return self.yes | self.no | (self.shown | self.proposed if self.confirmed else frozenset())

    def to_store(self, history: ConceptHistory) -> "PhotoLabels":
        """Expand each "no" on a merged concept into a "no" on every concept that was merged into it."""
        return replace(self, no=frozenset(each for name in self.no for each in history.stored_names(name)))

    def under(self, history: ConceptHistory, before: ConceptHistory) -> "PhotoLabels":
        """Translate labels that were made under the concept history `before` into today's names."""
        no = self.to_store(before).no
        now = history.labels({"yes": self.yes, "no": no, "shown": self.shown, "proposed": self.proposed})
        yes, denied, shown, proposed = map(frozenset, now.values())
        return replace(self, yes=yes, no=denied, shown=shown, proposed=proposed)

    def over(self, imported: "PhotoLabels") -> "PhotoLabels":
        """Add the same person's imported votes, on the concepts outside `met`."""
        return replace(self, yes=self.yes | (imported.yes - self.met), no=self.no | (imported.no - self.met))


@dataclass(frozen=True, slots=True)
class Ruling:
    """The lead's decision on one label, which outranks the votes."""

    image_id: int
    concept: str
    present: bool


@dataclass(frozen=True, slots=True)
class Settled:
    """The labels of one photo on which people have agreed."""

    present: frozenset[str]
    absent: frozenset[str]
    complete: bool
    """Every other concept is absent too, unless it was added later. For the rest, model scores stand."""
    disputed: frozenset[str] = frozenset()
    """Waiting for a ruling, so the model's scores stand for these even in a complete photo."""


class Sighting(NamedTuple):
    """A concept that someone saw in a picture which the photo no longer holds."""

    image_id: int
    hash: str
    concept: str
