"""The JSON of COCO (with LVIS's `neg_category_ids` for what is absent), Label Studio and labelme."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from annotator.errors import UserError
from annotator.exchange.credits import Credit
from annotator.exchange.json_files import field, items, read_json, reading, write_json
from annotator.exchange.label_formats.found import PLACEHOLDER_CLASSES, FoundLabels, LabelledPhoto, NamedVote
from annotator.exchange.photo_matching import names_a_photo
from annotator.study.labels.vocabulary import Vocabulary

_ANSWERS = {"yes": True, "no": False}


def read_coco(file: Path) -> FoundLabels:
    """Read each box or mask as a "yes". A photo with none gets no vote, since it may be unlabelled."""
    document, found = read_json(file), FoundLabels("COCO")
    with reading(file, "Export the labels again as COCO, with images, categories and annotations.") as place:
        if isinstance(document, list):
            raise UserError("this is a list of a model's results, which names no photo")
        for part in ("images", "categories", "annotations"):
            field(document, part, list)
        categories: dict[str, str] = {}
        for category in place.walk("category", document["categories"]):
            _enter(categories, category, field(category, "name", str))
        images: dict[str, str] = {}
        partly_checked = set()
        for image in place.walk("image", document["images"]):
            name = field(image, "file_name", str, default="") or field(image, "coco_url", str, default="")
            _enter(images, image, name := name or field(image, "file_name", str))
            found.add_size(name, image.get("width"), image.get("height"))
            if "neg_category_ids" in image:  # LVIS checks only some classes in each photo
                partly_checked.add(name)
            for key in items(image, "neg_category_ids", int, str):
                found.votes.append(NamedVote(name, "", _named(categories, key, "category"), False))
        for annotation in place.walk("annotation", document["annotations"]):
            name = _named(images, field(annotation, "image_id", int, str), "image")
            # A panoptic annotation is a whole photo's.
            for each in field(annotation, "segments_info", list, default=[annotation]):
                concept = _named(categories, field(each, "category_id", int, str), "category")
                if field(each, "score", float, int, default=None) is None:
                    found.votes.append(NamedVote(name, "", concept, True))
                else:
                    found.passed_over["annotations with a score, which are a model's"] += 1
    found.reviewed = {(vote.image, "") for vote in found.votes if vote.image not in partly_checked}
    found.classes = list(categories.values())
    return found


def _enter(names: dict[str, str], owner: object, name: str) -> None:
    key = str(field(owner, "id", int, str))
    if names.setdefault(key, name) != name:
        raise UserError(f'the id {key} belongs to both "{names[key]}" and "{name}"')


def _named(names: Mapping[str, str], key: int | str, what: str) -> str:
    if (name := names.get(str(key))) is None:
        raise UserError(f"no {what} has the id {key}")
    return name


def write_coco(
    file: Path,
    title: str,
    vocabulary: Vocabulary,
    labelled: Sequence[LabelledPhoto],
    sizes: Sequence[tuple[int, int]],
    credits: Mapping[int, Credit],
) -> None:
    """Write each label as a box that covers the whole photo. `credits` is by image id."""
    licences: dict[str, int] = {}
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for number, (each, (width, height)) in enumerate(zip(labelled, sizes, strict=True), 1):
        images.append({"id": number, "file_name": each.name, "width": width, "height": height})
        images[-1]["neg_category_ids"] = [code + 1 for code in each.absent]
        if credit := credits.get(each.photo.id):
            images[-1] |= {"author": credit.author, "source": credit.source}
            if credit.licence:
                images[-1]["license"] = licences.setdefault(credit.licence, len(licences) + 1)
        outline = [[0, 0, width, 0, width, height, 0, height]]
        whole = {"bbox": [0, 0, width, height], "area": width * height, "segmentation": outline, "iscrowd": 0}
        for code, score in [*((code, None) for code in each.present), *each.scored]:
            annotations.append(
                {"id": len(annotations) + 1, "image_id": number, "category_id": code + 1, **whole}
            )
            if score is not None:
                annotations[-1]["score"] = score
    categories = [
        {"id": number, "name": each.name, "supercategory": parents[0].name if parents else each.kind}
        for number, each in enumerate(vocabulary.concepts, 1)
        for parents in [vocabulary.ancestors(each)]
    ]
    document = {
        "info": {"description": f"{title}: image-level labels from Pickset. Each box is the whole photo."},
        "licenses": [{"id": number, "name": name, "url": ""} for name, number in licences.items()],
        "categories": categories,
        "images": images,
        "annotations": annotations,
    }
    write_json(file, document, indent=None)


def read_label_studio(file: Path) -> FoundLabels:
    document, found = read_json(file), FoundLabels("Label Studio")
    with reading(file, "In Label Studio, export the project as JSON, not JSON-MIN.") as place:
        for task in place.walk("task", document if isinstance(document, list) else [document]):
            image = _photo_name(field(task, "data", dict))
            if predictions := field(task, "predictions", list, default=[]):
                found.passed_over["predictions, which are a model's"] += len(predictions)
            # Before version 1.0 they were called completions.
            for annotation in field(task, "completions" if "completions" in task else "annotations", list):
                if field(annotation, "was_cancelled", bool, default=False):
                    found.passed_over["skipped annotations"] += 1
                else:
                    _read_annotation(annotation, image, found)
    return found


def _read_annotation(annotation: object, image: str, found: FoundLabels) -> None:
    person = _person(field(annotation, "completed_by", int, str, dict, default=""))
    found.add_choices(image, person, [])
    for result in field(annotation, "result", list):
        if not (names := list(_chosen(field(result, "value", dict, default={})))):
            found.passed_over["results that hold no label"] += 1
        found.add_size(image, result.get("original_width"), result.get("original_height"))
        for name in names:
            # A choice of Yes or No answers for the concept after which its control is named.
            if (answer := _ANSWERS.get(name.casefold())) is None:
                found.add_choices(image, person, [name])
            else:
                found.votes.append(NamedVote(image, person, field(result, "from_name", str), answer))


def _photo_name(data: dict[str, Any]) -> str:
    """Find the photo's name in a Label Studio task, which may keep it under any key."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    photos = list(filter(names_a_photo, texts.values()))
    if name := texts.get("image") or (photos[0] if len(photos) == 1 else ""):
        return name
    raise UserError(f'its data names {"several photos" if photos else "no photo"}, and has no "image"')


