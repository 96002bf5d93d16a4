"""A project of several collections whose gold was made by known mixtures."""

import shutil

import numpy as np

from annotator.exchange.gold import GoldLine
from annotator.labellers import demo_album
from annotator.store import opening, photos
from annotator.workflows.demo import demo
from annotator.workflows.explore.collection_features import CollectionFeatures
from annotator.workflows.gold.importing import import_lines
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.projects import creating_project
from summarizer_core import mode_of
from support.simulated_albums import KNOWN

TASKS = (
    ((), ()),
    (("fish",), ()),
    (("windmill", "castle"), ()),
    ((), ("fish",)),
    (("windmill",), ("fish",)),
)


def split_album(folder, collections=3):
    """The demo album dealt out to several collections, with its model scores."""
    roots = [folder / f"part {number + 1}" for number in range(collections)]
    for root in roots:
        root.mkdir()
    for place, source in enumerate(sorted(demo_album.photo_folder().iterdir())):
        shutil.copy(source, roots[place % collections])
    with creating_project(folder / "parts.pickset", roots) as project:
        demo.add_shipped_scores(project)
    return opening.open_file(folder / "parts.pickset")


def add_gold(project, tasks=TASKS, summaries=3, verdict=True):
    """Each summary is the known mixture's, made with a fifth of the photos hidden."""
    random, lines = np.random.default_rng(0), []
    verdicts = {} if verdict is None else {"simulated verifier 1": verdict}
    for collection in photos.all_collections(project):
        collection_data = CollectionData(project, collection)
        features, size = (
            CollectionFeatures(collection_data, model_scores_only=True),
            len(collection_data.photos),
        )
        for query, private in tasks:
            for number in range(summaries):
                picks = features.summarizer.summarize(
                    5,
                    model=KNOWN[mode_of(query=bool(query), conditioning=bool(private))],
                    query=features.rows(query),
                    private=features.rows(private),
                    barred=np.flatnonzero(collection_data.bar(private).barred),
                    exclude=random.choice(size, size // 5, replace=False),
                ).indices
                images = tuple(collection_data.photos[row].path for row in picks)
                author = f"simulated summarizer {number + 1}"
                lines.append(GoldLine(collection.name, query, private, (), author, images, verdicts))
    import_lines(project, list(enumerate(lines, 1)))
