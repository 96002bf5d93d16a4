"""Read text files, summarize them, and score the summary against references."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from annotator.errors import UserError, require_extra
from annotator.progress import Progress, silent
from summarizer_core.text import (
    MissingParserError,
    Pick,
    Rouge,
    Sentence,
    TextSummary,
    rouge,
    split_sentences,
    summarize_sentences,
)

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")
SUFFIXES = (".txt", ".text", *MARKDOWN_SUFFIXES)
MOST_BYTES = 20_000_000
MOST_WORDS = 10_000
DEFAULT_WORDS = 100

_OTHER_FORMATS = {b"%PDF-": "a PDF file", b"{\\rtf": "a rich text file"}


@dataclass(frozen=True)
class Document:
    """`path` is None for standard input. Lines end in "\\n", and the sentences' places refer to `text`."""

    path: Path | None
    text: str
    sentences: tuple[Sentence, ...]

    @property
    def name(self) -> str:
        return "standard input" if self.path is None else self.path.name


@dataclass(frozen=True)
class Reading:
    """The documents that were read, and a line on each file in a folder that could not be."""

    documents: tuple[Document, ...]
    skipped: tuple[str, ...]


@dataclass(frozen=True)
class Request:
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
class Result:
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


def read_documents(paths: Iterable[Path], progress: Progress = silent) -> Reading:
    """Read each file once, and each folder's text and Markdown files at any depth.

    A named file that cannot be read is an error. One that was found in a folder is skipped.
    """
    files: dict[Path, tuple[Path, bool]] = {}
    for path in paths:
        for file in _text_files(path, progress) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), (file, file is path))
    documents, skipped = [], []
    room = MOST_BYTES
    for done, (file, is_named) in enumerate(files.values()):
        progress("Reading", done, len(files))
        try:
            content = _read(file, room + 1)
            if (room := room - len(content)) < 0:
                break
            documents.append(parse_document(content, file))
        except UserError as error:
            if is_named:
                raise
            skipped.append(str(error))
    _check_room(room)
    return Reading(tuple(documents), tuple(skipped))


def parse_document(content: bytes, path: Path | None = None) -> Document:
    _check_room(MOST_BYTES - len(content))
    name = path or "Standard input"
    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise UserError(f"{name} is {kind}. Save it as plain text or Markdown.")
    not_text = UserError(
        f"{name} is binary, or text that is not UTF-8. Save it as UTF-8 plain text or Markdown."
    )
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    is_markdown = path is not None and path.suffix.lower() in MARKDOWN_SUFFIXES
    return Document(path, text, tuple(split_sentences(text, markdown=is_markdown or None)))


def summarize_documents(
    documents: Sequence[Document], request: Request, progress: Progress = silent
) -> Result:
    if not 1 <= request.words <= MOST_WORDS:
        raise UserError(f"Ask for a length of 1 to {MOST_WORDS:,} words.")
    if request.compress:
        require_extra("text", "spacy", purpose="Compression")
    places = _body(documents)
    if not places:
        raise UserError("There is no text to summarize. Give a file that holds at least one sentence.")
    references = [" ".join(sentence.text for _, sentence in _body([each])) for each in request.references]
    if "" in references:
        raise UserError(
            f"The reference {request.references[references.index('')].name} is empty. Leave it out."
        )
    try:
        summary = summarize_sentences(
            [sentence.text for _, sentence in places],
            request.words,
            method=request.method,
            compress=request.compress,
            query=request.query,
            avoid=request.avoid,
            private=request.private,
            seen=[sentence.text for _, sentence in _body(request.seen)],
            eta=request.eta,
            nu=request.nu,
            tick=lambda: progress("Summarizing", 0, 0),
        )
    except (MissingParserError, ValueError) as error:
        raise UserError(str(error)) from error
    if not summary.picks:
        raise UserError(" ".join(summary.notices))
    passages = tuple(Passage(pick, *places[pick.index]) for pick in summary.picks)
    return Result(summary, passages, rouge(summary.text, references) if references else {})


def save_summary(result: Result, path: Path, sources: Iterable[Document]) -> None:
    if path.exists() and any(
        each.path and each.path.exists() and path.samefile(each.path) for each in sources
    ):
        raise UserError(
            f"{path} is one of the documents that were read. Save the summary under another name."
        )
    try:
        path.write_text(result.summary.text + "\n", encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def _body(documents: Iterable[Document]) -> list[tuple[Document, Sentence]]:
    """Headings are no part of a summary, unless there is nothing else."""
    places = [(document, sentence) for document in documents for sentence in document.sentences]
    return [place for place in places if not place[1].is_heading] or places


def _text_files(folder: Path, progress: Progress) -> list[Path]:
    files = []
    for path in folder.rglob("*"):
        progress("Looking for text files", 0, 0)
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in SUFFIXES and not is_hidden and path.is_file():
            files.append(path)
    if not files:
        raise UserError(f"{folder} holds no .txt or .md files. Name files of other kinds one by one.")
    return sorted(files)


def _read(file: Path, limit: int) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(limit)
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Check the path.") from error


def _check_room(room: int) -> None:
    if room < 0:
        raise UserError(f"That is more than {MOST_BYTES // 1_000_000} MB of text. Summarize it in parts.")
