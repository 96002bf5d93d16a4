"""A finished study with every kind of work in it, and names that break spreadsheets and web pages."""

import shutil
import sys
from dataclasses import replace

from annotator.labellers import demo_album
from annotator.store import concepts, flags, labels, opening, people, photos, summaries, tasks, work
from annotator.store.marks import mark_entry
from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import REASONS, Picks, Verdict
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.study.project.people import PAPER, Role
from annotator.workflows.demo import demo
from annotator.workflows.demo.demo import add_simulated_annotators
from annotator.workflows.project.instructions import set_instructions
from annotator.workflows.project.projects import creating_project
from support.demo_truth import (
    FOUR_FISH,
    FOUR_MONUMENTS,
    FOUR_WINDMILLS,
    SMALL_ALBUM,
    photo_name,
    photo_number,
)

ANNOTATORS = ("annotator 1", "=annotator 2", "<i>annotator 3</i>")
SUMMARIZERS = ("summarizer 2", "summarizer 1")
VERIFIERS = ("verifier 1", "verifier 2", "verifier 3")
TAG = "the host"
AWKWARD = ("=1+1", "<b>x</b>")
NOTE, OWN_REASON = "a note in free text", "a reason in free text"
OTHER = "R&D 2" if sys.platform == "win32" else "R&D <2>"
"""The second collection. It has a photo_001.jpg of its own."""


def finished_study(home):
    for folder, names in {
        "album": {photo_name(number): number for number in SMALL_ALBUM},
        OTHER: {photo_name(1): 30, "=día/a b.png": 31, "=día/c.jpeg": 32},
    }.items():
        for name, number in names.items():
            (home / folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(demo_album.photo_folder() / photo_name(number), home / folder / name)
    shutil.copy(demo_album.photo_folder().with_name("CREDITS.csv"), home / "album")
    protocol = replace(PAPER, annotators=3, quorum=2, summarizers=2)
    with creating_project(home / "study.pickset", [home / "album", home / OTHER], protocol) as project:
        demo.add_shipped_scores(project)
        for name, kind in ((AWKWARD[0], "own"), (AWKWARD[1], "own"), (TAG, "tag")):
            concepts.add(project, name, kind)
        set_instructions(project, {Role.VERIFIER: "Be <em>fair</em> | firm.\n\n# Work alone."})
        listed = photos.list_photos(project)
        by_number = {photo_number(photo): photo for photo in listed[:12]}
        _label(project, by_number, listed[12:])
        add_simulated_annotators(project)
        _summarize(project, by_number)
    return opening.open_file(home / "study.pickset")


def _label(project, by_number, others):
    [lead] = people.everyone(project)
    truth = {
        "fish": FOUR_FISH,
        "windmill": FOUR_WINDMILLS,
        "sky": FOUR_WINDMILLS + FOUR_MONUMENTS,
        TAG: (18,),
    }
    for place, name in enumerate(ANNOTATORS):
        person = people.add(project, name, [Role.ANNOTATOR])
        shown = frozenset(truth)
        for number, photo in by_number.items():
            yes = frozenset(each for each, numbers in truth.items() if number in numbers)
            slip = {"castle"} if number in FOUR_MONUMENTS[: place + 1] else set()
            for said in (frozenset(["piano"]), yes | slip):
                entry = PhotoLabels(photo.id, person.id, said, shown - said, shown, yes, True, 2.5)
                work.append(project, [labels.labels_entry(entry, photo)])
        votes = [PhotoLabels(each.id, person.id, frozenset(AWKWARD), frozenset(["fish"])) for each in others]
        work.append(
            project, [labels.labels_entry(*pair, imported=True) for pair in zip(votes, others, strict=True)]
        )
    work.append(
        project,
        [
            flags.flag_entry(person.id, by_number[7], NOTE),
            labels.ruling_entry(lead.id, by_number[16], "castle", present=True),
            labels.ruling_entry(lead.id, by_number[18], TAG, present=True),
            mark_entry(lead, by_number[2], "keep"),
        ],
    )


def _summarize(project, by_number):
    authors = [people.add(project, name, [Role.SUMMARIZER]) for name in SUMMARIZERS]
    verifiers = [people.add(project, name, [Role.VERIFIER]) for name in VERIFIERS]
    simulated = people.add(project, "simulated summarizer 1", [Role.SUMMARIZER], simulated=True)

    def ids(numbers):
        return tuple(by_number[number].id for number in numbers)

    def answer(task, author, numbers, reasons=()):
        entry = summaries.picks_entry(summaries.SUMMARY, author.id, task.id, Picks(ids(numbers), seconds=9))
        verdicts = [
            Verdict(entry.id, each.id, not reason, reason)
            for each, reason in zip(verifiers, [*reasons, "", "", ""], strict=False)
        ]
        work.append(project, [entry, *(summaries.verdict_entry(task.id, each) for each in verdicts)])

    collection = by_number[1].collection.id
    generic, fishy, private, update = (
        tasks.add(project, Task(0, collection, query, hidden, ids(seen), 3))
        for query, hidden, seen in (((), (), ()), (("fish",), (), ()), ((), (TAG,), ()), ((), (), (10, 2)))
    )
    answer(generic, authors[0], (27, 15, 13))
    answer(generic, authors[0], (10, 2, 1))
    answer(generic, authors[1], (12, 2, 16), [OWN_REASON])
    answer(generic, simulated, (22, 11, 18))
    answer(fishy, authors[0], (22, 10, 12))
    answer(fishy, authors[1], (2, 7, 11), REASONS[:2])
    answer(private, authors[0], (12, 7, 13))
    answer(update, authors[1], (1, 16, 27))
    work.append(project, [summaries.picks_entry(summaries.DRAFT, authors[0].id, update.id, Picks(ids([22])))])
