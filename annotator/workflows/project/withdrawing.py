"""Taking photos and people out of every screen, result and export, and putting them back."""

from collections.abc import Sequence

from annotator.errors import UserError
from annotator.store import people, settings, withdrawals
from annotator.store.project import Project
from annotator.study.project.people import check_team, name_key
from annotator.study.project.photo_names import PhotoFinder
from annotator.study.project.photos import Photo
from annotator.study.wording import counted, quoted
from annotator.workflows.project.people import find_person, withdraw_person

_MOST_NAMED = 5


def find_photos(project: Project, names: Sequence[str]) -> list[Photo]:
    """Find photos by name, including withdrawn and unreadable ones."""
    among = [photo for state in (False, True) for photo in withdrawals.every_photo(project, withdrawn=state)]
    return list(map(PhotoFinder(among).find, names))


def set_withdrawn(
    project: Project,
    photos: Sequence[Photo] = (),
    names: Sequence[str] = (),
    *,
    withdrawn: bool,
) -> str:
    """Withdraw or reinstate the photos and the named people, all or none. Identical photos go together."""
    with project.transaction():
        changed = _with_copies(project, photos, withdrawn=not withdrawn)
        withdrawals.mark_photos(project, changed, withdrawn=withdrawn)
        moved = [
            each for name in names if (each := _set_person_withdrawn(project, name, withdrawn=withdrawn))
        ]
    named = [*(photo.path for photo in changed), *moved]
    if not named:
        return "That was withdrawn already." if withdrawn else "That was not withdrawn."
    counts = [counted(len(changed), "photo")] * bool(changed)
    counts += [counted(len(moved), "person", "people")] * bool(moved)
    what = quoted(named) if len(named) <= _MOST_NAMED else " and ".join(counts)
    copies = len({photo.id for photo in changed} - {photo.id for photo in photos})
    also = f" That includes {counted(copies, 'identical copy', 'identical copies')}." if copies else ""
    return f"{'Withdrew' if withdrawn else 'Reinstated'} {what}.{also}"


def _with_copies(project: Project, photos: Sequence[Photo], *, withdrawn: bool) -> list[Photo]:
    """Add the photos' identical copies, looking only among withdrawn photos or only among the others."""
    ids = {photo.id for photo in photos}
    among = withdrawals.every_photo(project, withdrawn=withdrawn) if ids else []
    hashes = {photo.hash for photo in among if photo.id in ids and photo.hash}
    return [photo for photo in among if photo.id in ids or photo.hash in hashes]


def _set_person_withdrawn(project: Project, name: str, *, withdrawn: bool) -> str | None:
    """Withdraw or reinstate a person. Returns their name, or None if nothing changed."""
    gone = next((each for each in people.withdrawn_names(project) if name_key(each) == name_key(name)), None)
    if gone is None:
        person = find_person(project, name)
        if withdrawn:
            withdraw_person(project, person)
        return person.name if withdrawn else None
    if withdrawn:
        return None
    withdrawals.reinstate_person(project, gone)
    try:
        check_team(people.everyone(project), settings.protocol(project))
    except UserError as error:
        raise UserError(f'Cannot reinstate "{gone}". {error}') from error
    return gone
