"""The summaries of a collection that one verifier must judge, and their position among them."""

from collections.abc import Iterable, Sequence

from annotator.study.gold.verification import BlindSummary, Verdict


class VerdictQueue:
    def __init__(self, summaries: Sequence[BlindSummary], given: Iterable[Verdict]) -> None:
        """Start at the first summary without a verdict. `given` has the verifier's verdicts, oldest first."""
        self.summaries = summaries
        self._places = {summary.id: place for place, summary in enumerate(summaries)}
        self.verdicts = {each.summary_id: each for each in given if each.summary_id in self._places}
        self._before: list[tuple[str, Verdict | None]] = [
            (summary_id, None) for summary_id, verdict in self.verdicts.items() if not verdict.imported
        ]
        self.place = next((at for at, each in enumerate(summaries) if each.id not in self.verdicts), 0)

    @property
    def current(self) -> BlindSummary:
        return self.summaries[self.place]

    @property
    def left(self) -> int:
        return len(self.summaries) - len(self.verdicts)

    @property
    def can_undo(self) -> bool:
        return bool(self._before)

    def coming(self, most: int) -> list[int]:
        """The places of the next summaries without a verdict, wrapping round to those that were skipped."""
        count, found = len(self.summaries), []
        for step in range(1, count):
            if self.summaries[place := (self.place + step) % count].id not in self.verdicts:
                found.append(place)
                if len(found) == most:
                    break
        return found

    def go_to(self, summary_id: str) -> bool:
        """Go to a summary, and say whether it is in the queue."""
        self.place = self._places.get(summary_id, self.place)
        return summary_id in self._places

    def step(self, by: int) -> None:
        self.place = (self.place + by) % len(self.summaries)

    def skip(self) -> None:
        self.place = next(iter(self.coming(1)), self.place)

    def give(self, verdict: Verdict) -> None:
        """Give a verdict on the current summary, and move on."""
        self._before.append((verdict.summary_id, self.verdicts.get(verdict.summary_id)))
        self.verdicts[verdict.summary_id] = verdict
        self.skip()

    def undo(self) -> Verdict:
        """Take back the last verdict and return it. Any earlier verdict on that summary is restored."""
        summary_id, before = self._before.pop()
        self.go_to(summary_id)
        undone = self.verdicts.pop(summary_id)
        if before:
            self.verdicts[summary_id] = before._replace(imported=False)
        return undone

    def carry_on_from(self, earlier: "VerdictQueue") -> None:
        """Take the state of the queue that this one replaces, whose last verdicts may not be stored yet."""
        for summary_id in self._places.keys() & earlier._places.keys():
            self.verdicts.pop(summary_id, None)
        self.verdicts |= {key: each for key, each in earlier.verdicts.items() if key in self._places}
        self._before = [each for each in earlier._before if each[0] in self._places]
        if not (earlier.left and self.go_to(earlier.current.id)) and self.current.id in self.verdicts:
            self.skip()
