"""How reliable each person is, and so how sure each label is, without knowing the truth.

Every vote starts from a default: the model's tick, or no tick. A person *fixes* a wrong default with one
probability, and *spoils* a right one with another. Both are measured separately for labels that came ticked,
labels that came unticked, and direct answers. So leaving a tick alone is strong evidence from someone who
fixes most mistakes, and none from someone who only presses Enter.

This is Dawid–Skene, with the model's score as the prior where there is one. It stops after a few rounds:
left to converge, it drifts into calling true the hard cases that fool several people at once.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from annotator.study.labels.label_sheet import Flags, Float64Array, Ints
from annotator.study.labels.votes import Votes
from annotator.study.numerics import expit

_ROUNDS = 6
_USUAL = np.array([[0.6, 0.03], [0.9, 0.1], [0.6, 0.03]])
"""The probabilities of fixing and of spoiling before anyone has voted, by `Votes.offered` + 1."""
_UNTICKED, _DIRECT = 0, 1
# In votes: how far a person's rates are drawn towards the team's, and towards their own in other work.
_TEAM_PRIOR, _OWN_PRIOR = 1.0, 10.0
_UNINFORMED = np.array([0.0, 0.0, 1.0, 0.0])
_ADDED = 3
_SCORE_PRIOR = 5.0
_FAINTEST_LISTED, _FAINTEST_TICKED = 0.03, 0.3
_STRONGEST_VOTE = np.log(50)
"""In log-odds. The model's score counts for no more."""
_INDEPENDENCE = 0.65
"""People's mistakes go together on hard photos, so doubt takes only this share of the votes' log-odds."""
_WORTH_ASKING = 0.037
"""The mistakes that one more answer must be expected to mend. `benchmarks.lean tune` chooses both."""
_LEAST_SHARE_ASKED, _NEVER_WORTH_ASKING = 0.1, 0.008
"""The bar drops until this share of the labels is in doubt, but no lower than this."""
LOOK_AHEAD = 3
_SMALL_TEAM = 10
_FEWEST_MISTAKES_MET = 15
_INATTENTIVE = 0.3
"""Of the model's mistakes, someone who confirms without looking fixes less than this share."""
_FAR_BEHIND = 2 / 3
_BAD_LUCK = 1.0
"""Over the root of the mistakes met, this is over one standard error of what a person mends."""


class Reliability(TypedDict):
    """What `measure_reliability` finds, in a shape that can be stored as JSON."""

    people: list[int]
    rates: list[list[list[float]]]
    """The probabilities of fixing and spoiling, by person and `Votes.offered` + 1. The team's come last."""
    mistakes: list[list[float]]
    """By person: the wrong defaults that they met, those they fixed, and the right ones they spoiled."""
    prior: list[float]
    """Log-odds: without a score, the intercept and slope on a score's logit, and for an added concept."""


class LogOdds(NamedTuple):
    """That each pair's concept is present."""

    prior: Float64Array
    weights: Float64Array
    """What each vote adds."""
    total: Float64Array


def measure_reliability(votes: Votes) -> Reliability:
    people, person = np.unique(votes.person, return_inverse=True)
    voter, changed = person * len(_USUAL) + votes.offered + 1, votes.present != (votes.offered > 0)
    features, is_fitted = _features(votes)
    prior, rates = _UNINFORMED.copy(), np.tile(_USUAL, (len(people) + 1, 1, 1))
    # Where a concept is listed only if someone added it, every stray tick would pass for a find that the
    # others missed. So as many unlisted concepts as listed ones are counted, which everyone left unticked.
    unlisted, unlisted_pairs = np.zeros((len(people), len(_USUAL), 2)), 0
    if votes.score is None and not is_fitted.all():
        unlisted[:, _UNTICKED if votes.offered.any() else _DIRECT, 1] = np.bincount(person)
        unlisted_pairs, prior[_ADDED] = len(features), -2
    for _ in range(_ROUNDS):
        chances = expit(_prior(features, prior) + votes.count(_weights(rates, person, votes)))
        wrong = np.where(votes.offered > 0, 1 - chances[votes.pair], chances[votes.pair])
        met, made = (
            np.stack(
                [np.bincount(voter, each * part, unlisted[..., 0].size) for each in (wrong, 1 - wrong)], -1
            ).reshape(unlisted.shape)
            for part in (1, changed)
        )
        rates = _rates(met + unlisted, made.astype(float))
        prior = _calibrated(features[is_fitted], chances[is_fitted], prior)
        if unlisted_pairs:
            finds = chances[~is_fitted].sum()
            prior[_ADDED] = np.log((finds + 1) / ((~is_fitted).sum() - finds + unlisted_pairs))
    # People are judged on listed concepts alone, or one who adds what the others overlook would seem sloppy.
    judged, counts = is_fitted[votes.pair], (wrong, wrong * changed, (1 - wrong) * changed)
    mistakes = np.stack([np.bincount(person, each * judged, len(people)) for each in counts], -1)
    return {
        "people": people.tolist(),
        "rates": rates.round(3).tolist(),
        "mistakes": mistakes.round(1).tolist(),
        "prior": prior.round(2).tolist(),
    }


