import numpy as np
import pytest

from summarizer_core import MEASURES, Measure, Mixture, Objective, Summarizer, register
from support.measures import random_problem

PROBLEM = random_problem()
MIXTURE = Mixture(
    [
        Measure("FLCG", 2, nu=0.4),
        Measure("COM", 0.5, eta=0.3, psi="log1p"),
        Measure("COM", 0.1),
        Measure("PSC", concept_weights=range(9)),
    ],
    name="été",
)


def test_gains_are_reported_by_component():
    photos = Summarizer(PROBLEM.features)
    summary = photos.summarize(4, model=MIXTURE, **PROBLEM.task)
    assert list(summary.components) == ["FLCG", "COM", "COM 2", "PSC"]
    assert np.sum(list(summary.components.values()), axis=0) == pytest.approx(summary.gains)
    for measure, gains in zip(MIXTURE.components, summary.components.values(), strict=True):
        assert sum(gains) == pytest.approx(
            photos.value(summary.indices, model=Mixture([measure]), **PROBLEM.task)
        )


def test_eta_multiplies_a_mixtures_values_and_replaces_a_measures():
    photos = Summarizer(PROBLEM.features)

    def value(model, **parameters):
        return photos.value([1, 2], model=model, query=PROBLEM.query, **parameters)

    assert value(Mixture([Measure("COM", eta=0.25)]), eta=2) == value(Mixture([Measure("COM", eta=0.5)]))
    assert value(Measure("COM", eta=0.25), eta=2) == value(Measure("COM", eta=2))


def test_a_mixture_survives_its_file(tmp_path):
    MIXTURE.save(tmp_path / "mixture.json")
    assert Mixture.load(tmp_path / "mixture.json") == MIXTURE


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{}", '{"components": []}', '{"components": [{"name": "FL", "weight": -1}]}', '{"format": 2}'],
)
def test_a_file_that_is_no_mixture_is_refused(text):
    with pytest.raises(ValueError, match="not a mixture"):
        Mixture.from_json(text)


def test_a_new_measure_is_one_small_class(request):
    request.addfinalizer(lambda: MEASURES.pop("Peaks"))

    @register("Peaks")
    class Peaks(Objective):
        def value(self, items):
            return self.collection.features.take(items).max(axis=0).sum()

    photos = Summarizer([[0.9, 0, 0], [0.8, 0.7, 0], [0.7, 0.7, 0], [0, 0, 0.3]])
    summary = photos.summarize(2, model=Mixture.from_json(Mixture([Measure("Peaks", 2)]).to_json()))
    assert summary.indices == [1, 3]
    assert summary.gains == pytest.approx([3, 0.6])
