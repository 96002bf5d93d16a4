"""The calls of docs/library.md on a project's scores, and those of the Python interface."""

import importlib
import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.everything.figures import Figure, Figures
from benchmarks.everything.names import SCORES, TEAM_PROJECT, TEXT
from benchmarks.timing import peak_megabytes, timed


def _step(figures: Figures, name: str, work: Callable[[], Any]) -> Any:
    started = time.process_time()
    seconds, result = timed(work)
    figures[name] = Figure(seconds, time.process_time() - started, peak_megabytes())
    return result


def measure(kept: Path, scratch: Path) -> Figures:
    step = partial(_step, figures := {})
    step("`import summarizer_core`", lambda: importlib.import_module("summarizer_core"))
    import numpy as np

    from summarizer_core import Summarizer

    scores = np.load(kept / SCORES)
    concept = np.eye(scores.shape[1])
    common = np.argsort(-np.count_nonzero(scores[:1000] >= 0.5, axis=0))
    query, private = concept[common[1:3]], concept[common[:1]]
    photos = step("`Summarizer(features)`, dense", lambda: Summarizer(scores))
    step("the first summary", lambda: photos.summarize(5))
    step("a longer one", lambda: photos.summarize(20))
    step("a query", lambda: photos.summarize(5, query=query))
    step("a query and a private concept", lambda: photos.summarize(5, query=query, private=private))
    step("a new η", lambda: photos.summarize(5, query=query, private=private, eta=2))
    step("an update", lambda: photos.summarize(5, seen=range(10)))
    step("`value`", lambda: photos.value(range(5), query=query))
    random, count = np.random.default_rng(0), len(scores)
    signals = {
        "embeddings": random.standard_normal((count, 768), np.float32),
        "quality": random.random(count),
        "groups": np.arange(count) // 3,
        "times": np.sort(random.uniform(0, 1e6, count)),
    }
    step("a first summary with every signal", lambda: Summarizer(scores, **signals).summarize(5))
    from summarizer_core.text import split_sentences, summarize_sentences

    text = (kept / TEXT).read_text(encoding="utf-8")
    sentences = step("`split_sentences`", lambda: [each.text for each in split_sentences(text)])
    step("`summarize_sentences`", lambda: summarize_sentences(sentences, 100))
    return figures


def python_interface(kept: Path, scratch: Path) -> Figures:
    import annotator

    step, file = partial(_step, figures := {}), shutil.copy(kept / TEAM_PROJECT, scratch)
    with step("`annotator.open_project`", lambda: annotator.open_project(file)) as project:
        for name in "photos", "votes", "labels", "gold", "features", "summarize":
            step(f"`project.{name}`", getattr(project, name))
        result = step("a second summary, with a query", lambda: project.summarize(query=["fish"]))
        step("showing it in a notebook", result._repr_html_)
    return figures
