"""What is known of a list's language beyond the list: real words, frequencies and sounds."""

import gzip
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.languages import (
    ENGLISH,
    WORDFREQ,
    Language,
    all_words,
    common_words,
    language_of,
)
from bigram_gui.core.text.spelling import Spelling
from bigram_gui.paths import DATA

_WORD_LIST = "the npm package word-list 4.1.0"
CMU = "the CMU Pronouncing Dictionary, from the Python package cmudict 1.1.3"
_ARPABET = re.compile(
    r"(A[AEHOWY]|E[HRY]|I[HY]|O[WY]|U[HW])[012]?|[CDHJSTZ]H|NG|[BDFGKLMNPRSTVWYZ]", re.IGNORECASE
)
_NO_STRESS = str.maketrans(".", " ", "012")
_LABEL = "Reading the dictionary"
_SIMPLEMMA = "the Python package simplemma 2.0, by Adrien Barbaresi"
_SIMPLEMMA_CODES = {"sh": "hbs", "fil": "tl"} | dict.fromkeys(
    ["en", "vi", "ur", "ko", "bn", "ta"], ""
)
# With all that the app has, over 5 % of these languages' pseudowords would be real words.
_NEED_HUNSPELL = {"ar", "bn", "da", "he", "id", "ko", "lv", "pt", "vi"}


@dataclass(frozen=True)
class Credit:
    """A dictionary that pseudowords were checked against, for the methods."""

    name: str  # as it stands in a sentence
    words: int | None  # None where it does not say
    source: str


def _as_said(word: str) -> str:
    return word.upper().translate(_NO_STRESS)


@dataclass(frozen=True, eq=False)
class Dictionaries:
    """The words and frequencies of a list's language. Words stand here as their `key`.

    All is empty for a list in no language that we know.
    """

    key: Callable[[str], str] = str
    language: Language | None = None
    common: Sequence[str] = ()  # the language's everyday words, with their inflections
    edited: Collection[str] = ()  # those of a true dictionary, where we have one
    zipf: Mapping[str, float] = field(default_factory=dict)  # of whatever was seen in text
    credits: tuple[Credit, ...] = ()

    @property
    def needs_hunspell(self) -> bool:
        return bool(self.language and self.language.code in _NEED_HUNSPELL)

    @property
    def has_forms(self) -> bool:
        return bool(_simplemma_code(self.language))

    def has_form(self, word: str) -> bool:
        """Whether simplemma knows it. That has inflected forms that are too rare for wordfreq."""
        if not (code := _simplemma_code(self.language)):
            return False
        from simplemma import is_known  # noqa: PLC0415 - English does without it

        spellings = {word, word.replace("ss", "ß")} if code == "de" else {word}
        return any(is_known(each, code, low_memory=True) for each in spellings)

    def confirms(self, word: str) -> bool:
        """Whether a word of a frequency list is one of the language's own, as far as we know."""
        if self.edited:
            return word in self.edited
        if self.is_loan(word) or not (code := _simplemma_code(self.language)):
            return not self.is_loan(word)
        from simplemma import is_known, lemmatize  # noqa: PLC0415 - as in has_form

        # A capital marks a name, but in German every noun has one.
        is_a_name = code != "de" and lemmatize(word, code, low_memory=True)[:1].isupper()
        return is_known(word, code, low_memory=True) and not is_a_name

    def is_loan(self, word: str) -> bool:
        """Whether it is commoner in English, as the names and brands in a frequency list are."""
        if self.language in (None, ENGLISH):
            return False
        return common_words(ENGLISH).get(word, 0) > self.zipf.get(word, math.inf)


def _simplemma_code(language: Language | None) -> str:
    """Empty where it has no such language, or is not needed."""
    return _SIMPLEMMA_CODES.get(language.code, language.code) if language else ""


def dictionaries_for(words: Sequence[str], spelling: Spelling) -> Task[Dictionaries]:
    """Work out the language of a list's words, and read what the app has on it."""
    yield Progress(_LABEL)
    some = words[:: 1 + len(words) // 1000]
    if spelling.separator:
        if not is_arpabet([token for word in some for token in spelling.split(word)]):
            return Dictionaries()
        return (yield from _english_sounds())
    # Most of a long English list may be too rare for `language_of`.
    english = len(some) > 100 and np.mean([word.lower() in _english_words() for word in some]) > 0.9
    yield Progress(_LABEL)
    if not (language := ENGLISH if english else language_of(words)):
        return Dictionaries()
    yield Progress(_LABEL)
    zipf = all_words(language)
    edited: Collection[str] = ()
    credits = [Credit(f"wordfreq's {language.name} frequency list", len(zipf), WORDFREQ)]
    if language is ENGLISH:
        edited = _english_words()
        credits.insert(0, Credit("an English dictionary", len(edited), _WORD_LIST))
    if _simplemma_code(language):
        credits.append(Credit(f"simplemma's {language.name} word forms", None, _SIMPLEMMA))
    yield Progress(_LABEL)
    common = list(common_words(language))
    return Dictionaries(language.as_listed, language, common, edited, zipf, tuple(credits))


def _english_sounds() -> Task[Dictionaries]:
    """A spelling's frequency is shared among its pronunciations, and homophones add theirs up."""
    said, written = _pronunciations(), all_words(ENGLISH)
    per_billion: Counter[str] = Counter()
    sounds: set[str] = set()
    for done, (word, ways) in enumerate(said.items()):
        if done % 10_000 == 0:
            yield Progress(_LABEL, done, len(said))
        for way in map(_as_said, ways):
            sounds.add(way)
            if word in written:
                per_billion[way] += round(10 ** written[word] / len(ways))
    zipf = {way: math.log10(count) for way, count in per_billion.items()}
    common = [way for way, value in zipf.items() if value >= 3]
    credits = (Credit("the CMU Pronouncing Dictionary", len(sounds), CMU),)
    return Dictionaries(_as_said, ENGLISH, common, sounds, zipf, credits)


def pronunciations_of(word: str) -> list[str]:
    """Of real words alone: a nonword must not get the sounds of a surname that is spelt alike."""
    is_real = word.split("'", maxsplit=1)[0] in _english_words() or word in common_words(ENGLISH)
    return _pronunciations().get(word, []) if is_real else []


def is_arpabet(tokens: Collection[str]) -> bool:
    """Its consonants alone could be any language's letters, so it needs a vowel such as AH."""
    ours = [token for token in tokens if _ARPABET.fullmatch(token)]
    has_vowels = any(token[0] in "AEIOUaeiou" for token in ours)
    return has_vowels and len(ours) > 0.9 * len(tokens)


def _lines(name: str) -> list[str]:
    return gzip.decompress((DATA / name).read_bytes()).decode().splitlines()


@cache
def _english_words() -> Collection[str]:
    """In the file's order, which makes them quick to sort."""
    return dict.fromkeys(_lines("dictionary.txt.gz"))


@cache
def _pronunciations() -> dict[str, list[str]]:
    """By spelling, in ARPAbet with stress. The dictionary's first comes first."""
    found: dict[str, list[str]] = {}
    for line in _lines("pronunciations.txt.gz"):
        word, _, sounds = line.partition(" ")
        found.setdefault(word, []).append(sounds)
    return found
