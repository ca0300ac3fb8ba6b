"""Everyday words and common first names. The starter has read them, and Gilbert is no elf."""

from collections.abc import Sequence
from functools import cache

from bigram_gui.paths import DATA

_PLAIN_TO_SEE = 6  # letters of a name, inside a longer one
_COMMON = 3000  # of each sex's names
_FIRST_BOYS_NAME = "\nliam\nnoah\n"  # names.txt has girls, then boys, each by falling frequency
# A list with this share of a sort is of that sort. A few in a list are chance.
_MANY_WORDS, _MANY_NAMES, _MANY_RARER_NAMES = 0.3, 0.12, 0.4


@cache
def us_names() -> frozenset[str]:
    """The built-in first names, in lower case."""
    return frozenset((DATA / "names.txt").read_text("utf-8").split())


@cache
def english_words() -> frozenset[str]:
    """English words that most readers know."""
    files = (DATA / "english.txt", DATA / "rarer-english.txt")
    return frozenset(word for file in files for word in file.read_text("utf-8").split())


@cache
def us_ranks() -> dict[str, dict[str, int]]:
    """For girls and for boys, each US name's rank in 2018, where 1 is the commonest."""
    text = (DATA / "names.txt").read_text("utf-8")
    cut = text.index(_FIRST_BOYS_NAME)
    halves = {"girls": text[:cut].split(), "boys": text[cut:].split()}
    return {sex: {name: at for at, name in enumerate(names, 1)} for sex, names in halves.items()}


@cache
def common_first_names() -> tuple[frozenset[str], frozenset[str]]:
    """The commonest US names: women's and men's."""
    women, men = (frozenset([*names][:_COMMON]) for names in us_ranks().values())
    return women, men


def share_in(sort: frozenset[str], words: Sequence[str]) -> float:
    """How many of the words are of a sort, from 0 to 1."""
    return sum(word in sort for word in words) / len(words)


class Everyday:
    """Which real words and names would be out of place among a list's."""

    def __init__(self, examples: Sequence[str]) -> None:
        self._words_belong = share_in(english_words(), examples) >= _MANY_WORDS
        shares = {sort: share_in(sort, examples) for sort in common_first_names()}
        least = max(_MANY_NAMES, max(shares.values()) / 2)  # some names are given to both sexes
        self._own_names = [sort for sort, share in shares.items() if share >= least]
        if not self._own_names and share_in(us_names(), examples) >= _MANY_RARER_NAMES:
            self._own_names = list(shares)
        if self._words_belong:  # Dale and Glen are no first names among landforms
            self._own_names = []

    def is_out_of_place(self, word: str) -> bool:
        if any(word in sort for sort in self._own_names):
            return False
        if word in english_words():
            return not self._words_belong
        stems = [word]
        if not self._own_names:  # nor is Danielar an elf
            stems += [stem for stem in (word[:-1], word[:-2]) if len(stem) >= _PLAIN_TO_SEE]
        return any(stem in sort for sort in common_first_names() for stem in stems)
