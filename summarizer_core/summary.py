"""What `Summarizer.summarize` returns."""

from dataclasses import dataclass

from summarizer_core.task import Mode


@dataclass(frozen=True)
class Summary:
    indices: list[int]
    """The picks in order, the kept items first."""
    gains: list[float]
    """What each pick added to those before it."""
    value: float
    components: dict[str, list[float]]
    """Each component's weighted part of `gains`."""
    mode: Mode
    barred: list[int]
    """The items that privacy ruled out."""
    sampled: bool
    """Whether a weighted sample stood for the collection while the picks were chosen."""
    notes: list[str]
    """Sentences for the user: fewer than k, sampled, an argument that had no effect."""
