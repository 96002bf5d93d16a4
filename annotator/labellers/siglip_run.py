"""The files that ship with the SigLIP 2 labeller, and the record of a run. It needs only NumPy."""

import csv
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.labellers.catalogue import SIGLIP
from annotator.study.labels.concept_table import ancestor_names, concept_table
from annotator.study.labels.scores import ModelRun

Float32Array = NDArray[np.float32]

WEIGHTS_HASH = "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"
PHRASES_FILE = "siglip2_phrases.csv"
VECTORS_FILE = "siglip2_vectors.npz"
CALIBRATION_FILE = "siglip2_calibration.npz"
RECIPE = 3
"""Raise it with any change to the code that changes scores, so that old and new ones are never mixed."""


class ShippedPhrase(NamedTuple):
    """A text whose vector ships with Pickset. In each part of a photo these compete with one another."""

    text: str
    concept: str
    """The standard concept that it is evidence of. Empty for fur, a wedding and others outside the table."""
    is_object: bool
    is_scene: bool
    """A castle is both. A mural is neither: it is a picture, which may show a scene that is not there."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """The fitted parameters that turn evidence into probabilities. `scripts.siglip_calibration` fits them."""

    typical_photo: Float32Array
    """The mean embedding of everyday photos."""
    typical_patch: Float32Array
    hidden_weights: Float32Array
    """The hidden layer of the network that all concepts share: (features + 1) × units, biases last."""
    output_weights: Float32Array
    """A weight for each feature and each hidden unit, then the bias."""
    probed: NDArray[np.intp]
    """The positions in the concept table of the concepts that had enough examples for a linear probe."""
    probe_weights: Float32Array
    """Probed concepts × inputs: the network's log-odds, 1, and the embeddings of the photo, its mean patch
    and the concept's best patches."""
    phrase_weights: Float32Array
    """A weight for each of `PhraseScorer.features`, then the bias."""


def describe(own: Sequence[str]) -> ModelRun:
    """The run that scores the standard concepts, and then a project's own."""
    concepts = tuple(dict.fromkeys((*concept_table(), *own)))
    return ModelRun(SIGLIP, WEIGHTS_HASH, {"recipe": RECIPE, "resources": _resources_hash()}, concepts)


@cache
def shipped_phrases() -> tuple[ShippedPhrase, ...]:
    """Each standard concept's phrase in the table's order, then the further phrases."""
    table = concept_table()
    standard = [
        ShippedPhrase(
            concept.phrase,
            name,
            is_object=any(table[each].kind == "object" for each in (name, *ancestor_names(name))),
            is_scene="places365" in concept.class_indices,
        )
        for name, concept in table.items()
    ]
    with files("annotator.resources").joinpath(PHRASES_FILE).open(encoding="utf-8") as file:
        further = [
            ShippedPhrase(row["phrase"], row["concept"], row["kind"] == "object", row["kind"] == "scene")
            for row in csv.DictReader(file)
        ]
    return (*standard, *further)


@cache
def shipped_vectors() -> Float32Array:
    """The text vectors of `shipped_phrases`."""
    return np.asarray(_arrays(VECTORS_FILE)["vectors"], np.float32)


def standard_vectors() -> Float32Array:
    """The text vectors of the standard concepts, in the table's order."""
    return shipped_vectors()[: len(concept_table())]


@cache
def shipped_calibration() -> Calibration:
    arrays = _arrays(CALIBRATION_FILE)
    probed = arrays.pop("probed")
    return Calibration(probed=probed, **{name: values.astype(np.float32) for name, values in arrays.items()})


def _arrays(name: str) -> dict[str, NDArray[Any]]:
    with files("annotator.resources").joinpath(name).open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


@cache
def _resources_hash() -> str:
    """Hash the tables as parsed, since a checkout on Windows changes their line ends."""
    facts = shipped_phrases(), [(each.parents, each.frequency) for each in concept_table().values()]
    digest = hashlib.sha256(repr(facts).encode())
    for name in VECTORS_FILE, CALIBRATION_FILE:
        digest.update(files("annotator.resources").joinpath(name).read_bytes())
    return digest.hexdigest()[:12]
