"""A researcher's own embeddings."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from annotator.store.project import Project
from annotator.store.schema import embeddings
from annotator.study.photos import Photo

_VECTOR = np.dtype("<f4")
_PHOTOS_A_QUERY = 1000


def replace_all(project: Project, by_image: Mapping[int, NDArray[np.float32]]) -> None:
    rows = [{"image_id": key, "vector": vector.astype(_VECTOR).tobytes()} for key, vector in by_image.items()]
    with project.transaction() as connection:
        connection.execute(embeddings.delete())
        connection.execute(embeddings.insert(), rows)


def exist(project: Project) -> bool:
    with project.reading() as connection:
        return connection.scalar(select(embeddings.c.image_id).limit(1)) is not None


def matrix(project: Project, photos: Sequence[Photo]) -> NDArray[np.float32] | None:
    """A row for each photo; None unless each has one."""
    blobs: list[bytes] = []
    for start in range(0, len(photos), _PHOTOS_A_QUERY):
        ids = [photo.id for photo in photos[start : start + _PHOTOS_A_QUERY]]
        with project.reading() as connection:
            rows = connection.execute(select(embeddings).where(embeddings.c.image_id.in_(ids))).all()
        if len(rows) < len(ids):
            return None
        blobs += map({row.image_id: row.vector for row in rows}.__getitem__, ids)
    return np.frombuffer(b"".join(blobs), _VECTOR).reshape(len(photos), -1) if photos else None
