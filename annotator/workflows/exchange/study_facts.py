"""The figures of the data card and the report. Only real people's current work is counted."""

from collections import Counter
from dataclasses import replace
from datetime import date
from functools import cached_property
from importlib.metadata import version
from statistics import fmean
from typing import NamedTuple

from annotator.exchange.credits import Credit, read_credits
from annotator.labellers.catalogue import MODELS
from annotator.store import photos, scores, settings
from annotator.store.project import Project
from annotator.study.gold import agreement
from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import Assessment, SummaryStatus
from annotator.study.labels.scores import ModelRun
from annotator.study.project.people import NUMBERS, Role
from annotator.study.project.photos import Photo
from annotator.study.wording import counted
from annotator.workflows.exchange.pseudonyms import Pseudonyms
from annotator.workflows.gold.record import GoldRecord
from annotator.workflows.labels.agreement import measure_agreement
from annotator.workflows.labels.consensus import project_method, tally
from annotator.workflows.project.instructions import instructions


class CollectionFacts(NamedTuple):
    name: str
    photos: int
    settled: int
    """Photos that a quorum has confirmed, with no dispute left."""
    partly_settled: int
    """Other photos that have a settled label, such as one ruling or an imported vote."""
    tasks: int
    gold: int


class GoldFacts(NamedTuple):
    author: str
    photos: list[Photo]
    accepts: int
    verdicts: int


class TaskFacts(NamedTuple):
    task: Task
    collection: str
    summaries: int
    gold: list[GoldFacts]
    kappa: float | None


class PersonFacts(NamedTuple):
    name: str
    roles: frozenset[Role]
    votes: int
    agreement: float | None
    summaries: int
    passed: int
    verdicts: int
    accepts: int


class ModelFacts(NamedTuple):
    run: ModelRun
    use: str
    about: str


