"""The share of five picks that show the query, and how varied those picks are."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from annotator.study.explore.request import SummaryRequest
from annotator.workflows.explore.explorer import Explorer
from benchmarks.summaries.projects import Sets, picked_rows, variety
from summarizer_core import Mixture, Summarizer

K = 5
COMMON = 10
"""A COCO concept is common when this many of the photos show it."""
WORDNET_RANGES = {
    "bird": [(1514668, 1860187), (2002556, 2058221)],
    "dog": [(2085620, 2113978)],
    "fish": [(1440764, 1498041), (2514041, 2655020)],
    "insect": [(2165105, 2281787)],
    "snake": [(1728572, 1756291)],
    "monkey": [(2480495, 2500267)],
}
PHRASES = {
    "Compile photos": "cakes, balloons and festive decorations",
    "Select photos": "people greeting each other with handshakes and hugs",
    "Choose photos": "children at a community event",
    "Capture scenic": "a scenic view of the lake",
    "Display character": "meeting a costumed character",
    "Showcase themed": "themed decorations in the park",
}
"""AlbumBench's requests, by their first words, shortened to phrases."""

Case = tuple[Explorer, str, np.ndarray]
"""A collection, a query, and which photos truly show it."""
Result = tuple[float, ...]
"""The share that show the query for the default, the earlier default and the top k, then their variety."""


def single_subjects(sets: Sets) -> Iterator[Case]:
    for _, explorer in sets.explorers("imagenet"):
        synsets = np.array([int(photo.path[1:9]) for photo in explorer.collection_data.photos])
        for name, ranges in WORDNET_RANGES.items():
            yield (
                explorer,
                name,
                np.any([(low <= synsets) & (synsets <= high) for low, high in ranges], axis=0),
            )


def common_concepts(sets: Sets) -> Iterator[Case]:
    showing = defaultdict(set)
    for row in _read(sets.data / "coco" / "truth.csv"):
        showing[row["concept"]].add(row["image"])
    for _, explorer in sets.explorers("coco"):
        for name, images in showing.items():
            if len(images) >= COMMON and explorer.collection_data.vocabulary.find(name):
                yield explorer, name, _among(explorer, images)


def album_phrases(sets: Sets) -> Iterator[Case]:
    fitting = defaultdict(set)
    for row in _read(sets.data / "albums" / "ratings.csv"):
        if int(row["rating"]) >= 2:
            fitting[row["album"], PHRASES[" ".join(row["request"].split()[:2])]].add(row["image"])
    for name, explorer in sets.explorers("albums"):
        for (album, phrase), images in fitting.items():
            if album == name:
                yield explorer, f'"{phrase}"', _among(explorer, images)


def scored(sets: Sets, case: Case) -> Result:
    explorer, query, truth = case
    request = SummaryRequest(K, query=(query,)).resolved(explorer.collection_data.vocabulary)
    scores = explorer.features(request).scores(request.query[0])
    summaries = (
        picked_rows(explorer, request),
        picked_rows(explorer, sets.earlier_default(request)),
        np.argsort(-scores, kind="stable")[:K].tolist(),
    )
    return _result(explorer.collection_data.model_embeddings, truth, summaries)


def signed_embeddings(sets: Sets) -> Iterator[Result]:
    """In the library, with nothing but SigLIP 2's embeddings, and each subject's mean as the query."""
    for explorer, _, truth in single_subjects(sets):
        labelled = explorer.described
        yield _cluster_result(sets, explorer.collection_data.model_embeddings[labelled], truth[labelled])


def synthetic_clusters(sets: Sets) -> Iterator[Result]:
    random = np.random.default_rng(0)
    for width, clusters, noise, offset in (
        (16, 20, 0.4, 0),
        (64, 20, 1, 0),
        (64, 8, 1, 2),
        (512, 50, 1.5, 1),
    ):
        cluster_of = random.integers(clusters, size=1000)
        points = random.normal(size=(clusters, width))[cluster_of] + offset * random.normal(size=width)
        points += noise * random.normal(size=points.shape)
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        for cluster in range(5):
            yield _cluster_result(sets, points, cluster_of == cluster)


def _cluster_result(sets: Sets, points: np.ndarray, truth: np.ndarray) -> Result:
    items, centre = Summarizer(points), points[truth].mean(axis=0)
    earlier = Mixture.load(sets.earlier_default(SummaryRequest(query=("any",))).model)
    summaries = (
        items.summarize(K, query=centre).indices,
        items.summarize(K, query=centre, model=earlier).indices,
        np.argsort(-points @ centre)[:K].tolist(),
    )
    return _result(points, truth, summaries)


def _result(embeddings: np.ndarray, truth: np.ndarray, summaries: tuple[list[int], ...]) -> Result:
    return (*(truth[rows].mean() for rows in summaries), *(variety(embeddings, rows) for rows in summaries))


def _among(explorer: Explorer, images: set[str]) -> np.ndarray:
    return np.array([photo.path in images for photo in explorer.collection_data.photos])


def _read(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines))
