"""Which summaries are gold."""

from collections.abc import Container, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from annotator.study.gold.tasks import BarReason, Task
from annotator.study.project.people import Protocol

_HASH_LENGTH = 12
_UNREAD = "unread"
SEEN_PRIVATE = "Shows something private"
REASONS = (
    "Misses what was asked for",
    SEEN_PRIVATE,
    "Photos repeat each other",
    "Leaves out something important",
    "Careless or poor picks",
)


class Picks(NamedTuple):
    """The photos in a summarizer's tray, as a draft or as submitted."""

    images: tuple[int, ...] = ()
    disputed: frozenset[int] = frozenset()
    """Barred photos in which the summarizer sees nothing private."""
    seconds: float = 0.0


class HumanSummary(NamedTuple):
    id: str
    task_id: int
    author_id: int
    picks: Picks
    current: bool = True
    """False once its author has submitted another in its place."""
    imported: bool = False
    contents: str | None = None
    """`contents_of` its photos, when they were picked."""


class Verdict(NamedTuple):
    summary_id: str
    verifier_id: int
    accepted: bool
    reason: str = ""
    seconds: float = 0.0
    imported: bool = False

    @property
    def worded(self) -> str:
        return "accepted" if self.accepted else f"rejected: {self.reason}".removesuffix(": ")


class BlindSummary(NamedTuple):
    """All that a verifier may know of a summary."""

    id: str
    task_id: int
    images: tuple[int, ...]
    simulated: bool


class SummaryStatus(StrEnum):
    PASSED = "passed"
    HELD = "waits for the lead"
    WAITING = "needs verdicts"
    RETURNED = "back with its author"
    EXCLUDED = "excluded"
    REPLACED = "replaced"


class Assessment(NamedTuple):
    summary: HumanSummary
    verdicts: Sequence[Verdict]
    status: SummaryStatus
    at_issue: Sequence[int] = ()
    """The photos for which it is held or returned."""


def contents_of(hashes: Iterable[str | None]) -> str:
    return " ".join((digest or _UNREAD)[:_HASH_LENGTH] for digest in hashes)


def is_edited(digest: str | None, contents: str | None) -> bool:
    """Whether the photo's current hash shows that it has been edited since the person saw it."""
    if digest is None or contents is None or _UNREAD in contents:
        return False
    return digest[:_HASH_LENGTH] not in contents


def edited_picks(summary: HumanSummary, hashes: Mapping[int, str | None]) -> list[int]:
    """The photos whose picture has changed since the summary was submitted. `hashes` is by image id."""
    return [image for image in summary.picks.images if is_edited(hashes.get(image), summary.contents)]


def unusable_picks(task: Task, images: Sequence[int], usable: Container[int]) -> list[int]:
    """The picks that the author must replace: gone from the collection, or ruled private."""
    ruled = [bar.image_ids for bar in task.bars if bar.reason is BarReason.RULED]
    return [image for image in images if image not in usable or any(image in each for each in ruled)]


def contested_picks(task: Task, picks: Picks) -> list[int]:
    """Return the picks that wait for the lead's ruling.

    A pick waits if a person labelled it as private, or if it was barred and its author disputed that. A
    model's suspicion alone is not enough, since the author and the verifiers look for that very concept.
    """
    return [
        image
        for image in picks.images
        if image in task.barred
        and (image in picks.disputed or task.bars_on(image)[0].reason is BarReason.LABELLED)
    ]


def verdicts_wanted(verdicts: Sequence[Verdict], task: Task, protocol: Protocol) -> int:
    """How many more verdicts a summary needs, at the least.

    The lean protocol stops once the outcome cannot change. A private task's summary still gets every verdict,
    since any one verifier may be the one who sees something private.
    """
    if task.private or not protocol.is_lean:
        return max(0, protocol.verifiers - len(verdicts))
    accepts = sum(verdict.accepted for verdict in verdicts)
    to_pass = protocol.verifiers - protocol.rejections + 1 - accepts
    return max(0, min(to_pass, protocol.rejections - (len(verdicts) - accepts)))


def assess(
    summary: HumanSummary,
    verdicts: Sequence[Verdict],
    task: Task,
    usable: Container[int],
    protocol: Protocol,
    edited: Sequence[int] = (),
    ruled_out: Container[tuple[int, str]] = (),
) -> Assessment:
    """Decide a summary's status. `ruled_out` has the (image id, concept) pairs that the lead ruled absent."""
    if protocol.separate_roles:
        verdicts = [verdict for verdict in verdicts if verdict.verifier_id != summary.author_id]
    if sum(not verdict.accepted for verdict in verdicts) >= protocol.rejections:
        return Assessment(summary, verdicts, SummaryStatus.EXCLUDED)
    if not summary.current:
        return Assessment(summary, verdicts, SummaryStatus.REPLACED)
    if unusable := [*edited] or unusable_picks(task, summary.picks.images, usable):
        return Assessment(summary, verdicts, SummaryStatus.RETURNED, unusable)
    if contested := contested_picks(task, summary.picks):
        return Assessment(summary, verdicts, SummaryStatus.HELD, contested)
    if verdicts_wanted(verdicts, task, protocol):
        return Assessment(summary, verdicts, SummaryStatus.WAITING)
    # A verifier who saw something private cannot be outvoted. The lead must rule on every pick.
    if any(verdict.reason == SEEN_PRIVATE for verdict in verdicts):
        images = summary.picks.images
        if unruled := [key for key in images if any((key, name) not in ruled_out for name in task.private)]:
            return Assessment(summary, verdicts, SummaryStatus.HELD, unruled)
    return Assessment(summary, verdicts, SummaryStatus.PASSED)
