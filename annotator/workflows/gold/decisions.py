"""The lead's rulings on photos that hold summaries back.

They are ordinary rulings on labels, so every task, summary and export follows them.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotator.store import concepts, labels, photos
from annotator.store.project import Project
from annotator.study.gold.verification import SEEN_PRIVATE, Assessment, SummaryStatus
from annotator.study.labels.vocabulary import Vocabulary
from annotator.study.project.people import Person
from annotator.study.project.photos import Photo
from annotator.study.wording import counted, quoted
from annotator.workflows.gold.record import GoldRecord
from annotator.workflows.gold.review import GoldReview
from annotator.workflows.project.unsaved_work import appending


class Question(NamedTuple):
    """Whether a photo shows a private concept."""

    photo: Photo
    concept: str
    account: str
    """Who says what, and how many summaries depend on it."""
    claims: frozenset[tuple[Photo, str]]
    """What a "no" must overrule: the concept, its kinds, parts and merged tags, in any copy of the photo."""
    denied: frozenset[tuple[Photo, str]]
    """Those of them that the lead has overruled before."""


def open_questions(project: Project, review: GoldReview) -> list[Question]:
    """The photos of a collection that the lead must decide on."""
    held: defaultdict[tuple[int, str, str], list[Assessment]] = defaultdict(list)
    for task, on_record, *_ in review.tasks:
        for assessed in on_record:
            for image_id in assessed.at_issue if assessed.status is SummaryStatus.HELD else ():
                reasons = {bar.concept: bar.explanation for bar in task.bars_on(image_id)}
                for concept in task.private if _doubters(assessed) else reasons:
                    held[image_id, concept, reasons.get(concept, "")].append(assessed)
    vocabulary = concepts.vocabulary(project)
    asked = (
        _question(project, review.record, vocabulary, review.photos[image_id], concept, barred_for, summaries)
        for (image_id, concept, barred_for), summaries in held.items()
    )
    return sorted(filter(None, asked), key=lambda question: (question.photo.path, question.concept))


def _doubters(assessed: Assessment) -> list[int]:
    return [verdict.verifier_id for verdict in assessed.verdicts if verdict.reason == SEEN_PRIVATE]


def _question(
    project: Project,
    record: GoldRecord,
    vocabulary: Vocabulary,
    photo: Photo,
    concept: str,
    barred_for: str,
    summaries: Sequence[Assessment],
) -> Question | None:
    """The question about one photo and concept, or None if the lead has answered it."""
    names = vocabulary.names_covered(vocabulary.resolve(concept))
    votes, rulings = labels.labels_and_rulings_of(project, photos.copy_ids(project, photo))
    seen = [(vote, name) for vote in votes for name in vote.yes & names]
    claims = {(photo, concept), *((photo._replace(id=vote.image_id), name) for vote, name in seen)}
    overruled = {(photo._replace(id=each.image_id), each.concept) for each in rulings if not each.present}
    if not barred_for and (photo, concept) in overruled:
        return None
    ticked: defaultdict[str, set[str]] = defaultdict(set)
    for vote, name in seen:
        ticked[record.name(vote.person_id)].add(name)
    lines = [f"Labelled {quoted(sorted(ticked[who]))} by {who}." for who in sorted(ticked)]
    lines = lines or [barred_for] * bool(barred_for)
    doubters = sorted({record.name(person_id) for each in summaries for person_id in _doubters(each)})
    lines += [f"{name} saw something private in one of the summary's photos." for name in doubters]
    disputers = {each.summary.author_id for each in summaries if photo.id in each.summary.picks.disputed}
    lines += [f"Disputed by {name}." for name in sorted(map(record.name, disputers))]
    lines.append(f"It holds back {counted(len(summaries), 'summary', 'summaries')}.")
    stored = (
        frozenset((copy, each) for copy, name in some for each in vocabulary.history.stored_names(name))
        for some in (claims, claims & overruled)
    )
    return Question(photo, concept, "\n".join(lines), *stored)


def ruling(project: Project, lead: Person, question: Question, *, present: bool | None) -> Callable[[], None]:
    """Return the write that stores the lead's answer. None takes it back. It is safe to repeat."""
    claims = [(question.photo, question.concept)] if present else question.claims
    entries = [
        labels.ruling_entry(
            lead.id, *claim, present=False if present is None and claim in question.denied else present
        )
        for claim in claims
    ]
    return appending(project, entries)
