"""What the commands that run SigLIP 2 have in common."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from annotator.images.decoder import decode
from annotator.labellers import catalogue, installing
from annotator.labellers.protocol import Labeller
from annotator.labellers.siglip import WindowEmbedder
from annotator.progress import silent

RESOURCES = Path(__file__).parent.parent / "resources"
_BATCH_SIZE = 4


def siglip_folder() -> Path:
    """Downloads the model if need be."""
    return installing.ensure(catalogue.MODELS[catalogue.SIGLIP], silent)


def prepared_batches(model: Labeller | WindowEmbedder, photos: Sequence[Path]) -> Iterator[list[Any]]:
    for start in range(0, len(photos), _BATCH_SIZE):
        batch = photos[start : start + _BATCH_SIZE]
        yield [model.prepare(decode(photo, shorter_side=model.input_side)) for photo in batch]
