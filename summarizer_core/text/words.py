"""Split text into words, tell its language, and stem words with that language's stemmer."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import Stemmer
import stopwordsiso

INDIC_LETTERS = "\u0900-\u0963\u0966-\u0dff"
"""Python's `\\w` leaves out the vowel signs of these scripts."""
_WORD = re.compile(rf"(?:[^\W_]++|[{INDIC_LETTERS}])+(?:'[^\W_]+)*")
_ASCII_WORD = re.compile(r"[a-zA-Z0-9]+(?:'[a-zA-Z0-9]+)*")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words."""
_INVISIBLE = "\u00ad\u200b-\u200f\u2060\ufeff"
_INVISIBLE_MARKS = re.compile(f"[{_INVISIBLE}]")
_ACCENTS = re.compile(f"[\u0300-\u036f\u0591-\u05bd\u064b-\u065f{_INVISIBLE}]")
_ENGLISH_SHARE = 0.3
"""English prose has at least this share of function words, and other languages have far less."""
_CHARACTERS_SAMPLED = 4000

_FUNCTION_WORDS = """
a about above after again against all also am an and any are aren't as at be because been before being below
between both but by can can't cannot could couldn't did didn't do does doesn't doing don't down during each
either even ever few for from further had hadn't has hasn't have haven't having he he'd he'll he's her here
hers herself him himself his how however i i'd i'll i'm i've if in into is isn't it it's its itself just may
me might more most much must my myself neither no nor not now of off on once only onto or other our ours
ourselves out over own said same says shall she she'd she'll she's should shouldn't so some such than that
that's the their theirs them themselves then there there's these they they'd they'll they're they've this
those though through thus to too under until up upon us very was wasn't we we'd we'll we're we've were weren't
what when where whether which while who whom whose why will with within without won't would wouldn't yet you
you'd you'll you're you've your yours yourself
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


@dataclass(frozen=True)
class Language:
    code: str
    """ISO 639-1."""
    function_words: frozenset[str]

    def words(self, text: str) -> list[str]:
        """The text's words in lower case. Outside English they keep their accents, which stemmers need."""
        return split_words(fold(text) if self is ENGLISH else _lower_case(text))

    def stems(self, words: Sequence[str]) -> list[str]:
        """Stem the words and remove accents. If Snowball has no stemmer for the language, they stay whole."""
        if self is ENGLISH:
            return stem(words)
        try:
            return list(map(fold, stem(words, self.code)))
        except KeyError:
            return list(map(fold, words))


ENGLISH = Language("en", FUNCTION_WORDS)


def language_of(texts: Iterable[str]) -> Language:
    """The language whose stop words are the most frequent at the texts' start. English wins a tie."""
    sample = ""
    for text in texts:
        if len(sample := f"{sample} {text[:_CHARACTERS_SAMPLED]}") > _CHARACTERS_SAMPLED:
            break
    counts = Counter(split_words(_lower_case(sample)))
    if sum(counts[word] for word in FUNCTION_WORDS.intersection(counts)) >= _ENGLISH_SHARE * counts.total():
        return ENGLISH

    def stop_word_count(code: str) -> float:
        # By the root, so that one frequent word that two languages share does not decide.
        return sum(counts[word] ** 0.5 for word in _language(code).function_words.intersection(counts))

    best = max(["en", *sorted(stopwordsiso.langs())], key=stop_word_count)
    return ENGLISH if best == "en" else _language(best)


def count_words(text: str) -> int:
    """The length that a budget limits: what `wc -w` counts, but by dictionary in scripts without spaces."""
    if text.isascii() or not _UNSPACED.search(text):
        return len(text.split())
    return sum(len(split_words(run)) if _UNSPACED.search(run) else 1 for run in text.split())


def split_words(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text)
    if not _UNSPACED.search(text):
        return _WORD.findall(text)
    from icu4py.breakers import WordBreaker  # loads 40 MB of dictionaries

    return [piece for piece in WordBreaker(text, "und") if _WORD.search(piece)]


def fold(text: str) -> str:
    """The text without case, accents, ligatures or invisible characters."""
    if text.isascii():
        return text.lower()
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", _lower_case(text)))
    return unicodedata.normalize("NFC", plain).replace("ı", "i")


def stem(words: Sequence[str], algorithm: str = "english") -> list[str]:
    # A stemmer must not be shared between threads, and costs nothing to make.
    return list(Stemmer.Stemmer(algorithm, 0).stemWords(words))


def _lower_case(text: str) -> str:
    return _INVISIBLE_MARKS.sub("", unicodedata.normalize("NFKC", text).casefold()).replace("’", "'")


@cache
def _language(code: str) -> Language:
    return Language(code, frozenset(word.casefold() for word in stopwordsiso.stopwords(code)))
