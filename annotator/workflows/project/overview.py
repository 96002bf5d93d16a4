"""Where each collection and each person stands, and what waits for the lead."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from annotator.store import flags, packets, people, photos, settings
from annotator.store.flags import Flag
from annotator.store.project import Project
from annotator.study.labels.lean import Accuracy, CarelessAnnotator, careless_annotators, estimate_accuracy
from annotator.study.project.people import Person, Protocol, Role
from annotator.study.project.photos import Collection, Photo
from annotator.study.project.progress import (
    GUESSED_SECONDS,
    SECONDS_A_QUESTION,
    STAGE_OF,
    Completion,
    NextStep,
    Share,
    Stage,
    StudyProgress,
    Urgency,
    Workload,
    added,
)
from annotator.study.wording import counted
from annotator.workflows.derived import reading_together
from annotator.workflows.gold.progress import CollectionGold, gold_progress
from annotator.workflows.labels import consensus
from annotator.workflows.labels.label_progress import label_counts, photo_counts
from annotator.workflows.project.instructions import instructions


class Message(NamedTuple):
    """A flag on a photo, or else a summary that waits for the lead."""

    collection: Collection
    text: str
    flag: Flag | None = None
    photo: Photo | None = None
    held_image_id: int = 0
    """For a summary, the first of the photos that hold it back."""


@dataclass(frozen=True)
class StudyOverview:
    protocol: Protocol
    collections: dict[Collection, StudyProgress]
    whole: StudyProgress
    inbox: list[Message]
    method: str
    instructions: dict[Role, str]
    accuracy: Accuracy | None
    careless: list[CarelessAnnotator]
    """Only the lean protocol finds any."""
    packets_out: set[int] | None
    """The ids of the people who have a packet. None if the study uses no packets."""

    def next_step(self, collection: Collection | None) -> tuple[Collection, NextStep]:
        """A collection's next step or, with None, that of the collection that needs the lead most."""
        among = [collection] if collection else self.collections
        steps = [(each, self._next_step(self.collections[each])) for each in among]
        return min(steps, key=lambda found: found[1].urgency)

    def _next_step(self, progress: StudyProgress) -> NextStep:
        step = progress.next_step(self.protocol)
        if self.packets_out is None or step.urgency is not Urgency.UNDER_WAY:
            return step
        waiting = [
            person
            for person in progress.people_with_work()
            if person.id not in self.packets_out and Role.LEAD not in person.roles and not person.simulated
        ]
        if not waiting:
            return step
        text = f"{step.text} Send a new packet to {counted(len(waiting), 'person', 'people')}."
        return step._replace(text=text, sends_packets=True)


