"""A project's consensus, computed again only when something that it rests on has changed."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from annotator.store import consensus as stored
from annotator.store import labels, people, settings
from annotator.store.project import Project, StoreError
from annotator.study.consensus import DEFAULT_METHOD, Consensus, check_method, reach_consensus
from annotator.study.labels import PhotoLabels, Settled
from annotator.study.votes import votes_from_labels

_METHOD = "consensus_method"


@dataclass(frozen=True, eq=False)
class Tally:
    """Everyone's labels at one moment, and what follows from them."""

    labels: list[PhotoLabels]
    consensus: Consensus
    quorum: int
    basis: str

    @cached_property
    def settled(self) -> dict[int, Settled]:
        confirmations = Counter(each.image_id for each in self.labels if each.confirmed)
        return self.consensus.settled(confirmations, self.quorum)


_latest: WeakKeyDictionary[Project, dict[bool, Tally]] = WeakKeyDictionary()


def project_method(project: Project) -> str:
    return str(settings.get(project, _METHOD, DEFAULT_METHOD))


def set_method(project: Project, method: str) -> None:
    settings.put(project, _METHOD, check_method(method))


def tally(project: Project, *, method: str | None = None, simulated: bool = False) -> Tally:
    """Over the whole project, so that a person's reliability rests on all their work. Writes nothing."""
    method = check_method(method or project_method(project))
    simulated = simulated and any(person.simulated for person in people.everyone(project))
    basis = _basis(project, method)
    kept = _latest.setdefault(project, {})
    if (found := kept.get(simulated)) is None or found.basis != basis:
        current = labels.current_labels(project, simulated=simulated)
        rulings = labels.current_rulings(project)
        quorum = settings.protocol(project).quorum
        reached = reach_consensus(votes_from_labels(current, rulings), method, quorum=quorum, rulings=rulings)
        found = kept[simulated] = Tally(current, reached, quorum, basis)
    return found


def settled_labels(project: Project, collection_id: int | None = None) -> dict[int, Settled]:
    """What real people have settled, by image id, as of now."""
    fresh = refresh_stored(project)
    if fresh is None:
        return stored.stored_labels(project, collection_id)
    wanted = fresh.keys() if collection_id is None else stored.image_ids(project, collection_id)
    return {image_id: each for image_id, each in fresh.items() if image_id in wanted}


def refresh_stored(project: Project) -> dict[int, Settled] | None:
    """Bring the stored consensus up to date and return it, or None if it was already."""
    if not labels.entry_count(project) or stored.stored_basis(project) == _basis(
        project, project_method(project)
    ):
        return None
    current = tally(project)
    # A read-only project is tallied afresh each time it is opened.
    with suppress(StoreError):
        stored.store_labels(project, current.settled, current.basis)
    return current.settled


def _basis(project: Project, method: str) -> str:
    person_ids = [person.id for person in people.everyone(project)]
    quorum = settings.protocol(project).quorum
    return json.dumps([labels.entry_count(project), stored.photos_stamp(project), person_ids, quorum, method])
