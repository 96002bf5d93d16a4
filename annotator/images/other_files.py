"""Counting the files of a folder that are not read as photos, by kind."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from annotator.study.wording import counted

PAIRED_RAW = "RAW"
"""Stands for the suffix of a RAW file that has a JPEG of the same name."""
SIDECAR = "sidecar file"
_SUFFIXES_NAMED = 6


class _Kind(NamedTuple):
    noun: str
    advice: str
    suffixes: str


_KINDS = (
    _Kind(
        "video",
        "Pickset reads no video. Save the frames that you want as photos.",
        ".3g2 .3gp .avi .flv .insv .lrv .m2ts .m4v .mkv .mod .mov .mp .mp4 .mpeg .mpg .mts .webm .wmv",
    ),
    _Kind(
        "image",
        "Pickset does not read this format. Export to JPEG or PNG.",
        ".afphoto .dcm .dds .eps .exr .fit .fits .gpr .hdr .ico .insp .j2k .jp2 .jxr .kra .pbm .pcx .pgm "
        ".pnm .ppm .psb .psd .qoi .raw .svg .tga .x3f .xcf",
    ),
    _Kind("archive", "Unpack any that holds photos.", ".7z .bz2 .gz .rar .tar .tgz .xz .zip"),
    _Kind("paired RAW file", "The photo of the same name stands for each.", PAIRED_RAW),
    _Kind(SIDECAR, "", ".aae .dop .json .pp3 .thm .xmp"),
)
_OTHER = _Kind("other file", "", "")
_KIND_OF = {suffix: kind for kind in _KINDS for suffix in kind.suffixes.split()}


@dataclass(frozen=True)
class OtherFiles:
    """Files of one kind that are not read as photos."""

    kind: str
    count: int
    suffixes: tuple[str, ...]
    """The most common first."""
    advice: str

    @property
    def may_hold_photos(self) -> bool:
        return self.kind in {"video", "image", "archive"}

    @property
    def counted(self) -> str:
        return counted(self.count, self.kind)

    @property
    def described(self) -> str:
        """The count with the suffixes, such as "3 videos (.mov, .mp4)"."""
        named = ", ".join(self.suffixes[:_SUFFIXES_NAMED]) + (
            ", …" if self.suffixes[_SUFFIXES_NAMED:] else ""
        )
        return f"{self.counted} ({named})" if named else self.counted

    def __str__(self) -> str:
        return f"{self.described}. {self.advice}".strip()


def by_kind(suffix_counts: Mapping[str, int]) -> list[OtherFiles]:
    found: dict[_Kind, Counter[str]] = defaultdict(Counter)
    for suffix, count in sorted(suffix_counts.items()):
        found[_KIND_OF.get(suffix, _OTHER)][suffix] = count
    return [
        OtherFiles(
            kind.noun,
            found[kind].total(),
            tuple(suffix for suffix, _ in found[kind].most_common() if suffix.startswith(".")),
            kind.advice,
        )
        for kind in (*_KINDS, _OTHER)
        if kind in found
    ]
