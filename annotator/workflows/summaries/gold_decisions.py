"""The lead's rulings on photos that hold summaries back.

They are ordinary rulings on labels, so every task, summary and export follows them.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from annotator.store import concepts, labels, work
from annotator.store.project import Project
from annotator.study.people import Person
from annotator.study.photos import Photo
from annotator.study.tasks import Bar
from annotator.study.verification import Assessment, Status
from annotator.study.wording import counted, quoted
from annotator.workflows.summaries.gold_review import Review


class Question(NamedTuple):
    """Whether a photo shows a private concept."""

    photo: Photo
    concept: str
    account: str
    """Who says what, and what hangs on it."""
    claims: frozenset[tuple[Photo, str]]
    """What a "no" must overrule: the concept, its kinds and its parts, in any copy of the photo."""
    denied: frozenset[tuple[Photo, str]]
    """Those of them that the lead has overruled before."""


def open_questions(project: Project, review: Review) -> list[Question]:
    """For the review of one collection."""
    held: defaultdict[tuple[int, Bar], list[Assessment]] = defaultdict(list)
    for each in review.tasks:
        for assessed in each.on_record:
            for image_id in assessed.at_issue if assessed.status is Status.HELD else ():
                for bar in each.task.bars_on(image_id):
                    held[image_id, bar].append(assessed)
    if not held:
        return []
    collection_id, vocabulary = review.tasks[0].task.collection_id, concepts.vocabulary(project)
    votes = labels.current_labels(project, collection_id=collection_id, simulated=False)
    rulings = labels.current_rulings(project, collection_id=collection_id)
    overruled = {(ruling.image_id, ruling.concept) for ruling in rulings if not ruling.present}
    questions = []
    for (image_id, bar), summaries in held.items():
        photo = review.photos[image_id]
        covered = vocabulary.covered(vocabulary.resolve(bar.concept))
        names = {concept.name for concept in vocabulary.concepts if concept.model_name in covered}
        copies = {each.id for each in review.photos.values() if photo.hash and each.hash == photo.hash}
        said = [
            (each, name)
            for each in votes
            if each.image_id in copies | {image_id}
            for name in each.yes & names
        ]
        claims = frozenset(
            {(photo, bar.concept), *((review.photos[each.image_id], name) for each, name in said)}
        )
        name_of = review.record.name
        ticked: dict[str, set[str]] = defaultdict(set)
        for vote, name in said:
            ticked[name_of(vote.person_id)].add(name)
        lines = [f"Labelled {quoted(sorted(ticked[who]), 'and')} by {who}." for who in sorted(ticked)]
        lines = lines or [bar.reason]
        disputers = {
            name_of(each.summary.author_id) for each in summaries if image_id in each.summary.picks.disputed
        }
        lines += [f"Disputed by {name}." for name in sorted(disputers)]
        lines.append(f"It holds back {counted(len(summaries), 'summary', 'summaries')}.")
        denied = frozenset(claim for claim in claims if (claim[0].id, claim[1]) in overruled)
        questions.append(Question(photo, bar.concept, "\n".join(lines), claims, denied))
    return sorted(questions, key=lambda question: (question.photo.path, question.concept))


def ruling(project: Project, lead: Person, question: Question, *, present: bool | None) -> Callable[[], None]:
    """The write that answers the question, or with None takes the answer back. It is safe to repeat."""
    claims = [(question.photo, question.concept)] if present else question.claims
    entries = [
        labels.ruling_entry(
            lead.id, *claim, present=False if present is None and claim in question.denied else present
        )
        for claim in claims
    ]
    return partial(work.append, project, entries)
