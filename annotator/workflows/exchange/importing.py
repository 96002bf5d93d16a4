"""Importing a file, a folder or a zip into a project. Its content tells its format."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.errors import UserError
from annotator.exchange.arrays import read_embeddings
from annotator.exchange.dataset import STUDY
from annotator.exchange.file_kinds import kind_of
from annotator.exchange.label_formats.reading import LABEL_FORMATS, files_in, read_label_folder, read_labels
from annotator.exchange.output import new_folder
from annotator.exchange.text_files import unpack_zip
from annotator.folders import cache_folder
from annotator.progress import Progress, silent
from annotator.store import embeddings, opening, packets, photos
from annotator.store.project import Project
from annotator.store.server import is_url
from annotator.study.project.photo_names import PhotoFinder
from annotator.study.wording import counted
from annotator.workflows.exchange.dataset.importing import create_from_dataset, import_dataset
from annotator.workflows.exchange.import_report import ImportOptions, ImportReport
from annotator.workflows.exchange.label_import import import_labels
from annotator.workflows.exchange.vote_import import import_votes
from annotator.workflows.gold.importing import import_gold
from annotator.workflows.project import folders

_DEFAULTS = ImportOptions()
_FLAGS = {
    "annotator": "--as",
    "add_concepts": "--add-concepts",
    "concept": "--concept",
    "resized": "--resized",
    "label_format": "--format",
}
_OPTIONS = {
    "votes": frozenset({"add_concepts", "concept"}),
    **dict.fromkeys([*LABEL_FORMATS, "a folder"], frozenset(_FLAGS)),
}


def import_file(
    project: Project, source: Path, progress: Progress = silent, options: ImportOptions = _DEFAULTS
) -> ImportReport:
    """Import the file or folder in one step, or not at all."""
    if options.label_format and options.label_format not in LABEL_FORMATS:
        raise UserError(
            f'There is no label format "{options.label_format}". Choose from: {", ".join(LABEL_FORMATS)}.'
        )
    progress(f"Reading {source.name}", 0, 0)
    with _unpacked(source, progress) as (file, kind):
        for option, value in options._asdict().items():
            if value and option not in _OPTIONS.get(kind, ()):
                raise UserError(
                    f"{_FLAGS[option]} is not for {source.name}, which is read as {kind}. Leave it out."
                )
        if options.label_format not in {"", kind} and not file.is_dir():
            raise UserError(f"{source.name} is {LABEL_FORMATS[kind]}. Leave out --format.")
        folders.refresh(project, progress)
        if kind == "dataset":
            return import_dataset(project, file if file.is_dir() else file.parent, progress)
        if kind == "embeddings":
            return import_embeddings(project, file)
        if kind == "gold":
            return ImportReport(str(import_gold(project, file, progress)))
        if kind == "votes":
            added = import_votes(
                project, file, progress, add_concepts=options.add_concepts, concept=options.concept
            )
            return ImportReport(str(added))
        if file.is_dir():
            found = read_label_folder(file, options.label_format, progress)
        else:
            found = read_labels(file, kind, progress)
        options = options._replace(annotator=options.annotator or _packet_holder(project))
        return import_labels(project, source, found, options, progress)


def makes_project(location: str, source: Path) -> bool:
    """Whether there is no project at `location` yet, and the source may be a data set to make one from."""
    path = Path(location)
    if is_url(location) or path.exists() or opening.with_suffix(path).exists():
        return False
    return bool(_dataset_in(source)) if source.is_dir() else kind_of(source) == "archive"


def create_project_from(file: Path, source: Path, progress: Progress = silent) -> ImportReport:
    """Make a project from a data set that has its photos. A zip is unpacked beside the project, to stay."""
    if source.is_dir():
        return create_from_dataset(file, _dataset_in(source) or source, progress)
    folder = file.with_name(f"{file.stem} data")
    with new_folder(folder) as draft:
        unpack_zip(source, draft, progress)
        if not _dataset_in(draft):
            raise UserError(
                f"There is no project at {file}, and {source.name} holds no data set to make one."
            )
    try:
        report = create_project_from(file, folder, progress)
    except BaseException:
        shutil.rmtree(folder)
        raise
    report.notices.append(f"The project's photos are in {folder}. Keep that folder.")
    return report


@contextmanager
def _unpacked(source: Path, progress: Progress) -> Iterator[tuple[Path, str]]:
    """The file or folder to read, and its kind. A zip is unpacked for as long as the block runs."""
    if source.is_dir():
        dataset = _dataset_in(source)
        yield (dataset, "dataset") if dataset else (source, "a folder")
    elif (kind := kind_of(source)) != "archive":
        yield source, kind
    else:
        with TemporaryDirectory(dir=cache_folder("imports")) as scratch:
            unpack_zip(source, folder := Path(scratch, source.name), progress)
            files = files_in(folder)
            if len(files) == 1 and (kind := kind_of(files[0])) not in {"xmp", "archive"}:
                yield files[0], kind
                return
            inner = [each for each in folder.iterdir() if each.name[0] != "." and each.name != "__MACOSX"]
            # Zipping a folder puts its name before every path. It is not a class, unless it holds photos.
            wrapped = len(inner) == 1 and inner[0].is_dir() and any(map(Path.is_dir, inner[0].iterdir()))
            with _unpacked(inner[0] if wrapped else folder, progress) as found:
                yield found


def _dataset_in(folder: Path) -> Path | None:
    """The folder itself, or the one inside it that unpacking a zip has made."""
    studies = list(folder.glob(STUDY)) or list(folder.glob(f"*/{STUDY}"))
    return studies[0].parent if len(studies) == 1 else None


def _packet_holder(project: Project) -> str:
    """Return the name of the packet's holder, or "" if the project is not a packet."""
    address = packets.address(project)
    return address.name if address else ""


def import_embeddings(project: Project, file: Path) -> ImportReport:
    """Replace the embeddings of each collection that the file names. It must cover all of their photos."""
    names, vectors = read_embeddings(file)
    listed = photos.list_photos(project)
    finder = PhotoFinder(listed)
    unknown = {name for name in names if not finder.matches(name)}
    found = {
        finder.find(name): vector for name, vector in zip(names, vectors, strict=True) if name not in unknown
    }
    if not found:
        raise UserError(f'{file.name} names none of this project\'s photos. Its first name is "{names[0]}".')
    touched = {photo.collection for photo in found}
    if missing := [photo.path for photo in listed if photo.collection in touched and photo not in found]:
        raise UserError(
            f"{file.name} has no vector for {counted(len(missing), 'photo')}, such as {missing[0]}. Add them."
        )
    _, others = embeddings.vectors(project, [photo for photo in listed if photo.collection not in touched])
    if len(others) and others.shape[1] != vectors.shape[1]:
        raise UserError(
            f"The vectors in {file.name} have {vectors.shape[1]:,} numbers, and the other collections' have "
            f"{others.shape[1]:,}. Use one model for all, and replace them in one file."
        )
    embeddings.put(project, {photo.id: vector for photo, vector in found.items()})
    report = ImportReport(
        f"Imported embeddings for {counted(len(found), 'photo')}. They now decide how alike photos are."
    )
    report.add_list("Photos not in the project", unknown)
    return report
