"""Reading other tools' labels from one file, or from all the files in a folder."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PureWindowsPath

from annotator.errors import UserError
from annotator.exchange import answers
from annotator.exchange.file_kinds import kind_of
from annotator.exchange.label_formats import photo_folders, yolo
from annotator.exchange.label_formats.crowd import read_crowd
from annotator.exchange.label_formats.found import FoundLabels
from annotator.exchange.label_formats.json_formats import read_coco, read_label_studio, read_labelme
from annotator.exchange.label_formats.open_images import read_open_images
from annotator.exchange.label_formats.xml_formats import read_cvat, read_voc
from annotator.exchange.photo_matching import path_in_address, without_suffix
from annotator.images.decoder import SUFFIXES
from annotator.progress import Progress, silent
from annotator.study.project.photo_names import is_container, split_of

LABEL_FORMATS = {
    "coco": "COCO",
    "cvat": "CVAT XML",
    "label-studio": "Label Studio",
    "open-images": "Open Images",
    "voc": "Pascal VOC",
    "labelme": "labelme",
    "yolo": "YOLO",
    "crowd": "Mechanical Turk or Toloka",
    "class-folders": "Class folders",
    "xmp": "XMP and IPTC keywords",
}
"""Titles by name. Of the label files in a folder, those of the earliest format are read."""
_LABEL_SUFFIXES = {".json", ".xml", ".txt", ".csv", ".tsv", ".xlsx"}
_ONE_PHOTO_EACH = {"voc", "labelme"}


def read_labels(file: Path, kind: str, progress: Progress = silent) -> FoundLabels:
    """Read a file of one of the `LABEL_FORMATS`. A data.yaml stands for the labels that it describes."""
    if file.suffix.lower() in yolo.YAML_SUFFIXES:
        root = yolo.dataset_folder(file)
        return read_label_folder(root, "yolo", progress, class_list=file)
    return _read_files(file.parent, [file], _reader(kind), progress)


def read_label_folder(
    root: Path, kind: str = "", progress: Progress = silent, class_list: Path | None = None
) -> FoundLabels:
    """Read the folder's labels of one format. Without `kind`, its files tell which."""
    files = files_in(root, progress)
    photos = [file for file in files if file.suffix.lower() in SUFFIXES]
    by_kind, refusals = _sort_files(files, progress) if kind not in {"xmp", "class-folders"} else ({}, [])
    kind = kind or next((name for name in LABEL_FORMATS if name in by_kind), "")
    if kind in {"", "xmp", "class-folders"}:
        found = _read_photos(root, files, photos, kind, progress)
    elif kind in by_kind:
        chosen = by_kind.pop(kind)
        if kind == "yolo":  # its files may be empty, and a broken one must not be overlooked
            folders = {file.parent for file in chosen}
            chosen = [file for file in files if file.parent in folders and yolo.may_hold_labels(file)]
        found = _read_files(root, chosen, _reader(kind, class_list), progress, kind, photos)
    else:
        found = None
    if found is None:
        if refusals:
            raise refusals[0]
        if any(file.suffix == answers.SUFFIX for file in files):
            raise UserError(f"{root.name} {answers.WHAT_TO_DO}")
        if kind:
            raise UserError(f"{root.name} holds no labels of {LABEL_FORMATS[kind]}. Choose another folder.")
        raise UserError(
            f"{root.name} holds no data set, label files, class folders or keywords. "
            "To bring photos in, use pickset add."
        )
    for other, unread in by_kind.items():
        found.passed_over[f"{LABEL_FORMATS[other]} files, which --format {other} would read"] = len(unread)
    if refusals:
        cause = str(refusals[0]).partition(". ")[0]
        found.passed_over[f"files that could not be read ({cause})"] = len(refusals)
    return found


def files_in(root: Path, progress: Progress = silent) -> list[Path]:
    """The plain files at any depth, without hidden ones and what macOS adds to a zip."""
    files: list[Path] = []
    for folder, inner, names in os.walk(root):
        progress("Looking for labels", len(files), 0)
        inner[:] = [name for name in inner if name[0] != "." and name not in {"__MACOSX", "@eaDir"}]
        files += filter(Path.is_file, (Path(folder, name) for name in names if name[0] != "."))
    return sorted(files)


def _reader(kind: str, class_list: Path | None = None) -> Callable[[Path], FoundLabels]:
    readers: dict[str, Callable[[Path], FoundLabels]] = {
        "coco": read_coco,
        "cvat": read_cvat,
        "label-studio": read_label_studio,
        "open-images": read_open_images,
        "voc": read_voc,
        "labelme": read_labelme,
        "yolo": partial(yolo.read_yolo, lists=yolo.ClassLists(class_list)),
        "crowd": read_crowd,
        "xmp": photo_folders.read_keywords,
    }
    return readers[kind]


