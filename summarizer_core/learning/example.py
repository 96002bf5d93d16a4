"""A task with the summaries that people made for it."""

from collections.abc import Iterable
from typing import Unpack

from numpy.typing import ArrayLike

from summarizer_core.checks import Matrix
from summarizer_core.limits import Limits
from summarizer_core.metrics import Labels, VRouge
from summarizer_core.models import SPARSE_SELECTION, Model, resolve_model
from summarizer_core.selection import select, select_sparsely
from summarizer_core.summarizer import Summarizer
from summarizer_core.task import TaskArguments


class Example:
    """`references` are lists of item numbers, and the other arguments are those of `summarize`.

    V-ROUGE counts `labels`, or the summarizer's features if they are concept scores. Examples with the same
    `summarizer` are one collection.
    """

    def __init__(
        self,
        summarizer: Summarizer,
        references: Iterable[Iterable[int]],
        *,
        labels: Labels | ArrayLike | Matrix | None = None,
        **arguments: Unpack[TaskArguments],
    ) -> None:
        if labels is None:
            if not summarizer.collection.has_concepts:
                raise ValueError("labels is missing, and the features are not concept scores in 0–1")
            labels = summarizer.collection.features.matrix
        self.summarizer = summarizer
        self.task = summarizer.task(**arguments)
        self.metric = VRouge(labels, references)
        self.references = self.metric.references
        if len(self.metric.labels) != len(summarizer):
            raise ValueError(f"labels must have {len(summarizer)} rows, one for each item")
        if not all(map(len, self.references)):
            raise ValueError("references holds an empty summary")

    def summarize(self, k: int, model: Model) -> list[int]:
        limits = Limits(self.task, k)
        if model == SPARSE_SELECTION:
            return select_sparsely(self.task, limits).picks
        return select(resolve_model(model, self.task.mode), self.task, limits).picks
