"""Summarize documents, and score the summary against references."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from annotator.errors import UserError, require_extra
from annotator.exchange.output import new_file
from annotator.progress import Progress, silent
from annotator.workflows.documents.parsing import parse_in_worker
from annotator.workflows.documents.reading import Document
from summarizer_core.text import (
    Pick,
    Rouge,
    Sentence,
    TextSummary,
    body_of,
    rouge,
    summarize_sentences,
)

MOST_WORDS = 10_000
DEFAULT_WORDS = 100


@dataclass(frozen=True)
class DocumentRequest:
    words: int
    method: str | None = None
    compress: bool = False
    query: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    private: tuple[str, ...] = ()
    seen: tuple[Document, ...] = ()
    references: tuple[Document, ...] = ()
    eta: float = 1.0
    nu: float = 1.0


@dataclass(frozen=True)
class Passage:
    """A sentence of the summary, and where it came from."""

    pick: Pick
    document: Document
    sentence: Sentence

    @cached_property
    def line(self) -> int:
        return self.document.text.count("\n", 0, self.sentence.start) + 1


@dataclass(frozen=True)
class DocumentSummary:
    """`scores` is empty without references."""

    summary: TextSummary
    passages: tuple[Passage, ...]
    scores: dict[str, Rouge]

    @property
    def score_lines(self) -> list[str]:
        return [
            f"{name}: recall {score.recall:.1%}, precision {score.precision:.1%}, F {score.f:.1%}"
            for name, score in self.scores.items()
        ]


def summarize_documents(
    documents: Sequence[Document], request: DocumentRequest, progress: Progress = silent
) -> DocumentSummary:
    if not 1 <= request.words <= MOST_WORDS:
        raise UserError(f"Ask for a length of 1 to {MOST_WORDS:,} words.")
    if request.compress:
        require_extra("text", "spacy", purpose="Compression")
    places = _body(documents)
    if not places:
        raise UserError("There is no text to summarize. Give a file that holds at least one sentence.")
    references = [" ".join(sentence.text for _, sentence, _ in _body([each])) for each in request.references]
    if "" in references:
        raise UserError(
            f"The reference {request.references[references.index('')].name} is empty. Leave it out."
        )
    try:
        summary = summarize_sentences(
            [sentence.text for _, sentence, _ in places],
            request.words,
            method=request.method,
            compress=request.compress,
            query=request.query,
            avoid=request.avoid,
            private=request.private,
            seen=[sentence.text for _, sentence, _ in _body(request.seen)],
            prominence=[prominence for _, _, prominence in places],
            eta=request.eta,
            nu=request.nu,
            parse=parse_in_worker,
            tick=lambda: progress("Summarizing", 0, 0),
        )
    except ValueError as error:
        raise UserError(str(error)) from error
    if not summary.picks:
        raise UserError(" ".join(summary.notices))
    passages = tuple(Passage(pick, *places[pick.index][:2]) for pick in summary.picks)
    return DocumentSummary(summary, passages, rouge(summary.text, references) if references else {})


def save_summary(result: DocumentSummary, path: Path, sources: Iterable[Document]) -> None:
    if path.exists() and any(
        each.path and each.path.exists() and path.samefile(each.path) for each in sources
    ):
        raise UserError(
            f"{path} is one of the documents that were read. Save the summary under another name."
        )
    with new_file(path, replace=True) as draft:
        draft.write_text(result.summary.text + "\n", encoding="utf-8")


def _body(documents: Sequence[Document]) -> list[tuple[Document, Sentence, float]]:
    """The sentences to summarize, each with its prominence. Headings count only if there is nothing else."""
    body = [
        (each, sentence, prominence) for each in documents for sentence, prominence in body_of(each.sentences)
    ]
    return body or [(each, sentence, 1.0) for each in documents for sentence in each.sentences]
