import numpy as np
import pytest

from summarizer_core import Summarizer
from summarizer_core.greedy import TieBreaker


@pytest.mark.parametrize("model", ["GCMI", "GCQ", "FL2MI"])
@pytest.mark.parametrize("seed", range(8))
def test_taking_many_picks_at_once_changes_nothing(model, seed, monkeypatch):
    random = np.random.default_rng(seed)
    features = (random.random((40, 6)) ** 4).round(1)[random.integers(40, size=60)]
    asked = {"model": model, "query": np.eye(6)[:2], "keep": [5], "exclude": range(50, 60)}
    k = random.integers(2, 61)
    at_once = Summarizer(features).summarize(k, **asked)
    monkeypatch.setattr(TieBreaker, "untied_best", lambda *arguments: [])
    assert at_once == Summarizer(features).summarize(k, **asked)
