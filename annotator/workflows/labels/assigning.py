"""Which photos each annotator has. Shares follow the people, the photos and the protocol by themselves."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

from annotator.store import assignments, labels, packets, people, photos, settings
from annotator.store.project import Project, StoreError
from annotator.study.assignment import share
from annotator.study.people import Person, Role
from annotator.study.photos import Collection, Photo

Pairs: TypeAlias = set[tuple[int, int]]
"""Of image id and person id."""
_STAMPS = "photo_share_stamps"


def assigned_photos(project: Project, person: Person, collection: Collection) -> list[Photo]:
    """The person's share of the collection, finished or not, in the collection's order."""
    listed = photos.list_photos(project, collection)
    team, needed = people.everyone(project), settings.protocol(project).annotators
    is_packet = packets.address(project) is not None
    if not is_packet and any(each.id == person.id for each in _doing_everything(team, needed)):
        return listed
    stored = settings.get(project, _STAMPS, {}).get(str(collection.id))
    if is_packet or project.restricted or stored == _stamp([photo.id for photo in listed], team, needed):
        held = assignments.held(project, Role.ANNOTATOR, collection_id=collection.id, person_id=person.id)
    else:
        held = reshare_photos(project, collection)
    own = labels.current_labels(project, collection_id=collection.id, person_id=person.id)
    image_ids = {image_id for image_id, holder in held if holder == person.id}
    image_ids.update(each.image_id for each in own)
    return [photo for photo in listed if photo.id in image_ids]


def reshare_photos(project: Project, collection: Collection) -> Pairs:
    """Bring the collection's shares up to date, and return them."""
    current = labels.current_labels(project, collection_id=collection.id, simulated=False)
    done = {collection.id: {(each.image_id, each.person_id) for each in current if each.confirmed}}
    listed = photos.list_photos(project, collection)
    return reshare_listed(project, listed, done, collection.id).get(collection.id, set())


def reshare_listed(
    project: Project, listed: Sequence[Photo], done: Mapping[int, Pairs], collection_id: int | None = None
) -> dict[int, Pairs]:
    """Bring the shares of one collection or of all up to date, and return them by collection id.

    `listed` is all their photos, and `done` what real people have confirmed, by collection id.
    """
    team, needed = people.everyone(project), settings.protocol(project).annotators
    image_ids: defaultdict[int, list[int]] = defaultdict(list)
    for photo in listed:
        image_ids[photo.collection.id].append(photo.id)
    if everything := _doing_everything(team, needed):
        return {
            key: {(image_id, person.id) for image_id in ids for person in everything}.union(done.get(key, ()))
            for key, ids in image_ids.items()
        }
    before = assignments.held(project, Role.ANNOTATOR, collection_id=collection_id)
    owners = {photo.id: photo.collection.id for photo in listed}
    held = defaultdict(list)
    for pair in before:
        held[owners.get(pair[0])].append(pair)
    shares = {
        key: share(dict.fromkeys(ids, needed), _takers(team), held=held[key], done=done.get(key, ()))
        for key, ids in image_ids.items()
    }
    # A generator, since one long call on large sets would keep the window's thread waiting.
    kept = sum(pair in before for pairs in shares.values() for pair in pairs)
    unchanged = len(before) == kept == sum(map(len, shares.values()))
    stored = settings.get(project, _STAMPS, {})
    stamps = stored | {str(key): _stamp(ids, team, needed) for key, ids in image_ids.items()}
    if not unchanged or stamps != stored:
        after: Pairs = set().union(*shares.values())
        # A read-only project works the shares out afresh each time.
        with suppress(StoreError), project.transaction():
            assignments.replace(project, Role.ANNOTATOR, after, collection_id=collection_id)
            settings.put(project, _STAMPS, stamps)
    return shares


def _takers(team: list[Person]) -> list[int]:
    return [person.id for person in team if person.takes_work(Role.ANNOTATOR)]


def _doing_everything(team: list[Person], needed: int) -> list[Person]:
    """The annotators, if they are so few that each has every photo. Such shares need no storing."""
    ever = [each for each in team if Role.ANNOTATOR in each.roles and not (each.simulated or each.guest)]
    return [each for each in ever if each.active] if len(ever) <= needed else []


def _stamp(image_ids: list[int], team: list[Person], needed: int) -> str:
    """Changes when the shares must."""
    return settings.fingerprint(image_ids, [person.id for person in team], _takers(team), needed)
