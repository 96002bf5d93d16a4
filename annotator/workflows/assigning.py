"""Which photos each annotator has. Shares follow the people, the photos and the protocol by themselves."""

from collections.abc import Set
from contextlib import suppress

from annotator.store import assignments, consensus, labels, people, photos, settings
from annotator.store.project import Project, StoreError
from annotator.study.assignment import share
from annotator.study.people import Person, Role
from annotator.study.photos import Collection, Photo


def assigned_photos(project: Project, person: Person, collection: Collection) -> list[Photo]:
    """The person's share of the collection, finished or not, in the collection's order."""
    listed = photos.list_photos(project, collection)
    team = people.everyone(project)
    if any(each.id == person.id for each in _doing_everything(project, team)):
        return listed
    if project.restricted or _stamp(project, collection, team) == settings.get(
        project, _stamp_key(collection)
    ):
        held = assignments.held(project, Role.ANNOTATOR, collection_id=collection.id, person_id=person.id)
    else:
        held = {pair for pair in reshare_photos(project, collection) if pair[1] == person.id}
    own = labels.current_labels(project, collection_id=collection.id, person_id=person.id)
    image_ids = {image_id for image_id, _ in held} | {each.image_id for each in own}
    return [photo for photo in listed if photo.id in image_ids]


def reshare_photos(
    project: Project, collection: Collection, done: Set[tuple[int, int]] | None = None
) -> set[tuple[int, int]]:
    """Bring the shares up to date, and return them as (image id, person id) pairs.

    `done` is the pairs that real people have confirmed, for a caller who has read them already.
    """
    team = people.everyone(project)
    stamp = _stamp(project, collection, team)
    image_ids = [photo.id for photo in photos.list_photos(project, collection)]
    if done is None:
        current = labels.current_labels(project, collection_id=collection.id, simulated=False)
        done = {(each.image_id, each.person_id) for each in current if each.confirmed}
    if everything := _doing_everything(project, team):
        return {(image_id, person.id) for image_id in image_ids for person in everything}.union(done)
    held = assignments.held(project, Role.ANNOTATOR, collection_id=collection.id)
    shares = share(
        dict.fromkeys(image_ids, settings.protocol(project).annotators),
        [person.id for person in team if person.takes_work(Role.ANNOTATOR)],
        held=held,
        done=done,
    )
    if shares != held or stamp != settings.get(project, _stamp_key(collection)):
        # A read-only project works the shares out afresh each time.
        with suppress(StoreError), project.transaction():
            assignments.replace(project, Role.ANNOTATOR, shares, collection_id=collection.id)
            settings.put(project, _stamp_key(collection), stamp)
    return shares


def _doing_everything(project: Project, team: list[Person]) -> list[Person]:
    """The annotators, if they are so few that each has every photo. Such shares need no storing."""
    ever = [each for each in team if Role.ANNOTATOR in each.roles and not (each.simulated or each.guest)]
    return (
        [each for each in ever if each.active] if len(ever) <= settings.protocol(project).annotators else []
    )


def _stamp(project: Project, collection: Collection, team: list[Person]) -> list[object]:
    return [
        consensus.photos_stamp(project, collection.id),
        [person.id for person in team if person.takes_work(Role.ANNOTATOR)],
        len(team),
        settings.protocol(project).annotators,
    ]


def _stamp_key(collection: Collection) -> str:
    return f"shared_photos_{collection.id}"
