"""Edits that wait for a server or a drive, kept on this computer so that no crash or closing loses them."""

import hashlib
import json
import os
import uuid
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

from annotator.errors import UserError
from annotator.exchange.output import new_file
from annotator.folders import data_folder
from annotator.store import (
    concept_changes,
    concepts,
    labels,
    people,
    photos,
    settings,
    summaries,
    tasks,
    work,
)
from annotator.store.project import Project, StoreError
from annotator.study.labels.concept_history import ConceptHistory
from annotator.study.labels.label_editing import LabelEditor
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.project.people import Person
from annotator.study.project.photos import Photo
from annotator.study.wording import counted

_VOTE = "vote"
"""A kind of entry that never reaches the ledger: one vote, which joins the person's labels when stored."""
_ANSWER = "privacy answer"
"""Another such kind: the votes on one photo that answer Explore's check."""


@dataclass(frozen=True)
class WorkWrite:
    """A write that is safe to repeat, with the entries from which it can be repeated after a restart."""

    entries: Sequence[work.Entry]
    store: Callable[[], object]

    def __call__(self) -> None:
        self.store()


def appending(project: Project, entries: Sequence[work.Entry]) -> WorkWrite:
    return WorkWrite(entries, partial(work.append, project, entries))


def vote_entry(
    person_id: int,
    photo: Photo,
    concept: str,
    seconds: float,
    history: ConceptHistory,
    *,
    present: bool | None,
) -> work.Entry:
    body = {"present": present, "seconds": seconds, "covers": sorted(history.stored_names(concept))}
    return work.Entry(_VOTE, person_id, body, photo.id, subject=concept, image_hash=photo.hash)


def store_votes(project: Project, votes: Sequence[work.Entry]) -> None:
    """Store one person's votes, each on another photo. None takes a vote back."""
    if not votes:
        return
    vocabulary = concepts.vocabulary(project)
    editor, history, person_id = LabelEditor(vocabulary), vocabulary.history, votes[0].person_id
    stored = labels.own_labels(project, person_id, [vote.image_id or 0 for vote in votes])
    entries = []
    for vote in votes:
        image_id, present = vote.image_id or 0, vote.body["present"]
        before = stored.get(image_id) or PhotoLabels(image_id, person_id)
        name = history.current(vote.subject)
        if present is None or name in history.retired:
            after = before.voting(name, present=present)
        elif before.confirmed:
            after = editor.vote(before, name, present=present, proposed=False)
        else:  # if it dropped a contradicting answer about a relative, that question would come back for ever
            after = replace(before.voting(name, present=present), shown=before.shown | {name})
        if after != before:
            after = after.to_store(history)
            if present is False:  # it says nothing of a concept that was merged in after the question
                after = replace(after, no=after.no - history.sources(name) | set(vote.body["covers"]))
            timed = replace(after, seconds=round(after.seconds + vote.body["seconds"], 2))
            entries.append(replace(vote, kind=labels.LABELS, subject="", body=labels.labels_body(timed)))
    work.append(project, entries)


def answer_entry(
    person_id: int, photo: Photo, shows: Mapping[str, bool | None], history: ConceptHistory
) -> work.Entry:
    """Make the entry for an answer to the privacy check. `shows` has the votes; None takes one back."""
    covers = {each for name in shows if shows[name] is False for each in history.stored_names(name)}
    body = {"shows": dict(shows), "covers": sorted(covers)}
    return work.Entry(_ANSWER, person_id, body, photo.id, image_hash=photo.hash)


def store_answer(project: Project, answer: work.Entry) -> None:
    """Store the votes, and change no other. A name that the project lacks, as a phrase's, becomes a tag."""
    with project.transaction():
        vocabulary, image_id = concepts.vocabulary(project), answer.image_id or 0
        history = vocabulary.history
        shows = {history.current(name): present for name, present in answer.body["shows"].items()}
        known = {*vocabulary.names, *history.retired}
        added = concepts.add_missing(project, {name: "tag" for name in shows if name not in known})
        own = {each.person_id: each for each in labels.labels_by_origin(project, [image_id], imported=False)}
        said = own.get(answer.person_id) or PhotoLabels(image_id, answer.person_id)
        for name, present in shows.items():
            said = said.voting(added.get(name, name), present=present or None)
        # A "no" says nothing of a concept that was merged in after the question.
        said, denied = said.to_store(history), {added.get(name, name) for name in answer.body["covers"]}
        body = labels.labels_body(replace(said, no=said.no | denied))
        work.append(project, [replace(answer, kind=labels.LABELS, body=body)])


