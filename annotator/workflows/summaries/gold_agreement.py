"""How far the summarizers, and the verifiers, of a review agree."""

from statistics import fmean

from annotator.study import gold_statistics
from annotator.study.gold_statistics import Overlap
from annotator.workflows.summaries.gold_review import Review


class GoldAgreement:
    """Of people's work; or, while there is none, of the simulated."""

    def __init__(self, review: Review) -> None:
        record = review.record
        everything = list(record)
        human = [each for each in everything if each.summary.author_id not in record.simulated]
        counted = human or everything
        self.is_simulated = bool(everything and not human)
        authors, verifiers = gold_statistics.by_author(counted), gold_statistics.by_verifier(counted)
        self.authors = [(record.name(person_id), authors[person_id]) for person_id in sorted(authors)]
        self.verifiers = [(record.name(person_id), verifiers[person_id]) for person_id in sorted(verifiers)]
        self.verdicts = gold_statistics.verdict_agreement(counted)
        tasks = [each for each in review.tasks if not human or record.human(each.task)]
        overlaps = [each.overlap for each in tasks if each.overlap]
        self.tasks_compared = len(overlaps)
        self.overlap = Overlap(*map(fmean, zip(*overlaps, strict=True))) if overlaps else None
        """The mean over the tasks that have two summaries or more."""
