import tracemalloc

import numpy as np
import pytest

from summarizer_core import Summarizer
from summarizer_core.measures import facility_location


def clustered(count):
    random = np.random.default_rng(0)
    return (random.random((25, 30)) ** 4)[random.integers(25, size=count)] * random.random((count, 30))


@pytest.mark.parametrize("model", ["FL", "FL1MI", "FLCG"])
def test_a_sample_keeps_the_objective_and_reports_exact_gains(model):
    features = clustered(2000)
    task = {"model": model, "query": np.eye(30)[0], "avoid": np.eye(30)[1]}
    photos = Summarizer(features, sample=700)
    summary, exact = photos.summarize(6, **task), Summarizer(features).summarize(6, **task)
    assert summary.sampled
    assert not exact.sampled
    assert "sample" in summary.notes[0]
    assert summary.value > 0.97 * exact.value
    assert summary.value == pytest.approx(photos.value(summary.indices, **task), rel=1e-5)


def test_the_size_of_a_tile_changes_nothing(monkeypatch):
    photos, task = Summarizer(clustered(200)), {"model": "FL1MI", "query": np.eye(30)[0]}
    whole = photos.summarize(6, **task)
    monkeypatch.setattr(facility_location, "WIDEST_TILE", 70)
    monkeypatch.setattr(facility_location, "CACHE_CELLS", 1000)
    assert photos.summarize(6, **task) == whole


def test_a_sample_does_not_miss_a_rare_query():
    features = np.pad(clustered(2000), ((0, 0), (0, 1)))
    features[[77, 1234], 30] = 1
    task = {"model": "FL1MI", "query": np.eye(31)[30]}
    sampled, exact = (Summarizer(features, sample=size).summarize(2, **task) for size in (50, 2000))
    assert sampled.value == pytest.approx(exact.value)


@pytest.mark.parametrize(
    ("model", "similarity", "sampled"),
    [("FL", "cosine", True), ("GC", "cosine", False), ("LogDet", "cosine", False), ("GC", "rbf", True)],
)
def test_a_large_collection_needs_no_square_matrix(model, similarity, sampled):
    features = clustered(20_000)
    tracemalloc.start()
    summary = Summarizer(features, similarity=similarity).summarize(3, model=model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert summary.sampled == sampled
    assert peak < 20_000**2 * 4 / 4
