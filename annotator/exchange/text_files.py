"""Reading users' files: the one place where bytes become text, and the size limits."""

import math
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from annotator.errors import UserError
from annotator.progress import Progress, silent
from annotator.store.file_header import is_project

MAX_BYTES = 1_000_000_000
MAX_UNPACKED_BYTES = 20_000_000_000
MAX_UNPACKED_FILES = 1_000_000
ZIP_MAGIC = b"PK\x03\x04"
# The first that fits is used. Left to guess, the library reads most short Western tables as another script.
_ENCODINGS = ["utf_16", "utf_32", "cp1252"]
# Other code pages read as Windows-1252 give what no Western text has: runs of accents, signs in a word
# (Polish), or ø and è before an accent (Czech).
_OTHER_SCRIPT = re.compile("[À-ÿ]{4}|(?:[¡-ÿ]{3}[À-ÿ]){2}|[a-z]{2}[¹³¿][a-z]{2}|[aeiouy][¹³¿][a-z]|[øè][áí]")
_OTHER_FORMATS = {
    rb"SQLite format 3": "another program's database. Export its table as CSV.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture. Choose a file of text.",
    rb"%PDF-": "a PDF file. Save what it holds as CSV or plain text.",
    rb"\{\\rtf": "rich text (RTF). Save it as plain text.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|.{257}ustar": "an archive, not a zip. Unpack it.",
    rb"PAR1\x15|ARROW1\0": "a Parquet or Arrow table. Save it as CSV.",
    rb"\x93NUMPY": "a single NumPy array. Save embeddings with numpy.savez, together with the photos' names.",
    rb"\x80[\x02-\x05]": "a Python pickle, which is not safe to read. Save it as CSV or JSON.",
    rb"\x89HDF|MATLAB \d": "an HDF5 or MATLAB file. Save it as CSV.",
}


def decode_text(content: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, with "\\n" as the line ending. `name` is for the refusal."""
    text = _decoded(content)
    if text is None or "\0" in text:
        raise UserError(
            f'{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as "CSV UTF-8" or as UTF-8 text.'
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decoded(content: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        return content.decode()
    fitting = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(fitting, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and _OTHER_SCRIPT.search(str(match))):
        return None
    return str(match)


def refuse_project(file: Path) -> None:
    """Refuse a project file. Call this before opening a user's file: see `is_project` for why."""
    if is_project(file):
        raise UserError(f"{file.name} is a project or a packet. Choose another file.")


def read_text(file: Path) -> str:
    refuse_project(file)
    if file.stat().st_size > MAX_BYTES:
        raise UserError(f"{file.name} is over the limit of {MAX_BYTES // 10**9} GB. Split it.")
    return decode_text(file.read_bytes(), file.name)


def refuse_other_formats(beginning: bytes, name: str) -> None:
    """If a file that should be a table or a list starts like some other format, say which it is."""
    for signature, what_and_cure in _OTHER_FORMATS.items():
        if re.match(signature, beginning, re.DOTALL):
            raise UserError(f"{name} is {what_and_cure}")


@contextmanager
def open_zip(source: Path | BinaryIO, name: str, max_bytes: int = MAX_BYTES) -> Iterator[zipfile.ZipFile]:
    """Open a zip (or an .xlsx or .docx), unless it is damaged or unpacks to more than `max_bytes`.

    `zipfile` never unpacks more of a member than its stated size, so the stated sizes are a true bound.
    """
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise UserError(f"{name} unpacks to over the limit of {max_bytes // 10**6:,} MB. Split it.")
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise UserError(f"{name} has a password. Unpack it, and choose what it holds.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise UserError(f"{name} is a damaged archive. Copy or save it again.") from error


def unpack_zip(file: Path, folder: Path, progress: Progress = silent) -> None:
    """Unpack into `folder`. `zipfile` keeps every member inside it, and makes no links."""
    folder.mkdir(exist_ok=True)
    with open_zip(file, file.name, MAX_UNPACKED_BYTES) as archive:
        if len(members := archive.infolist()) > MAX_UNPACKED_FILES:
            raise UserError(f"{file.name} holds over the limit of {MAX_UNPACKED_FILES:,} files. Split it.")
        if sum(member.file_size for member in members) > shutil.disk_usage(folder).free:
            raise UserError(f"There is no room to unpack {file.name} in {folder.parent}. Free some space.")
        for done, member in enumerate(members):
            progress(f"Unpacking {file.name}", done, len(members))
            if not member.flag_bits & 0x800:  # macOS writes names in UTF-8 without saying so
                with suppress(UnicodeError):
                    member.filename = member.filename.encode("cp437").decode()
            member.filename = member.filename.replace("\\", "/")  # as PowerShell writes them
            archive.extract(member, folder)