def _person(user: int | str | dict[str, Any]) -> str:
    if isinstance(user, dict):
        user = field(user, "email", str, default="") or field(user, "id", int, str)
    return f"Label Studio user {user}" if str(user).isdigit() else str(user)


def _chosen(value: dict[str, Any]) -> Iterator[str]:
    """Yield the labels in a Label Studio result: regions' labels, choices and taxonomy leaves."""
    for key in value:
        if key.endswith("labels") or key == "choices":
            yield from items(value, key, str)
    for path in items(value, "taxonomy", list):
        yield from items({"taxonomy": path}, "taxonomy", str)[-1:]


def read_labelme(file: Path) -> FoundLabels:
    """Read each shape and each ticked flag as a "yes". An unticked flag is no vote."""
    document, found = read_json(file), FoundLabels("labelme")
    with reading(file, "Save it again in labelme.") as place:
        flags = field(document, "flags", dict, default={})
        found.classes = [name for name in flags if name not in PLACEHOLDER_CLASSES]
        chosen = [name for name in flags if field(flags, name, bool, default=False)]
        for shape in place.walk("shape", field(document, "shapes", list, default=[])):
            if field(shape, "score", float, int, default=None) is None:
                chosen.append(field(shape, "label", str))
            else:
                found.passed_over["shapes with a score, which are a model's"] += 1
        name = PureWindowsPath(field(document, "imagePath", str)).as_posix()
    found.add_choices(name, "", chosen)
    found.add_size(name, document.get("imageWidth"), document.get("imageHeight"))
    return found
