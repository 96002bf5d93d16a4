"""The models that Pickset knows, one record each. Importing this loads none of them."""

import re
from dataclasses import dataclass, replace

from annotator.errors import UserError
from annotator.study.labels.concept_table import ClassList


@dataclass(frozen=True)
class LabellerModel:
    name: str
    module: str
    """Runs in the worker process, and has two functions. `load(model, file, run, device)` returns a
    `Labeller`. `check(model, file)` raises `WrongWeightsError`, or returns the file's class names, if any."""
    about: str
    licence: str
    size: int
    """Of the weights, in bytes. Exact for Darknet's, where nothing else shows that a file is whole."""
    source: str
    """A URL or a Hugging Face repository; empty for a user's own model."""
    suffix: str = ""
    """Of the installed file."""
    sha256: str = ""
    """What a download must match, where a checksum is published."""
    hub_revision: str = ""
    hub_files: tuple[str, ...] = ()
    """For a model on Hugging Face, which is installed as a folder. The weights come first."""
    libraries: tuple[str, ...] = ("openvino", "torch", "torchvision")
    """The packages that it imports."""
    check_needs_libraries: bool = True
    class_list: ClassList | None = None
    """The concept table's column for its classes. None if the weights file names them."""
    class_count: int = 0
    """Zero where the weights file or the vocabulary decides."""
    present_from: tuple[float, float] = (0.5, 0.5)
    """The least and the most that the model's own score must reach: see `ClassScale`."""
    zero_shot_run: str = ""
    """For a model that scores any concept by name: the "module:function" that turns a project's own concepts
    into its `ModelRun`. Such a model is calibrated for one set of weights, so a file must match `sha256`."""


class WrongWeightsError(UserError):
    """A file that is not the model's weights. The message is the reason."""


PAPER_LABELLER = "yolov3+places365"
SIGLIP = "siglip2"

_MB = 1_000_000
_OWN_MODEL = LabellerModel(
    name="",
    module="annotator.labellers.ultralytics_models",
    about="Your own classes",
    licence="AGPL-3.0",
    size=0,
    source="",
    suffix=".pt",
    libraries=("openvino", "torch", "torchvision", "ultralytics"),
    present_from=(0.25, 0.25),
)


def _darknet(
    name: str, about: str, file: str, size: int, classes: ClassList, present_from: tuple[float, float]
) -> LabellerModel:
    return LabellerModel(
        name=name,
        module="annotator.labellers.darknet",
        about=about,
        licence="Public domain",
        size=size,
        source=f"https://data.pjreddie.com/files/{file}.weights",
        suffix=".weights",
        check_needs_libraries=False,
        class_list=classes,
        class_count=80 if classes == "coco" else 601,
        present_from=present_from,
    )


def _ultralytics(name: str, about: str, megabytes: int, classes: int) -> LabellerModel:
    source = f"https://github.com/ultralytics/assets/releases/download/v8.4.0/{name}.pt"
    return replace(
        _OWN_MODEL, name=name, about=about, size=megabytes * _MB, source=source, class_count=classes
    )


MODELS = {
    model.name: model
    for model in (
        _darknet(
            "yolov3", "601 objects, as in the paper", "yolov3-openimages", 259_229_388, "darknet", (0.03, 0.2)
        ),
        LabellerModel(
            name="places365",
            module="annotator.labellers.places365",
            about="365 scenes, as in the paper",
            licence="CC BY",
            size=97 * _MB,
            source="http://places2.csail.mit.edu/models_places365/resnet50_places365.pth.tar",
            suffix=".pth",
            sha256="46529c86902bd0cfb0ea562a30b2850c28d2620d96282b3db9c318e1d774f6c5",
            class_list="places365",
            class_count=365,
            present_from=(0.1, 0.25),
        ),
        LabellerModel(
            name=SIGLIP,
            module="annotator.labellers.siglip",
            about="Every concept, your own too",
            licence="Apache-2.0",
            size=1_535 * _MB,
            source="google/siglip2-base-patch16-224",
            sha256="612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
            hub_revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
            hub_files=("model.safetensors", "config.json", "tokenizer.json"),
            libraries=("openvino", "tokenizers", "huggingface_hub"),
            zero_shot_run="annotator.labellers.siglip_run:describe",
        ),
        _darknet("yolov3-coco", "80 objects", "yolov3", 248_007_048, "coco", (0.25, 0.25)),
        _darknet(
            "yolov3-tiny", "80 objects, fast and rough", "yolov3-tiny", 35_434_956, "coco", (0.15, 0.15)
        ),
        _ultralytics("yolov3u", "80 objects", 208, 80),
        _ultralytics("yolov8n-oiv7", "601 objects, nano", 7, 601),
        _ultralytics("yolov8s-oiv7", "601 objects, small", 23, 601),
        _ultralytics("yolov8m-oiv7", "601 objects, medium", 53, 601),
        _ultralytics("yolov8l-oiv7", "601 objects, large", 89, 601),
        _ultralytics("yolov8x-oiv7", "601 objects, extra large", 138, 601),
    )
}


def own_model(name: str, size: int = 0) -> LabellerModel:
    """The record of a user's own Ultralytics model."""
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise UserError(f'"{name}" cannot name a model. Use up to 80 letters, digits, dots and dashes.')
    return replace(_OWN_MODEL, name=name.lower(), size=size)


def model_named(name: str) -> LabellerModel:
    """A name that is not in the catalogue is taken for a user's own model."""
    return MODELS.get(name.lower()) or own_model(name)


def model_names(labeller: str) -> list[str]:
    """Split a combination such as "yolov3+places365" into its models' names, each once."""
    return list(dict.fromkeys(name.strip().lower() for name in labeller.split("+")))