class UnsavedWork:
    """One window's file of waiting entries, in the user's data folder."""

    def __init__(self, project: Project, person: Person) -> None:
        self._project, self._person = project, person
        # Another project may take a file's place, and give its people the same names.
        who = (settings.get(project, "id"), people.uids(project)[person.id]) if project.file else person.name
        owner = hashlib.sha256(repr((project.location, person.id, who)).encode()).hexdigest()[:16]
        self.left_over = sorted(data_folder("unsaved-work").glob(f"{owner}-*.json"))
        """The files of the person's earlier windows on this project."""
        self._file = data_folder("unsaved-work") / f"{owner}-{uuid.uuid4().hex}.json"

    def keep(self, entries: Sequence[work.Entry]) -> None:
        """Replace the file's contents with these entries, or delete it if there are none."""
        if not entries:
            self._file.unlink(missing_ok=True)
            return
        with new_file(self._file, replace=True) as draft, draft.open("wb") as stream:
            stream.write(json.dumps(list(map(asdict, entries))).encode())
            stream.flush()
            os.fsync(stream.fileno())  # or a power cut could leave it empty

    def store_left_over(self) -> None:
        """Store what earlier windows left, except where the person has since answered on another computer."""
        project, entries, damaged, refused = self._project, [], [], []
        for file in self.left_over:
            try:
                entries += [work.Entry(**fields) for fields in json.loads(file.read_bytes())]
            except FileNotFoundError:  # another window has stored it
                continue
            except (ValueError, TypeError):
                damaged.append(file)
        own = defaultdict(list)
        for each in work.history(project, person_id=self._person.id):
            if not each.imported:
                own[_about(each)].append(each)
        history = concept_changes.history(project)
        image_ids = {None, *photos.hashes(project, filter(None, (each.image_id for each in entries)))}
        task_ids = {None, *(task.id for task in tasks.list_tasks(project))}
        for entry in sorted(entries, key=lambda each: each.created_at):
            try:
                if entry.image_id not in image_ids or entry.task_id not in task_ids:
                    raise UserError("Its photo or task is no longer here.")
                if not _is_overtaken(entry, own[_about(entry)], history):
                    _store(project, entry)
            except StoreError:
                raise
            except UserError as error:
                refused.append(error)
        problems = [
            f"Edits from last time could not be saved: {file.replace(file.with_suffix('.bad'))} is damaged."
            for file in damaged
        ]
        for file in self.left_over:
            file.unlink(missing_ok=True)
        if refused:
            problems.append(
                f"{counted(len(refused), 'edit')} from last time could not be saved. {refused[0]}"
            )
        if problems:
            raise UserError(" ".join(problems))


def _store(project: Project, entry: work.Entry) -> None:
    if entry.kind == _VOTE:
        store_votes(project, [entry])
    elif entry.kind == _ANSWER:
        store_answer(project, entry)
    else:
        work.append(project, summaries.with_contents(project, [entry]))


def _about(entry: work.Entry) -> tuple[object, ...]:
    kind, subject = (labels.LABELS, "") if entry.kind in {_VOTE, _ANSWER} else (entry.kind, entry.subject)
    return kind, entry.image_id, entry.task_id, subject


def _is_overtaken(entry: work.Entry, stored: Sequence[work.Entry], history: ConceptHistory) -> bool:
    """Whether the person answered the same question later. `stored` has their entries about the same thing.

    Later work on a photo overtakes a single vote only if it changed the vote on that concept.
    """
    earlier = [each for each in stored if each.created_at <= entry.created_at]
    if len(earlier) == len(stored):
        return False
    if entry.kind not in {_VOTE, _ANSWER}:
        return True
    then, now = (
        {
            (side, history.current(name))
            for each in some[-1:]
            for side in ("yes", "no")
            for name in each.body[side]
        }
        for some in (earlier, stored)
    )
    asked = entry.body["shows"] if entry.kind == _ANSWER else [entry.subject]
    return not {name for _, name in then ^ now}.isdisjoint(map(history.current, asked))
