"""Quality and speed of the text summaries, on Opinosis.

    python -m benchmarks.documents quality|settings|speed|compressions|solver|scale FOLDER

FOLDER holds data.jsonl, a topic a line: {"id", "sentences", "references"}. The topics are those of
Ganesan, Zhai and Han, COLING 2010 (Apache-2.0; github.com/kavgan/opinosis-summarization).
`quality` and `speed` need `pip install sumy`, and `quality`, `compressions` and `scale` need the parser.
"""

import argparse
import json
import random
import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from benchmarks import sparse_solver
from benchmarks.timing import timed
from summarizer_core.text import Settings, rouge, summarize_sentences
from summarizer_core.text.sentences import tidy

WORDS = 25
SUMY = {
    "SumBasic": "sum_basic",
    "LexRank": "lex_rank",
    "TextRank": "text_rank",
    "Lsa": "lsa",
    "Luhn": "luhn",
}
GRIDS = {
    "coverage": {
        "pair_weight": (1, 2),
        "function_word_weight": (0.1, 0.3),
        "cost_exponent": (0.5, 0.75),
    },
    "SpOpt": {"fraction": (0.3, 0.45, 0.6)},
    "SpOpt-delta": {"dissimilarity": (0.0003, 0.001, 0.003)},
}

System = Callable[[list[str]], str]


def ours(sentences: list[str], **options: object) -> str:
    return summarize_sentences(sentences, WORDS, **options).text


def cut(ranked: list[str]) -> str:
    return " ".join(tidy(" ".join(ranked[:WORDS])).split()[:WORDS])


def fit(ranked: list[str]) -> str:
    words: list[str] = []
    for sentence in map(str.split, map(tidy, ranked)):
        words += sentence if len(words) + len(sentence) <= WORDS else []
    return " ".join(words)


def sumy(name: str, sentences: list[str]) -> list[str]:
    """The sentences, best first."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.utils import get_stop_words

    # The sentences are given, so sumy needs only a word tokenizer, and this one is faster than NLTK's.
    tokenizer = SimpleNamespace(to_words=re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*").findall)
    document = ObjectDocumentModel([Paragraph([Sentence(sentence, tokenizer) for sentence in sentences])])
    summarizer = getattr(import_module(f"sumy.summarizers.{SUMY[name]}"), f"{name}Summarizer")(
        Stemmer("english")
    )
    summarizer.stop_words = get_stop_words("english")
    ranked: list[str] = []

    def best_first(infos: list) -> list:
        ranked.extend(str(info.sentence) for info in infos)
        return infos

    summarizer(document, best_first)
    return ranked


def recalls(system: System, topics: list[dict]) -> np.ndarray:
    """Topics × (ROUGE-1, -2, -SU4 recall, ROUGE-1 F, words)."""
    rows = []
    for topic in topics:
        summary = system(topic["sentences"])
        assert len(summary.split()) <= WORDS
        scores = rouge(summary, topic["references"])
        percents = [100 * score.recall for score in scores.values()] + [100 * scores["ROUGE-1"].f]
        rows.append([*percents, len(summary.split())])
    return np.array(rows)


def table_row(name: str, scores: np.ndarray) -> str:
    margins = 1.96 * scores.std(axis=0, ddof=1) / np.sqrt(len(scores))
    cells = [f"{mean:.1f} ± {margin:.1f}" for mean, margin in zip(scores.mean(axis=0), margins, strict=True)]
    return f"| {name} | {' | '.join(cells[:-1])} | {scores[:, -1].mean():.1f} |"


def quality(topics: list[dict]) -> None:
    """Every system with its shipped settings, on the two thirds of the topics that did not choose them."""
    held_out = [topic for place, topic in enumerate(topics) if place % 3]
    rankers = {
        "lead": list,
        "random": lambda sentences: random.Random(0).sample(sentences, len(sentences)),
        **{f"sumy {name}": partial(sumy, name) for name in SUMY},
    }
    print("| system | ROUGE-1 | ROUGE-2 | ROUGE-SU4 | ROUGE-1 F | words |\n" + "| --- " * 6 + "|")
    for name, rank in rankers.items():
        # Baselines have no word budget, so each gets the better of two ways to fill one.
        ranked = [topic | {"sentences": rank(topic["sentences"])} for topic in held_out]
        best = max(recalls(cut, ranked), recalls(fit, ranked), key=lambda scores: scores[:, 0].mean())
        print(table_row(name, best), flush=True)
    variants = [
        *((name, False) for name in (*GRIDS, "FL", "GC", "LogDet")),
        *((name, True) for name in GRIDS),
    ]
    for name, compress in variants:
        scores = recalls(partial(ours, method=name, compress=compress), held_out)
        print(table_row(f"{name}, compressed" if compress else name, scores), flush=True)


def settings(topics: list[dict]) -> None:
    """Choose on each third of the topics by ROUGE-1 + 2 × ROUGE-2. The first third's choice is shipped."""
    thirds = np.arange(len(topics)) % 3
    for method, grid in GRIDS.items():
        choices = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        scores = np.array(
            [recalls(partial(ours, method=method, settings=Settings(**c)), topics) for c in choices]
        )
        merit = scores[..., 0] + 2 * scores[..., 1]
        print(method, "on the first third:", choices[merit[:, thirds == 0].mean(axis=1).argmax()])
        best = np.array([merit[:, thirds != third].mean(axis=1).argmax() for third in thirds])
        print(table_row(f"{method}, cross-validated", scores[best, np.arange(len(topics))]), flush=True)


def speed(topics: list[dict]) -> None:
    """From sentences to a summary, over all topics, once the imports are done."""
    systems: dict[str, Callable] = {f"sumy {name}": partial(sumy, name) for name in ("LexRank", "SumBasic")}
    systems |= {name: partial(ours, method=name) for name in GRIDS}
    texts, seconds = [topic["sentences"] for topic in topics], {}
    for name, system in systems.items():
        system(texts[0])
        seconds[name], _ = timed(partial(list, map(system, texts)))
        ratio = seconds["sumy LexRank"] / seconds[name]
        print(f"| {name} | {seconds[name]:.2f} s | {ratio:.1f}× |", flush=True)


def compressions(topics: list[dict]) -> None:
    """Thirty compressed sentences from summaries of 100 words, to read. Dropped words are in ⟦ ⟧."""
    picks = [
        pick
        for topic in topics
        for pick in summarize_sentences(topic["sentences"], 100, method="SpOpt", compress=True).picks
    ]
    changed = [pick for pick in picks if len(pick.pieces) > 1]
    kept = sum(len(pick.text.split()) for pick in picks)
    whole = sum(len("".join(piece.text for piece in pick.pieces).split()) for pick in picks)
    print(
        f"{len(changed)} of {len(picks)} sentences were shortened; {1 - kept / whole:.1%} of all words went."
    )
    for pick in random.Random(0).sample(changed, 30):
        print("".join(piece.text if piece.is_kept else f"⟦{piece.text}⟧" for piece in pick.pieces))
        print(f"  → {pick.text}")


def main() -> None:
    parts = {
        part.__name__: part
        for part in (quality, settings, speed, compressions, sparse_solver.solver, sparse_solver.scale)
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    lines = (arguments.folder / "data.jsonl").read_text(encoding="utf-8").splitlines()
    parts[arguments.part]([json.loads(line) for line in lines])


if __name__ == "__main__":
    main()
