"""Collections, the photos in them, and the previews that packets and servers carry."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, bindparam, exists, func, select

from annotator.batches import BATCH_SIZE, batches
from annotator.store import settings
from annotator.store.project import Project
from annotator.store.schema import collections, images, previews
from annotator.study.project.photos import Collection, Photo, SkippedFile

usable = images.c.problem.is_(None) & ~images.c.withdrawn
"""The SQL condition that a photo is readable and not withdrawn."""
_listed: WeakKeyDictionary[Project, dict[int, Photo]] = WeakKeyDictionary()
"""The `Photo` objects made so far. Every screen lists the photos, and reusing them saves memory."""


class FileRecord(NamedTuple):
    """What a photo's file was like when it was last read."""

    image_id: int
    path: str
    hash: str | None = None
    size: int | None = None
    modified_ns: int | None = None
    problem: str | None = None
    picture: str | None = None
    sidecars: int | None = None


def usable_in(collection_id: int | None) -> ColumnElement[bool]:
    """The SQL condition that a photo is usable and, if a collection is given, in it."""
    return usable if collection_id is None else usable & (images.c.collection_id == collection_id)


def all_collections(project: Project) -> list[Collection]:
    with project.reading() as connection:
        return [
            Collection(*row) for row in connection.execute(select(collections).order_by(collections.c.id))
        ]


def collections_here(project: Project) -> list[Collection]:
    """The collections whose folder is on this computer."""
    return [each for each in all_collections(project) if each.root and Path(each.root).is_dir()]


def add_collection(project: Project, name: str, root: str) -> Collection:
    settings.refuse_in_packet(project, "add folders")
    with project.transaction() as connection:
        inserted = collections.insert().values(name=name, root=root).returning(collections.c.id)
        return Collection(connection.execute(inserted).scalar_one(), name, root)


def set_root(project: Project, collection: Collection, root: str) -> None:
    settings.refuse_in_packet(project, "be linked to folders")
    with project.transaction() as connection:
        connection.execute(collections.update().where(collections.c.id == collection.id).values(root=root))


def list_photos(project: Project, collection: Collection | None = None) -> list[Photo]:
    """The usable photos of one collection or of all, by collection and path."""
    photos: list[Photo] = []
    known = _listed.setdefault(project, {})
    for owner in [collection] if collection else all_collections(project):
        query = select(images.c.path, images.c.id, images.c.hash).where(
            images.c.collection_id == owner.id, usable
        )
        rows = [tuple(row) for row in project.rows(query)]
        # Sorted here, because databases differ in their collation.
        for path, image_id, digest in sorted(rows):
            photo = known.get(image_id)
            if photo is None or photo[1:] != (owner, path, digest):
                photo = known[image_id] = Photo(image_id, owner, path, digest)
            photos.append(photo)
    return photos


def hashes(project: Project, image_ids: Iterable[int]) -> dict[int, str | None]:
    """The photos' current hashes, by image id."""
    ids, found = list(image_ids), dict[int, str | None]()
    with project.reading() as connection:
        for batch in batches(ids):
            among = images.c.id.in_(batch)
            found.update(connection.execute(select(images.c.id, images.c.hash).where(among)).all())
    return found


def pictures(project: Project) -> dict[str, str]:
    """Each photo's picture digest, by its hash. A photo last read by format 1 has none yet."""
    query = select(images.c.hash, images.c.picture).where(images.c.picture.is_not(None))
    with project.reading() as connection:
        return dict(connection.execute(query).all())


def picture_of(project: Project, photo: Photo) -> str | None:
    with project.reading() as connection:
        found: str | None = connection.scalar(
            select(images.c.picture).filter_by(id=photo.id, hash=photo.hash)
        )
    return found


def hashes_of_pictures(project: Project, digests: Sequence[str]) -> dict[str, str]:
    """The hash by which the project knows each of a few pictures, if it does."""
    query = select(images.c.picture, images.c.hash).where(images.c.picture.in_(digests))
    with project.reading() as connection:
        return dict(connection.execute(query.order_by(images.c.id.desc())).all())


