"""The lead's review of labels: who said what about each, and the rulings of one sitting."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from annotator.store import concepts, people, photos
from annotator.store.labels import ruling_entry
from annotator.store.project import Project
from annotator.study.labels.consensus import State
from annotator.study.labels.label_editing import LabelEditor
from annotator.study.labels.label_sheet import Ints
from annotator.study.project.photo_names import loose_key
from annotator.study.project.photos import Collection, Photo
from annotator.workflows.labels import consensus
from annotator.workflows.project.unsaved_work import appending


class LabelFilter(Enum):
    SPLIT = "Split votes"
    DISPUTED = "Disputes only"
    RULED = "Ruled on"
    ALL = "All labels"


class LabelCase(NamedTuple):
    photo: Photo
    concept: str
    state: State
    present: bool
    confidence: float
    yes: list[str]
    no: list[str]
    never_shown: list[str]
    """Those who confirmed the photo without having the concept before them."""
    covers: set[str]
    """The concepts that had been merged into this one when the lead saw the label, and this one itself."""

    @property
    def outcome(self) -> str:
        side = "Present" if self.present else "Absent"
        return {
            State.TIED: "Tied",
            State.UNSEEN: "Not seen by all",
            State.DOUBTFUL: "In doubt",
            State.OPEN: "More votes to come",
            State.FOLLOWING: "Follows its child",
            State.SETTLED: f"{side}, {min(self.confidence, 0.99):.0%}",
            State.WAITING: "No quorum yet",
            State.RULED: f"Ruled {side.lower()}",
        }[self.state]

    @property
    def reason(self) -> str:
        return {
            State.TIED: "Evenly split, so it waits for you.",
            State.UNSEEN: "Others were never shown it, so it waits for you.",
            State.DOUBTFUL: "Still in doubt, with nobody left to ask.",
            State.OPEN: "More people will vote on it, but you may rule.",
            State.FOLLOWING: "Implied by another label, and settled with it.",
            State.SETTLED: f"{self.outcome} sure. That stands unless you rule.",
            State.WAITING: "Too few have voted, but you may rule.",
            State.RULED: f"{self.outcome}, whatever the votes.",
        }[self.state]


class LabelReview:
    """The labels of one collection, or of all. Making it reads the project; its methods do not."""

    def __init__(self, project: Project, collection: Collection | None, *, simulated: bool) -> None:
        team = people.everyone(project)
        current = consensus.tally(project, simulated=simulated)
        self.consensus, self.quorum = current.consensus, current.quorum
        self.method = consensus.project_method(project)
        self.has_simulated = any(person.simulated for person in team)
        vocabulary = concepts.vocabulary(project)
        self._editor, self._history = LabelEditor(vocabulary), vocabulary.history
        self._names = {person.id: person.name for person in team}
        self._photos = {photo.id: photo for photo in photos.list_photos(project, collection)}
        self._paths = {image_id: loose_key(photo.path) for image_id, photo in self._photos.items()}
        found, votes = self.consensus, self.consensus.votes
        self._by_pair = np.lexsort((votes.person, votes.pair))
        self._starts = np.concatenate([[0], np.cumsum(votes.voters)])
        ruled = found.state == State.RULED
        self._within = np.isin(votes.image, list(self._photos)) & (
            (votes.voters > 0) | ruled | found.disputed
        )
        self.disputes_elsewhere = int((found.disputed & ~self._within).sum())
        self._order = found.by_doubt()
        self._selections = {
            LabelFilter.SPLIT: found.disputed | ((votes.yeses > 0) & (votes.yeses < votes.voters) & ~ruled),
            LabelFilter.DISPUTED: found.disputed,
            LabelFilter.RULED: ruled,
            LabelFilter.ALL: self._within,
        }

    def pairs(self, selection: LabelFilter, search: str = "") -> Ints:
        """List the chosen labels, most doubtful first. `search` is part of a concept's or a photo's name."""
        votes, chosen = self.consensus.votes, self._within & self._selections[selection]
        if wanted := loose_key(search):
            codes = [code for code, name in enumerate(votes.concepts) if wanted in loose_key(name)]
            image_ids = [image_id for image_id, path in self._paths.items() if wanted in path]
            chosen &= np.isin(votes.concept, codes) | np.isin(votes.image, image_ids)
        return self._order.compress(chosen[self._order])

    def implied(self, pair: int, *, present: bool) -> list[int]:
        """Find the labels that a ruling also decides: "fish" implies "animal", and "no animal" "no fish"."""
        votes, above = self.consensus.votes, self._editor.ancestors
        name, image_id = votes.concepts[votes.concept[pair]], votes.image[pair]
        return [
            other
            for other in range(*np.searchsorted(votes.image, [image_id, image_id + 1]))
            for other_name in [votes.concepts[votes.concept[other]]]
            if (other_name in above(name) if present else name in above(other_name))
        ]

    def place_of(self, case: LabelCase, pairs: Ints) -> int | None:
        """Find the label's position in `pairs`. The label may come from an earlier review."""
        votes = self.consensus.votes
        places = np.flatnonzero(votes.image[pairs] == case.photo.id).tolist()
        return next((at for at in places if votes.concepts[votes.concept[pairs[at]]] == case.concept), None)

    def case(self, pair: int) -> LabelCase:
        found, votes = self.consensus, self.consensus.votes
        sides: tuple[list[str], list[str], list[str]] = ([], [], [])
        for vote in self._by_pair[self._starts[pair] : self._starts[pair + 1]]:
            side = 0 if votes.present[vote] else 1 if votes.aware[vote] else 2
            sides[side].append(self._names[votes.person[vote]])
        concept = votes.concepts[votes.concept[pair]]
        return LabelCase(
            self._photos[votes.image[pair]],
            concept,
            State(found.state[pair]),
            bool(found.present[pair]),
            float(found.confidence[pair]),
            *sides,
            self._history.stored_names(concept),
        )


