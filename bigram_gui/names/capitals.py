"""Capitals for a new name, put where a list puts them: McKay, O'Neil, Stow-on-the-Wold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from bigram_gui.core.text.spelling import Spelling

_PART = re.compile(r"[^ \-]+")
_LONGEST_PREFIX = 4  # as in FitzGerald
_LONGEST_PARTICLE = 3  # as in de, sur and the
_SHORTEST_PREFIX = 2  # one letter says too little: McKay does not make a capital follow every M

Place: TypeAlias = tuple[str, ...]


class Capitals:
    """Writes a word with capitals where most of a list's words have them in that place."""

    def __init__(self, spelt: Iterable[str], spelling: Spelling) -> None:
        self._spelling = spelling
        self._votes: defaultdict[Place, Counter[bool]] = defaultdict(Counter)
        for name in spelt:
            small = spelling.fold_case(name)
            if len(small) != len(name):
                continue
            for index, places in _places(small):
                for place in places:
                    self._votes[place][name[index] != small[index]] += 1

    def write(self, word: str) -> str:
        if self._spelling.keep_case:
            return word
        letters = list(word)
        for index, places in _places(word):
            votes = next((self._votes[place] for place in places if place in self._votes), None)
            if votes and votes[True] > votes[False]:
                letters[index] = self._capital(word[index])
        return "".join(letters)

    def _capital(self, letter: str) -> str:
        if letter == "i" and self._spelling.turkish:
            return "İ"
        return letter.upper() if len(letter.upper()) == 1 else letter  # ß would become SS


def _places(word: str) -> Iterator[tuple[int, list[Place]]]:
    """For each letter, its index and where it stands, from the particular to the general."""
    for match in _PART.finditer(word):
        part, start = match[0], match.start()
        for offset, letter in enumerate(part):
            if letter.upper() == letter:
                continue
            places: list[Place] = []
            if offset == 0 and start == 0:
                places += [("first", part)] if match.end() < len(word) else []  # van Dijk
                places += [("first",)]
            elif offset == 0:
                last = "last" if match.end() == len(word) else "middle"
                size = "short" if len(part) <= _LONGEST_PARTICLE else "long"
                places += [("later", last, part), ("later", word[start - 1], last, size)]
                places += [("first",)]
            else:
                if _SHORTEST_PREFIX <= offset <= _LONGEST_PREFIX and len(part) - offset > 2:
                    places.append(("after", part[:offset]))
                if part[offset - 1] == "'" and len(part) - offset > 1:
                    places.append(("after an apostrophe",))
                places.append(("inside",))
            yield start + offset, places
