"""The lean protocol: which labels go to further people as questions, and how accurate the result is."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypedDict

import numpy as np

from annotator.study.labels.consensus import Ancestors, Consensus, State, concluded, majority_chances
from annotator.study.labels.label_sheet import Flags, Float64Array, Ints
from annotator.study.labels.photo_labels import Ruling
from annotator.study.labels.reliability import (
    LOOK_AHEAD,
    LogOdds,
    Reliability,
    answer_values,
    answer_weights,
    far_behind,
    inattentive,
    log_odds,
    measure_reliability,
    worth_asking,
)
from annotator.study.labels.votes import Votes
from annotator.study.numerics import expit
from annotator.study.project.people import Person, Protocol
from annotator.study.wording import counted

AUDIT_SHARE = 0.03
QUESTIONS_A_PAGE = 10
PHOTOS_BETWEEN_REFRESHES = 10
"""How often an annotator's window measures reliability again, so that photos move early."""
_NEWCOMER = -1
"""Nobody has this id, so it gets the team's usual reliability."""
_LEAST_EVIDENCE = math.log(2)
"""In log-odds, as are the next two."""
_TOO_CLOSE_TO_CALL = math.log(0.6 / 0.4)
_FAIRLY_SURE = math.log(0.9 / 0.1)
"""Below this, the lead stands in for the voters that the team lacks."""
_Z_95 = 1.96


class LabelQuestion(NamedTuple):
    """Asks one person whether one photo shows one concept."""

    concept: str
    image_id: int
    person_id: int


@dataclass(frozen=True)
class Accuracy:
    """The estimated share of right labels, among those that the model or an annotator ticked."""

    estimate: float
    low: float
    high: float
    labels: int
    """How many were asked again."""

    def __str__(self) -> str:
        return (
            f"{self.estimate:.1%} (95% interval {self.low:.1%} to {self.high:.1%}, "
            f"from {counted(self.labels, 'label')} asked again)"
        )


class TeamReliability(TypedDict):
    overall: Reliability
    """Decides the labels."""
    before_questions: Reliability
    """Decides which are in doubt. With the answers in it, each round would reopen a few other labels."""
    worth_asking: float
    """The mistakes that a question must be expected to mend."""


def measure_team(votes: Votes) -> TeamReliability:
    is_confirmation = votes.offered != 0
    first = votes.only(is_confirmation | (votes.count(is_confirmation) == 0)[votes.pair])
    measured, more = measure_reliability(first), np.array([LOOK_AHEAD])
    values = answer_values(log_odds(first, measured), more, _best_of(measured["people"], measured), measured)
    return {
        "overall": measure_reliability(votes),
        "before_questions": measured,
        "worth_asking": worth_asking(values[first.voters > 1]),
    }


def _best_of(person_ids: Sequence[int], reliability: Reliability) -> Ints:
    """The `next_people` if each further answer is as good as the best of these people's."""
    people = np.array([*person_ids, _NEWCOMER])
    return np.full((1, LOOK_AHEAD), people[answer_weights(reliability, people).argmax()])


def not_looking(reliability: TeamReliability) -> set[int]:
    """The ids of the people who confirm photos, or answer questions, without looking."""
    return {*inattentive(reliability["before_questions"]), *inattentive(reliability["overall"])}


class PassedOver(TypedDict):
    """People's ids."""

    no_photos: list[int]
    """The annotators who get no more photos, since others mend far more of the model's mistakes."""
    redone: list[int]
    """Those who confirmed without looking, so that someone else corrects their photos again."""


def pass_over(
    reliability: TeamReliability, annotators: Sequence[int], needed: int, reinstated: Container[int] = ()
) -> PassedOver:
    """At least the `needed` annotators always stay, and so do those whom the lead has `reinstated`."""
    measured = reliability["before_questions"]
    careless = [each for each in inattentive(measured) if each not in reinstated]
    attentive = [each for each in annotators if each not in careless]
    if len(attentive) < needed:
        return {"no_photos": [], "redone": []}
    behind = far_behind(measured, attentive, needed)
    staying = [each for each in attentive if each in reinstated or each not in behind]
    return {"no_photos": [each for each in annotators if each not in staying], "redone": careless}


class CarelessAnnotator(NamedTuple):
    """Someone who seems careless, with the evidence and what follows from it."""

    person: Person
    is_looking: bool
    """False if they fix hardly any mistakes. True if they only mend far less than the others."""
    gets_photos: bool
    gets_questions: bool
    met: float
    """The model's mistakes that they met. This and the next two are estimates."""
    fixed: float
    spoiled: float

    @property
    def why(self) -> str:
        fault = "Mends far less than the others" if self.is_looking else "Confirms without looking"
        return (
            f"{fault}: fixed {self.fixed:,.0f} of about {self.met:,.0f} mistakes of the model, "
            f"and spoiled {counted(round(self.spoiled), 'right label')}."
        )

    @property
    def outcome(self) -> str:
        if self.person.reinstated:
            return "reinstated"
        if self.gets_photos:
            return "gets no questions"
        return "gets no photos" if self.gets_questions else "gets no work"