def study_overview(project: Project) -> StudyOverview:
    """Gather what Overview shows. Simulated work shows in its person's row, and advances no stage."""
    with reading_together(project):
        gold, counts = gold_progress(project), label_counts.everywhere(project)
        labelled = {key: Completion(scored, total) for key, scored, total in photo_counts(project)}
        reliability = consensus.team_reliability(project)
    protocol, team = settings.protocol(project), people.everyone(project)
    collections = {each.id: each for each in photos.all_collections(project) if each.id in counts}
    shares = gold.shares + [
        Share(key, person_id, Role.ANNOTATOR, done, total, seconds)
        for key, count in counts.items()
        for person_id, done, total, seconds in count["shares"]
    ]
    paces = _SecondsPerItem(shares, {person.id for person in team if not person.simulated})
    parts: defaultdict[tuple[int, Role], dict[int, Completion]] = defaultdict(dict)
    for share in shares:
        left = (share.total - share.done) * paces.of(share.role, share.person_id)
        parts[share.collection_id, share.role][share.person_id] = Completion(share.done, share.total, left)

    nothing = Completion()
    progress_rows, held = {}, Counter(each.collection_id for each in gold.waiting)
    for key, collection in collections.items():
        count, tasks = counts[key], gold.collections.get(key, CollectionGold(0, 0, 0, 0))
        stages = dict.fromkeys(Stage, nothing)
        stages[Stage.LABEL] = labelled.get(key, nothing)
        stages[Stage.CONSENSUS] = Completion(count["settled"], stages[Stage.LABEL].total)
        stages[Stage.GOLD] = Completion(tasks.tasks_with_gold, tasks.tasks)
        unowned = {}
        for role, stage in STAGE_OF.items():
            given = added(part for person_id, part in parts[key, role].items() if person_id in paces.real)
            wanted = count["wanted"] if role is Role.ANNOTATOR else gold.wanted.get((key, role), 0)
            unassigned = unowned[role] = max(0, wanted - given.left)
            seconds = given.seconds_left + unassigned * paces.of(role)
            stages[stage] = Completion(given.done, given.total + unassigned, seconds)
        questions = {
            person_id: Completion(done, done + left, left * SECONDS_A_QUESTION)
            for person_id, done, left in count["questions"]
        }
        workloads = [
            Workload(
                person,
                {role: parts[key, role].get(person.id, nothing) for role in STAGE_OF},
                questions.get(person.id, nothing),
            )
            for person in team
        ]
        progress_rows[collection] = StudyProgress(stages, workloads, count["disputes"], held[key], unowned)

    names = {person.id: person.name for person in team}
    raised = flags.open_flags(project)
    by_id = {photo.id: photo for photo in photos.list_photos(project)} if raised else {}
    inbox = [
        Message(flagged.collection, f"{names[flag.person_id]}: {flag.note or 'no note'}", flag, flagged)
        for flag in raised
        if (flagged := by_id.get(flag.image_id))
    ] + [
        Message(
            collections[collection_id],
            f"A summary by {names[author_id]} may show something private: {title}",
            held_image_id=image_id,
        )
        for collection_id, author_id, title, image_id in gold.waiting
        if author_id in names
    ]
    whole = _together(list(progress_rows.values()), team)
    texts = {role: instructions(project, role) for role in Role}
    audits = [count["audited"] for count in counts.values()]
    accuracy = estimate_accuracy(sum(labels for labels, _ in audits), sum(wrong for _, wrong in audits))
    annotators = [person for person in team if person.takes_work(Role.ANNOTATOR)]
    careless = careless_annotators(reliability, annotators, protocol.annotators) if reliability else []
    method = consensus.project_method(project)
    sent = packets.dispatches(project)
    out = {person_id for person_id, each in sent.items() if each.is_out} if sent else None
    return StudyOverview(protocol, progress_rows, whole, inbox, method, texts, accuracy, careless, out)


class _SecondsPerItem:
    """Seconds for one item: the person's own, or else the team's, or else a guess."""

    def __init__(self, shares: list[Share], real: set[int]) -> None:
        self.real = real
        timed: defaultdict[tuple[Role, int | None], list[Share]] = defaultdict(list)
        for share in shares:
            if share.seconds and share.done and share.person_id in real:
                timed[share.role, share.person_id].append(share)
                timed[share.role, None].append(share)
        self._seconds = {
            key: fmean([each.seconds / each.done for each in done], [each.done for each in done])
            for key, done in timed.items()
        }

    def of(self, role: Role, person_id: int | None = None) -> float:
        return self._seconds.get((role, person_id)) or self._seconds.get((role, None), GUESSED_SECONDS[role])


def _together(progress_rows: list[StudyProgress], team: list[Person]) -> StudyProgress:
    return StudyProgress(
        {stage: added(each.stages[stage] for each in progress_rows) for stage in Stage},
        [
            Workload(
                person,
                {role: added(each.people[place].parts[role] for each in progress_rows) for role in STAGE_OF},
                added(each.people[place].questions for each in progress_rows),
            )
            for place, person in enumerate(team)
        ],
        sum(each.disputes for each in progress_rows),
        sum(each.held for each in progress_rows),
        {role: sum(each.unassigned[role] for each in progress_rows) for role in STAGE_OF},
    )
