"""Making, opening and describing projects."""

import hashlib
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from annotator.errors import UserError
from annotator.exchange import answers
from annotator.exchange.concept_list import read_concept_list
from annotator.folders import data_folder
from annotator.progress import Progress, silent
from annotator.store import concepts, opening, people, photos, scores, server, settings
from annotator.store.project import Project
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.project.people import SOLO, Protocol, Role
from annotator.study.project.photo_names import loose_key
from annotator.study.project.photos import Collection, SkippedFile
from annotator.workflows.project.folders import add_folders

_ALBUM_ONLY = "album_only"


@dataclass(frozen=True)
class ProjectStatus:
    images: int
    labelled: int
    """The photos that every model of the project's labeller has scored."""
    labeller: str | None
    protocol: str
    concepts: int
    collections: dict[str, int]
    """The number of photos in each."""
    skipped: list[SkippedFile]


def create_project(
    file: Path,
    folders: Sequence[Path],
    *,
    concept_list: Path | None = None,
    protocol: Protocol = SOLO,
    progress: Progress = silent,
) -> Project:
    """A new project whose photos are listed but not yet read. A name with no suffix gets `.pickset`."""
    if file.is_dir():
        raise UserError(f"{file} is a folder. Name the project first: pickset new NAME.pickset FOLDER")
    file = opening.with_suffix(file)
    own = Vocabulary.from_names(read_concept_list(concept_list)) if concept_list else None
    with creating_project(file, folders, protocol, progress) as project:
        if own:
            concepts.set_own_list(project, own.names)
    return opening.open_file(file)


@contextmanager
def creating_project(
    file: Path, folders: Sequence[Path], protocol: Protocol = SOLO, progress: Progress = silent
) -> Iterator[Project]:
    """A new project to add to. It appears at `file` only if the block succeeds."""
    with opening.creating(file) as project, project.transaction():
        settings.put(project, "id", uuid.uuid4().hex)
        settings.set_protocol(project, protocol)
        if protocol.separate_roles:
            people.add(project, "lead", [Role.LEAD])
        else:
            people.add(project, "me", Role)
        add_folders(project, folders, progress)
        yield project


def open_project(location: str) -> Project:
    """Open a project by its file or URL. A folder of photos opens the project that Pickset keeps for it."""
    if server.is_url(location):
        return server.connect(location)
    path = Path(location)
    if path.suffix.lower() == answers.SUFFIX:
        raise UserError(f"{path.name} {answers.WHAT_TO_DO}")
    if path.is_dir():
        kept = folder_project(path)
        if not kept.exists():
            with creating_project(kept, [path]) as project:
                settings.put(project, _ALBUM_ONLY, True)
        return opening.open_file(kept)
    return opening.open_file(path if path.exists() else opening.with_suffix(path))


def is_album_only(project: Project) -> bool:
    """Whether the project was made just to summarize a folder, and nobody has started a study in it."""
    return bool(settings.get(project, _ALBUM_ONLY)) and len(people.everyone(project)) == 1


def start_study(project: Project) -> None:
    settings.put(project, _ALBUM_ONLY, False)


def folder_project(folder: Path) -> Path:
    """Where the project for a bare folder is kept: never among the photos, which may be read-only."""
    root = folder.resolve()
    key = hashlib.sha256(bytes(root)).hexdigest()[:16]
    return data_folder("projects") / key / f"{root.name or 'photos'}{opening.SUFFIX}"


def find_collection(project: Project, name: str) -> Collection:
    known = photos.all_collections(project)
    for collection in known:
        if loose_key(collection.name) == loose_key(name):
            return collection
    raise UserError(f'There is no collection "{name}". Choose from: {", ".join(c.name for c in known)}.')


def status(project: Project) -> ProjectStatus:
    listed = photos.list_photos(project)
    labellers = settings.labellers(project)
    scored = [scores.scored_hashes(project, scores.run_id_of(project, name)) for name in labellers]
    done = set.intersection(*scored) if scored else set()
    counts = photos.counts(project)
    return ProjectStatus(
        images=len(listed),
        labelled=sum(photo.hash in done for photo in listed),
        labeller="+".join(labellers) or None,
        protocol=settings.protocol(project).name,
        concepts=len(concepts.vocabulary(project)),
        collections={each.name: counts.get(each.id, 0) for each in photos.all_collections(project)},
        skipped=photos.skipped_files(project),
    )
