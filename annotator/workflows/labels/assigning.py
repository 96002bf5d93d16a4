"""Which photos each annotator has. Shares follow the people, the photos, the protocol and reliability."""

from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from annotator.store import assignments, labels, packets, people, photos, settings
from annotator.store.project import Project
from annotator.study.labels.label_sheet import Ints
from annotator.study.labels.lean import PassedOver, pass_over
from annotator.study.project.assignment import share
from annotator.study.project.people import Person, Role
from annotator.study.project.photos import Collection, Photo
from annotator.workflows.derived import ANNOTATORS, PHOTOS, PROTOCOL, Derived, MemberTable
from annotator.workflows.labels.consensus import real_labels, team_reliability

Pairs: TypeAlias = Ints
"""(image id, person id) pairs, each packed into one number, since a large study has millions."""
_PEOPLE = 2**24
_PHOTOS_A_BLOCK = 2000


def assigned_photos(project: Project, person: Person, collection: Collection) -> list[Photo]:
    """The person's share of the collection, finished or not, in the collection's order."""
    listed = photos.list_photos(project, collection)
    if packets.address(project) is None and person.id in annotators_of_everything(project):
        return listed
    image, holder = unpaired(photo_shares(project, collection.id))
    image_ids = set(image[holder == person.id].tolist())
    own = labels.current_labels(project, collection_id=collection.id, person_id=person.id)
    # Under the lean protocol, an answer about one concept does not make the whole photo theirs to correct.
    is_lean = settings.protocol(project).is_lean
    image_ids.update(each.image_id for each in own if each.confirmed or not is_lean)
    return [photo for photo in listed if photo.id in image_ids]


def annotators_of_everything(project: Project) -> list[int]:
    """The annotators' ids, if they are so few that each has every photo. Such shares are not stored."""
    team = people.everyone(project)
    ever = [each for each in team if Role.ANNOTATOR in each.roles and not (each.simulated or each.guest)]
    too_few = len(ever) <= settings.protocol(project).annotators
    return [each.id for each in ever if each.active and too_few]


def paired(image_ids: ArrayLike, person_ids: ArrayLike) -> Pairs:
    return np.asarray(image_ids, np.int64) * _PEOPLE + np.asarray(person_ids, np.int64)


def unpaired(pairs: Pairs) -> tuple[Ints, Ints]:
    return pairs // _PEOPLE, pairs % _PEOPLE


def _annotator_ids(project: Project) -> list[int]:
    return [person.id for person in people.everyone(project) if person.takes_work(Role.ANNOTATOR)]


def _find_passed_over(project: Project, _: int) -> PassedOver:
    if not (reliability := team_reliability(project)):
        return {"no_photos": [], "redone": []}
    reinstated = {person.id for person in people.everyone(project) if person.reinstated}
    return pass_over(reliability, _annotator_ids(project), settings.protocol(project).annotators, reinstated)


def _share_photos(project: Project, collection_id: int) -> Pairs:
    """Share out a collection's photos, a block at a time. People keep what they hold where possible."""
    passed = passed_over(project)
    takers = [each for each in _annotator_ids(project) if each not in passed["no_photos"]]
    blocks = [np.empty(0, np.int64)]
    if annotators_of_everything(project) or not takers:
        return blocks[0]
    collection = next(each for each in photos.all_collections(project) if each.id == collection_id)
    image_ids = [photo.id for photo in photos.list_photos(project, collection)]
    sheet = real_labels(project, collection_id)
    counts = sheet.confirmed & ~np.isin(sheet.person, passed["redone"])
    done = np.sort(paired(sheet.image[counts], sheet.person[counts]))
    held, protocol = _stored_shares(project, collection_id), settings.protocol(project)
    load: Counter[int] = Counter()
    for start in range(0, len(image_ids), _PHOTOS_A_BLOCK):
        block = image_ids[start : start + _PHOTOS_A_BLOCK]
        found = share(
            dict.fromkeys(block, protocol.annotators),
            takers,
            held=_of(block, held),
            done=_of(block, done),
            load=load,
            mixed=protocol.is_lean,
        )
        blocks.append(paired(*np.array(list(found)).reshape(-1, 2).T))
    return np.sort(np.concatenate(blocks))


def _stored_shares(project: Project, collection_id: int) -> Pairs:
    _, holder, image = assignments.photo_rows(project, collection_id)
    return np.sort(paired(image, holder))


def _store_shares(project: Project, collection_id: int, shares: Pairs) -> None:
    row_ids, holder, image = assignments.photo_rows(project, collection_id)
    before = paired(image, holder)
    gone, added = row_ids[~np.isin(before, shares)], np.setdiff1d(shares, before)
    assignments.change(project, Role.ANNOTATOR, map(int, gone), _as_tuples(added))


def _of(image_ids: list[int], pairs: Pairs) -> Iterator[tuple[int, int]]:
    """Those of the sorted pairs that are about these photos."""
    firsts, ends = (np.searchsorted(pairs, paired(image_ids, edge)).tolist() for edge in (0, _PEOPLE))
    return _as_tuples(pairs[[at for span in map(range, firsts, ends) for at in span]])


def _as_tuples(pairs: Pairs) -> Iterator[tuple[int, int]]:
    return (divmod(int(pair), _PEOPLE) for pair in pairs)


passed_over = Derived(
    "passed_over",
    _find_passed_over,
    (*ANNOTATORS, *PROTOCOL, team_reliability),
    per_collection=False,
    as_json=True,
)
"""Only the lean protocol passes anyone over."""
# Votes seldom move a share, so no reader waits for them.
photo_shares = Derived(
    "photo_shares",
    _share_photos,
    (*PHOTOS, *ANNOTATORS, *PROTOCOL, passed_over),
    lagging=("work.labels",),
    table=MemberTable(_stored_shares, _store_shares),
)
