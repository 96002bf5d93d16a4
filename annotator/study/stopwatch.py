"""The time that a person spends on a piece of work."""

import time

LONGEST_PAUSE = 60.0
"""Seconds. A person who does nothing for longer has gone away."""


class Stopwatch:
    def __init__(self) -> None:
        self._since = time.monotonic()

    def lap(self) -> float:
        """The seconds since the last lap."""
        before, self._since = self._since, time.monotonic()
        return round(min(self._since - before, LONGEST_PAUSE), 2)