def log_odds(votes: Votes, reliability: Reliability) -> LogOdds:
    prior = _prior(_features(votes)[0], np.array(reliability["prior"]))
    weights = _weights(np.array(reliability["rates"]), _rows(reliability, votes.person), votes)
    return LogOdds(prior, weights, prior + votes.count(weights))


def answer_values(odds: LogOdds, more: Ints, next_people: Ints, reliability: Reliability) -> Float64Array:
    """For each pair, the mistakes that an answer is expected to mend, if up to `more` are asked for.

    `next_people` has the ids of those who would answer, in their order: a row for each pair, or one for all.
    """
    direct = np.array(reliability["rates"])[:, _DIRECT]
    chance = expit(odds.prior + _INDEPENDENCE * (odds.total - odds.prior))
    wrong, values = np.minimum(chance, 1 - chance), np.zeros(len(chance))
    # By the answers so far, pair and truth: the probability of both.
    outcomes = np.stack([chance, 1 - chance], -1)[None]
    for asked, person_ids in enumerate(next_people.T, 1):
        says_yes = direct[_rows(reliability, person_ids)]
        outcomes = np.concatenate([outcomes * says_yes, outcomes * (1 - says_yes)])
        still_wrong = np.minimum(outcomes[..., 0], outcomes[..., 1]).sum(axis=0)
        values = np.maximum(values, (asked <= more) * (wrong - still_wrong) / asked)
    return values


def worth_asking(first_values: Float64Array) -> float:
    """The value above which a label is in doubt, from the `answer_values` before any question.

    Where few labels are in doubt, there is time to ask about smaller doubts too.
    """
    if not len(first_values):
        return _WORTH_ASKING
    return round(
        float(np.quantile(first_values, 1 - _LEAST_SHARE_ASKED).clip(_NEVER_WORTH_ASKING, _WORTH_ASKING)), 3
    )


def answer_weights(reliability: Reliability, person_ids: Ints) -> Float64Array:
    """What each person's answer to a question is worth, in log-odds: the weaker of their yes and their no."""
    weights: Float64Array = _strengths(np.array(reliability["rates"])).min(axis=0)[:, _DIRECT]
    return weights[_rows(reliability, person_ids)]


def inattentive(reliability: Reliability) -> list[int]:
    """The ids of the people who confirm without looking."""
    return [each for each, (met, fixed, _) in _measured(reliability).items() if fixed < _INATTENTIVE * met]


def far_behind(reliability: Reliability, person_ids: Sequence[int], needed: int) -> list[int]:
    """Those of these people whose corrections clearly mend far less than those of the `needed` best do.

    What a person mends is the share of the model's mistakes that they fix, less what they spoil.
    """
    counts = {each: found for each, found in _measured(reliability).items() if each in person_ids}
    mended = {each: (fixed - spoiled) / met for each, (met, fixed, spoiled) in counts.items()}
    if len(mended) <= needed:
        return []
    bar = _FAR_BEHIND * max(0, sorted(mended.values())[-needed])
    behind = sorted(mended, key=mended.__getitem__)[:-needed]
    return sorted(each for each in behind if mended[each] + _BAD_LUCK / np.sqrt(counts[each][0]) < bar)


