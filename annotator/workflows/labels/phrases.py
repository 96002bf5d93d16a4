"""Scoring free phrases against photos that SigLIP 2 has already seen."""

import re
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from annotator.errors import UserError
from annotator.labellers import installing, libraries, phrase_worker
from annotator.labellers.catalogue import MODELS, SIGLIP
from annotator.labellers.siglip_phrases import PhraseScorer, cached_vectors
from annotator.progress import Progress, silent
from annotator.store import scores
from annotator.store.project import Project
from annotator.workflows.project.collection_data import CollectionData

_FILE_NAME = re.compile(r"^[~.]*/|\\|://|\w\.[a-z][a-z0-9]{2,6}$", re.IGNORECASE)
"""A path or an address describes nothing, but many captions on the web are one, so the model matches it."""
_scorers: WeakKeyDictionary[CollectionData, PhraseScorer] = WeakKeyDictionary()


def phrase_scores(
    collection_data: CollectionData, phrases: Sequence[str], progress: Progress
) -> NDArray[np.float32]:
    """Photos × phrases, on the scale of any concept's scores."""
    if collection_data not in _scorers:
        if collection_data.model_embeddings is None:
            raise UserError(
                f'"{phrases[0]}" is not a concept, and matching it as a phrase needs SigLIP 2\'s labels. '
                "Name a concept, or label with siglip2 as well."
            )
        _scorers[collection_data] = PhraseScorer(collection_data.model_embeddings)
    scorer = _scorers[collection_data]
    matches = np.column_stack([scorer.scores(vector) for vector in phrase_vectors(phrases, progress)])
    matches[:, [bool(_FILE_NAME.search(phrase)) for phrase in phrases]] = 0
    return matches


def can_match_phrases(project: Project) -> bool:
    return bool(scores.run_id_of(project, SIGLIP))


def phrase_vectors(phrases: Sequence[str], progress: Progress = silent) -> NDArray[np.float32]:
    """The phrases' text vectors. SigLIP 2 is downloaded and loaded only for those that are not cached."""

    def encode(missing: list[str]) -> NDArray[np.float32]:
        libraries.require(MODELS[SIGLIP], progress)
        return phrase_worker.encode(installing.ensure(MODELS[SIGLIP], progress), missing)

    return cached_vectors(phrases, encode)


def warm_up(project: Project) -> None:
    """Load the text network ahead of a phrase, if the project can use it."""
    if can_match_phrases(project):
        phrase_worker.warm_up()
