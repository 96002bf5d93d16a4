"""From sentences and a budget of words to a summary."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from summarizer_core.sparse_selection.solver import never_cancel
from summarizer_core.text.compression import LONGEST_TREE, Compression, Piece, shorten
from summarizer_core.text.markdown import looks_like_markdown, split_markdown
from summarizer_core.text.measures import Steering
from summarizer_core.text.methods import Method, method_name
from summarizer_core.text.pool import Pool, Settings
from summarizer_core.text.privacy import barred_sentences
from summarizer_core.text.reconstruction import word_scores
from summarizer_core.text.sentences import Sentence, is_finished, split_plain, tidy
from summarizer_core.text.structure import informative, shortlisted
from summarizer_core.text.tree import Parse, parse
from summarizer_core.text.words import ENGLISH, count_words

_LONGEST_SENTENCE = 50
_SHORTLIST_WORDS = 150


@dataclass(frozen=True)
class Pick:
    """Sentence `index` as it stands in the summary. `pieces` also holds the words that were dropped."""

    index: int
    text: str
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class TextSummary:
    """The picks in the text's order. With no picks, the notices say why."""

    picks: tuple[Pick, ...]
    method: str
    notices: tuple[str, ...]

    @property
    def text(self) -> str:
        """The picks joined. A line break follows any that has no full stop."""
        return "".join(pick.text + (" " if is_finished(pick.text) else "\n") for pick in self.picks).rstrip()

    @property
    def words(self) -> int:
        return count_words(self.text)


def split_sentences(source: str, *, markdown: bool | None = None) -> list[Sentence]:
    """Split plain text or Markdown into sentences and headings.

    Parameters
    ----------
    source : str
    markdown : bool, optional
        Whether the text is Markdown. By default this is guessed from its marks.

    Returns
    -------
    list of Sentence

    Examples
    --------
    >>> [each.text for each in split_sentences("Dr. Lee came. She sat down.")]
    ['Dr. Lee came.', 'She sat down.']
    """
    is_markdown = looks_like_markdown(source) if markdown is None else markdown
    return split_markdown(source) if is_markdown else split_plain(source)


def summarize_sentences(
    sentences: Sequence[str],
    words: int,
    *,
    method: str | None = None,
    compress: bool = False,
    query: Sequence[str] = (),
    avoid: Sequence[str] = (),
    private: Sequence[str] = (),
    seen: Sequence[str] = (),
    prominence: Sequence[float] = (),
    eta: float = 1.0,
    nu: float = 1.0,
    settings: Settings | None = None,
    parse: Parse = parse,
    tick: Callable[[], None] = never_cancel,
) -> TextSummary:
    """Pick the sentences that best sum up a text, within a budget of words.

    Parameters
    ----------
    sentences : list of str
        The text's sentences, in order.
    words : int
        The most words that the summary may have.
    method : str, optional
        One of `METHODS`. By default "coverage", or a measure that follows `query` and `avoid`.
    compress : bool, default=False
        Also drop words from English sentences. It needs spaCy.
    query, avoid : list of str, optional
        Words or phrases to be about, and to keep away from.
    private : list of str, optional
        Words or phrases whose sentences are removed before any method sees the text.
    seen : list of str, optional
        Sentences that the reader already knows.
    prominence : list of float, optional
        A weight for each sentence, as `body_of` gives. If they differ and nothing steers the summary, the
        method chooses only among the most central, prominent and self-contained sentences.
    eta, nu : float, default=1.0
        The weights of `query` and of `avoid`.
    settings : Settings, optional
        The methods' own parameters.
    parse : callable, optional
        Parses sentences for compression, so that a caller can run spaCy elsewhere.
    tick : callable, optional
        Called often. It may raise to cancel.

    Returns
    -------
    TextSummary

    Examples
    --------
    >>> text = ["The battery lasts two days.", "Ann earns a lot.", "The screen is dim."]
    >>> summarize_sentences(text, 20, private=["Ann"]).text
    'The battery lasts two days. The screen is dim.'
    """
    lists = {"sentences": sentences, "query": query, "avoid": avoid, "private": private, "seen": seen}
    for name, value in lists.items():
        if isinstance(value, str):
            raise ValueError(f"{name} must be a list of strings, not one string")
    if words < 1:
        raise ValueError("words must be 1 or more")
    if len(prominence) not in (0, len(sentences)):
        raise ValueError("prominence must have one weight for each sentence")
    steering = Steering(query, avoid, private, eta, nu)
    chosen = Method(
        method_name(method, steering, has_seen=bool(seen)), steering, settings or Settings(), tick
    )
    if compress:
        parse([])  # a missing parser is reported whatever the text
    by_term = barred_sentences(sentences, private)
    barred = set[int]().union(*by_term)
    notices = [f"Private terms bar {len(barred):,} of the {len(sentences):,} sentences."] if private else []
    # By number, because notices are saved and passed on with the summary.
    notices += [f"Private term {n} is in no sentence." for n, found in enumerate(by_term, 1) if not found]
    places = [place for place in range(len(sentences)) if place not in barred]
    pool = _pool([tidy(sentences[place]) for place in places], seen)
    unknown = [phrase for phrase in (*query, *avoid) if not len(pool.terms.touching([phrase]))]
    notices += [f"No sentence mentions “{phrase}”." for phrase in unknown]
    rows: list[int] = []
    shortened: dict[int, Compression] = {}
    if not len(pool.candidates):
        notices.append("No sentence is left to summarize. Give more text.")
    elif query and not len((pool := pool.touching(query)).candidates):
        is_unknown = set(unknown).issuperset(query)
        notices.append("Try another query." if is_unknown else "Every sentence on the query was seen.")
    elif pool.costs[pool.candidates].sum() <= words and not (query or avoid):
        rows = pool.candidates.tolist()
        notices.append(f"The {'rest' if barred else 'text'} fits in {words:,} words, so it comes back whole.")
    else:
        if len(set(prominence)) > 1 and not (query or avoid or seen):
            pool = shortlisted(pool, words, [prominence[place] for place in places])
        if compress and pool.terms.language is ENGLISH:
            pool, shortened = _compressed(pool, words, chosen, parse)
        rows = chosen.pick(informative(pool, words), words)
        if not rows:
            notices.append(_why_nothing_fits(pool, words))
    if (
        compress
        and rows
        and all(piece.is_kept for row in rows if row in shortened for piece in shortened[row].pieces)
    ):
        is_english = pool.terms.language is ENGLISH
        reason = "the grammar rules found none to spare" if is_english else "it knows only English"
        notices.append(f"Compression removed no words: {reason}.")
    picks = tuple(
        Pick(
            places[row],
            pool.texts[row],
            shortened[row].pieces if row in shortened else (Piece(pool.texts[row]),),
        )
        for row in sorted(rows)
    )
    return TextSummary(picks, chosen.name, tuple(notices))


