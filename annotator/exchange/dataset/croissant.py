"""Croissant 1.0 metadata, by which data-set hubs and loaders read the folder."""

import csv
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from annotator.exchange.dataset import (
    CONTENTS,
    CROISSANT,
    GOLD,
    LABELS,
    OPTIONAL,
    PHOTOS,
    TASKS,
    VOCABULARY,
    VOTES,
)
from annotator.exchange.json_files import write_json

_TERMS = (
    "citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes "
    "isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace "
    "samplingRate separator source subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".jsonl": "application/jsonlines",
    ".json": "application/json",
    ".npz": "application/octet-stream",
}
_LINE_FIELDS = {
    GOLD: ("collection", "query", "private", "author", "images"),
    TASKS: ("task", "collection", "query", "private", "seen", "size", "barred"),
}
_LISTS = {"query", "private", "images", "seen", "barred"}
_TYPES = {"present": "sc:Integer", "task": "sc:Integer", "size": "sc:Integer", "confidence": "sc:Float"}


def write_croissant(
    folder: Path, title: str, description: str, licence: str, hashes: Mapping[str, str], made: date
) -> None:
    """Write croissant.json for the files in `hashes`, which gives each one's SHA-256."""
    files = [
        {
            "@type": "cr:FileObject",
            "@id": name,
            "name": name,
            "description": (CONTENTS | OPTIONAL).get(name, "A model's scores, with a row for each photo."),
            "contentUrl": name,
            "encodingFormat": _MEDIA_TYPES[Path(name).suffix],
            "sha256": digest,
        }
        for name, digest in hashes.items()
    ]
    record_sets = [
        {
            "@type": "cr:RecordSet",
            "@id": Path(name).stem,
            "name": Path(name).stem,
            "description": CONTENTS[name],
            "field": [_field(name, column) for column in columns],
        }
        for name in (PHOTOS, VOCABULARY, LABELS, VOTES, TASKS, GOLD)
        if (columns := _columns(folder / name))
    ]
    document = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": title,
        "description": description,
        "datePublished": made.isoformat(),
        **({"license": licence} if licence else {}),
        "distribution": files,
        "recordSet": record_sets,
    }
    write_json(folder / CROISSANT, document)


def _columns(file: Path) -> list[str]:
    with file.open(encoding="utf-8") as stream:
        first, second = stream.readline(), stream.readline()
    if file.name in _LINE_FIELDS:
        return list(_LINE_FIELDS[file.name]) if first else []
    return next(csv.reader([first])) if second else []


def _field(name: str, column: str) -> dict[str, Any]:
    return {
        "@type": "cr:Field",
        "@id": f"{Path(name).stem}/{column}",
        "name": column,
        "dataType": _TYPES.get(column, "sc:Text"),
        **({"repeated": True} if column in _LISTS else {}),
        "source": {"fileObject": {"@id": name}, "extract": {"column": column}},
    }
