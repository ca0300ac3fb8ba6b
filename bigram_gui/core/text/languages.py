"""The frequency lists of the wordfreq package, which are read from it and never copied.

They count what was written, on the web and elsewhere, so they hold names, loans and slips too.
"""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import regex

WORDFREQ = (
    "the Python package wordfreq 3.1.1, by Robyn Speer (data under CC BY-SA 4.0, from Wikipedia, "
    "OpenSubtitles, the freely available SUBTLEX lists of Marc Brysbaert and others, and more)"
)
_SAMPLED = 1000
_TELLING_BYTES, _LEAST_WORDS = 4, 3  # a shorter word is in many a language by chance
# Kindred languages share more than this, but then the nearer one still wins.
_LEAST_SHARED, _NEARLY_ALL = 0.4, 0.98
# What stands between the letters of an ordinary word, as in ім'я and col·legi.
_INSIDE_WORDS = {"uk": "'", "he": "'", "ca": "·", "fa": "\u200c"}


@dataclass(frozen=True)
class Language:
    """A language that wordfreq has a list for."""

    code: str
    name: str
    script: str = "Latin"

    def is_in_script(self, word: str) -> bool:
        """Whether the word is made of this language's script, with no digits or symbols."""
        parts = word.split(_INSIDE_WORDS[self.code]) if self.code in _INSIDE_WORDS else [word]
        return all(map(_letters_of(self.script).fullmatch, parts))

    def as_listed(self, word: str) -> str:
        """As wordfreq spells it: Straße is strasse, and Hebrew and Arabic have no vowel points."""
        if word.isascii():
            return word.lower()
        from wordfreq.preprocess import preprocess_text  # noqa: PLC0415 - as in _bands

        # Only under the code for Serbian does it turn Cyrillic into Latin letters.
        code: Any = "sr" if self.code == "sh" else self.code  # its annotation is too narrow
        folded = preprocess_text(word, code)
        return _as_greek(folded) if self.script == "Greek" else folded


def _as_greek(folded: str) -> str:
    """Case folding turns a final ς into σ, and takes ΐ and ΰ apart."""
    for letter in "ΐΰ":
        folded = folded.replace(unicodedata.normalize("NFD", letter), letter)
    return f"{folded[:-1]}ς" if folded.endswith("σ") else folded


def _languages(script: str, **names: str) -> dict[str, Language]:
    return {code: Language(code, name, script) for code, name in names.items()}


# All of wordfreq's but Chinese and Japanese, whose characters are no segments.
LANGUAGES = {
    **_languages("Latin", en="English", es="Spanish", de="German", fr="French", nl="Dutch"),
    **_languages("Latin", it="Italian", pt="Portuguese", ca="Catalan", ro="Romanian"),
    **_languages("Latin", sv="Swedish", nb="Norwegian", da="Danish", **{"is": "Icelandic"}),
    **_languages("Latin", pl="Polish", cs="Czech", sk="Slovak", sl="Slovene"),
    **_languages("Latin", sh="Serbo-Croatian", lt="Lithuanian", lv="Latvian"),
    **_languages("Latin", fi="Finnish", hu="Hungarian", tr="Turkish"),
    **_languages("Latin", id="Indonesian", ms="Malay", fil="Filipino", vi="Vietnamese"),
    **_languages("Cyrillic", ru="Russian", uk="Ukrainian", bg="Bulgarian", mk="Macedonian"),
    **_languages("Greek", el="Greek"),
    **_languages("Hebrew", he="Hebrew"),
    **_languages("Arabic", ar="Arabic", fa="Persian", ur="Urdu"),
    **_languages("Hangul", ko="Korean"),
    **_languages("Devanagari", hi="Hindi"),
    **_languages("Bengali", bn="Bengali"),
    **_languages("Tamil", ta="Tamil"),
}
ENGLISH = LANGUAGES["en"]


@lru_cache
def _letters_of(script: str) -> "regex.Pattern[str]":
    """Unicode takes the º of 1º, and the ʖ of an emoticon, for Latin letters."""
    letter = rf"[[\p{{{script}}}&&\p{{L}}]--[ªºʖ\p{{Lm}}]]"
    return regex.compile(rf"(?:{letter}[\p{{{script}}}&&\p{{M}}]*)+", regex.VERSION1)


def _bands(language: Language, size: str) -> Iterator[tuple[float, list[str]]]:
    """Each Zipf value with its words, the commonest first."""
    import wordfreq  # noqa: PLC0415 - it takes a quarter of a second

    # Its get_frequency_list would keep every list in memory for good.
    bands = wordfreq.read_cBpack(wordfreq.available_languages(size)[language.code])
    for centibels, words in enumerate(bands):
        if language.script == "Greek":
            words = [*map(_as_greek, words)]
        yield wordfreq.cB_to_zipf(-centibels), words


@lru_cache(maxsize=3)
def common_words(language: Language) -> dict[str, float]:
    """A language's words that occur once in a million or more, with their Zipf values."""
    bands = _bands(language, "small")
    return {word: zipf for zipf, words in bands for word in filter(language.is_in_script, words)}


@lru_cache(maxsize=1)
def all_words(language: Language) -> dict[str, float]:
    """All of a language's words that wordfreq has.

    As far down as wordfreq goes: for half of the languages, to once in a hundred million.
    """
    found: dict[str, float] = {}
    for zipf, words in _bands(language, "best"):
        found.update(dict.fromkeys(words, zipf))
    return found


def per_billion(zipf: float) -> int:
    """How often in a billion words one with this Zipf value occurs."""
    return round(float(10**zipf))


def language_of(words: Sequence[str]) -> Language | None:
    """The language that a list is in, or None.

    A short list has its words in the language's; a long one holds the language's commonest.
    """
    some = [word.lower() for word in words[:: 1 + len(words) // _SAMPLED]]
    some = [word for word in some if len(word.encode(errors="replace")) >= _TELLING_BYTES]
    if len(some) < _LEAST_WORDS:
        return None
    listed = {word.lower() for word in words}
    best, most = None, 0.0
    for language in LANGUAGES.values():
        if sum(map(language.is_in_script, some)) < len(some) / 2:
            continue
        common = [word for _, band in _bands(language, "small") for word in band]
        shares = _share(some, set(some).intersection(common)), _share(common[:_SAMPLED], listed)
        if shares[0] > _NEARLY_ALL:
            return language
        if max(shares) > _LEAST_SHARED and sum(shares) > most:
            best, most = language, sum(shares)
    return best


def _share(words: Sequence[str], among: Collection[str]) -> float:
    return sum(word in among for word in words) / len(words)