class StudyFacts:
    """The figures of a study, with people and tags under the pseudonyms in `names`."""

    def __init__(self, project: Project, names: Pseudonyms) -> None:
        self.title, self.made, self.version = project.name, date.today(), version("pickset")
        self.photos = {photo.id: photo for photo in photos.list_photos(project)}
        self.credits = read_credits(list(self.photos.values()))
        self.protocol, self.method = settings.protocol(project), project_method(project)
        self.instructions = {role: instructions(project, role) for role in Role}
        del self.instructions[Role.LEAD]
        self.labellers = settings.labellers(project)
        self.models = [self._model(table.run) for table in scores.tables(project, [])]
        self._names, self._tally = names, tally(project)
        self._collections = {each.id: each.name for each in photos.all_collections(project)}
        measured = measure_agreement(project)
        self.agreement = replace(
            measured,
            concepts=[replace(each, name=names.concept(each.name)) for each in measured.concepts],
            annotators=[replace(each, name=names.person(each.name)) for each in measured.annotators],
        )
        record = GoldRecord(project)
        by_task = {
            task: [each for each in record.human(task) if record.usable.issuperset(each.summary.picks.images)]
            for task in record.tasks
        }
        self._assessed = [each for assessed in by_task.values() for each in assessed]
        sizes = Counter(photo.collection.id for photo in self.photos.values())
        self.tasks = [self._task(task, each, sizes[task.collection_id]) for task, each in by_task.items()]

    @cached_property
    def collections(self) -> list[CollectionFacts]:
        owners = {key: photo.collection.name for key, photo in self.photos.items()}
        labels = self._tally.settled
        settled = {key for key, each in labels.items() if each.complete and not each.disputed}
        partly = {
            key for key, each in labels.items() if each.complete or each.present or each.absent
        } - settled
        counts = (
            Counter(owners.values()),
            Counter(map(owners.__getitem__, settled)),
            Counter(map(owners.__getitem__, partly)),
            Counter(each.collection for each in self.tasks),
            Counter(each.collection for each in self.tasks for _ in each.gold),
        )
        return [
            CollectionFacts(name, *(each[name] for each in counts)) for name in self._collections.values()
        ]

    @cached_property
    def totals(self) -> dict[str, int]:
        found = self._tally.consensus
        return {
            "photos": len(self.photos),
            "votes": self._tally.votes_by_person.total(),
            "labels settled": int(found.decided.sum()),
            "labels disputed": int(found.disputed.sum()),
            "summaries": len(self._assessed),
            "gold summaries": sum(len(each.gold) for each in self.tasks),
        }

    @property
    def description(self) -> str:
        totals = self.totals
        return (
            f"{counted(totals['photos'], 'photo')} in {counted(len(self.collections), 'collection')}, with "
            f"{counted(totals['labels settled'], 'settled label')} and "
            f"{counted(totals['gold summaries'], 'gold summary', 'gold summaries')} for "
            f"{counted(len(self.tasks), 'task')}, from {counted(len(self._names.team), 'person', 'people')}."
        )

    @cached_property
    def figures(self) -> list[tuple[str, float | None]]:
        kappas = [each.kappa for each in self.tasks if each.kappa is not None]
        verdicts = agreement.verdict_agreement(agreement.verdict_counts(self._assessed))
        return [
            ("Annotators: Krippendorff's α", self.agreement.alpha),
            ("Summarizers: Fleiss' κ, mean of tasks", fmean(kappas) if kappas else None),
            ("Verifiers: Krippendorff's α", verdicts.alpha if verdicts else None),
            ("Model's precision against the consensus", self.agreement.precision),
            ("Model's recall against the consensus", self.agreement.recall),
        ]

    @property
    def lean_method(self) -> str:
        """What the lean protocol does that its settings do not show. Empty for another protocol."""
        if not self.protocol.is_lean:
            return ""
        return (
            "Under the lean protocol, a label that the annotators leave in doubt goes to further people as a "
            "yes-or-no question, so labels differ in their number of votes. Photos go from annotators who "
            "mend few of the model's mistakes to the others. Verdicts on a summary stop once "
            "its outcome cannot change, unless its task has a private set."
        )

    @property
    def settings(self) -> list[tuple[str, object]]:
        return [
            *((NUMBERS[name], value) for name, value in self.protocol.numbers.items()),
            ("Roles kept apart", "yes" if self.protocol.separate_roles else "no"),
            ("Consensus method", self.method),
        ]

    @property
    def photo_licences(self) -> list[tuple[str, int]]:
        return Counter(self.credits.get(key, Credit()).licence for key in self.photos).most_common()

    @cached_property
    def people(self) -> list[PersonFacts]:
        agreeing = {each.name: each.agreement for each in self.agreement.annotators}
        authors = agreement.by_author(self._assessed)
        verifiers = agreement.by_verifier(self._assessed)
        found = []
        for person in self._names.team:
            name = self._names.people[person.id]
            statuses = authors.get(person.id, agreement.AuthorRecord()).statuses
            judged = verifiers.get(person.id, agreement.VerifierRecord())
            picked = statuses.total(), statuses[SummaryStatus.PASSED]
            found.append(
                PersonFacts(
                    name,
                    person.roles,
                    self._tally.votes_by_person[person.id],
                    agreeing.get(name),
                    *picked,
                    judged.verdicts,
                    judged.accepts,
                )
            )
        return found

    def _task(self, task: Task, assessed: list[Assessment], photo_count: int) -> TaskFacts:
        task = task.among(self.photos)
        overlap = agreement.overlap(task, assessed, photo_count)
        gold = [
            GoldFacts(
                self._names.people[summary.author_id],
                [self.photos[image] for image in summary.picks.images],
                sum(each.accepted for each in verdicts),
                len(verdicts),
            )
            for summary, verdicts, status, _ in assessed
            if status is SummaryStatus.PASSED
        ]
        return TaskFacts(
            replace(task, query=self._names.concepts(task.query), private=self._names.concepts(task.private)),
            self._collections[task.collection_id],
            len(assessed),
            sorted(gold, key=lambda each: (each.verdicts - each.accepts, each.author)),
            overlap.beyond_chance if overlap else None,
        )

    def _model(self, run: ModelRun) -> ModelFacts:
        use = "proposed the labels" if run.labeller in self.labellers else "screened for private concepts"
        known = MODELS.get(run.labeller)
        source = f" Source: {known.source}. Licence: {known.licence}." if known else ""
        return ModelFacts(run, use, f"It scores {counted(len(run.concepts), 'concept')}.{source}")
