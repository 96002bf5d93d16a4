"""ROUGE-1, -2 and -SU4 (Lin, 2004), with Porter stemming and no words left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from summarizer_core.text.words import fold, split_words, stem

_LONGEST_SKIP = 4
_LONGEST_UNSTEMMED = 3


@dataclass(frozen=True)
class Rouge:
    """One ROUGE score. Each figure is from 0 to 1, and is the mean over the references."""

    recall: float
    precision: float
    f: float


def rouge(summary: str, references: Sequence[str]) -> dict[str, Rouge]:
    """Score a summary by the words and word pairs that it shares with reference summaries.

    Parameters
    ----------
    summary : str
    references : list of str
        At least one summary to compare with.

    Returns
    -------
    dict of str to Rouge
        The scores "ROUGE-1", "ROUGE-2" and "ROUGE-SU4".

    Examples
    --------
    >>> rouge("The battery lasts.", ["The battery lasts long."])["ROUGE-1"].recall
    0.75
    """
    if isinstance(references, str) or not references:
        raise ValueError("references must be a list of at least one summary")
    found = _units(summary)
    wanted = [_units(reference) for reference in references]
    return {
        name: Rouge(*map(fmean, zip(*(_compare(units, each[name]) for each in wanted), strict=True)))
        for name, units in found.items()
    }


def _units(text: str) -> dict[str, Counter[tuple[str, ...]]]:
    words = split_words(fold(text).replace("'", " "))
    stems = [
        word if len(word) <= _LONGEST_UNSTEMMED else stemmed
        for word, stemmed in zip(words, stem(words, "porter"), strict=True)
    ]
    singles: Counter[tuple[str, ...]] = Counter((word,) for word in stems)
    pairs: list[Counter[tuple[str, ...]]] = [
        Counter(zip(stems, stems[skip + 1 :], strict=False)) for skip in range(_LONGEST_SKIP + 1)
    ]
    return {"ROUGE-1": singles, "ROUGE-2": pairs[0], "ROUGE-SU4": sum(pairs, singles)}


def _compare(found: Counter[tuple[str, ...]], wanted: Counter[tuple[str, ...]]) -> tuple[float, float, float]:
    shared = (found & wanted).total()
    if not shared:
        return 0.0, 0.0, 0.0
    return shared / wanted.total(), shared / found.total(), 2 * shared / (wanted.total() + found.total())
