"""CVAT's XML for images (version 1.1), and Pascal VOC's XML for one photo."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, ParseError, SubElement, indent

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from annotator.errors import UserError
from annotator.exchange.label_formats.found import FoundLabels, LabelledPhoto
from annotator.exchange.text_files import read_text
from annotator.study.labels.vocabulary import Vocabulary

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_cvat(file: Path) -> FoundLabels:
    """Read each tag and shape as a "yes", except those that a model made and nobody edited."""
    root, found = _read_xml(file), FoundLabels("CVAT")
    if root.find("track") is not None:
        raise UserError(f'{file.name} is "CVAT for video", which names no photos. Export "CVAT for images".')
    found.classes = [name.text.strip() for name in root.iterfind("meta//labels/label/name") if name.text]
    images = root.findall("image")
    # The tasks of a project may each have a 1.jpg.
    several_subsets = len({image.get("subset") for image in images}) > 1
    for number, image in enumerate(images, 1):
        if not (name := image.get("name")):
            raise UserError(f'{file.name}, image {number}: "name" is missing. Export the labels again.')
        if several_subsets and image.get("subset", "default") != "default":
            name = f"{image.get('subset')}/{name}"
        by_people = [shape.get("label", "") for shape in image if shape.get("source") != "auto"]
        if by_model := len(image) - len(by_people):
            found.passed_over["automatic annotations, which are a model's"] += by_model
        if by_people:  # CVAT also lists the photos that nobody has reached
            found.add_choices(name, "", by_people)
            found.add_size(name, image.get("width"), image.get("height"))
    return found


def read_voc(file: Path) -> FoundLabels:
    """Read each object as a "yes". Its parts, such as a person's head and hands, are ignored."""
    root, found = _read_xml(file), FoundLabels("Pascal VOC")
    name = root.findtext("filename", "").strip() or file.stem
    objects = [each for each in root.iterfind("object") if each.findtext("deleted", "").strip() != "1"]
    found.add_choices(name, "", (each.findtext("name", "") for each in objects))
    found.add_size(name, root.findtext("size/width"), root.findtext("size/height"))
    return found


def write_cvat(
    file: Path,
    title: str,
    vocabulary: Vocabulary,
    labelled: Sequence[LabelledPhoto],
    sizes: Sequence[tuple[int, int]],
) -> None:
    """Labels become tags. Only the concepts in use are listed, since CVAT makes a label of each."""
    names = vocabulary.names
    root = Element("annotations")
    SubElement(root, "version").text = "1.1"
    task = SubElement(SubElement(root, "meta"), "task")
    for tag, text in {"name": title, "size": str(len(labelled)), "mode": "annotation"}.items():
        SubElement(task, tag).text = xml_text(text)
    listed = SubElement(task, "labels")
    for code in sorted({code for each in labelled for code in (*each.present, *dict(each.scored))}):
        label = SubElement(listed, "label")
        SubElement(label, "name").text = xml_text(names[code])
        SubElement(label, "type").text = "tag"
        SubElement(label, "attributes")
    for number, (each, (width, height)) in enumerate(zip(labelled, sizes, strict=True)):
        image = SubElement(
            root, "image", id=str(number), name=xml_text(each.name), width=str(width), height=str(height)
        )
        for source, codes in (("manual", each.present), ("auto", dict(each.scored))):
            for code in codes:
                SubElement(image, "tag", label=xml_text(names[code]), source=source)
    indent(root)
    ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)


def xml_text(text: str) -> str:
    """Replace the control characters that XML forbids, which `ElementTree` would write all the same."""
    return _NOT_IN_XML.sub("\ufffd", text)


def _read_xml(file: Path) -> Element:
    try:
        root: Element = fromstring(read_text(file).lstrip())
    except ParseError as error:
        raise UserError(f"{file.name} is not valid XML: {error}. Mend it, or export it again.") from error
    except DefusedXmlException as error:
        raise UserError(f"{file.name} defines XML entities, which are not read. Take them out.") from error
    return root
