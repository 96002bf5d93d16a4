"""The worker process that encodes phrases. It lasts until the program ends, so the network loads once."""

import atexit
import threading
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from annotator.labellers import weights
from annotator.labellers.catalogue import MODELS, SIGLIP
from annotator.labellers.siglip_phrases import is_cached
from annotator.labellers.worker import Worker
from annotator.study.labels.concept_table import concept_table

_MODULE = "annotator.labellers.siglip_text"
_worker = Worker()
atexit.register(_worker.close)
_turn = threading.Lock()


def warm_up() -> None:
    """Start loading the network for a phrase that is likely to come, if SigLIP 2 is installed."""
    if folder := weights.location(MODELS[SIGLIP]):
        with _turn:
            _worker.start_with(f"{_MODULE}:load_tower", folder)


def warm_up_for(names: Iterable[str]) -> None:
    """`warm_up`, unless each name is a standard concept or a phrase that was encoded before."""
    if not all(name.lower() in concept_table() or is_cached(name) for name in names):
        warm_up()


def encode(folder: Path, phrases: list[str]) -> NDArray[np.float32]:
    with _turn:
        vectors: NDArray[np.float32] = _worker.call(f"{_MODULE}:encode_phrases", folder, phrases)
    return vectors
