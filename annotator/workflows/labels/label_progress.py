"""How far correcting and consensus have come. Counting reads every label, so the counts are kept."""

from collections import Counter, defaultdict
from contextlib import suppress
from typing import NamedTuple

from annotator.store import people, photos, settings
from annotator.store.project import Project, StoreError
from annotator.study.agreement import habits
from annotator.study.people import Person, Role
from annotator.study.photos import Photo
from annotator.study.standing import Share
from annotator.workflows.labels import consensus
from annotator.workflows.labels.assigning import reshare_listed

_KEPT = "label_tallies"


class LabelProgress(NamedTuple):
    counts: defaultdict[int, Counter[str]]
    """By collection id: the confirmations still "wanted", the photos "settled", and the "disputes"."""
    shares: list[Share]


def label_progress(project: Project) -> LabelProgress:
    """Brings the stored consensus and the annotators' shares up to date first."""
    consensus.refresh_stored(project)
    team = people.everyone(project)
    standing = [(each.id, Role.ANNOTATOR in each.roles, each.active, each.guest) for each in team]
    stamp = settings.fingerprint(consensus.stamp(project), standing, settings.protocol(project))
    kept = settings.get(project, _KEPT, {})
    if kept.get("stamp") == stamp:
        return LabelProgress(
            defaultdict(Counter, {int(key): Counter(count) for key, count in kept["counts"].items()}),
            [Share(*share)._replace(role=Role.ANNOTATOR) for share in kept["shares"]],
        )
    counted = _count(project, team)
    with suppress(StoreError):
        settings.put(project, _KEPT, {"stamp": stamp, **counted._asdict()})
    return counted


def _count(project: Project, team: list[Person]) -> LabelProgress:
    by_id = {photo.id: photo for photo in photos.list_photos(project)}
    shares, confirmations = _photo_shares(project, team, by_id)
    settled_by_id, needed = consensus.tally(project).settled, settings.protocol(project).annotators
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for photo in by_id.values():
        count = counts[photo.collection.id]
        count["wanted"] += max(0, needed - confirmations[photo.id])
        if settled := settled_by_id.get(photo.id):
            count["settled"] += settled.complete and not settled.disputed
            count["disputes"] += len(settled.disputed)
    return LabelProgress(counts, shares)


def _photo_shares(
    project: Project, team: list[Person], by_id: dict[int, Photo]
) -> tuple[list[Share], Counter[int]]:
    """With how many real people have confirmed each photo."""
    sheet = consensus.tally(project, simulated=True).sheet
    simulated = {person.id for person in team if person.simulated}
    paces = {person_id: habit.seconds or 0.0 for person_id, habit in habits(sheet, sheet.confirmed).items()}
    done: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)
    for pair in zip(
        sheet.image[sheet.confirmed].tolist(), sheet.person[sheet.confirmed].tolist(), strict=True
    ):
        if photo := by_id.get(pair[0]):
            done[photo.collection.id].add(pair)
    real = {key: {pair for pair in pairs if pair[1] not in simulated} for key, pairs in done.items()}
    shares = []
    for key, pairs in reshare_listed(project, list(by_id.values()), real).items():
        finished = Counter(who for _, who in done[key])
        given = Counter(pair[1] for pair in pairs if pair not in done[key]) + finished
        shares += [
            Share(key, who, Role.ANNOTATOR, finished[who], total, finished[who] * paces.get(who, 0))
            for who, total in given.items()
        ]
    return shares, Counter(image_id for pairs in real.values() for image_id, _ in pairs)