def outside_copies(project: Project, collection_id: int | None) -> dict[int, str]:
    """Find the copies of a collection's photos that are deleted or in another one: hashes by image id."""
    inside = usable_in(collection_id)
    hashes = select(images.c.hash).where(inside).correlate(None)
    query = select(images.c.id, images.c.hash).where(~inside, images.c.hash.in_(hashes))
    with project.reading() as connection:
        return dict(connection.execute(query).all())


def copy_ids(project: Project, photo: Photo) -> list[int]:
    """The image ids of the photo and of its copies in any collection, usable or not."""
    same = images.c.hash == photo.hash if photo.hash else images.c.id == photo.id
    with project.reading() as connection:
        return list(connection.scalars(select(images.c.id).where(same)))


def usable_ids(project: Project, collection_id: int | None = None) -> frozenset[int]:
    return frozenset(key for (key,) in project.rows(select(images.c.id).where(usable_in(collection_id))))


def counts(project: Project, collection_id: int | None = None) -> dict[int, int]:
    """The number of usable photos, by collection id."""
    query = select(images.c.collection_id, func.count()).where(usable_in(collection_id))
    with project.reading() as connection:
        return dict(connection.execute(query.group_by(images.c.collection_id)).all())


def skipped_files(project: Project) -> list[SkippedFile]:
    query = (
        select(collections.c.name, images.c.path, images.c.problem)
        .join_from(images, collections)
        .where(images.c.problem.is_not(None), ~images.c.withdrawn)
        .order_by(collections.c.id, images.c.path)
    )
    with project.reading() as connection:
        return [SkippedFile(*row) for row in connection.execute(query)]


def skip(project: Project, image_id: int, reason: str) -> None:
    """Set a photo aside until its folder is next read."""
    with project.transaction() as connection:
        connection.execute(images.update().where(images.c.id == image_id).values(problem=reason))


def file_records(project: Project, collection: Collection) -> Iterator[FileRecord]:
    """Every file that the collection has ever listed, read in steps."""
    columns = (images.c[name] for name in FileRecord._fields[1:])
    query = select(images.c.id, *columns).where(images.c.collection_id == collection.id)
    query, last = query.order_by(images.c.path).limit(BATCH_SIZE), ""
    while True:
        with project.reading() as connection:
            rows = connection.execute(query.where(images.c.path > last)).all()
        yield from map(FileRecord._make, rows)
        if len(rows) < BATCH_SIZE:
            return
        last = rows[-1].path


def add_paths(project: Project, collection: Collection, paths: Iterable[str]) -> None:
    if rows := [{"collection_id": collection.id, "path": path} for path in paths]:
        with project.transaction() as connection:
            connection.execute(project.insert_new(images), rows)


def update_records(project: Project, records: Sequence[FileRecord]) -> None:
    if records:
        update = images.update().where(images.c.id == bindparam("image_id"))
        with project.transaction() as connection:
            # Paths are unique, and photos may have swapped theirs. No real path starts with a slash.
            connection.execute(update, [{"image_id": r.image_id, "path": f"/{r.image_id}"} for r in records])
            connection.execute(update, [record._asdict() for record in records])


def file_stamp(project: Project, photo: Photo) -> tuple[int, int] | None:
    """The size and time of the photo's file when it was last read; None if its hash has changed."""
    query = select(images.c.size, images.c.modified_ns).filter_by(id=photo.id, hash=photo.hash)
    with project.reading() as connection:
        row = connection.execute(query).first()
    return (row.size, row.modified_ns) if row else None


def stored_preview(project: Project, digest: str) -> bytes | None:
    with project.reading() as connection:
        jpeg: bytes | None = connection.scalar(select(previews.c.jpeg).where(previews.c.hash == digest))
    return jpeg


def without_preview(project: Project) -> set[str]:
    query = select(images.c.hash).where(
        usable, images.c.hash.is_not(None), ~exists().where(previews.c.hash == images.c.hash)
    )
    with project.reading() as connection:
        return set(connection.scalars(query))


def add_previews(project: Project, jpegs: Mapping[str, bytes]) -> None:
    """Store previews, given by their photos' hashes."""
    if rows := [{"hash": digest, "jpeg": jpeg} for digest, jpeg in jpegs.items()]:
        with project.transaction() as connection:
            connection.execute(project.insert_new(previews), rows)