def _why_nothing_fits(pool: Pool, words: int) -> str:
    shortest = pool.candidates[pool.costs[pool.candidates].argmin()]
    length = int(pool.costs[shortest])
    if length > _LONGEST_SENTENCE and (len(pool.candidates) == 1 or not is_finished(pool.texts[shortest])):
        return "No sentence ends were found in the text. Add full stops, or an empty line after each."
    return f"No sentence fits in {words:,} words. Ask for at least {length:,}."


def _pool(sentences: list[str], seen: Sequence[str]) -> Pool:
    """Build the pool. Of repeated sentences only the first can be picked, but all add to the weights."""
    texts = (*sentences, *seen)
    first: dict[tuple[str, ...], int] = {(): len(texts)}
    for row in [*range(len(sentences), len(texts)), *range(len(sentences))]:
        first.setdefault(tuple(ENGLISH.words(texts[row])), row)
    candidates = np.array([row for row in first.values() if row < len(sentences)], dtype=np.intp)
    return Pool.of(texts, candidates, np.arange(len(sentences), len(texts)))


def _compressed(pool: Pool, words: int, method: Method, parse: Parse) -> tuple[Pool, dict[int, Compression]]:
    """Compress a shortlist of the method's best sentences, and return a pool of those alone."""
    likely = informative(pool, min(2 * words, LONGEST_TREE)).within(LONGEST_TREE)
    rows = np.union1d(method.pick(likely, 2 * words + _SHORTLIST_WORDS), method.pick(likely, words))
    rows = rows.astype(np.intp)
    if not len(rows):
        return pool, {}
    scores = word_scores(pool, rows, method.settings, method.mu, method.tick)
    asked = pool.terms.indicators(method.steering.query).indices.tolist()
    # A cut may join a private phrase.
    shortened = {
        row: compression
        for row, compression in shorten(pool, rows, scores, asked, parse, method.tick).items()
        if not any(barred_sentences([compression.text], method.steering.private))
    }
    texts = tuple(shortened[row].text if row in shortened else text for row, text in enumerate(pool.texts))
    distinct = {texts[row]: row for row in rows[::-1].tolist()}
    return Pool.of(texts, np.array(sorted(distinct.values())), pool.seen), shortened
