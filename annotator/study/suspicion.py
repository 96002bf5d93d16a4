"""What one model run can say about a private group of concepts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator.study.scores import ScoreTable

MEASURED_THRESHOLDS = {"siglip2": 0.1}
UNMEASURED_THRESHOLD = 0.1


@dataclass(frozen=True, eq=False)
class Screening:
    """Per photo. A photo that is neither suspected nor cleared is one that this run cannot vouch for."""

    suspected: NDArray[np.bool_]
    cleared: NDArray[np.bool_]


def screen(table: ScoreTable, covered: frozenset[str]) -> Screening:
    """Screen for one private concept, given as `Vocabulary.covered`."""
    from annotator.study.concept_table import concept_table

    columns = [at for at, name in enumerate(table.run.concepts) if name in covered]
    threshold = MEASURED_THRESHOLDS.get(table.run.labeller)
    evidence = table.scores[:, columns].astype(np.float32).max(axis=1, initial=0)
    suspected = table.scored & (evidence >= (threshold or UNMEASURED_THRESHOLD))
    vouches = threshold is not None and len(columns) == len(covered) and covered <= concept_table().keys()
    return Screening(suspected, table.scored & ~suspected & vouches)
