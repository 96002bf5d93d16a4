"""Who picks for which task, and who verifies which summary."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from annotator.errors import UserError
from annotator.store import assignments, settings, summaries, tasks
from annotator.store.project import Project
from annotator.study.gold.tasks import Task
from annotator.study.gold.verification import SummaryStatus, verdicts_wanted
from annotator.study.project.assignment import share
from annotator.study.project.people import Role
from annotator.study.wording import counted
from annotator.workflows.derived import Derived, MemberTable
from annotator.workflows.gold.record import GOLD_SOURCES, GoldRecord, gold_record

Item = TypeVar("Item", bound=Hashable)
_REASSIGNED = "reassigned_tasks"

Picker: TypeAlias = tuple[int, int]
"""A task id and a person id."""
Verifier: TypeAlias = tuple[tuple[int, str], int]
"""A (task id, summary id) and a person id."""


class TaskShares(NamedTuple):
    """A collection's assignments, finished or not, in sorted lists."""

    picking: list[Picker]
    verifying: list[Verifier]


class _Planner:
    """Shares out one collection's tasks and summaries, starting from who holds them now. Writes nothing."""

    def __init__(self, project: Project, collection_id: int) -> None:
        self.record = gold_record(project, collection_id)
        self.shares = _stored_shares(project, collection_id)
        self._drafted = summaries.drafters(project, collection_id)
        self.reassigned = settings.get(project, _REASSIGNED, {})
        """By task id: whom the lead took it from in each role, and the `least` summaries now wanted."""

    def plan(self) -> tuple[set[Picker], set[Verifier]]:
        """Update `shares`, and return the assignments that are not finished."""
        (picking, picked), (verifying, verified) = self._picking(), self._verifying()
        members = {each.id for each in self.record.people.values() if not (each.guest or each.simulated)}
        self.shares = TaskShares(
            sorted(pair for pair in picking if pair[1] in members),
            sorted(pair for pair in verifying if pair[1] in members),
        )
        return picking - picked, verifying - verified

    def _picking(self) -> tuple[set[Picker], set[Picker]]:
        record, team = self.record, self._team(Role.SUMMARIZER)
        human = [each for task in record.tasks for each in record.answers(task)]
        done = {(each.summary.task_id, each.summary.author_id) for each in human}
        needed = {
            task.id: max(record.protocol.summarizers, self.reassigned.get(str(task.id), {}).get("least", 0))
            for task in record.tasks
        }
        # A task's verifiers have seen others' picks, so they may not pick for it.
        barred = {(each.summary.task_id, v.verifier_id) for each in human for v in each.verdicts}
        barred = barred if record.protocol.separate_roles else set()
        for task_id, wanted in needed.items():
            barred |= self._relieved_people(Role.SUMMARIZER, task_id, task_id, wanted, done, barred)
        held = self.shares.picking
        # A draft counts if its author holds the task, or if the task's shares were never stored.
        stored = {task_id for task_id, _ in held}
        drafted = self._drafted.intersection(held) | {pair for pair in self._drafted if pair[0] not in stored}
        begun = {pair for pair in drafted - barred if pair[1] in team}
        return share(needed, team, held=held, done=done | begun, barred=barred), done

    def _verifying(self) -> tuple[set[Verifier], set[Verifier]]:
        record, protocol = self.record, self.record.protocol
        held = self.shares.verifying
        task_of = {task.id: task for task in record.tasks}
        holders = Counter(item for item, _ in held)
        needed: dict[tuple[int, str], int] = {}
        done: set[Verifier] = set()
        barred: set[Verifier] = set()
        for summary, verdicts, status, _ in record:
            if not summary.current:
                continue
            item = summary.task_id, summary.id
            wanted = verdicts_wanted(verdicts, task_of[summary.task_id], protocol)
            needed[item] = len(verdicts) + wanted if status is SummaryStatus.WAITING else 0
            if status is SummaryStatus.EXCLUDED:
                # It stays in its verifiers' queues, or they could tell that others rejected it.
                needed[item] = min(protocol.verifiers, holders[item])
            done.update((item, verdict.verifier_id) for verdict in verdicts)
            if protocol.separate_roles:
                barred.add((item, summary.author_id))
            barred |= self._relieved_people(Role.VERIFIER, summary.task_id, item, needed[item], done, barred)
        return share(needed, self._team(Role.VERIFIER), held=held, done=done, barred=barred), done

    def _relieved_people(
        self,
        role: Role,
        task_id: int,
        item: Item,
        needed: int,
        done: set[tuple[Item, int]],
        barred: set[tuple[Item, int]],
    ) -> set[tuple[Item, int]]:
        """Return whom the lead took the item from, but never so many that too few are left to do it."""
        relieved = self.reassigned.get(str(task_id), {}).get(role)
        if not relieved:
            return set()
        free = [each for each in self._team(role) if (item, each) not in done and (item, each) not in barred]
        missing = needed - sum((item, each) in done for each in self.record.people)
        spared = [each for each in relieved if each in free][: max(0, len(free) - missing)]
        return {(item, each) for each in spared}

    def _team(self, role: Role) -> list[int]:
        return [person.id for person in self.record.people.values() if person.takes_work(role)]


