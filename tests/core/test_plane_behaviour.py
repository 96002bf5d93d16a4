"""The behaviours that the first paper's section 3.4 describes."""

import numpy as np
import pytest

from summarizer_core.plane import OUTLIER, plane_set

PLANE = plane_set()


def summarize(model, k=10, **arguments):
    return PLANE.summarizer().summarize(k, model=model, **arguments)


def distances(summary, points):
    return np.linalg.norm(PLANE.points[summary.indices, None] - points, axis=2)


def picks_by_query(model, eta):
    return (distances(summarize(model, query=PLANE.queries, eta=eta), PLANE.queries) < 4.5).sum(axis=0)


def useful_picks(model, eta):
    return np.count_nonzero(summarize(model, query=PLANE.queries, eta=eta).gains)


def test_representative_measures_start_with_the_clusters():
    assert set(PLANE.clusters[summarize("FL", 4).indices]) == {0, 1, 2, 3}
    assert OUTLIER in PLANE.clusters[summarize("FL").indices]
    assert OUTLIER not in PLANE.clusters[summarize("GC", lam=2).indices]


@pytest.mark.parametrize("model", ["DisparitySum", "DisparityMin", "LogDet"])
def test_diverse_measures_take_every_outlier(model):
    assert list(PLANE.clusters[summarize(model, 7).indices]).count(OUTLIER) == 3


def test_facility_location_saturates_and_eta_delays_it():
    assert useful_picks("FL2MI", 0) == len(PLANE.queries)
    assert useful_picks("FL1MI", 0.5) < useful_picks("FL1MI", 1) < useful_picks("FL1MI", 3)
    assert useful_picks("COM", 0) == useful_picks("GCMI", 1) == 10


def test_eta_makes_the_summary_more_relevant():
    assert picks_by_query("FL1MI", 0.5).sum() < picks_by_query("FL1MI", 3).sum()
    assert picks_by_query("FL2MI", 0).sum() < picks_by_query("FL2MI", 0.2).sum() == 10


def test_fairness_to_the_outlying_query():
    assert picks_by_query("FL1MI", 1).min() >= 2
    assert picks_by_query("COM", 0).min() >= 3
    assert picks_by_query("COM", 10).min() < picks_by_query("COM", 0).min()
    assert picks_by_query("GCMI", 1).min() <= 1


@pytest.mark.parametrize("model", ["FLCG", "GCCG", "LogDetCG"])
def test_nu_pushes_the_summary_from_the_private_points(model):
    soft, hard = (
        distances(summarize(model, avoid=PLANE.private, nu=nu), PLANE.private).min() for nu in (0, 10)
    )
    assert hard > soft + 1


@pytest.mark.parametrize("model", ["FLCMI", "LogDetCMI"])
def test_a_joint_summary_gives_less_to_the_query_near_a_private_point(model):
    def near_first_query(nu):
        summary = summarize(model, 6, query=PLANE.queries, avoid=PLANE.private, nu=nu)
        return np.count_nonzero(distances(summary, PLANE.queries)[:, 0] < 4.5)

    assert near_first_query(10) < near_first_query(0)
