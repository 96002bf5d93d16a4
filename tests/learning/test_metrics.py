import numpy as np
import pytest
from scipy.sparse import csr_array

from summarizer_core.metrics import VRouge, v_rouge

LABELS = np.array([[1, 1, 0, 0], [1, 0, 0, 0], [0, 0.5, 0.9, 0], [0.4, 0, 0, 1], [0, 0, 0, 0]])


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_a_case_worked_by_hand(form):
    # Counts (2, 1, 0, 1) against (1, 2, 1, 0) and (1, 0, 0, 0) share 2 + 1.
    recall, precision = 3 / 5, 3 / (2 * 4)
    expected = (recall, precision, 2 * recall * precision / (recall + precision))
    assert v_rouge(form(LABELS), [0, 1, 3], [[0, 2], [1]]) == pytest.approx(expected)


def test_busy_photos_win_recall_but_not_f():
    labels = np.vstack([np.eye(6), np.ones((2, 6))])
    busy, faithful = v_rouge(labels, [6, 7], [[0, 1, 2]]), v_rouge(labels, [0, 1], [[0, 1, 2]])
    assert busy.recall > faithful.recall
    assert busy.f < faithful.f


def test_without_concepts_the_score_is_zero():
    assert (
        v_rouge(LABELS, [4], [[0]]) == v_rouge(LABELS, [], [[0]]) == v_rouge(LABELS, [0], [[4]]) == (0, 0, 0)
    )


def test_a_reference_can_be_held_out():
    assert VRouge(LABELS, [[0], [1], [2]]).score([0], without=0) == v_rouge(LABELS, [0], [[1], [2]])


def test_gains_are_the_differences_in_recall():
    metric = VRouge(np.random.default_rng(0).random((20, 9)), [[0, 1, 2], [3, 4, 5, 6]])
    expected = [metric.score([7, 8, item]).recall - metric.score([7, 8]).recall for item in range(20)]
    assert metric.recall_gains([7, 8]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("summary", "references", "named"),
    [([9], [[0]], "summary"), ([0], [], "references"), ([0], [[-1]], "references")],
)
def test_bad_arguments_are_named(summary, references, named):
    with pytest.raises(ValueError, match=named):
        v_rouge(LABELS, summary, references)
