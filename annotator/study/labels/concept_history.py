"""What votes mean once their concepts have been renamed, merged or retired.

The ledger keeps the names that people voted under, and they are translated when it is read. A merged concept
is present if any of its sources is. A "no" is a check for privacy only if it covers every source, so a "no"
given after the merge is stored under a name of each.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple


class ConceptChange(NamedTuple):
    """What has happened to one of a project's own concepts."""

    names: tuple[str, ...]
    """Every name that it has had, from the first to the present one."""
    merged_into: str | None = None
    retired: bool = False


class ConceptHistory:
    """A project's renames, merges and retirements of concepts. It is falsy if there are none."""

    def __init__(self, changes: Sequence[ConceptChange] = ()) -> None:
        self.changes = tuple(changes)
        self._source = {name: change.names[-1] for change in changes for name in change.names}
        self._targets = {each.names[-1]: each.merged_into for each in changes if each.merged_into}
        self.retired = frozenset(each.names[-1] for each in changes if each.retired)
        self._sources: defaultdict[str, set[str]] = defaultdict(set)
        for name in self._targets:
            self._sources[self.current(name)] |= {name, self.current(name)}

    def __bool__(self) -> bool:
        return bool(self.changes)

    @property
    def earlier_names(self) -> list[str]:
        """The names that votes may carry, but that the vocabulary no longer lists."""
        return [name for name in self._source if self.current(name) != name or name in self.retired]

    def source(self, name: str) -> str:
        """The name after renames, but not after merges."""
        return self._source.get(name, name)

    def current(self, name: str) -> str:
        """The name after renames and merges."""
        while (name := self.source(name)) in self._targets:
            name = self._targets[name]
        return name

    def sources(self, name: str) -> set[str]:
        """The concepts that were merged into this one, and this one itself."""
        return self._sources.get(name) or {name}

    def stored_names(self, name: str) -> set[str]:
        """Return the names under which to store a new "no" or ruling: one for each concept merged into it.

        A concept that has itself been merged away keeps its own name.
        """
        return self.sources(self.source(name)) if self.source(name) not in self._targets else {name}

    def current_names(self, names: Iterable[str], *, retired: bool = False) -> list[str]:
        found = set(map(self.current, names))
        return sorted(found if retired else found - self.retired)

    def labels(
        self, body: Mapping[str, Any], *, partial_no: bool = False, retired: bool = False
    ) -> dict[str, Any]:
        """The body of a labels entry under today's names.

        `partial_no` keeps a "no" that covers only some sources of a merged concept.
        """
        now = {
            key: self.current_names(body[key], retired=retired) for key in ("yes", "no", "shown", "proposed")
        }
        denied = set(map(self.source, body["no"]))
        now["no"] = [
            name
            for name in now["no"]
            if name not in now["yes"] and (partial_no or self.sources(name) <= denied)
        ]
        return {**body, **now}

    def rulings(
        self, by_source: Mapping[str, bool | None], seen: Collection[str] | None = None
    ) -> dict[str, bool]:
        """One lead's rulings on one photo, under today's names.

        "Absent" must cover every source of a merged concept. If `seen` gives the sources that anyone
        labelled in the photo, it need only cover those.
        """
        present = {self.current(name) for name, ruled in by_source.items() if ruled}
        absent = {name for name, ruled in by_source.items() if ruled is False}
        covered = (
            name
            for name in self.current_names(absent, retired=True)
            if all(each in absent or (seen is not None and each not in seen) for each in self.sources(name))
        )
        return dict.fromkeys(covered, False) | dict.fromkeys(sorted(present), True)
