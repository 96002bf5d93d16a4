"""Model runs, and their scores and embeddings by photo hash."""

import time
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Column, Text, cast, func, select

from annotator.batches import BATCH_SIZE
from annotator.store import concept_changes, concepts, settings
from annotator.store.photos import usable_in
from annotator.store.project import Project
from annotator.store.schema import images, runs, scores
from annotator.study.labels.scores import Box, ModelRun, PhotoScores, ScoreTable
from annotator.study.project.photos import Photo

_VECTOR = np.dtype("<f2")


def latest_runs(project: Project) -> dict[int, ModelRun]:
    """Each labeller's newest run, by id."""
    with project.reading() as connection:
        newest = {row.labeller: row for row in connection.execute(select(runs).order_by(runs.c.id))}
    return {
        row.id: ModelRun(row.labeller, row.weights_hash, row.settings, tuple(row.concepts))
        for row in newest.values()
    }


def run_id_of(project: Project, labeller: str) -> int:
    """The id of the labeller's newest run, or 0 if it has none. Nothing is stored under 0."""
    query = select(func.max(runs.c.id)).where(runs.c.labeller == labeller)
    with project.reading() as connection:
        return connection.scalar(query) or 0


def start_run(project: Project, run: ModelRun) -> int:
    """Return the id under which to store the run's scores. An identical newest run is continued."""
    with project.transaction() as connection:
        for run_id, stored in latest_runs(project).items():
            if stored == run:
                return run_id
        inserted = runs.insert().values(
            labeller=run.labeller,
            weights_hash=run.weights_hash,
            settings=dict(run.settings),
            concepts=run.concepts,
            created_at=time.time(),
        )
        new_id: int = connection.execute(inserted.returning(runs.c.id)).scalar_one()
        return new_id


def add(project: Project, run_id: int, by_hash: Mapping[str, PhotoScores]) -> None:
    rows = [
        {
            "run_id": run_id,
            "hash": digest,
            "scores": result.scores.astype(_VECTOR).tobytes(),
            "boxes": [astuple(box) for box in result.boxes],
            "embedding": None if result.embedding is None else result.embedding.astype(_VECTOR).tobytes(),
        }
        for digest, result in by_hash.items()
    ]
    if rows:
        with project.transaction() as connection:
            connection.execute(project.insert_new(scores), rows)


def scored_hashes(project: Project, run_id: int) -> set[str]:
    return {digest for (digest,) in project.rows(select(scores.c.hash).where(scores.c.run_id == run_id))}


def labelled_hashes(project: Project) -> set[str]:
    """The hashes that any model of the project's labeller has scored."""
    run_ids = [run_id_of(project, name) for name in settings.labellers(project)]
    return set().union(*(scored_hashes(project, run_id) for run_id in run_ids))


def labelled_count(project: Project, collection_id: int) -> int:
    """How many of a collection's photos any model of the project's labeller has scored."""
    run_ids = [run_id_of(project, name) for name in settings.labellers(project)]
    scored = images.c.hash.in_(select(scores.c.hash).where(scores.c.run_id.in_(run_ids)))
    with project.reading() as connection:
        return connection.scalar(select(func.count()).where(usable_in(collection_id), scored)) or 0


def own_tables(project: Project, photos: Sequence[Photo]) -> list[ScoreTable]:
    """The score tables of the project's labeller, without the runs that only screen for privacy."""
    return tables(project, photos, settings.labellers(project))


def tables(project: Project, photos: Sequence[Photo], only: Container[str] | None = None) -> list[ScoreTable]:
    """The full scores of each labeller's newest run, a row for each photo."""
    found = []
    for run_id, run in latest_runs(project).items():
        if only is not None and run.labeller not in only:
            continue
        table = ScoreTable(
            run, np.zeros((len(photos), len(run.concepts)), np.float16), np.zeros(len(photos), bool)
        )
        for rows, vectors in _vectors(project, run_id, photos, scores.c.scores):
            table.scores[rows] = vectors
            table.scored[rows] = True
        found.append(table)
    if concept_changes.changes(project):
        vocabulary = concepts.vocabulary(project)
        return [table.under_names_of(vocabulary) for table in found]
    return found


def embeddings(project: Project, run_id: int, photos: Sequence[Photo]) -> NDArray[np.float16] | None:
    """A run's embeddings as rows: zero where a photo has none, and None if none has one."""
    matrix = None
    for rows, vectors in _vectors(project, run_id, photos, scores.c.embedding):
        if matrix is None:
            matrix = np.zeros((len(photos), vectors.shape[1]), np.float16)
        matrix[rows] = vectors
    return matrix


def model_embeddings(project: Project, photos: Sequence[Photo]) -> NDArray[np.float32] | None:
    """SigLIP 2's embeddings as unit rows: zero where a photo has none, and None if none has one."""
    found = (embeddings(project, run_id, photos) for run_id in latest_runs(project))
    return next((matrix.astype(np.float32) for matrix in found if matrix is not None), None)


def boxes(project: Project, photo: Photo, run_ids: Sequence[int]) -> list[Box]:
    query = select(scores.c.boxes).where(scores.c.run_id.in_(run_ids), scores.c.hash == photo.hash)
    with project.reading() as connection:
        return [Box(*box) for stored in connection.scalars(query) for box in stored]


def every_box(project: Project, run_id: int) -> dict[str, list[Box]]:
    """A run's boxes by hash, for the photos that have any."""
    query = select(scores.c.hash, scores.c.boxes).filter_by(run_id=run_id)
    with project.reading() as connection:
        rows = connection.execute(query.where(cast(scores.c.boxes, Text) != "[]"))
        return {digest: [Box(*box) for box in stored] for digest, stored in rows}


def _vectors(
    project: Project, run_id: int, photos: Sequence[Photo], column: Column[Any]
) -> Iterator[tuple[list[int], NDArray[np.float16]]]:
    """Read a column of vectors in steps, each with the vectors' positions in `photos`."""
    for start in range(0, len(photos), BATCH_SIZE):
        positions = defaultdict(list)
        for position, photo in enumerate(photos[start : start + BATCH_SIZE], start):
            positions[photo.hash].append(position)
        query = select(scores.c.hash, column).where(
            scores.c.run_id == run_id, scores.c.hash.in_(list(positions)), column.is_not(None)
        )
        with project.reading() as connection:
            stored = connection.execute(query).all()
        if pairs := [(position, blob) for digest, blob in stored for position in positions[digest]]:
            rows, blobs = zip(*pairs, strict=True)
            yield list(rows), np.frombuffer(b"".join(blobs), _VECTOR).reshape(len(rows), -1)
