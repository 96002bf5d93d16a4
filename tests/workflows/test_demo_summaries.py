"""What the default mixtures must do on the demo album."""

from itertools import pairwise, product

import pytest

from annotator.study.explore.request import SummaryRequest
from annotator.workflows.explore.explorer import Explorer
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.projects import open_project
from support.demo_truth import ANIMALS, FISH, WINDMILLS


@pytest.fixture(scope="module")
def picks(album_file):
    with open_project(str(album_file)) as project:
        explorer = Explorer(CollectionData(project))
        yield lambda **asked: {
            int(photo.path[6:9]) for photo in explorer.summarize(SummaryRequest(**asked)).photos
        }


def test_the_generic_summary_is_not_ruled_by_one_subject(picks):
    assert len(picks() & FISH) <= 2
    assert len(picks() & WINDMILLS) <= 2


def test_a_query_brings_its_subject_and_more_so_with_eta(picks):
    assert len(picks(query=("fish",)) & FISH) >= 3
    assert len(picks(query=("fish",), eta=5) & FISH) == 5


def test_a_query_of_two_is_fair_to_both(picks):
    both = picks(query=("fish", "windmill"))
    assert both & FISH
    assert both & WINDMILLS


@pytest.mark.parametrize(("k", "eta", "nu"), list(product([5, 100], [0, 5], [0, 5])))
def test_private_animals_never_appear_even_when_asked_for(picks, k, eta, nu):
    chosen = picks(k=k, query=("fish",), private=("animal",), eta=eta, nu=nu)
    assert not chosen & ANIMALS
    assert len(chosen) >= min(k, 20)


def test_nu_decides_whether_the_avoided_appears(picks):
    assert picks(k=20, avoid=("windmill",), nu=0) & WINDMILLS
    assert not picks(k=20, avoid=("windmill",), nu=5) & WINDMILLS


@pytest.mark.parametrize(
    ("parameter", "values", "asked"),
    [
        ("eta", (0, 0.2, 0.5, 1, 2, 5), {"query": ("fish",)}),
        ("nu", range(6), {"k": 20, "avoid": ("windmill",)}),
        ("lam", (0, 0.5, 1, 1.5, 2), {"k": 10}),
    ],
)
def test_a_slider_changes_the_summary_along_most_of_its_travel(picks, parameter, values, asked):
    summaries = [picks(**asked, **{parameter: value}) for value in values]
    assert sum(before != after for before, after in pairwise(summaries)) >= 3