def _sort_files(files: Sequence[Path], progress: Progress) -> tuple[dict[str, list[Path]], list[UserError]]:
    """The label files by format, and the refusals of files that hold labels in a format that is not read."""
    by_kind, refusals = defaultdict(list), []
    candidates = [file for file in files if file.suffix.lower() in _LABEL_SUFFIXES]
    for done, file in enumerate(candidates):
        progress("Looking for labels", done, len(candidates))
        try:
            if (kind := kind_of(file, among_others=True)) in LABEL_FORMATS:
                by_kind[str(kind)].append(file)
        except UserError as error:
            refusals.append(error)
    return by_kind, refusals


def _read_photos(
    root: Path, files: Sequence[Path], photos: Sequence[Path], kind: str, progress: Progress
) -> FoundLabels | None:
    """Read class folders or keywords. Where there are both, the user must choose: folders may be albums."""
    in_folders = photo_folders.read_class_folders(
        root, (file.relative_to(root).as_posix() for file in photos)
    )
    if kind == "class-folders":
        return in_folders
    owned = {name.casefold() for photo in photos for name in (str(photo), str(photo.with_suffix("")))}
    sidecars = [file for file in files if file.suffix.lower() == ".xmp"]
    tagged = [*photos, *(file for file in sidecars if str(file.with_suffix("")).casefold() not in owned)]
    keywords = _read_files(root, tagged, photo_folders.read_keywords, progress) if tagged else None
    has_classes = len(in_folders.votes) > sum(in_folders.passed_over.values())
    if keywords and (kind or (keywords.votes and (sidecars or not has_classes))):
        return keywords
    if has_classes and keywords and keywords.votes:
        raise UserError(
            f"{root.name} has both class folders and photos with keywords. "
            "Say which to read, with --format class-folders or --format xmp."
        )
    return in_folders if has_classes and not kind else None


def _read_files(
    root: Path,
    files: Sequence[Path],
    read: Callable[[Path], FoundLabels],
    progress: Progress,
    kind: str = "",
    photos: Sequence[Path] = (),
) -> FoundLabels:
    """Gather the files' labels under names that are distinct in `root`, with the photos that came along."""
    by_stem = defaultdict(list)
    for photo in photos:
        by_stem[photo.stem].append(photo)
    whole = FoundLabels("")
    for done, file in enumerate(files):
        progress("Reading labels", done, len(files))
        found = read(file)
        folder, split = file.parent.relative_to(root).as_posix(), _split_of_file(file)
        names = {}
        for name in found.images():
            path = path_in_address(name)
            stem = without_suffix(posixpath.basename(path))
            # A photo and its label file are often renamed together, and the name inside is left as it was.
            if kind in _ONE_PHOTO_EACH and stem not in by_stem and file.stem in by_stem:
                path, stem = by_stem[file.stem][0].name, file.stem
            if labelled := found.files.get(name) or _photo_beside(file, path, by_stem.get(stem, ())):
                found.files[name] = labelled
            names[name] = _name_in_root(path, folder, split)
        whole.tool = found.tool
        whole.extend(found, names.__getitem__)
    return whole


def _split_of_file(file: Path) -> str:
    """The split that a label file is named after, or lies in: "val2017" for instances_val2017.json."""
    folders = [part for part in file.absolute().parent.parts[-2:] if split_of(part)]
    # The files for single photos are named after those, and a "train.xml" may well show one.
    is_list = file.suffix.lower() in {".json", ".csv"}
    words = [word for word in re.split(r"[-_. ]", file.stem) if split_of(word)] if is_list else []
    return next(iter(folders[-1:] + words), "")


def _name_in_root(path: str, folder: str, split: str) -> str:
    if PureWindowsPath(path).anchor:
        return path
    parts = posixpath.normpath(f"{folder}/{path}").split("/")
    if folder != ".":  # YOLO keeps labels/train/1.txt for images/train/1.jpg
        parts[:-1] = ("images" if part == "labels" else part for part in parts[:-1])
    if split and not any(map(split_of, parts[:-1])):
        parts.insert(sum(map(is_container, parts[:-1][:1])), split)
    return "/".join(parts)


def _photo_beside(file: Path, path: str, namesakes: Sequence[Path]) -> Path | None:
    """The photo that a label file names, if it is where the file says, or the only one of its name."""
    if not PureWindowsPath(path).anchor and Path(path).suffix.lower() in SUFFIXES:
        with suppress(OSError, ValueError):
            if (photo := file.parent / path).is_file():
                return photo
    split = split_of(_split_of_file(file))
    fitting = [each for each in namesakes if not split or split in map(split_of, each.parent.parts[-3:])]
    fitting = [each for each in fitting if each.parent == file.parent] or fitting
    return fitting[0] if len(fitting) == 1 else None
