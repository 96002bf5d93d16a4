"""Importing a votes file: all of it, or nothing."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from annotator.exchange.votes import read_votes
from annotator.progress import Progress, silent
from annotator.store import concepts, labels, people, photos, work
from annotator.store.project import Project
from annotator.study.labels import PhotoLabels
from annotator.study.people import Role
from annotator.study.photo_names import PhotoFinder
from annotator.study.wording import counted
from annotator.workflows.people import register

_STAGE = "Importing votes"
_ENTRIES_A_STEP = 5000


@dataclass(frozen=True)
class VotesImport:
    added: int
    known: int
    """Votes that the project had already."""
    outranked: int
    """Votes that differ from what the same person did in Pickset, which stands."""
    new_people: int

    def __str__(self) -> str:
        parts = [f"{counted(self.added, 'vote')} added"]
        if self.known:
            parts.append(f"{self.known:,} already there")
        if self.outranked:
            parts.append(f"{self.outranked:,} outranked by work done in Pickset")
        if self.new_people:
            parts.append(f"{counted(self.new_people, 'annotator')} registered")
        return f"{', '.join(parts)}."


def import_votes(project: Project, file: Path, progress: Progress = silent) -> VotesImport:
    """Each row votes on its concept alone, and finishes no photo."""
    progress(_STAGE, 0, 0)
    rows = read_votes(file)
    by_id = {photo.id: photo for photo in photos.list_photos(project)}
    finder, vocabulary = PhotoFinder(list(by_id.values())), concepts.vocabulary(project)
    # With one collection, a file made for another project still fits, whatever that called its folder.
    alone = len(photos.all_collections(project)) == 1 and len({name.collection for name in rows.images}) == 1
    image = rows.resolve(
        rows.images, rows.image, lambda name: finder.find(name.path, "" if alone else name.collection).id
    )
    concept = rows.resolve(
        rows.concepts, rows.concept, lambda name: vocabulary.index(vocabulary.resolve(name).name)
    )
    with project.transaction():
        team_size = len(people.everyone(project))
        registered = register(project, rows.people, Role.ANNOTATOR)
        person = rows.resolve(rows.people, rows.person, lambda name: registered[name].id)
        said: defaultdict[tuple[int, int], dict[str, bool]] = defaultdict(dict)
        for image_id, person_id, code, present in zip(
            *(column.tolist() for column in (image, person, concept, rows.present)), strict=True
        ):
            said[image_id, person_id][vocabulary.names[code]] = present
        changed, added, outranked = _changes(project, said)
        for start in range(0, len(changed), _ENTRIES_A_STEP):
            progress(_STAGE, start, len(changed))
            step = changed[start : start + _ENTRIES_A_STEP]
            work.append(
                project, [labels.labels_entry(each, by_id[each.image_id], imported=True) for each in step]
            )
        known = sum(map(len, said.values())) - added - outranked
        return VotesImport(added, known, outranked, len(people.everyone(project)) - team_size)


def _changes(
    project: Project, said: dict[tuple[int, int], dict[str, bool]]
) -> tuple[list[PhotoLabels], int, int]:
    """The imported labels that change, and how many votes that adds and how many are outranked."""
    imported, own = (
        {(each.image_id, each.person_id): each for each in labels.labels_by_origin(project, imported=origin)}
        for origin in (True, False)
    )
    changed, added, outranked = [], 0, 0
    for key, votes in said.items():
        before = imported.get(key) or PhotoLabels(*key)
        yes = {name for name, present in votes.items() if present}
        no = votes.keys() - yes
        if done := own.get(key):
            outranked += len((yes & done.met) - done.yes) + len(no & done.yes)
            yes -= done.met
            # Stored, such a "no" would count as a denial of that very concept, which the person never made.
            no = (no & before.yes) - done.met if done.confirmed else no - done.met
        if news := len(yes - before.yes) + len(no - before.no):
            added += news
            changed.append(replace(before, yes=(before.yes - no) | yes, no=(before.no - yes) | no))
    return changed, added, outranked
