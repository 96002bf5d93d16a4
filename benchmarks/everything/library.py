"""The calls of docs/library.md, on a project's scores."""

import importlib
from collections.abc import Callable
from pathlib import Path

from benchmarks.everything.figures import Figure, Figures
from benchmarks.everything.names import SCORES, TEXT
from benchmarks.timing import peak_megabytes, timed


def measure(kept: Path, scratch: Path) -> Figures:
    figures = {}

    def step(name: str, work: Callable[[], object]) -> None:
        figures[name] = Figure(timed(work)[0], peak_megabytes())

    step("`import summarizer_core`", lambda: importlib.import_module("summarizer_core"))
    import numpy as np

    from summarizer_core import Summarizer

    scores = np.load(kept / SCORES)
    concept = np.eye(scores.shape[1])
    common = np.argsort(-np.count_nonzero(scores[:1000] >= 0.5, axis=0))
    query, private = concept[common[1:3]], concept[common[:1]]
    seconds, photos = timed(lambda: Summarizer(scores))
    figures["`Summarizer(features)`, dense"] = Figure(seconds, peak_megabytes())
    step("the first summary", lambda: photos.summarize(5))
    step("a longer one", lambda: photos.summarize(20))
    step("a query", lambda: photos.summarize(5, query=query))
    step("a query and a private concept", lambda: photos.summarize(5, query=query, private=private))
    step("a new η", lambda: photos.summarize(5, query=query, private=private, eta=2))
    step("an update", lambda: photos.summarize(5, seen=range(10)))
    step("`value`", lambda: photos.value(range(5), query=query))
    from summarizer_core.text import split_sentences, summarize_sentences

    text = (kept / TEXT).read_text(encoding="utf-8")
    seconds, sentences = timed(lambda: [each.text for each in split_sentences(text)])
    figures["`split_sentences`"] = Figure(seconds, peak_megabytes())
    step("`summarize_sentences`", lambda: summarize_sentences(sentences, 100))
    return figures
