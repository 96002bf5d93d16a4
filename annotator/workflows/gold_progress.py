"""How far picking and verifying have come, and what waits for the lead."""

from collections import Counter, defaultdict
from typing import NamedTuple

from annotator.store import assignments, tasks
from annotator.store.project import Project
from annotator.study.people import Role
from annotator.study.verification import Status
from annotator.workflows.gold_record import GoldRecord


class CollectionGold(NamedTuple):
    tasks: int
    tasks_with_gold: int
    passed: int
    excluded: int


class Share(NamedTuple):
    collection_id: int
    person_id: int
    role: Role
    done: int
    total: int
    seconds: float
    """Spent on those that are done."""


class Waiting(NamedTuple):
    collection_id: int
    text: str


class GoldProgress(NamedTuple):
    collections: dict[int, CollectionGold]
    """Those that have tasks, by id."""
    shares: list[Share]
    wanted: dict[tuple[int, Role], int]
    """By collection id and role, the answers that the protocol still wants, whoever is there to give them."""
    waiting: list[Waiting]


def gold_progress(project: Project, collection_id: int | None = None) -> GoldProgress:
    """Simulated work counts for nothing, but a person's verdict on it is part of their share."""
    record = GoldRecord(project, collection_id)
    asked_again = tasks.asked_again(project)
    tallies: defaultdict[int, Counter[str]] = defaultdict(Counter)
    wanted: Counter[tuple[int, Role]] = Counter()
    spent: dict[Role, dict[tuple[object, int], float]] = {Role.SUMMARIZER: {}, Role.VERIFIER: {}}
    waiting = []
    for task in record.tasks:
        owner, human = task.collection_id, record.human(task)
        statuses = Counter(each.status for each in human)
        tallies[owner].update(statuses, tasks=1, tasks_with_gold=Status.PASSED in statuses)
        for summary, verdicts, status, _ in human:
            if status is not Status.RETURNED and summary.id not in asked_again:
                spent[Role.SUMMARIZER][task.id, summary.author_id] = summary.picks.seconds
            if status in {Status.WAITING, Status.HELD}:
                wanted[owner, Role.VERIFIER] += max(0, record.protocol.verifiers - len(verdicts))
            if status is Status.HELD:
                text = f"{record.name(summary.author_id)}'s summary may show something private: {task.title}"
                waiting.append(Waiting(owner, text))
        for summary, verdicts, _, _ in record.by_task[task.id]:
            item = task.id, summary.id
            spent[Role.VERIFIER].update(((item, each.verifier_id), each.seconds) for each in verdicts)
        unanswered = max(0, record.protocol.summarizers - len(human))
        wanted[owner, Role.SUMMARIZER] += unanswered + statuses[Status.RETURNED]
        wanted[owner, Role.VERIFIER] += unanswered * record.protocol.verifiers
    collection_of = {task.id: task.collection_id for task in record.tasks}
    shares = []
    for role, finished in spent.items():
        given: defaultdict[tuple[int, int], list[float | None]] = defaultdict(list)
        for item, person_id in assignments.held(project, role, collection_id=collection_id):
            task_id = item if role is Role.SUMMARIZER else item[0]
            if task_id in collection_of and person_id in record.people:
                given[collection_of[task_id], person_id].append(finished.get((item, person_id)))
        for (owner, person_id), items in sorted(given.items()):
            done = [seconds for seconds in items if seconds is not None]
            shares.append(Share(owner, person_id, role, len(done), len(items), sum(done)))
    collections = {
        owner: CollectionGold(n["tasks"], n["tasks_with_gold"], n[Status.PASSED], n[Status.EXCLUDED])
        for owner, n in tallies.items()
    }
    return GoldProgress(collections, shares, wanted, waiting)
