"""Read the prose of PDF and Word files, web pages, subtitles and tables. Each format has its own library."""

import codecs
import csv
import html
import io
import re
import threading
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby, islice
from pathlib import Path
from statistics import fmean, quantiles
from typing import NamedTuple

from annotator.errors import UserError
from annotator.exchange.tables import read_sheets
from annotator.exchange.text_files import decode_text, open_zip
from annotator.progress import Progress
from summarizer_core.text.sentences import is_finished
from summarizer_core.text.words import count_words

_FULL_LINE = 0.8
"""In a PDF, a line shorter than this share of the usual length ends a paragraph."""
_MARGIN_LINES = 2
_BROWSER_MARGIN = re.compile(r"^[./-]{2}, :|://\S* /$")
"""The time, and the address with the page number, that a browser prints. Their digits are taken out."""
_PDFIUM = threading.Lock()  # the library is not thread-safe
_NOT_CONTENT = (
    "head, title, script, style, noscript, template, svg, math, nav, aside, footer, button, select, pre, "
    "figure, caption, del, s, [hidden], [aria-hidden=true], [role=navigation], [role=banner], sup:has(> a), "
    "[style*='display:none' i], [style*='display: none' i]"
)
_HIDDEN_RUN = re.compile(
    rb'<w:r[ >](?:(?!</w:r>|<w:rPrChange).)*?<w:vanish(?: w:val="(?:1|true|on)")? ?/>.*?</w:r>', re.DOTALL
)
_ACCENTS = dict(
    zip(
        "¨´`ˆ˜ˇ¯˘˚˙˝¸",
        "\u0308\u0301\u0300\u0302\u0303\u030c\u0304\u0306\u030a\u0307\u030b\u0327",
        strict=True,
    )
)
_LOOSE_ACCENT = re.compile(rf"((?<=\w)`|[{''.join(_ACCENTS).replace('`', '')}])(?!(?<=´)[stdm]\b)([A-Za-zı])")
"""TeX draws an accent and its letter one after the other. People also type ´ for an apostrophe."""
_BROKEN = "\ufffe"
"""PDFium's mark for a hyphen at the end of a line."""
_VTT_IDENTIFIER = re.compile(r"(?<=\n\n)(?:.+\n(?=.*-->)|NOTE\b(?:.*\n)(?:.+\n)*)")
_SBV_TIMES = re.compile(r"^(\d+:\d\d:\d\d)\.(\d+),(\d+:\d\d:\d\d)\.(\d+)$", re.MULTILINE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (*_HEADINGS, "p", "li", "dt", "dd", "td", "th", "div", "blockquote", "section", "article", "body")
_NOT_SPEECH = re.compile(r"\[[^\]]*\]|<[^>]*>|[♪♫]|^\s*(?:-|>>)\s*")
_SPEAKER = re.compile(r"[^:!?]{1,50}: ")
_FEWEST_WORDS_A_CELL = 4


class Block(NamedTuple):
    """A paragraph, a heading, or a cell of a table. No sentence runs on from one block to the next."""

    text: str
    is_heading: bool = False


def pdf_text(content: bytes, name: str, progress: Progress) -> str:
    """The text without running heads or page numbers, with an empty line after each paragraph."""
    import pypdfium2

    pages = []
    try:
        with _PDFIUM, pypdfium2.PdfDocument(content) as pdf:
            for done, page in enumerate(pdf):
                progress("Reading", done, len(pdf))
                # PDFium joins the next line to a broken word, even if that line is the page's number.
                text = re.sub(f"[\x02{_BROKEN}]", f"{_BROKEN}\n", page.get_textpage().get_text_bounded())
                text = _LOOSE_ACCENT.sub(_accented_letter, text)
                pages.append([line.strip() for line in text.splitlines() if line.strip()])
    except pypdfium2.PdfiumError as error:
        raise UserError(
            f"{name} is a damaged PDF file, or has a password. Save it again without one."
        ) from error
    lines = list(_without_running_heads(pages))
    if not any(letter.isalpha() for line in lines for letter in line):
        raise UserError(
            f"{name} has no text, so it is probably a scan. Run text recognition (OCR) on it first."
        )
    short = _FULL_LINE * quantiles(map(len, lines * 2), n=10)[5]
    pieces, previous = [], "."
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_last = len(line) < short and not following[:1].islower() and not line.endswith(_BROKEN)
        if is_last and not is_finished(line) and (is_finished(previous) or previous.endswith("\n")):
            line = f"\n\n{line}\n\n"  # a heading, or a cell of a table
        pieces.append(line + ("\n\n" if is_last and is_finished(line) else " "))
        previous = line
    text = re.sub(rf"{_BROKEN}\s*(.?)", lambda end: "-" * end[1].isupper() + end[1], "".join(pieces))
    return re.sub(r" *\n\s*", "\n\n", text).strip()


def word_blocks(content: bytes, name: str, max_bytes: int) -> list[Block]:
    """The paragraphs of a .docx file, with tracked changes accepted and without comments or hidden text."""
    import mammoth

    with open_zip(io.BytesIO(content), name, max_bytes) as archive:
        visible = _without_hidden_text(archive)
        try:
            page = mammoth.convert_to_html(
                visible,
                style_map="p[style-name='Title'] => h1\np[style-name='Caption'] => caption",
                convert_image=lambda image: [],
                include_embedded_style_map=False,
            )
        except Exception as error:  # mammoth lets through whatever its parsers raise
            raise UserError(
                f"{name} is not a Word document, or is damaged. Save it as .docx or as text."
            ) from error
    return html_blocks(page.value)


def decode_page(content: bytes, name: str) -> str:
    """A web page's text. One that is not in UTF-8 may name its encoding, as those that Word saves do."""
    from bs4.dammit import EncodingDetector

    declared = EncodingDetector.find_declared_encoding(content, is_html=True) or "ascii"
    with suppress(LookupError, UnicodeError):
        # Browsers read pages that are declared ASCII or Latin-1 as Windows-1252, and so does `decode_text`.
        is_other = not codecs.lookup(declared).name.endswith(("ascii", "8859-1", "utf-16"))
        if is_other and content.decode(errors="ignore").encode() != content:
            content = content.decode(declared).encode()
    return decode_text(content, name)


def html_blocks(page: str) -> list[Block]:
    """The page's main text, without menus, captions, code, lists of links or tables of short cells."""
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(page, "html.parser")
    for element in soup.select(f"{_NOT_CONTENT}, li[id*='note-']"):
        element.extract()
    for line_break in soup.select("br"):
        line_break.replace_with(" ")
    strings = (soup.select_one("main, [role=main]") or soup).strings
    blocks = []
    for _, run in groupby(strings, key=lambda string: id(string.find_parent(_BLOCKS))):
        parts = list(run)
        text = " ".join("".join(parts).split())
        tag = getattr(parts[0].find_parent(_BLOCKS), "name", "")
        linked = sum(len(part.strip()) for part in parts if part.find_parent("a"))
        is_short_cell = parts[0].find_parent(("td", "th")) and count_words(text) < _FEWEST_WORDS_A_CELL
        if text and (tag in _HEADINGS or not (2 * linked > len(text) or is_short_cell)):
            blocks.append(Block(text, tag in _HEADINGS))
    return blocks


def subtitle_blocks(text: str, name: str) -> list[Block]:
    """Return the spoken text as one block, since sentences run across cues."""
    import pysubs2

    # The library reads neither YouTube's SBV nor the names that Teams gives to cues.
    text = _SBV_TIMES.sub(r"\1,\2 --> \3,\4", text)
    if text.startswith("WEBVTT"):
        text = _VTT_IDENTIFIER.sub("", text + "\n")
    try:
        cues = pysubs2.SSAFile.from_string(text)
    except (pysubs2.Pysubs2Error, ValueError) as error:
        raise UserError(f"{name} is not in a subtitle format that Pickset reads. Save it as SRT.") from error
    lines = (line for cue in cues if cue.is_text for line in cue.plaintext.splitlines())
    spoken = filter(None, (html.unescape(_NOT_SPEECH.sub("", line)).strip() for line in lines))
    # Automatic captions show each line again in the next cue.
    return [Block("\n".join(_without_repeated_speakers(line for line, _ in groupby(spoken))))]


def table_blocks(file: Path, max_bytes: int) -> list[Block]:
    """The cells of every column that holds text, without the header or a title above it."""
    blocks = list(chain.from_iterable(map(_text_cells, read_sheets(file, max_bytes).values())))
    if not blocks:
        raise UserError(f"{file.name} has no column of text. Choose a table whose cells hold sentences.")
    return blocks


def is_tab_separated(text: str) -> bool:
    """Whether plain text is a sheet, as Excel saves it under "Unicode text"."""
    with suppress(csv.Error):
        lines = csv.reader(io.StringIO(text[:100_000]), delimiter="\t")
        rows = [row for row in islice(lines, 20) if any(row)]
        return (
            len(rows) > 2
            and all(len(row) == len(rows[0]) > 1 for row in rows)
            and any(row[0] for row in rows)
        )
    return False


def _without_repeated_speakers(lines: Iterable[str]) -> Iterator[str]:
    """Remove the speaker's name that Zoom repeats in mid-sentence, where it could split a private phrase."""
    speaker, previous = "", "."
    for line in lines:
        yield line if is_finished(previous) else line.removeprefix(speaker)
        speaker, previous = named[0] if (named := _SPEAKER.match(line)) else speaker, line


def _accented_letter(pair: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", pair[2].replace("ı", "i") + _ACCENTS[pair[1]])


def _without_hidden_text(archive: zipfile.ZipFile) -> io.BytesIO:
    """Return a copy of the .docx without its hidden text, which mammoth would otherwise read."""
    with zipfile.ZipFile(visible := io.BytesIO(), "w") as copy:
        for name in {name for name in archive.namelist() if name.endswith((".xml", ".rels"))}:
            part = archive.read(name)
            copy.writestr(name, _HIDDEN_RUN.sub(b"", part) if b"<w:vanish" in part else part)
    return visible


def _text_cells(rows: list[list[str]]) -> list[Block]:
    rows = [[cell.strip() for cell in row] for row in rows if any(map(str.strip, row))]
    filled = [sum(map(bool, row)) for row in rows]
    top = next((at for at, count in enumerate(filled[:10]) if count > 1), 0)
    if rows and not any(re.search(r"^\d|[.!。]$", cell) for cell in rows[top]):
        top += 1  # a header has neither numbers nor sentences
    columns = [
        [row[at] for row in rows[top:] if at < len(row) and row[at]]
        for at in range(max(map(len, rows), default=0))
    ]
    wordy = [
        at
        for at, cells in enumerate(columns)
        if cells and fmean(map(count_words, cells)) >= _FEWEST_WORDS_A_CELL
    ]
    return [Block(row[at]) for row in rows[top:] for at in wordy if at < len(row) and row[at]]


def _without_running_heads(pages: list[list[str]]) -> Iterator[str]:
    """Drop the lines at a page's top or bottom that other pages repeat there, apart from their numbers."""

    def margins(lines: list[str]) -> dict[int, str]:
        near_edge = (at for at in range(len(lines)) if min(at, len(lines) - 1 - at) < _MARGIN_LINES)
        return {at: re.sub(r"\d+", "", lines[at]).strip() for at in near_edge}

    enough = max(2, min(4, len(pages) // 3))  # each chapter may have its own running head
    seen_on = Counter(line for lines in pages for line in set(margins(lines).values()))
    for lines in pages:
        repeated = {
            at
            for at, line in margins(lines).items()
            if not line or seen_on[line] >= enough or _BROWSER_MARGIN.search(line)
        }
        yield from (line for at, line in enumerate(lines) if at not in repeated)
