"""The summaries that passed: for training, for comparison, and for export."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from annotator.exchange.gold import GoldLine, write_gold
from annotator.progress import Progress, silent
from annotator.store import photos
from annotator.store.project import Project
from annotator.study.gold.tasks import BarReason, Task
from annotator.study.gold.verification import SummaryStatus
from annotator.study.wording import counted
from annotator.workflows.gold.record import GoldRecord

_MOST_NAMED = 10


class GoldTask(NamedTuple):
    task: Task
    summaries: tuple[tuple[int, ...], ...]
    """Image ids, in their authors' order."""


def gold_summaries(project: Project) -> list[GoldTask]:
    """The tasks that have gold by today's labels. Simulated and withdrawn work is never gold."""
    return gold_of(GoldRecord(project))


def gold_of(record: GoldRecord) -> list[GoldTask]:
    return [
        GoldTask(task.among(record.usable), tuple(each.summary.picks.images for each in gold))
        for task in record.tasks
        if (gold := record.gold(task))
    ]


def gold_lines(project: Project, progress: Progress = silent) -> list[GoldLine]:
    """The gold summaries, with names in place of ids."""
    return _gather(project, progress)[0]


def export_gold(project: Project, file: Path, progress: Progress = silent) -> list[str]:
    """Write the summaries that passed, and return notices of those that did not."""
    lines, left_out = _gather(project, progress)
    write_gold(file, lines)
    if not (lines or left_out):
        return ["No person has made a summary yet, so the file is empty."]
    counts = "; ".join(f"{status}: {count:,}" for status, count in left_out.items())
    notices = [f"Left out {counted(left_out.total(), 'summary', 'summaries')} ({counts})."] * bool(left_out)
    return [*notices, *suspicion_notices(project)]


def suspicion_notices(project: Project) -> list[str]:
    """Name the photos in the gold that a model suspects. Suspicion stops new picks, but not older ones."""
    suspects = {
        image
        for task, summaries in gold_summaries(project)
        for bar in task.bars
        if bar.reason is BarReason.SUSPECTED
        for picks in summaries
        for image in bar.image_ids.intersection(picks)
    }
    if not suspects:
        return []
    paths = [photo.path for photo in photos.list_photos(project) if photo.id in suspects]
    named = ", ".join([*paths[:_MOST_NAMED], *["…"] * (len(paths) > _MOST_NAMED)])
    return [
        f"A model suspects something private in {counted(len(paths), 'photo')} of the gold, which only "
        f"the summaries' authors and verifiers have checked: {named}"
    ]


def _gather(project: Project, progress: Progress) -> tuple[list[GoldLine], Counter[SummaryStatus]]:
    """The gold, and the statuses of people's other summaries."""
    lines = []
    statuses: Counter[SummaryStatus] = Counter()
    collections = photos.all_collections(project)
    for done, collection in enumerate(collections):
        progress("Gathering gold", done, len(collections))
        with project.snapshot():
            record = GoldRecord(project, collection.id)
            paths = {photo.id: photo.path for photo in photos.list_photos(project, collection)}
        statuses.update(each.status for task in record.tasks for each in record.human(task))
        lines += [
            GoldLine(
                collection.name,
                task.query,
                task.private,
                tuple(paths[image] for image in task.among(paths).seen),
                record.name(summary.author_id),
                tuple(paths[image] for image in summary.picks.images),
                dict(sorted((record.name(verdict.verifier_id), verdict.accepted) for verdict in verdicts)),
            )
            for task in record.tasks
            for summary, verdicts, _, _ in record.gold(task)
        ]
    del statuses[SummaryStatus.PASSED]
    return lines, Counter({status: statuses[status] for status in SummaryStatus if status in statuses})
