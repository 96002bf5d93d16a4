"""Exporting the settled labels in other tools' formats."""

import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np

from annotator.exchange.credits import FILE_NAME, read_credits, write_credits
from annotator.exchange.label_formats.found import LabelledPhoto
from annotator.exchange.label_formats.json_formats import write_coco
from annotator.exchange.label_formats.open_images import write_open_images
from annotator.exchange.label_formats.photo_folders import class_folder_names, flat_names, write_sidecar
from annotator.exchange.label_formats.xml_formats import write_cvat
from annotator.exchange.photo_copies import copy_names, write_copies
from annotator.images.decoder import UnreadablePhotoError
from annotator.images.inspection import upright_size
from annotator.progress import Progress
from annotator.store import photos
from annotator.store.project import Project
from annotator.study.labels.photo_labels import Settled
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.exchange.export_options import ExportOptions
from annotator.workflows.exchange.vote_export import left_out
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.previews import previews_of
from summarizer_core import PRESENT

_UNSETTLED = Settled(frozenset(), frozenset(), complete=False)


def export_open_images(project: Project, file: Path, options: ExportOptions, progress: Progress) -> list[str]:
    collection_data = CollectionData(project)
    labelled, notices = _labelled(collection_data, options, progress)
    write_open_images(file, collection_data.vocabulary, labelled)
    return notices


def export_coco(project: Project, file: Path, options: ExportOptions, progress: Progress) -> list[str]:
    collection_data = CollectionData(project)
    labelled, notices = _labelled(collection_data, options, progress)
    sizes, credits = _sizes(labelled, notices, progress), read_credits(collection_data.photos)
    write_coco(file, project.name, collection_data.vocabulary, labelled, sizes, credits)
    return notices


def export_cvat(project: Project, file: Path, options: ExportOptions, progress: Progress) -> list[str]:
    collection_data = CollectionData(project)
    labelled, notices = _labelled(collection_data, options, progress)
    write_cvat(file, project.name, collection_data.vocabulary, labelled, _sizes(labelled, notices, progress))
    return notices


def export_class_folders(project: Project, folder: Path, progress: Progress) -> list[str]:
    """Copy each photo into the folder of every concept that is present in it."""
    collection_data = CollectionData(project)
    labelled, notices = _with_present_labels(collection_data, progress)
    classes = class_folder_names(collection_data.vocabulary.names)
    listed = [each.photo for each in labelled]
    names = flat_names(copy_names(listed))
    firsts = [f"{classes[each.present[0]]}/{name}" for each, name in zip(labelled, names, strict=True)]
    skipped = write_copies(folder, listed, firsts, previews_of(project), progress)
    for done, (each, name, first) in enumerate(zip(labelled, names, firsts, strict=True)):
        progress("Sorting photos into folders", done, len(labelled))
        for code in each.present[1:] if (folder / first).exists() else ():
            (folder / classes[code]).mkdir(exist_ok=True)
            shutil.copyfile(folder / first, folder / classes[code] / name)
    if read_credits(listed):
        notices.append(f"The copies carry no credits. Hand {FILE_NAME} on with them, or export a data set.")
    return [*notices, *(f"Skipped {each}" for each in skipped)]


def export_xmp(project: Project, folder: Path, progress: Progress) -> list[str]:
    """Write copies of the photos with XMP sidecars. Pickset never writes beside the originals."""
    collection_data = CollectionData(project)
    labelled, notices = _with_present_labels(collection_data, progress)
    listed = [each.photo for each in labelled]
    names = copy_names(listed)
    skipped = write_copies(folder, listed, names, previews_of(project), progress)
    for each, name in zip(labelled, names, strict=True):
        if (folder / name).exists():
            write_sidecar(folder / name, (collection_data.vocabulary.names[code] for code in each.present))
    write_credits(folder, listed, names, read_credits(collection_data.photos))
    return [*notices, *(f"Skipped {each}" for each in skipped)]


def _with_present_labels(
    collection_data: CollectionData, progress: Progress
) -> tuple[list[LabelledPhoto], list[str]]:
    labelled, notices = _labelled(collection_data, None, progress)
    kept = [each for each in labelled if each.present]
    if len(kept) < len(labelled):
        notices.append(f"Left out {counted(len(labelled) - len(kept), 'photo')} in which nothing is present.")
    return kept, notices


def _sizes(labelled: list[LabelledPhoto], notices: list[str], progress: Progress) -> list[tuple[int, int]]:
    sizes = []
    for done, each in enumerate(labelled):
        progress("Measuring photos", done, len(labelled))
        sizes.append(_size_or_zero(each.photo))
    if unread := sizes.count((0, 0)):
        notices.append(f"Width and height are 0 for {counted(unread, 'photo')} whose files are not here.")
    return sizes


def _labelled(
    collection_data: CollectionData, options: ExportOptions | None, progress: Progress
) -> tuple[list[LabelledPhoto], list[str]]:
    """The photos that have a label, and notices. Other tools would read an unlabelled photo as empty."""
    progress("Gathering labels", 0, 0)
    vocabulary, settled = collection_data.vocabulary, collection_data.settled
    several = len(photos.all_collections(collection_data.project)) > 1
    seen: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)
    if options and options.model_labels:
        rows, codes = np.nonzero(collection_data.model_scores >= PRESENT)
        values = collection_data.model_scores[rows, codes].astype(float).round(3)
        for row, code, score in zip(rows.tolist(), codes.tolist(), values.tolist(), strict=True):
            if _leaves_open(settled.get(row, _UNSETTLED), vocabulary, code):
                seen[row].append((code, score))
    # An imported "no" clears a photo for privacy, so an export must not pass silence off as one.
    sheet, rulings = collection_data.human_evidence.labels, collection_data.human_evidence.rulings
    denied = set(sheet.pairs(sheet.no, set(sheet.concepts)))
    denied |= {(each.image_id, each.concept) for each in rulings if not each.present}
    labelled = [
        LabelledPhoto(
            photo,
            f"{photo.collection.name}/{photo.path}" if several else photo.path,
            sorted(map(vocabulary.index, labels.present)),
            sorted(vocabulary.index(name) for name in labels.absent if (photo.id, name) in denied),
            seen.get(row, []),
        )
        for row, photo in enumerate(collection_data.photos)
        for labels in [settled.get(row, _UNSETTLED)]
        if labels.complete or labels.present or labels.absent or row in seen
    ]
    notices = left_out(collection_data.project)
    if disputed := sum(len(each.disputed) for each in settled.values()):
        notices.append(f"Disputed, and left out: {counted(disputed, 'label')}.")
    if bare := len(collection_data.photos) - len(labelled):
        can_add = options and not options.model_labels
        cure = " Add the model's labels (--model-labels) to include them." if can_add else ""
        notices.append(f"Left out {counted(bare, 'photo')} with no settled label.{cure}")
    return labelled, notices


def _leaves_open(labels: Settled, vocabulary: Vocabulary, code: int) -> bool:
    concept, passed_over = vocabulary.names[code], labels.complete and code < vocabulary.first_added
    decided = passed_over or concept in labels.present or concept in labels.absent
    return not decided or concept in labels.disputed


def _size_or_zero(photo: Photo) -> tuple[int, int]:
    try:
        return upright_size(photo.file) if photo.file else (0, 0)
    except UnreadablePhotoError:
        return 0, 0
