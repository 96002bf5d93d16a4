"""The `solver` and `scale` parts of benchmarks.documents."""

import os
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import timed
from summarizer_core.sparse_selection import Solution, solve
from summarizer_core.text.reconstruction import sentence_problem
from summarizer_core.text.terms import Terms

FRACTION = 0.5
EXACT = """
import sys
from benchmarks.sparse_solver import solve_exactly
solve_exactly(open(sys.argv[1], encoding="utf-8").read().splitlines())
"""


def sentences_of(topics: list[dict], count: int) -> list[str]:
    """Whole topics in order. Past Opinosis's 7,086 sentences, halves of two from one topic are joined."""
    sentences = [sentence for topic in topics for sentence in topic["sentences"]][:count]
    rng = random.Random(0)
    while len(sentences) < count:
        first, second = (sentence.split() for sentence in rng.sample(rng.choice(topics)["sentences"], 2))
        sentences.append(" ".join(first[: len(first) // 2] + second[len(second) // 2 :]))
    return sentences


def solve_exactly(sentences: list[str]) -> None:
    rows = np.arange(len(sentences))
    problem = sentence_problem(Terms(sentences), rows, rows)
    solution = solve(problem, FRACTION * problem.first_pulls.max())
    assert solution.gap <= 1e-7 * solution.objective


def algorithm_1(gram: np.ndarray, penalty: float, rho: float, steps: int) -> list[tuple[float, float]]:
    """The paper's ADMM with only its dual repaired: the seconds so far and Z's objective, after each step."""
    started = time.perf_counter()
    inverse = np.linalg.inv(gram + rho * np.eye(len(gram)))
    constant = inverse @ gram
    z, u = np.zeros_like(gram), np.zeros_like(gram)
    history = []
    for _ in range(steps):
        x = np.maximum(constant + rho * (inverse @ (z - u)), 0)
        np.fill_diagonal(x, 0)
        z = x + u
        z *= 1 - penalty / np.maximum(rho * np.linalg.norm(z, axis=1, keepdims=True), penalty)
        u += x - z
        paused = time.perf_counter()
        rows = np.flatnonzero(z.any(axis=1))
        a = np.maximum(z[rows], 0)
        error = np.trace(gram) - 2 * np.vdot(gram[rows], a) + np.vdot(gram[np.ix_(rows, rows)], a @ a.T)
        history.append((paused - started, error / 2 + penalty * np.linalg.norm(a, axis=1).sum()))
        started += time.perf_counter() - paused  # watching the objective is not its work
    return history


def solver(topics: list[dict]) -> None:
    """At 1,000 sentences. Algorithm 1 is stopped in hindsight, as soon as it is within 1e-4 of its best."""
    terms, rows = Terms(sentences_of(topics, 1000)), np.arange(1000)
    penalty = FRACTION * sentence_problem(terms, rows, rows).first_pulls.max()

    def from_terms(method: str, tolerance: float) -> Solution:
        return solve(sentence_problem(terms, rows, rows), penalty, method=method, tolerance=tolerance)

    for method, tolerance in (("auto", 1e-3), ("auto", 1e-7), ("rows", 1e-7), ("admm", 1e-7)):
        seconds, solution = timed(partial(from_terms, method, tolerance), repeats=3)
        print(f"| {method}, gap {tolerance:g} | {seconds:.3f} s | {solution.objective:.4f} |")
    gram = (terms.tf_idf @ terms.tf_idf.T).toarray()
    for rho in (3, 10, 30):
        history = algorithm_1(gram, penalty, rho, steps=150)
        best = min(objective for _, objective in history)
        seconds = next(seconds for seconds, objective in history if objective <= best * (1 + 1e-4))
        print(f"| Algorithm 1, ρ = {rho} | {seconds:.2f} s | {best:.4f} |", flush=True)


def scale(topics: list[dict]) -> None:
    """Whole processes, start-up included, for a summary of 250 words."""
    with tempfile.TemporaryDirectory() as folder:
        for count in (1000, 10_000):
            file = Path(folder, "reviews.txt")
            file.write_text("\n".join(sentences_of(topics, count)), encoding="utf-8")
            text = [str(Path(sys.executable).with_name("pickset")), "text", str(file), "--words", "250"]
            commands = {"the solver on all n × n, to a gap of 1e-7": [sys.executable, "-c", EXACT, str(file)]}
            for options in (
                "",
                "--method SpOpt",
                "--method SpOpt-delta",
                "--query battery",
                "--method SpOpt --compress",
            ):
                commands[f"`pickset text {options}`"] = [*text, *options.split()]
            for name, command in commands.items():
                started = time.perf_counter()
                _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
                assert status == 0
                seconds = time.perf_counter() - started
                print(f"| {count} | {name} | {seconds:.1f} s | {usage.ru_maxrss / 1024:.0f} MB |", flush=True)