class Rulings:
    def __init__(self, project: Project, lead_id: int) -> None:
        self._project, self._lead_id = project, lead_id
        self._recent: dict[tuple[int, str], bool | None] = {}
        self._reviewed: set[tuple[int, str]] = set()
        """The recent rulings that the review on its way will hold."""
        self._history: list[list[LabelCase]] = []

    @property
    def needs_review(self) -> bool:
        """Whether a ruling was taken back, so that the label's state must be computed from the votes."""
        return None in self._recent.values()

    def expect_review(self, *, all_stored: bool) -> None:
        self._reviewed = set(self._recent) if all_stored else set()

    def review_arrived(self) -> None:
        self._recent = {key: present for key, present in self._recent.items() if key not in self._reviewed}

    def applied_to(self, case: LabelCase) -> LabelCase:
        present = self._recent.get((case.photo.id, case.concept))
        return case if present is None else case._replace(state=State.RULED, present=present, confidence=1.0)

    def rule(self, review: LabelReview, answers: Mapping[int, bool | None]) -> Callable[[], None]:
        """Return the write that rules on these pairs and those that follow. None takes a ruling back."""
        following = {
            other: present
            for pair, present in answers.items()
            if present is not None
            for other in review.implied(pair, present=present)
        }
        ruled = {**answers, **following, **answers}
        self._history.append([self.applied_to(review.case(pair)) for pair in ruled])
        return self._storing(self._history[-1], ruled.values())

    def undo(self) -> tuple[Callable[[], None], LabelCase] | None:
        """Return the write that undoes the last ruling, and the label to show."""
        if not self._history:
            return None
        before = self._history.pop()
        answers = [case.present if case.state is State.RULED else None for case in before]
        return self._storing(before, answers), before[0]

    def _storing(self, cases: Sequence[LabelCase], answers: Iterable[bool | None]) -> Callable[[], None]:
        entries = []
        for case, present in zip(cases, answers, strict=True):
            self._recent[case.photo.id, case.concept] = present
            self._reviewed.discard((case.photo.id, case.concept))
            entries += [
                ruling_entry(self._lead_id, case.photo, name, present=present) for name in sorted(case.covers)
            ]
        return appending(self._project, entries)
