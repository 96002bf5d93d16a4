"""Derived state: values computed from a project, and computed again only when their sources change.

A `Derived` names the topics (see `store/revisions.py`) and the other derived values that it is computed from.
Calling it returns the current value, from memory, from the project or newly computed, and never writes.
`store_stale`, which `refresh.py` calls, is the only writer.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from importlib.metadata import version as package_version
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from annotator.store import people, photos, revisions, settings
from annotator.store.project import Project
from annotator.store.revisions import WHOLE_PROJECT, Version
from annotator.study.project.people import Role

T = TypeVar("T")
Source: TypeAlias = "str | Derived[Any]"
_PICKSET = package_version("pickset")
"""A source of every value, since another version may compute it differently."""

PHOTOS = ("images",)
COUNTED_PEOPLE = ("people.left_out",)
ANNOTATORS = (*COUNTED_PEOPLE, "people.annotators")
GOLD_TEAM = (*COUNTED_PEOPLE, "people.gold")
PROTOCOL = ("settings.protocol",)
VOTES = ("work.labels", "work.ruling")
SCORES = ("scores", "runs", "concepts", "settings.labellers")


@dataclass(frozen=True)
class MemberTable(Generic[T]):
    """How a value is stored in a table, for members who cannot see the work that it is computed from."""

    load: Callable[[Project, int], T]
    save: Callable[[Project, int, T], None]
    in_packets: bool = True


@dataclass(frozen=True, eq=False)
class Derived(Generic[T]):
    """One value for each collection, or one for the whole project. Callers must not change it."""

    name: str
    compute: Callable[[Project, int], T]
    sources: Sequence[Source]
    lagging: Sequence[str] = ()
    """More topics, whose changes a reader does not wait for: it gets the stored value until a refresh."""
    per_collection: bool = True
    as_json: bool = False
    """Stored in the project, as JSON. With neither this nor `table`, it is kept in memory only."""
    table: MemberTable[T] | None = None
    latest_only: bool = False
    """Keep one collection's value in memory, and not every collection's."""

    def __call__(self, project: Project, collection_id: int = WHOLE_PROJECT) -> T:
        return _reader(project, collection_id or None).value(self, collection_id)

    def everywhere(self, project: Project) -> dict[int, T]:
        """The value of each collection, by id."""
        reader = _reader(project, None)
        return {each.id: reader.value(self, each.id) for each in photos.all_collections(project)}


class _Computed(NamedTuple):
    version: Version
    value: Any


_memory: WeakKeyDictionary[Project, dict[tuple[str, int], _Computed]] = WeakKeyDictionary()
_computing: ContextVar["_Reader | None"] = ContextVar("computing", default=None)


def _reader(project: Project, collection_id: int | None) -> "_Reader":
    """Return the reader of the running computation, so that its inputs match its sources, or a new one."""
    outer = _computing.get()
    if outer and outer.project is project:
        return outer.covering(collection_id)
    return _Reader(project, collection_id)


@contextmanager
def reading_together(project: Project) -> Iterator[None]:
    """Read the revisions once for all the derived values in the block, which must not write."""
    with _using(_reader(project, None)):
        yield


@contextmanager
def _using(reader: "_Reader") -> Iterator[None]:
    token = _computing.set(reader)
    try:
        yield
    finally:
        _computing.reset(token)


class _Reader:
    """Finds values as of one moment's revisions, which it reads before any of the data."""

    def __init__(self, project: Project, collection_id: int | None, *, may_lag: bool = True) -> None:
        self.project, self._collection_id, self._may_lag = project, collection_id, may_lag
        team = {} if project.restricted else _team_revisions(project)
        self._revisions = revisions.by_collection(project, collection_id)
        self._revisions[WHOLE_PROJECT] |= team
        self.stored = {} if project.restricted else revisions.derived_versions(project, collection_id)
        self._memory = _memory.setdefault(project, {})
        self._found: dict[tuple[str, int], _Computed] = {}
        self._sources: dict[tuple[str, int], tuple[str, str]] = {}
        self._texts: dict[str, dict[int, tuple[str, str]]] = {}

    def covering(self, collection_id: int | None) -> "_Reader":
        return self if self._collection_id in (None, collection_id) else self._whole

    def value(self, derived: Derived[T], owner: int) -> T:
        if derived.table and (self.project.restricted or (derived.table.in_packets and self._is_packet)):
            return derived.table.load(self.project, owner)
        if self.project.restricted:
            return derived.compute(self.project, owner)
        value: T = self.find(derived, owner).value
        return value

    def find(self, derived: Derived[Any], owner: int) -> _Computed:
        if found := self._found.get((derived.name, owner)):
            return found
        slot = derived.name, WHOLE_PROJECT if derived.latest_only else owner
        wanted, found = self.sources(derived, owner), self._memory.get(slot)
        usable = self.usable_version(derived, owner, wanted)
        if not (found and (found.version == usable if usable else found.version[:2] == wanted)):
            found = (usable and self._load(derived, owner, usable)) or self._compute(derived, owner, wanted)
        # On a server, further writes in this transaction would not change the revisions again.
        if not self.project.is_writing:
            self._memory[slot] = found
        if not derived.latest_only:
            self._found[slot] = found
        return found

    def sources(self, derived: Derived[Any], owner: int) -> tuple[str, str]:
        if known := self._sources.get((derived.name, owner)):
            return known
        numbers = (
            self._revisions[WHOLE_PROJECT] | self._revisions.get(owner, {}) if owner else self._all_revisions
        )
        parts = [
            numbers.get(each) if isinstance(each, str) else self._result(each, owner)
            for each in derived.sources
        ]
        lagging = [numbers.get(each) for each in derived.lagging]
        known = self._sources[derived.name, owner] = (
            _hash(repr([_PICKSET, owner, parts])),
            _hash(repr(lagging)),
        )
        return known

    def _result(self, derived: Derived[Any], owner: int) -> str:
        """Return an input's fingerprint.

        If the input is recomputed but unchanged, nothing else goes stale.
        """
        if owner and not derived.per_collection:
            return self.covering(None)._result(derived, WHOLE_PROJECT)
        if found := self._found.get((derived.name, owner)):
            return found.version.result
        usable = self.usable_version(derived, owner, self.sources(derived, owner))
        return (usable or self.find(derived, owner).version).result

    def usable_version(self, derived: Derived[Any], owner: int, wanted: tuple[str, str]) -> Version | None:
        """Return the stored version if it is current, or if only its `lagging` topics have changed."""
        version = self.stored.get((derived.name, owner))
        if version is None or version[:2] == wanted:
            return version
        kept = self._memory.get((derived.name, owner))
        lags = self._may_lag and version.sources == wanted[0] and not (kept and kept.version[:2] == wanted)
        return version if lags else None

    def _load(self, derived: Derived[Any], owner: int, version: Version) -> _Computed | None:
        """Load the stored value. Return None if another program has just replaced it."""
        if derived.table:
            return _Computed(version, derived.table.load(self.project, owner))
        if derived.name not in self._texts:
            self._texts[derived.name] = revisions.derived_texts(
                self.project, derived.name, self._collection_id
            )
        result, text = self._texts[derived.name].get(owner, ("", ""))
        return _Computed(version, json.loads(text)) if result == version.result else None

    def _compute(self, derived: Derived[Any], owner: int, sources: tuple[str, str]) -> _Computed:
        with _using(self):
            value = derived.compute(self.project, owner)
        is_stored = derived.as_json or derived.table
        return _Computed(Version(*sources, _fingerprint(value) if is_stored else sources[0]), value)

    @cached_property
    def _whole(self) -> "_Reader":
        return _Reader(self.project, None, may_lag=self._may_lag)

    @cached_property
    def _all_revisions(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for numbers in self._revisions.values():
            totals.update(numbers)
        return totals

    @cached_property
    def _is_packet(self) -> bool:
        return bool(settings.get(self.project, settings.PACKET))


def store_stale(project: Project, values: Sequence[Derived[Any]], *, may_lag: bool) -> bool:
    """Compute the values that are out of date, store them in one transaction, and say if there were any."""
    reader = _Reader(project, None, may_lag=may_lag)
    owners = [WHOLE_PROJECT, *(each.id for each in photos.all_collections(project))]
    stale = [
        (derived, owner, reader.find(derived, owner))
        for owner in owners
        for derived in values
        if derived.per_collection == bool(owner)
        and not reader.usable_version(derived, owner, reader.sources(derived, owner))
    ]
    if not stale:
        return False
    with project.transaction():
        # Another program's refresh may have stored newer values meanwhile. Then the next refresh decides.
        if revisions.derived_versions(project) != reader.stored:
            return False
        for derived, owner, (version, value) in stale:
            if derived.table:
                derived.table.save(project, owner, value)
            revisions.put_derived(
                project, derived.name, owner, version, "" if derived.table else json.dumps(value)
            )
    return True


def _team_revisions(project: Project) -> dict[str, int]:
    """A number for each part of the team, so that adding a verifier, say, does not outdate the labels."""
    team = people.everyone(project)
    parts = {
        "people.left_out": [people.withdrawn_names(project), [each.id for each in team if each.simulated]],
        "people.annotators": [
            (each.id, each.active, each.guest, each.reinstated)
            for each in team
            if Role.ANNOTATOR in each.roles
        ],
        "people.gold": [
            [each.id for each in team if each.guest],
            *(
                [each.id for each in team if each.takes_work(role)]
                for role in (Role.SUMMARIZER, Role.VERIFIER)
            ),
        ],
    }
    return {topic: int(_fingerprint(part), 16) for topic, part in parts.items()}


def _fingerprint(value: object) -> str:
    return _hash(json.dumps(value, default=_plain))


def _hash(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _plain(value: Any) -> object:
    if isinstance(value, np.ndarray):
        return hashlib.blake2b(value.tobytes()).hexdigest()
    return [getattr(value, each.name) for each in fields(value)] if is_dataclass(value) else sorted(value)
