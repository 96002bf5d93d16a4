"""Collections and their photos."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

_FILES_NAMED = 5
# What editors add to a name. Google Photos writes "edited" in the account's language.
_EDITED = re.compile(
    r"[-_ ]\(?(edit|edited|effects|bearbeitet|modifi(é|e\u0301)|editad[oa]|ha editado|modificato|bewerkt"
    r"|edytowane|redigerad|redigeret|redigert|muokattu|upraveno|измененный|編集済み|수정됨|已修改|已編輯)"
    r"\)?(-\d+)?(?=(\(\d+\))?$)|(?<=IMG_)E(?=\d{4}$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Collection:
    id: int
    name: str
    root: str
    """The folder on this machine; empty in a project that carries previews instead."""


class Photo(NamedTuple):
    """One photo of a project. It is a tuple to save memory, since a project may list 100,000."""

    id: int
    collection: Collection
    path: str
    """POSIX, under the collection's root."""
    hash: str | None
    """Identifies the picture: the SHA-256 of the file in which the project first saw it.

    It stays the same when only the file's metadata changes. None until the file has been read.
    """

    @property
    def file(self) -> Path | None:
        return Path(self.collection.root, self.path) if self.collection.root else None


@dataclass(frozen=True)
class SkippedFile:
    collection: str
    file: str
    reason: str

    def __str__(self) -> str:
        return f"{self.collection}/{self.file}: {self.reason}"


def skipped_lines(skipped: Iterable[SkippedFile]) -> Iterator[str]:
    """A notice for each file, or one that counts them where many have the same reason."""
    by_reason = defaultdict(list)
    for each in skipped:
        by_reason[each.reason].append(each)
    for files in by_reason.values():
        if len(files) > _FILES_NAMED:
            yield f"Skipped {len(files):,} files, such as {files[0]}"
        else:
            yield from (f"Skipped {each}" for each in files)


def unedited_stem(stem: str) -> str:
    """For the name of an edited photo, such as `IMG_1-edited` or `IMG_E0001`, that of its original."""
    return _EDITED.sub("", stem)
