"""Reading files and folders into sentences."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange import documents as formats
from annotator.exchange.text_files import ZIP_MAGIC, decode_text, refuse_other_formats, refuse_project
from annotator.progress import Progress, silent
from summarizer_core.text import Sentence, split_sentences
from summarizer_core.text.sentences import split_blocks

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_SUBTITLE_SUFFIXES = (".srt", ".vtt", ".sbv", ".ass", ".ssa")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
SUFFIXES = (
    ".txt",
    ".text",
    ".pdf",
    ".docx",
    *MARKDOWN_SUFFIXES,
    *_HTML_SUFFIXES,
    *_SUBTITLE_SUFFIXES,
    *_TABLE_SUFFIXES,
)
MOST_CHARACTERS = 20_000_000
MOST_BYTES = 200_000_000
"""The largest file that is read. It is high because PDF and Word files are mostly pictures."""
_HTML = re.compile(r"(?is)\s*(<\?xml.{0,99}?>\s*)?(<!--.{0,500}?-->\s*)?<(!doctype html|html)")
_SUBTITLES = re.compile(r"\s*(WEBVTT|\d+\s*\n\d+:\d\d:\d\d[,.]\d+ -->)")
_OLD_WORD_MAGIC = b"\xd0\xcf\x11\xe0"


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
    """The documents that were read, and a line on each file in a folder that was not."""

    documents: tuple[Document, ...]
    skipped: tuple[str, ...]


def read_documents(paths: Iterable[Path], progress: Progress = silent) -> Reading:
    """Read each file once, and each folder's documents at any depth.

    A named file that cannot be read is an error. One that was found in a folder is skipped.
    """
    files: dict[Path, tuple[Path, bool]] = {}
    for path in paths:
        for file in _files_in(path, progress) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), (file, file is path))
    documents, skipped = [], []
    room = MOST_CHARACTERS
    for done, (file, is_named) in enumerate(files.values()):
        progress("Reading", done, len(files))
        try:
            if not is_named and file.suffix.lower() not in SUFFIXES:
                raise UserError(f"{file} is not a kind of document that Pickset reads.")
            documents.append(parse_document(_read(file), file, progress))
        except UserError as error:
            if is_named:
                raise
            skipped.append(str(error))
        else:
            _check_room(room := room - len(documents[-1].text))
    return Reading(tuple(documents), tuple(skipped))


def parse_document(content: bytes, path: Path | None = None, progress: Progress = silent) -> Document:
    """Split a document into sentences. Its format is told by its first bytes, or else by its suffix."""
    name, suffix = str(path or "Standard input"), path.suffix.lower() if path else ""
    if len(content) > MOST_BYTES:
        raise UserError(f"{name} is over the limit of {MOST_BYTES // 10**6} MB. Summarize it in parts.")
    if path and suffix in _TABLE_SUFFIXES:
        return _from_blocks(path, formats.table_blocks(path, MOST_BYTES))
    if content.startswith(b"%PDF-"):
        return _from_text(path, formats.pdf_text(content, name, progress), markdown=False)
    if content.startswith(ZIP_MAGIC):
        return _from_blocks(path, formats.word_blocks(content, name, MOST_BYTES))
    if content.startswith(_OLD_WORD_MAGIC):
        raise UserError(f"{name} is an old Office file, or has a password. Save it as .docx without one.")
    refuse_other_formats(content[:300], name)
    text = (formats.decode_page if suffix in _HTML_SUFFIXES else decode_text)(content, name)
    _check_room(MOST_CHARACTERS - len(text))
    if suffix in _HTML_SUFFIXES or _HTML.match(text):
        return _from_blocks(path, formats.html_blocks(text))
    if suffix in _SUBTITLE_SUFFIXES or _SUBTITLES.match(text):
        return _from_blocks(path, formats.subtitle_blocks(text, name))
    if path and path.is_file() and formats.is_tab_separated(text):
        with suppress(UserError):  # it has no column of sentences
            return _from_blocks(path, formats.table_blocks(path, MOST_BYTES))
    return _from_text(path, text, markdown=suffix in MARKDOWN_SUFFIXES or None)


def _from_text(path: Path | None, text: str, *, markdown: bool | None) -> Document:
    _check_room(MOST_CHARACTERS - len(text))
    return Document(path, text, tuple(split_sentences(text, markdown=markdown)))


def _from_blocks(path: Path | None, blocks: Sequence[formats.Block]) -> Document:
    _check_room(MOST_CHARACTERS - sum(len(block.text) for block in blocks))
    text, sentences = split_blocks(blocks)
    return Document(path, text, tuple(sentences))


def _files_in(folder: Path, progress: Progress) -> list[Path]:
    files = []
    for path in folder.rglob("*"):
        progress("Looking for documents", 0, 0)
        is_hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if not is_hidden and path.is_file():
            files.append(path)
    if not any(file.suffix.lower() in SUFFIXES for file in files):
        raise UserError(f"{folder} holds no text, PDF or Word files. Name files of other kinds one by one.")
    return sorted(files)


def _read(file: Path) -> bytes:
    try:
        refuse_project(file)
        with file.open("rb") as stream:
            return stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}. Check the path.") from error


def _check_room(room: int) -> None:
    if room < 0:
        limit = MOST_CHARACTERS // 10**6
        raise UserError(f"That is more than {limit} million characters of text. Summarize it in parts.")
