"""The lead's side: merging what comes back."""

import shutil
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from annotator.batches import garbage_collection_paused
from annotator.errors import UserError, describe
from annotator.exchange.answers import SUFFIX
from annotator.exchange.text_files import open_zip
from annotator.folders import cache_folder
from annotator.progress import Progress, silent
from annotator.store import opening, packets
from annotator.store.backups import back_up
from annotator.store.project import Project
from annotator.workflows.team.packets.contents import answers_from
from annotator.workflows.team.packets.merge_entries import MergeReport, merge_into_project
from annotator.workflows.team.packets.photo_matching import PhotoIndex
from annotator.workflows.team.packets.receiving import take_packet
from annotator.workflows.team.packets.senders import find_sender

_SUFFIXES = {opening.SUFFIX, SUFFIX}


class MergeOutcome(NamedTuple):
    merged: list[MergeReport]
    refused: list[str]
    """Why, for each file."""


def merge(project: Project, paths: Sequence[Path], progress: Progress = silent) -> MergeOutcome:
    """Merge each file in one transaction. A file that is refused changes nothing and stops no other.

    A folder or a zip stands for the packets and work files in it. Into a packet, this merges a later one.
    """
    files = [file for path in paths for file in (_files_in(path, project) if path.is_dir() else [path])]
    back_up(project, "before a merge")
    take: Callable[[Path], MergeReport] = (
        partial(take_packet, project)
        if packets.address(project)
        else partial(_merge, project, PhotoIndex(project))
    )
    outcome = MergeOutcome([], [])

    def refuse(name: str, error: Exception) -> None:
        outcome.refused.append(f"{name} was not merged. {describe(error)}")

    for done, given in enumerate(files):
        progress("Merging", done, len(files))
        try:
            for name, file in _unpacked(given, must_hold_work=given in paths):
                try:
                    outcome.merged.append(take(file))
                except (UserError, OSError) as error:
                    refuse(name, error)
        except (UserError, OSError) as error:
            refuse(given.name, error)
    return outcome


def _files_in(folder: Path, project: Project) -> list[Path]:
    files = [
        each
        for each in sorted(folder.iterdir())
        if each.suffix.lower() in {*_SUFFIXES, ".zip"} and each.name[0] != "."
    ]
    if files := [each for each in files if each.resolve() != project.file]:
        return files
    raise UserError(f"{folder} holds no packets or {SUFFIX} files. Choose another folder.")


def _unpacked(file: Path, *, must_hold_work: bool) -> Iterator[tuple[str, Path]]:
    """The file, or each packet and work file in it if it is a zip, with the name to report."""
    if opening.is_project(file) or not (file.suffix.lower() == ".zip" or zipfile.is_zipfile(file)):
        yield file.name, file
        return
    with open_zip(file, "It") as archive, TemporaryDirectory(dir=cache_folder("new")) as folder:
        paths = {name: PurePosixPath(name.replace("\\", "/")) for name in sorted(archive.namelist())}
        names = [
            name for name, path in paths.items() if path.suffix.lower() in _SUFFIXES and path.name[0] != "."
        ]
        if must_hold_work and not names:
            raise UserError(f"It holds no packets or {SUFFIX} files. Choose another file.")
        for name in names:
            with archive.open(name) as source, (unpacked := Path(folder, "unpacked")).open("wb") as target:
                shutil.copyfileobj(source, target)
            yield f"{paths[name].name} in {file.name}", unpacked


@garbage_collection_paused()
def _merge(project: Project, index: PhotoIndex, file: Path) -> MergeReport:
    answers = answers_from(file)
    with project.transaction():
        person, notes = find_sender(project, answers)
        address = replace(answers.address, name=person.name)
        report = merge_into_project(project, person.id, replace(answers, address=address), index)
        if report.added and (dispatch := packets.dispatches(project).get(person.id)):
            returned = max(dispatch.returned, address.serial)
            packets.set_dispatch(project, person.id, replace(dispatch, returned=returned))
    return replace(report, notes=[*notes, *report.notes])
