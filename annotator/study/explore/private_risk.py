"""How likely each photo is to show something private. This only orders questions: it never clears a photo."""

import numpy as np
from numpy.typing import NDArray

from annotator.study.labels.label_sheet import Flags
from annotator.study.privacy import Finding

Risks = NDArray[np.float32]

LOW_RISK = 0.3
"""Photos up to this risk are all good enough to propose, so the summary's own model chooses among them."""
HIGH_RISK = 0.5
"""A photo above this risk would probably cost a key, so it is proposed only for want of a safer one."""
DROPPING_RISK = 0.62
"""A pick is dropped without a question if answers about its look-alikes raise its risk to this."""
CHOICES_A_PICK = 2
_SAFER_SHARE = 0.25
"""The safest share of the photos below `HIGH_RISK` is proposed too, which keeps the summary varied."""
_TAG_SHARE = 0.25
"""Before any answer, a tag is expected on this share of the photos."""
_NOISE = 0.15
_MOST_EXAMPLES = 200
"""Of each answer. More would slow every change of the summary, and hardly change the order."""


def risks(finding: Finding, score: Risks | None, embeddings: NDArray[np.float32] | None) -> Risks:
    """From 0 to 1: a model's `score`, raised near the photos that show the concept and lowered near others.

    A tag has no score.
    """
    yes, no = (_spread(np.flatnonzero(flags)) for flags in (finding.labelled, finding.checked))
    if score is None:
        score = np.full(len(finding.labelled), _TAG_SHARE, np.float32)
        if finding.concept.is_person and finding.score.any():
            score *= finding.score
    if embeddings is not None and len(yes):
        # Kernel ridge regression on what the score got wrong.
        answered = np.concatenate([yes, no])
        kernel = np.exp(_centred_cosines(embeddings, answered) - 1)
        errors = finding.labelled[answered] - score[answered]
        score = score + kernel @ np.linalg.solve(kernel[answered] + _NOISE * np.eye(len(answered)), errors)
    return np.where(finding.needs_question, score.clip(0, 1), 0).astype(np.float32)


def choices(risk: Risks, among: Flags, picks: int) -> Flags:
    """The photos of `among` from which the summary's model may choose this many picks."""
    passable = among & (risk < HIGH_RISK)
    count = max(CHOICES_A_PICK * picks, int(_SAFER_SHARE * passable.sum()))
    return least_risky(risk, passable, count, up_to=LOW_RISK) | least_risky(
        risk, among, picks, up_to=LOW_RISK
    )


def least_risky(risk: Risks, among: Flags, at_least: int, up_to: float) -> Flags:
    """The photos of `among` with a risk `up_to` a limit, and the next ones if those are too few."""
    ordered = np.sort(risk[among])[:at_least]
    chosen: Flags = among & (risk <= ordered.max(initial=up_to))
    return chosen


def _spread(rows: NDArray[np.intp]) -> NDArray[np.intp]:
    return rows[:: len(rows) // _MOST_EXAMPLES + 1]


def _centred_cosines(embeddings: NDArray[np.float32], rows: NDArray[np.intp]) -> NDArray[np.float32]:
    """Photos × `rows`. All photos of one event have high cosines, so their mean is taken out first."""
    mean = embeddings.mean(axis=0)
    chosen = embeddings[rows] - mean
    squares = np.einsum("ij,ij->i", embeddings, embeddings) - 2 * (embeddings @ mean) + mean @ mean
    lengths = np.sqrt(squares.clip(min=1e-6))
    cosines: NDArray[np.float32] = (embeddings @ chosen.T - chosen @ mean) / np.outer(lengths, lengths[rows])
    return cosines