def _measured(reliability: Reliability) -> dict[int, list[float]]:
    """The `mistakes` of the people who have met enough to tell, by id."""
    counts = zip(reliability["people"], reliability["mistakes"], strict=True)
    return {person_id: each for person_id, each in counts if each[0] >= _FEWEST_MISTAKES_MET}


def _rows(reliability: Reliability, person_ids: Ints) -> Ints:
    """Someone who had not voted yet gets the team's row."""
    known = np.array(reliability["people"], np.int64)
    return np.where(np.isin(person_ids, known), np.searchsorted(known, person_ids), len(known))


def _rates(met: Float64Array, made: Float64Array) -> Float64Array:
    """From how often each person met a wrong or a right default, and how often they changed it."""
    team = (made.sum(axis=0) + 2 * _USUAL) / (met.sum(axis=0) + 2)
    met_elsewhere, made_elsewhere = (each.sum(axis=1, keepdims=True) - each for each in (met, made))
    borrowed = _OWN_PRIOR / (met_elsewhere + _OWN_PRIOR)
    own = (made + _TEAM_PRIOR * team + borrowed * made_elsewhere) / (
        met + _TEAM_PRIOR + borrowed * met_elsewhere
    )
    rates: Float64Array = np.concatenate([own, team[None]]).clip(0.005, 0.995)
    return rates


def _strengths(rates: Float64Array) -> Float64Array:
    """The log-likelihood ratios of leaving a default, and of changing it."""
    fixes, spoils = rates[..., 0], rates[..., 1]
    strengths: Float64Array = np.log([(1 - spoils) / (1 - fixes), fixes / spoils]).clip(0, _STRONGEST_VOTE)
    return strengths


def _weights(rates: Float64Array, row: Ints, votes: Votes) -> Float64Array:
    changed = votes.present != (votes.offered > 0)
    strength = _strengths(rates)[changed.astype(int), row, votes.offered + 1]
    weights: Float64Array = np.where(votes.present, strength, -strength)
    return weights


def _features(votes: Votes) -> tuple[Float64Array, Flags]:
    """A row for each pair, and the pairs on which the prior may be fitted.

    A pair that is listed only because someone added it has a prior of its own, whatever its score.
    """
    score = np.full(len(votes.image), np.nan) if votes.score is None else votes.score.clip(1e-3, 1 - 1e-3)
    added = votes.count((votes.offered < 0) & votes.present) > 0
    added &= (votes.count(votes.offered > 0) == 0) & ~(score >= _FAINTEST_LISTED)
    added |= _lacks_plain_noes(votes)
    # A tick that the person's own work suggested says more than the model's low score.
    score = np.where(votes.count(votes.offered > 0) > 0, np.maximum(score, _FAINTEST_TICKED), score)
    unscored = np.isnan(score) & ~added
    scored = ~(unscored | added)
    logit = np.where(scored, np.log(score / (1 - score)), 0)
    return np.stack([unscored, scored, logit, added], -1), ~added


def _lacks_plain_noes(votes: Votes) -> bool:
    """Whether a small team's file of votes lists only the pairs to which someone said yes.

    Unanimous noes are then far rarer than the numbers of pairs with one and two yeses imply.
    """
    shared = votes.voters > 1
    if votes.score is not None or votes.offered.any() or not shared.any():
        return False
    none, one, two = np.bincount(votes.yeses[shared], minlength=3)[:3]
    expected = one * one / (2 * two + 2)
    return bool(len(np.unique(votes.person)) <= _SMALL_TEAM and none < expected - np.sqrt(expected))


def _prior(features: Float64Array, prior: Float64Array) -> Float64Array:
    capped: Float64Array = np.minimum(features @ prior, _STRONGEST_VOTE)
    return capped


def _calibrated(features: Float64Array, chances: Float64Array, prior: Float64Array) -> Float64Array:
    """A few Newton steps of a logistic regression, drawn towards taking the scores as they are."""
    for _ in range(3):
        predicted = expit(features @ prior)
        slope = features.T @ (chances - predicted) - _SCORE_PRIOR * (prior - _UNINFORMED)
        curvature = (features.T * (predicted * (1 - predicted))) @ features + _SCORE_PRIOR * np.eye(
            len(prior)
        )
        prior = prior + np.linalg.solve(curvature, slope).clip(-1, 1)
    return prior