def _plan_shares(project: Project, collection_id: int) -> TaskShares:
    planner = _Planner(project, collection_id)
    planner.plan()
    return planner.shares


def _stored_shares(project: Project, collection_id: int) -> TaskShares:
    return TaskShares(
        sorted(assignments.held(project, Role.SUMMARIZER, collection_id=collection_id)),
        sorted(assignments.held(project, Role.VERIFIER, collection_id=collection_id)),
    )


def _store_shares(project: Project, collection_id: int, shares: TaskShares) -> None:
    # The lead may have removed a task since the shares were planned.
    task_ids = {task.id for task in tasks.list_tasks(project, collection_id)}
    picking = {pair for pair in shares.picking if pair[0] in task_ids}
    assignments.replace(project, Role.SUMMARIZER, picking, collection_id=collection_id)
    assignments.replace(project, Role.VERIFIER, set(shares.verifying), collection_id=collection_id)


task_shares = Derived(
    "task_shares",
    _plan_shares,
    (*GOLD_SOURCES, "work.draft", f"settings.{_REASSIGNED}"),
    table=MemberTable(_stored_shares, _store_shares),
)


def reassign(project: Project, task: Task) -> str:
    """Reassign a task that is stuck, and return a sentence that says what was done.

    Its unfinished work goes to other people. If it has none and no gold, one more summarizer gets it, or
    else the authors of its excluded summaries are asked to pick again.
    """
    with project.transaction():
        planner = _Planner(project, task.collection_id)

        def unfinished() -> tuple[set[Picker], set[Verifier]]:
            picking, verifying = planner.plan()
            return {p for p in picking if p[0] == task.id}, {p for p in verifying if p[0][0] == task.id}

        picking, verifying = unfinished()
        human = planner.record.answers(task)
        spent = not picking and all(
            each.status in {SummaryStatus.EXCLUDED, SummaryStatus.RETURNED} for each in human
        )
        state = planner.reassigned.setdefault(str(task.id), {})
        if spent:
            state["least"] = len({each.summary.author_id for each in human}) + 1
        for role, pairs in ((Role.SUMMARIZER, picking), (Role.VERIFIER, verifying)):
            state[role] = list(dict.fromkeys([*sorted({pair[1] for pair in pairs}), *state.get(role, [])]))
        new_picking, new_verifying = unfinished()
        takers = [pair[1] for pair in (*(new_picking - picking), *(new_verifying - verifying))]
        if takers:
            settings.put(project, _REASSIGNED, planner.reassigned)
            _store_shares(project, task.collection_id, planner.shares)
            return f"Given to {_names(planner.record, takers)}."
        again = [
            each.summary
            for each in human
            if each.status is SummaryStatus.EXCLUDED
            and not planner.record.is_sent_back(each)
            and planner.record.people[each.summary.author_id].takes_work(Role.SUMMARIZER)
        ]
        if not again:
            role = (
                Role.VERIFIER
                if any(each.status is SummaryStatus.WAITING for each in human)
                else Role.SUMMARIZER
            )
            raise UserError(f"Nobody else can take this task's work. Add a {role} in Overview.")
        for summary in again:
            tasks.ask_again(project, summary)
        return f"Asked {_names(planner.record, [summary.author_id for summary in again])} to pick again."


def _names(record: GoldRecord, person_ids: Sequence[int]) -> str:
    names = [record.name(each) for each in sorted(set(person_ids))]
    return ", ".join(names) if len(names) <= 4 else counted(len(names), "person", "people")
