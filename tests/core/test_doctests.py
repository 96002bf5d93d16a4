"""The public names of the library document their arguments, with examples that run."""

import doctest
import importlib
import inspect
import pkgutil
from unittest.mock import patch

import pytest

import summarizer_core
from summarizer_core import MEASURES, Measure, Mixture, Summarizer, parameters_in_use, register, resolve_model
from summarizer_core.evaluation import evaluate
from summarizer_core.learning import Example, Recipe, train
from summarizer_core.metrics import v_rouge
from summarizer_core.sparse_selection import rank_rows, solve, solve_jointly
from summarizer_core.text import body_of, rouge, split_sentences, summarize_sentences

MODULES = [
    each.name
    for each in pkgutil.walk_packages(summarizer_core.__path__, "summarizer_core.")
    if ">>>" in inspect.getsource(importlib.import_module(each.name))
]
PUBLIC = [
    *(Summarizer, Summarizer.summarize, Summarizer.value, Summarizer.task, Measure, Mixture, register),
    *(resolve_model, parameters_in_use, Example, Recipe, train, evaluate, v_rouge),
    *(rank_rows, solve, solve_jointly, body_of, rouge, split_sentences, summarize_sentences),
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_run(name):
    with patch.dict(MEASURES):
        assert doctest.testmod(importlib.import_module(name)).failed == 0


@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__qualname__)
def test_every_argument_is_a_real_parameter_and_is_documented(public):
    described, _ = inspect.getdoc(public).split("Parameters\n")[1].split("Examples\n")
    listed = {
        name.strip("* ")
        for line in described.splitlines()
        if line[:1].strip()
        for name in line.split(":")[0].split(",")
    }
    assert set(inspect.signature(public).parameters) - {"self"} <= listed
