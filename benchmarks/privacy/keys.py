"""The keys that a checked summary without one person takes: `python -m benchmarks.privacy.keys DATA CACHE`.

DATA/albums holds event albums from CUFED (Wang et al.). CACHE keeps their labelled projects. A simulated
user answers each question from the model-labelled verdicts, and says yes when unsure.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from annotator.store import opening
from annotator.store.project import Project
from annotator.study.explore.request import SummaryRequest
from annotator.study.project.photos import Photo
from annotator.workflows.explore import checking
from annotator.workflows.explore.explorer import Explorer
from annotator.workflows.labels.labelling import label
from annotator.workflows.project import folders
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.identity import identify
from annotator.workflows.project.projects import creating_project
from benchmarks.privacy.verdicts import people_of, verdicts
from benchmarks.timing import table

ALBUMS = ("graduation", "concert", "birthday", "theme-park")
SIZE = 10


def labelled_project(folder: Path, cache: Path) -> Path:
    file = cache / f"{folder.name}.pickset"
    if not file.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with creating_project(file, [folder]) as project:
            folders.refresh(project)
            label(project)
    return file


def keys_to_check(project: Project, term: str, showing: set[str]) -> tuple[int, list[Photo]]:
    """The keys pressed, counting the one that opens the check, and the summary that they lead to."""
    request, person = SummaryRequest(SIZE, private=(term,)), identify(project)
    held: list[Photo] = []
    keys, explorer, on_screen = 1, None, None
    while True:
        explorer = Explorer(CollectionData(project), explorer)
        proposal = checking.propose(explorer, request, held)
        held = list(dict.fromkeys([*held, *proposal.result.photos]))
        questions = [
            each for each in proposal.open_terms if proposal.is_short or each not in proposal.suspects
        ]
        if not (photo := on_screen or next(iter(questions), None)):
            return keys, proposal.result.photos
        checking.record_answer(project, person, photo, {term: photo.path in showing})
        # After a "no" the window shows the next question at once, before the summary knows of the answer.
        on_screen = next((each for each in questions if each != photo and photo.path not in showing), None)
        keys += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    arguments = parser.parse_args()
    rows = []
    for album in ALBUMS:
        file = labelled_project(arguments.data / "albums" / album, arguments.cache)
        for name in people_of(album):
            showing = {Path(path).name for path in verdicts()[name]}
            with (
                tempfile.TemporaryDirectory() as scratch,
                opening.open_file(Path(shutil.copy(file, scratch))) as project,
            ):
                count = len(CollectionData(project).photos)
                keys, picks = keys_to_check(project, checking.add_person(project, name), showing)
            leaked = sum(photo.path in showing for photo in picks)
            at_random = 1 + SIZE * (count + 1) / (count - len(showing) + 1)
            shown = f"{len(showing)} of {count}"
            rows.append([album, name, shown, str(keys), f"{at_random:.0f}", f"{leaked} of {len(picks)}"])
    print(table(["album", "private", "photos", "keys", "in random order", "picks that show them"], rows))


if __name__ == "__main__":
    main()