def careless_annotators(
    reliability: TeamReliability, annotators: Sequence[Person], needed: int
) -> list[CarelessAnnotator]:
    """Those who are passed over, or would be if the lead had not reinstated them."""
    ids, reinstated = [each.id for each in annotators], {each.id for each in annotators if each.reinstated}
    no_photos = pass_over(reliability, ids, needed, reinstated)["no_photos"]
    no_questions = not_looking(reliability)
    behind = {*no_photos, *reinstated.intersection(pass_over(reliability, ids, needed)["no_photos"])}
    by_answers = no_questions.difference(inattentive(reliability["before_questions"]))
    found = []
    for person in annotators:
        is_looking = person.id not in no_questions
        if person.id in behind or not is_looking:
            measured = reliability["overall"] if person.id in by_answers else reliability["before_questions"]
            counts = measured["mistakes"][measured["people"].index(person.id)]
            gets = person.id not in no_photos, is_looking or person.reinstated
            found.append(CarelessAnnotator(person, is_looking, *gets, *counts))
    return found


@dataclass(frozen=True, eq=False)
class LeanLabels:
    """The votes of a collection, or of a project, under the lean protocol."""

    votes: Votes
    reliability: TeamReliability
    """Measured on the whole project."""
    protocol: Protocol
    annotators: Sequence[int]
    """The ids of those who can be given work."""
    lottery: Float64Array
    """For each pair, a random number from 0 to 1 that never changes."""
    rulings: Sequence[Ruling] = ()
    ancestors: Ancestors | None = None
    by_majority: bool = False
    """Whether the head count, and not reliability, says which side an uneven split settles on."""
    reinstated: Container[int] = ()
    """The ids of those who get work however careless they seem. Their votes still count as measured."""

    @cached_property
    def consensus(self) -> Consensus:
        state = np.full(len(self.lottery), State.SETTLED, np.int8)
        sureness = np.abs(self._odds.total)
        lacks_voters = (self._room == 0) & (self.votes.voters < self.protocol.most_voters)
        state[lacks_voters & (self._is_unchecked | (sureness < _FAIRLY_SURE))] = State.DOUBTFUL
        state[sureness < _TOO_CLOSE_TO_CALL] = State.DOUBTFUL
        state[self._is_in_doubt] = State.OPEN
        state[self.votes.voters < self.protocol.quorum] = State.WAITING
        chances, shares = expit(self._odds.total), majority_chances(self.votes)
        if self.by_majority:
            chances = np.where(shares == 0.5, chances, shares)
        return concluded(self.votes, chances, state, self.rulings, self.ancestors)

    def questions(self, held: Iterable[LabelQuestion], *, in_rounds: bool) -> list[LabelQuestion]:
        """The questions that are open now. One that is `held` stays with its person while it is needed.

        New ones go to the more reliable people who have not voted on the label: to someone whose page for the
        concept has room, or else to the least busy.
        """
        votes, wanted = self.votes, self._answers_wanted(in_rounds=in_rounds)
        weights = dict(zip(self._askable, self._answer_weights.tolist(), strict=True))
        voted, holders = defaultdict(set), defaultdict(list)
        asked = wanted[votes.pair] > 0
        for pair, person_id in zip(votes.pair[asked].tolist(), votes.person[asked].tolist(), strict=True):
            voted[pair].add(person_id)
        for concept, image_id, person_id in held:
            holders[concept, image_id].append(person_id)
        load = Counter(votes.person[votes.offered == 0].tolist())
        load.update(person_id for each in holders.values() for person_id in each)
        found, asked_about = [], Counter[tuple[str, int]]()
        for pair in np.flatnonzero(wanted).tolist():
            label = votes.concepts[votes.concept[pair]], int(votes.image[pair])
            free = [each for each in self._askable if each not in voted[pair]]
            reliable = max(map(weights.__getitem__, free)) / 2
            free.sort(
                key=lambda each: (
                    each not in holders[label],
                    weights[each] < reliable,
                    -(asked_about[label[0], each] % QUESTIONS_A_PAGE),
                    load[each],
                )
            )
            chosen = free[: wanted[pair]]
            asked_about.update((label[0], person_id) for person_id in chosen)
            load.update(set(chosen).difference(holders[label]))
            found += [LabelQuestion(*label, person_id) for person_id in chosen]
        return sorted(found)

    def audit(self, *, in_rounds: bool) -> tuple[int, float]:
        """The number of audited labels that have all their answers, and the expected mistakes among them.

        Each is decided again as if it had not been audited, and compared with what all its votes say.
        """
        votes, odds, found = self.votes, self._odds, self.consensus
        is_answer = votes.offered == 0
        finished = self._is_audited & found.decided & (self._room == 0) & (votes.count(is_answer) > 0)
        finished |= self._is_audited & (found.state == State.RULED)
        answers = np.flatnonzero(finished[votes.pair] & is_answer)
        # In the order in which they would have been asked: the most reliable person first.
        answers = answers[
            np.lexsort(
                (-answer_weights(self.reliability["overall"], votes.person[answers]), votes.pair[answers])
            )
        ]
        turn = np.arange(len(answers)) - np.searchsorted(votes.pair[answers], votes.pair[answers])
        counted = ~is_answer
        for step in range(turn.max(initial=-1) + 1):
            in_doubt = replace(self, votes=votes.only(counted))._is_in_doubt
            counted[answers[((turn == step) | in_rounds) & in_doubt[votes.pair[answers]]]] = True
        total = odds.prior + votes.count(odds.weights * counted)
        truth = np.where(found.state == State.RULED, found.present, expit(odds.total))
        return int(finished.sum()), float(np.abs((total > 0) - truth)[finished].sum())

    def _answers_wanted(self, *, in_rounds: bool) -> Ints:
        """One at a time for each open label, and all that an audited one can get.

        So that packets need only one round of questions, `in_rounds` asks everyone at once. It also asks
        about the wider concepts that wait for a narrower one, which may yet turn out wrong.
        """
        state = self.consensus.state
        asks_all = self._is_audited & (state != State.RULED)
        if in_rounds:
            asks_all |= np.isin(state, (State.OPEN, State.FOLLOWING))
        return np.where(asks_all, self._room, state == State.OPEN) * self._is_corrected

    @cached_property
    def _is_in_doubt(self) -> Flags:
        """Whether further answers, as good as the best annotator's, are worth asking for."""
        measured = self.reliability["before_questions"]
        values = answer_values(self._doubt_odds, self._room, _best_of(self._askable, measured), measured)
        return (values > self.reliability["worth_asking"]) | self._is_unchecked & (self._room > 0)

    @cached_property
    def _is_unchecked(self) -> Flags:
        """The ticks whose decision rests on the model's score, and hardly on people's votes."""
        odds = self._doubt_odds
        return self.votes.was_ticked & (np.sign(odds.total) * (odds.total - odds.prior) < _LEAST_EVIDENCE)

    @cached_property
    def _odds(self) -> LogOdds:
        return log_odds(self.votes, self.reliability["overall"])

    @cached_property
    def _doubt_odds(self) -> LogOdds:
        return log_odds(self.votes, self.reliability["before_questions"])

    @cached_property
    def _askable(self) -> list[int]:
        """Answers from someone who confirms without looking would cost time and settle nothing."""
        careless = not_looking(self.reliability)
        return [each for each in self.annotators if each in self.reinstated or each not in careless]

    @cached_property
    def _answer_weights(self) -> Float64Array:
        return answer_weights(self.reliability["overall"], np.array(self._askable, np.int64))

    @cached_property
    def _room(self) -> Ints:
        """How many more people can vote on each pair."""
        return self.votes.still_to_come(self.protocol.most_voters, self._askable)

    @cached_property
    def _is_corrected(self) -> Flags:
        """Whether everyone who corrects the pair's photo has done so. Questions wait for that."""
        votes, needed = self.votes, self.protocol.annotators
        redone = pass_over(self.reliability, self.annotators, needed, self.reinstated)["redone"]
        return votes.count((votes.offered != 0) & ~np.isin(votes.person, redone)) >= needed

    @cached_property
    def _is_audited(self) -> Flags:
        return self.votes.was_ticked & self._is_corrected & (self.lottery < AUDIT_SHARE)


def lottery(pictures: Sequence[str], picture: Ints, concepts: Sequence[str], concept: Ints) -> Float64Array:
    """For each pair, a number from 0 to 1 that looks random, and is the same in every copy of the project."""
    first, second = (
        np.frombuffer(
            b"".join(hashlib.blake2b(name.encode(), digest_size=8).digest() for name in names), "<u8"
        )
        | np.uint64(1)
        for names in (pictures, concepts)
    )
    return np.asarray(first[picture] * second[concept] / 2**64, np.float64)


def estimate_accuracy(audited: int, mistakes: float) -> Accuracy | None:
    """With Byar's interval, which suits counts as small as these. None until a label has been audited."""
    if not audited:
        return None

    def bound(count: float, side: int) -> float:
        factor = 1 - 1 / (9 * count) + side * _Z_95 / (3 * math.sqrt(count)) if count else 0
        return max(0.0, 1 - count * max(0.0, factor) ** 3 / audited)

    return Accuracy(1 - mistakes / audited, bound(mistakes + 1, 1), bound(mistakes, -1), audited)
