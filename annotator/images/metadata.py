"""Reading a photo's capture time, stars and keywords from EXIF, XMP and Google Takeout's JSON."""

import json
import math
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from os.path import isfile
from pathlib import Path
from typing import Any, cast
from xml.etree.ElementTree import Element

from defusedxml import ElementTree
from PIL import ExifTags, Image, IptcImagePlugin
from PIL.ImageFile import ImageFile

from annotator.study.project.photos import unedited_stem
from annotator.study.project.signals import EPOCH

SIDECAR_SUFFIXES = (".xmp", ".json")
_MAX_SIDECAR_BYTES = 5_000_000
_TAKEOUT_NAME_LENGTH = 46
_Tag = ExifTags.Base
_EXIF_TIMES = (
    (_Tag.DateTimeOriginal, _Tag.SubsecTimeOriginal, _Tag.OffsetTimeOriginal),
    (_Tag.DateTimeDigitized, _Tag.SubsecTimeDigitized, _Tag.OffsetTimeDigitized),
)
_XMP_TIMES = ("DateTimeOriginal", "DateCreated", "CreateDate")
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
# Each with what separates the levels of a hierarchy in it.
_KEYWORD_LISTS = {
    "{http://purl.org/dc/elements/1.1/}subject": "|",
    "{http://ns.adobe.com/lightroom/1.0/}hierarchicalSubject": "|",
    "{http://www.digikam.org/ns/1.0/}TagsList": "/",
}
_IPTC_KEYWORDS = (2, 25)
_UNKNOWN = math.nan


@dataclass
class Metadata:
    exif: dict[int, Any] = field(default_factory=dict)
    xmp: dict[str, str] = field(default_factory=dict)
    """Simple properties, by their names without a namespace. A sidecar's replace the photo's own."""
    takeout: dict[str, Any] = field(default_factory=dict)


def read_metadata(stored: Image.Image, sidecar_files: Sequence[str]) -> Metadata:
    """Read an opened file and its sidecars. Damaged metadata counts as none."""
    found = Metadata()
    with suppress(Exception):  # Pillow raises many types on damaged EXIF
        found.xmp = _xmp_properties(packet) if (packet := stored.info.get("xmp")) else {}
        found.exif = dict(exif := stored.getexif())
        found.exif |= exif.get_ifd(ExifTags.IFD.Exif)
    for sidecar in map(Path, reversed(sidecar_files)):
        with suppress(OSError, ValueError, TypeError, RecursionError):
            if sidecar.stat().st_size > _MAX_SIDECAR_BYTES:
                continue
            if sidecar.suffix.lower() == ".xmp":
                found.xmp |= _xmp_properties(sidecar.read_bytes())
            else:
                found.takeout |= json.loads(sidecar.read_bytes())
    return found


def sidecars(file: str, listed: Container[str] | None = None) -> list[str]:
    """Find the photo's XMP and JSON files, the most reliable first.

    If `listed` is given, only the lower-case paths in it are looked for.
    """
    if listed is not None and not listed:
        return []
    stem, _, suffix = file.rpartition(".")
    names = [f"{base}.{xmp}" for base in (file, stem) for xmp in ("xmp", "XMP")]
    names += dict.fromkeys(
        name for each in (stem, unedited_stem(stem)) for name in _takeout_names(each, suffix)
    )
    return [name for name in names if (listed is None or name.lower() in listed) and isfile(name)]  # noqa: PTH113


def capture_time(found: Metadata) -> tuple[float, float]:
    """The camera's clock in seconds since 1970, and its offset from UTC. Either may be NaN."""
    utc = _UNKNOWN
    with suppress(KeyError, TypeError, ValueError):
        if 0 < abs(timestamp := int(found.takeout["photoTakenTime"]["timestamp"])) < 10**10:
            utc = timestamp
    for text in _time_texts(found):
        with suppress(ValueError):
            time = datetime.fromisoformat(text)
            clock = (time.replace(tzinfo=None) - EPOCH).total_seconds()
            if (offset := time.utcoffset()) is not None:
                return clock, offset.total_seconds()
            # Takeout's time is in UTC, so the two together give the zone.
            zone = round((clock - utc) / 900) * 900 if abs(clock - utc) <= 14 * 3600 else _UNKNOWN
            return clock, zone
    return utc, _UNKNOWN if math.isnan(utc) else 0


