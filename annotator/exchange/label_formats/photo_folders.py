"""Labels that come with the photos themselves: class folders, and XMP and IPTC keywords."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from xml.sax.saxutils import escape

from annotator.errors import UserError
from annotator.exchange.label_formats.found import KEYWORDS, FoundLabels
from annotator.exchange.label_formats.xml_formats import xml_text
from annotator.exchange.text_files import decode_text, read_text
from annotator.images.decoder import SUFFIXES, UnreadablePhotoError, opened
from annotator.images.metadata import embedded_keywords, sidecars, xmp_keywords
from annotator.study.project.photo_names import is_container

_NOT_IN_A_FOLDER_NAME = re.compile(r'[<>:"/\\|?*\0-\x1f]|^\.|[. ]$')
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
_SIDECAR = """\
<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
   <dc:subject>
    <rdf:Bag>
{}    </rdf:Bag>
   </dc:subject>
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
"""


def class_of(path: str) -> str:
    """The class of the photo at this path: its first folder that is not called "train", "images" or such."""
    return next((folder for folder in path.split("/")[:-1] if not is_container(folder)), "")


def read_class_folders(root: Path, paths: Iterable[str]) -> FoundLabels:
    found = FoundLabels("Class folder")
    for path in paths:
        if name := class_of(path):
            found.add_choices(path, "", [name])
            found.files[path] = root / path
        else:
            found.passed_over["photos that are in no class folder"] += 1
    return found


def read_keywords(file: Path) -> FoundLabels:
    """Read the keywords of a sidecar or a photo. A sidecar's keywords replace its photo's own."""
    found = FoundLabels(KEYWORDS)
    if file.suffix.lower() not in SUFFIXES:
        name, keywords = file.stem, _sidecar_keywords(file)
    else:
        name = file.name
        found.files[name] = file
        beside = (
            _sidecar_keywords(Path(each)) for each in sidecars(str(file)) if each[-4:].lower() == ".xmp"
        )
        try:
            keywords = next((words for words in beside if words), []) or _own_keywords(file)
        except UnreadablePhotoError:
            found.passed_over["photos that cannot be read"] += 1
            keywords = []
    found.add_choices(name, "", keywords)
    found.reviewed.clear()  # people type keywords, and pass over no list
    return found


def class_folder_names(concepts: Sequence[str]) -> list[str]:
    """A folder name for each concept that every system allows, distinct even where case is ignored."""
    names, taken = [], set()
    for concept in concepts:
        name = _NOT_IN_A_FOLDER_NAME.sub("_", concept)
        if _RESERVED_ON_WINDOWS.match(name):
            name = f"_{name}"
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        names.append(name)
    return names


def flat_names(paths: Sequence[str]) -> list[str]:
    """Each path's file name, with its folders before it where another path ends in the same name."""
    names = [PurePosixPath(path).name for path in paths]
    counts = Counter(map(str.casefold, names))
    return [
        name if counts[name.casefold()] == 1 else path.replace("/", "__")
        for name, path in zip(names, paths, strict=True)
    ]


def write_sidecar(photo_copy: Path, keywords: Iterable[str]) -> None:
    items = "".join(f"     <rdf:li>{escape(xml_text(word))}</rdf:li>\n" for word in keywords)
    Path(f"{photo_copy}.xmp").write_text(_SIDECAR.format(items), encoding="utf-8", newline="\n")


def _own_keywords(file: Path) -> list[str]:
    with opened(file) as stored:
        words = embedded_keywords(stored)
    return [
        each if isinstance(each, str) else decode_text(each, f"A keyword of {file.name}") for each in words
    ]


def _sidecar_keywords(file: Path) -> list[str]:
    if (keywords := xmp_keywords(read_text(file))) is None:
        raise UserError(f"{file.name} is not valid XMP. Have your photo program write it again.")
    return keywords
