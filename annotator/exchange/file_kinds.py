"""Telling a file's format from its content, and naming the formats that Pickset does not read."""

import re
from pathlib import Path
from typing import Literal

from annotator.errors import UserError
from annotator.exchange import answers
from annotator.exchange.label_formats import yolo
from annotator.exchange.label_formats.crowd import is_crowd_table
from annotator.exchange.label_formats.open_images import is_open_images
from annotator.exchange.tables import header_cells, sheet_texts
from annotator.exchange.text_files import ZIP_MAGIC, open_zip, refuse_other_formats
from annotator.exchange.votes import WHO_AND_WHERE
from annotator.exchange.workbooks import is_workbook
from annotator.images.decoder import SUFFIXES
from annotator.store.opening import is_project

FileKind = Literal[
    "archive", "dataset", "embeddings", "gold", "votes", "unknown",
    "coco", "crowd", "cvat", "label-studio", "labelme", "open-images", "voc", "xmp", "yolo",
]  # fmt: skip
_BEGINNING = 20_000
_JSON_LINE = re.compile(r"""^[\s\[]*\{\s*["'“}]""", re.MULTILINE)
_XML_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>)*+<([\w:.-]+)", re.S)
_XML_KINDS: dict[str, FileKind] = {"annotations": "cvat", "annotation": "voc", "xmpmeta": "xmp", "RDF": "xmp"}
# The first pattern that a file has decides. The surest come first, since any JSON may have keys of its own.
_JSON_KINDS: tuple[tuple[FileKind, str], ...] = (
    ("dataset", r'"(pickset_dataset|conformsTo)"\s*:'),
    ("labelme", r'"imagePath"\s*:'),
    ("label-studio", r'"(from_name|completed_by|completions|lead_time)"\s*:'),
    ("gold", r'"(images|photos)"\s*:\s*\[\s*"'),
    ("label-studio", r'"data"\s*:\s*\{|"annotation_id"\s*:'),
    ("coco", r'"(categories|category_id|annotations|file_name)"\s*:'),
)
_UNREAD_LABELS = {
    "Datumaro JSON": r'"dm_format_version"\s*:|"categories"\s*:\s*\{\s*"(label|mask|points)"',
    "FiftyOne JSON": r'"(_cls|sample_fields)"\s*:',
    "VGG Image Annotator's export": r"_via_img_metadata|region_attributes|\"shape_attributes\"",
    "Create ML JSON": r'"annotations"\s*:\s*\[\s*\{[^{}]*"coordinates"\s*:',
    "Supervisely JSON": r'"classTitle"\s*:',
    "Labelbox's export": r'"(data_row|Labeled Data)"\s*:',
    "VoTT JSON": r'"asset"\s*:\s*\{\s*"',
    "a SageMaker Ground Truth manifest": r'"source-ref"\s*:',
    "Label Studio's CSV": r"\A[^\n{]*\bannotation_id\b[^\n]*\blead_time\b",
    "a CSV of boxes": r"\A[^\n{<]*\b(?i:filename\b[^\n]*\bxmin)\b",
}


def kind_of(file: Path, *, among_others: bool = False) -> FileKind:
    """Detect a file's format. If Pickset does not read it, raise an error that names the format.

    `among_others` is for the files of a folder, where one that holds no labels is just "unknown".
    """
    if is_project(file):  # first, since reading a project in any other way would drop our locks on it
        raise UserError(f"{file.name} is a project or a packet. Open it, or use pickset packet merge.")
    if file.suffix.lower() in SUFFIXES:
        return "xmp"
    if not is_workbook(file) and (binary := _binary_kind(file)):
        return binary
    texts = [text for text in sheet_texts(file).values() if text.strip()]
    kinds = [_text_kind(file, text) for text in texts]
    if (kind := next((each for each in kinds if each != "unknown"), None)) or among_others:
        return kind or "unknown"
    raise UserError(_unknown(file, texts[0]) if texts else f"{file.name} is empty. Choose another file.")


def _binary_kind(file: Path) -> FileKind | None:
    with file.open("rb") as stream:
        beginning = stream.read(512)
    refuse_other_formats(beginning, file.name)
    if not beginning.startswith(ZIP_MAGIC):
        return None
    with open_zip(file, file.name, max_bytes=2**63) as archive:
        names = archive.namelist()
    if "[Content_Types].xml" in names:
        raise UserError(f"{file.name} is a Word or other Office document. Save its table as CSV or .xlsx.")
    if any(name.endswith((answers.SUFFIX, ".pickset")) for name in names):
        raise UserError(f"{file.name} {answers.WHAT_TO_DO}")
    return "embeddings" if all(name.endswith(".npy") for name in names) else "archive"


def _text_kind(file: Path, text: str) -> FileKind:
    beginning = text[:_BEGINNING]
    if answers.SEAL.search(beginning):
        raise UserError(f"{file.name} {answers.WHAT_TO_DO}")
    if root := _XML_ROOT.match(beginning):
        return _XML_KINDS.get(root[1].rpartition(":")[2], "unknown")
    if yolo.LABEL_LINE.fullmatch(text.lstrip().partition("\n")[0]):
        return "yolo"
    if file.suffix.lower() in yolo.YAML_SUFFIXES:
        return "yolo" if yolo.NAMES_KEY.search(text) else "unknown"
    is_json = _JSON_LINE.search(beginning) or (".json" in file.suffix.lower() and text.lstrip()[0] in "[{")
    if not re.search(r'"(category_id|imagePath|from_name)"\s*:', beginning):
        for name, pattern in _UNREAD_LABELS.items():
            if re.search(pattern, beginning):
                raise UserError(
                    f"{file.name} is {name}, which Pickset does not read. Export COCO or Open Images, "
                    "or another of the formats that pickset import --help lists."
                )
    if is_json:
        for part in (beginning, text):
            for kind, keys in _JSON_KINDS:
                if re.search(keys, part):
                    return kind
        is_unreadable = not _JSON_LINE.search(beginning)
        return "gold" if is_unreadable or re.search("images|photos", beginning, re.I) else "unknown"
    whole_lines = beginning if len(text) <= _BEGINNING else beginning.rpartition("\n")[0]
    if is_open_images(whole_lines):
        return "open-images"
    if is_crowd_table(whole_lines):
        return "crowd"
    has_a_column = any(header_cells(whole_lines, {name: WHO_AND_WHERE[name]}) for name in WHO_AND_WHERE)
    return "votes" if has_a_column else "unknown"


def _unknown(file: Path, text: str) -> str:
    if root := _XML_ROOT.match(text[:_BEGINNING]):
        what = "a web page" if root[1].lower() == "html" else "XML, but not CVAT's, Pascal VOC's or XMP"
    elif _JSON_LINE.search(text[:_BEGINNING]):
        what = "JSON, but neither gold nor labels of COCO, Label Studio or labelme"
    else:
        return (
            f"{file.name} is text in no format that Pickset reads. A table of votes needs a header row with "
            "the columns image, annotator, concept and present."
        )
    return f"{file.name} is {what}. Choose another file, or export COCO or Open Images."
