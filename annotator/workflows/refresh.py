"""The one step that stores derived state."""

from annotator.store import settings
from annotator.store.project import Project
from annotator.workflows.derived import store_stale
from annotator.workflows.gold.progress import gold_counts
from annotator.workflows.gold.record import barred_tasks, near_duplicate_groups
from annotator.workflows.gold.review import gold_statistics
from annotator.workflows.gold.task_shares import task_shares
from annotator.workflows.labels.assigning import passed_over, photo_shares
from annotator.workflows.labels.consensus import all_settled_labels, team_reliability
from annotator.workflows.labels.label_progress import label_counts, photo_counts
from annotator.workflows.labels.questions import label_questions
from annotator.workflows.project.collection_data import seen_before_edits

STORED = (
    photo_counts,
    all_settled_labels,
    team_reliability,
    passed_over,
    photo_shares,
    label_questions,
    label_counts,
    seen_before_edits,
    near_duplicate_groups,
    barred_tasks,
    task_shares,
    gold_counts,
    gold_statistics,
)


def refresh(project: Project, *, quick: bool = False) -> bool:
    """Store every derived value that is out of date, and say whether there were any.

    No reader needs this to get a right answer. It hands new work to the members of a server, fixes the shares
    that go into packets, and saves later readers the computing. It does nothing in a packet or for a member
    of a server, since they see only part of the study.

    `quick` leaves the values of the whole project, such as the consensus, to the next refresh. Computing
    those reads every collection's votes.
    """
    if project.restricted or settings.get(project, settings.PACKET):
        return False
    return store_stale(project, [each for each in STORED if each.per_collection or not quick], may_lag=quick)
