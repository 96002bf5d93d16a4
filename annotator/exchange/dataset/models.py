"""A data set's scores, embeddings and mixtures. Arrays have a row for each row of photos.csv."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.errors import UserError
from annotator.exchange.arrays import load_arrays
from annotator.exchange.dataset import EMBEDDINGS, MIXTURES, PHOTOS, SCORE_FOLDER
from annotator.exchange.dataset.study import CURE
from annotator.exchange.json_files import field, read_json_lines, reading
from annotator.store.mixtures import KeptMixture
from annotator.study.labels.scores import Box, ModelRun, PhotoScores, ScoreTable
from summarizer_core.mixture_sets import from_document


def scores_name(place: int) -> str:
    """The file name of the run at this position in the study's list."""
    return f"{SCORE_FOLDER}/run-{place + 1}.npz"


def write_scores(
    file: Path, table: ScoreTable, embeddings: NDArray[np.float16] | None, boxes: Mapping[int, Sequence[Box]]
) -> None:
    """Write one run's scores. `boxes` is keyed by row of photos.csv."""
    listed = [(row, box) for row, found in boxes.items() for box in found]
    edges = [(box.score, box.left, box.top, box.right, box.bottom) for _, box in listed]
    arrays: dict[str, Any] = {
        "scores": table.scores,
        "scored": table.scored,
        "concepts": np.array(table.run.concepts, str),
        "boxes": np.array(edges, np.float64).reshape(-1, 5),
        "box_rows": np.array([row for row, _ in listed], np.int64),
        "box_concepts": np.array([box.concept for _, box in listed], str),
    }
    file.parent.mkdir(exist_ok=True)
    if embeddings is not None:
        arrays["embeddings"] = embeddings
    np.savez(file, **arrays)


def read_scores(file: Path, run: ModelRun, photo_count: int) -> Iterator[tuple[int, PhotoScores]]:
    """The row and the scores of each photo that the run scored."""
    arrays = load_arrays(file)
    box_count = arrays["box_rows"].size if "box_rows" in arrays else 0
    wanted = {
        "scores": ("f", (photo_count, len(run.concepts))),
        "scored": ("b", (photo_count,)),
        "boxes": ("f", (box_count, 5)),
        "box_rows": ("i", (box_count,)),
        "box_concepts": ("U", (box_count,)),
    }
    if (embeddings := arrays.get("embeddings")) is not None:
        wanted["embeddings"] = ("f", (photo_count, embeddings.size // max(1, photo_count)))
    for name, (kind, shape) in wanted.items():
        if name not in arrays or (arrays[name].dtype.kind, arrays[name].shape) != (kind, shape):
            raise UserError(f'"{name}" in {file.name} does not fit {PHOTOS} and the model. {CURE}')
        if kind == "f" and not np.isfinite(arrays[name]).all():
            raise UserError(f'"{name}" in {file.name} holds values that are not finite. {CURE}')
    boxes: dict[int, list[Box]] = {}
    for row, concept, edges in zip(
        *(arrays[key].tolist() for key in ("box_rows", "box_concepts", "boxes")), strict=True
    ):
        boxes.setdefault(row, []).append(Box(concept, *edges))
    for row in np.flatnonzero(arrays["scored"]).tolist():
        embedding = None if embeddings is None else embeddings[row]
        yield row, PhotoScores(arrays["scores"][row], tuple(boxes.get(row, ())), embedding)


def write_embeddings(folder: Path, rows: Sequence[int], vectors: NDArray[np.float32]) -> None:
    np.savez(folder / EMBEDDINGS, rows=np.array(rows, np.int64), embeddings=vectors)


def read_embeddings(folder: Path) -> dict[int, NDArray[np.float32]]:
    """Read the embeddings, keyed by row of photos.csv."""
    arrays, nothing = load_arrays(folder / EMBEDDINGS), np.empty(0)
    rows, vectors = arrays.get("rows", nothing), arrays.get("embeddings", nothing)
    shaped = (rows.dtype.kind, vectors.dtype.kind, vectors.ndim) == ("i", "f", 2) and vectors.size
    if not (shaped and rows.shape == vectors.shape[:1] and np.isfinite(vectors).all()):
        raise UserError(f"{EMBEDDINGS} does not hold finite vectors for rows of {PHOTOS}. {CURE}")
    return dict(zip(rows.tolist(), vectors, strict=True))


def read_mixtures(folder: Path) -> list[KeptMixture]:
    lines = read_json_lines(folder / MIXTURES)
    with reading(folder / MIXTURES, CURE) as place:
        try:
            return [
                KeptMixture(field(line, "name", str), from_document({"modes": line.get("modes")}), {})
                for line in place.walk("mixture", lines)
            ]
        except ValueError as error:
            raise UserError(f"it is {error}") from error
