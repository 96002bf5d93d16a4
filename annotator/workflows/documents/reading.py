"""Reading text and Markdown files into sentences."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import UserError
from annotator.progress import Progress, silent
from summarizer_core.text import Sentence, split_sentences

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd")
SUFFIXES = (".txt", ".text", *MARKDOWN_SUFFIXES)
MOST_BYTES = 20_000_000
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF file",
    rb"\{\\rtf": "a rich text file",
    rb"(?is)(\xef\xbb\xbf)?\s*(<\?xml.{0,99}?>\s*)?(<!--.{0,500}?-->\s*)?<(!doctype html|html)": "a web page",
}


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
        if re.match(signature, content):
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