def rating(found: Metadata) -> float:
    """Stars from 1 to 5, -1 for a rejected photo, or NaN. A favourite in Google Photos has five."""
    for stated in (found.xmp.get("Rating"), found.exif.get(_Tag.Rating)):
        with suppress(TypeError, ValueError):
            if (stars := float(stated)) == 0:  # type: ignore[arg-type]
                break
            if stars == -1 or 1 <= stars <= 5:
                return stars
    return 5 if found.takeout.get("favorited") is True else _UNKNOWN


def xmp_keywords(packet: bytes | str) -> list[str] | None:
    """The plain keywords, and the last part of each hierarchical one. None if the packet is damaged."""
    if (root := _parse_xmp(packet)) is None:
        return None
    words = (
        (item.text or "").rpartition(separator)[2].strip()
        for tag, separator in _KEYWORD_LISTS.items()
        for item in root.iterfind(f".//{tag}//{_RDF}li")
    )
    return list(dict.fromkeys(filter(None, words)))


def embedded_keywords(stored: Image.Image) -> Sequence[str | bytes]:
    """The photo's XMP keywords, or else its IPTC ones. Those are bytes, as IPTC seldom states an encoding."""
    with suppress(Exception):  # Pillow raises many types on damaged IPTC
        if words := xmp_keywords(stored.info.get("xmp") or b""):
            return words
        listed = (IptcImagePlugin.getiptcinfo(cast(ImageFile, stored)) or {}).get(_IPTC_KEYWORDS) or []
        return [listed] if isinstance(listed, bytes) else [word for word in listed if word]
    return []


def _time_texts(found: Metadata) -> Iterator[str]:
    """Yield the possible capture times as ISO 8601 text, the most reliable first."""
    for tags in (tags for tags in _EXIF_TIMES if tags[0] in found.exif):
        time, fraction, offset = (str(found.exif.get(tag, "")).strip("\0 ") for tag in tags)
        time = re.sub(r"^(\d{4})[:/.](\d\d)[:/.]", r"\1-\2-", time)
        zone = offset if re.fullmatch(r"[+-]\d\d:\d\d", offset) else ""
        yield f"{time}.{fraction}{zone}" if fraction.isdecimal() else time + zone
    for name in filter(found.xmp.get, _XMP_TIMES):
        yield re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", found.xmp[name])


def _takeout_names(stem: str, suffix: str) -> Iterator[str]:
    """Yield the names that Google Takeout may give a photo's JSON. It cuts long ones and moves "(1)"."""
    number = repeated[0] if (repeated := re.search(r"\(\d+\)$", stem)) else ""
    limit = len(stem) - len(re.split(r"[/\\]", stem)[-1]) + _TAKEOUT_NAME_LENGTH
    for base, tail in dict.fromkeys([(stem, ""), (stem.removesuffix(number), number)]):
        for name in (f"{base}.{suffix}.supplemental-metadata", f"{base}.{suffix}", base):
            yield f"{name[:limit]}{tail}.json"
            yield f"{name}{tail}.json"


def _parse_xmp(packet: bytes | str) -> Element | None:
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        root: Element = ElementTree.fromstring(
            packet.strip(b"\0 \r\n") if isinstance(packet, bytes) else packet.strip()
        )
        return root
    return None


def _xmp_properties(packet: bytes | str) -> dict[str, str]:
    """Read an XMP packet's simple properties, whether written as attributes or as elements."""
    found: dict[str, str] = {}
    root = _parse_xmp(packet)
    for description in () if root is None else root.iter(f"{_RDF}Description"):
        for name, value in (*description.items(), *((each.tag, each.text) for each in description)):
            # Windows keeps a second Rating, in per cent.
            if value and "ns.microsoft.com" not in name:
                found.setdefault(name.rpartition("}")[2], value.strip())
    return found
