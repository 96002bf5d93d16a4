"""The measures: one file a mechanism, each registered under the names that it serves."""

from summarizer_core.measures import (
    concave,
    cover,
    disparity,
    facility_location,
    graph_cut,
    log_det,
    query_cut,
)
from summarizer_core.measures.measure import MEASURES, PARAMETERS, Measure, Parameter, Traits, register
from summarizer_core.measures.objective import Objective

__all__ = [
    "MEASURES",
    "PARAMETERS",
    "Measure",
    "Objective",
    "Parameter",
    "Traits",
    "concave",
    "cover",
    "disparity",
    "facility_location",
    "graph_cut",
    "log_det",
    "query_cut",
    "register",
]
