"""How far picking and verifying have come, and what waits for the lead."""

from collections import Counter, defaultdict
from typing import NamedTuple, TypedDict

from annotator.store.project import Project
from annotator.study.gold.verification import SummaryStatus, verdicts_wanted
from annotator.study.project.people import Role
from annotator.study.project.progress import Share
from annotator.workflows.derived import Derived
from annotator.workflows.gold.record import GOLD_SOURCES, GoldRecord, gold_record
from annotator.workflows.gold.task_shares import TaskShares, task_shares


class CollectionGold(NamedTuple):
    tasks: int
    tasks_with_gold: int
    passed: int
    excluded: int


class PendingDecision(NamedTuple):
    collection_id: int
    author_id: int
    task_title: str
    image_id: int
    """The first photo to decide on."""


class GoldProgress(NamedTuple):
    collections: dict[int, CollectionGold]
    """The collections that have tasks, by id."""
    shares: list[Share]
    wanted: dict[tuple[int, Role], int]
    """By collection id and role, the answers that the protocol still wants, whoever is there to give them."""
    waiting: list[PendingDecision]
    passed: dict[int, int]
    """The number of gold summaries, by the id of each task that has some."""


class GoldCounts(TypedDict):
    """One collection's part of `GoldProgress`, as it is stored."""

    gold: CollectionGold
    shares: list[tuple[int, Role, int, int, float]]
    wanted: dict[Role, int]
    waiting: list[tuple[int, str, int]]
    passed: list[tuple[int, int]]


def gold_progress(project: Project) -> GoldProgress:
    progress = GoldProgress({}, [], {}, [], {})
    for owner, counts in gold_counts.everywhere(project).items():
        if (gold := CollectionGold(*counts["gold"])).tasks:
            progress.collections[owner] = gold
            progress.shares.extend(
                Share(owner, person_id, Role(role), done, total, seconds)
                for person_id, role, done, total, seconds in counts["shares"]
            )
            progress.wanted.update({(owner, Role(role)): count for role, count in counts["wanted"].items()})
            progress.waiting.extend(PendingDecision(owner, *each) for each in counts["waiting"])
            progress.passed.update(counts["passed"])
    return progress


def _count(project: Project, collection_id: int) -> GoldCounts:
    """Count a collection's gold and remaining work. Simulated work is not counted."""
    record = gold_record(project, collection_id)
    protocol = record.protocol
    statuses: Counter[SummaryStatus] = Counter()
    passed = [(task.id, len(gold)) for task in record.tasks if (gold := record.gold(task))]
    unanswered = unverified = 0
    waiting = []
    for task in record.tasks:
        human = record.answers(task)
        statuses.update(each.status for each in human)
        missing = max(0, protocol.summarizers - len(human))
        unanswered += missing
        unverified += missing * verdicts_wanted([], task, protocol)
        for summary, verdicts, status, at_issue in human:
            if status in {SummaryStatus.WAITING, SummaryStatus.HELD}:
                unverified += verdicts_wanted(verdicts, task, protocol)
            if status is SummaryStatus.HELD:
                waiting.append((summary.author_id, task.short_title, at_issue[0]))
    return {
        "gold": CollectionGold(
            len(record.tasks), len(passed), statuses[SummaryStatus.PASSED], statuses[SummaryStatus.EXCLUDED]
        ),
        "shares": _shares(task_shares(project, collection_id), record),
        "wanted": {
            Role.SUMMARIZER: unanswered + statuses[SummaryStatus.RETURNED],
            Role.VERIFIER: unverified,
        },
        "waiting": waiting,
        "passed": passed,
    }


def _shares(assigned: TaskShares, record: GoldRecord) -> list[tuple[int, Role, int, int, float]]:
    spent: dict[tuple[object, int], float] = {}
    for assessed in record:
        summary, verdicts = assessed.summary, assessed.verdicts
        if summary.current and not record.is_sent_back(assessed):
            spent[summary.task_id, summary.author_id] = summary.picks.seconds
        spent.update((((summary.task_id, summary.id), each.verifier_id), each.seconds) for each in verdicts)
    shares = []
    for role, pairs in ((Role.SUMMARIZER, assigned.picking), (Role.VERIFIER, assigned.verifying)):
        given: defaultdict[int, list[float | None]] = defaultdict(list)
        for item, person_id in pairs:
            given[person_id].append(spent.get((item, person_id)))
        for person_id in sorted(given.keys() & record.people.keys()):
            done = [seconds for seconds in given[person_id] if seconds is not None]
            shares.append((person_id, role, len(done), len(given[person_id]), sum(done)))
    return shares


gold_counts = Derived("gold_counts", _count, (*GOLD_SOURCES, task_shares), as_json=True)
