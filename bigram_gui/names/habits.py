"""How a list uses its script: where each class of letter may stand, and which marks a word has.

Unicode says what the classes are, and the list says how they behave, so no language is named here.
A new word is well formed if it does nothing with them that the list's words never do.
"""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cache

import regex

from bigram_gui.core.models.starter import romanised

_PARTS = regex.compile(r"[^ \-]+")
_ACCENT = regex.compile("[\u0300-\u036f]")
_ONSET_AND_RHYME = regex.compile(r"([^aeiouy]*)((?:[aeiouy]\p{M}*)+[^aeiouy]*)")
_SLIPS = 300  # what only one word in so many does is a slip, and no habit
_MOSTLY_MARKED = 0.6
_ENOUGH = 20  # words with one ending, for that to be no chance


def script_of(token: str) -> str:
    """LATIN, CYRILLIC and so on; "" for what is no letter."""
    return unicodedata.name(token[0], " ").split(" ")[0] if token[:1].isalpha() else ""


def accents_in(word: str) -> list[str]:
    """A word's accents, as combining marks."""
    return _ACCENT.findall(unicodedata.normalize("NFD", word))


def are_marked_syllables(words: Sequence[str]) -> bool:
    """As in Vietnamese. Such a language has few syllables, so they cannot be invented freely."""
    return _are_mostly_marked(words) and sum(map(bool, map(_syllable, words))) > 0.9 * len(words)


def _are_mostly_marked(words: Sequence[str]) -> bool:
    return sum(bool(accents_in(word)) for word in words) >= _MOSTLY_MARKED * len(words)


def _syllable(word: str) -> "regex.Match[str] | None":
    return _ONSET_AND_RHYME.fullmatch(unicodedata.normalize("NFD", word))


@cache
def _class_of(letter: str) -> str:
    """ "" for a letter that may stand anywhere."""
    name = unicodedata.name(letter, "")
    if " FINAL " in name or _exists(regex.sub(r"(.*LETTER )", r"\1FINAL ", name), but_not=name):
        return "placed"  # ς and σ, ם and מ
    if "LETTER SMALL" in name:
        return "small"  # ッ and ョ
    if unicodedata.category(letter) == "Lm" or (letter.isalpha() and not romanised(letter)):
        return "sign"  # ー and ь
    if name.endswith(("MARBUTA", "MAKSURA", "HAMZA ABOVE", "HAMZA BELOW", "ANA LETTER N")):
        return "placed"  # their names do not say so, but these too are tied to a place: ة and ン
    return ""


def _exists(name: str, but_not: str) -> bool:
    try:
        return name != but_not and bool(unicodedata.lookup(name))
    except KeyError:
        return False


def _sort_of(letter: str) -> str:
    """All that matters of a neighbour."""
    if _class_of(letter) or letter == " ":
        return letter
    return "vowel" if romanised(letter).endswith(tuple("aeiou")) else "consonant"


def _places(part: str) -> Iterator[Hashable]:
    for before, letter, after in zip(f" {part}", part, f"{part[1:]} ", strict=False):
        if kind := _class_of(letter):
            yield letter, before == " ", after == " "
        if kind == "small":  # it changes one neighbour's sound, so the very sound matters
            yield before, letter
            yield (
                letter,
                "before",
                _sort_of(after) if romanised(letter)[1:] else romanised(after)[:1],
            )
        elif kind == "sign":
            yield letter, "after", _sort_of(before)
    if unicodedata.combining(part[-1]):  # a virama, which asks for a letter to follow
        yield "ends in", part[-1]


class Habits:
    """What a list's words do with their script, so that a new word can be held to the same."""

    def __init__(self, examples: Sequence[str]) -> None:
        words = list(dict.fromkeys(examples))
        parts = [part for word in words for part in _PARTS.findall(word)] or [""]
        self._is_marked = _are_mostly_marked(parts)
        self.in_syllables = are_marked_syllables(parts)
        self._is_plain = all(map(str.isascii, words))
        uses = Counter(trait for word in words for trait in self._traits(word))
        self._known = {trait for trait, count in uses.items() if count > len(words) / _SLIPS}
        self._ending = words[0] if len(words) >= _ENOUGH else ""
        while not all(word.endswith(self._ending) for word in words):
            self._ending = self._ending[1:]

    def breaches(self, word: str) -> int:
        lacks_the_ending = not word.endswith(self._ending)  # such as -dóttir, if all have it
        if self._is_plain and word.isascii():
            return lacks_the_ending
        return lacks_the_ending + len(self._traits(word) - self._known)

    def _traits(self, word: str) -> set[Hashable]:
        traits: set[Hashable] = set()
        for part in _PARTS.findall(word):
            traits.update(_places(part))
            traits.add(frozenset(script_of(c) for c in part if not _class_of(c)) - {""})
            traits.add(("accents", *sorted(accents_in(part))))
            if self.in_syllables:
                syllable = _syllable(part)
                traits.update(enumerate(syllable.groups()) if syllable else ["not one syllable"])
            elif self._is_marked:  # an accent that every word has is its stress
                tail = _ACCENT.split(unicodedata.normalize("NFD", part))[-1]
                traits.add(("vowels after it", sum(_sort_of(c) == "vowel" for c in tail)))
        return traits
