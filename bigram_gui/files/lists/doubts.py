"""Words that are kept as they are, though they may be something else."""

import re
from collections.abc import Iterable
from itertools import filterfalse

from bigram_gui.core.errors import counted, quoted
from bigram_gui.files.lists.cells import has_brackets
from bigram_gui.files.lists.spelling_guess import are_symbols

# Signs of code, of a gloss or of a lost letter; or no letter at all.
_UNLIKE_A_WORD = re.compile(r'[<>{}=*%|\\"†‡\ufffd]|\w\?\w|[:;,] | [-–/] |—|^[\W\d_]+$')
# The first two bytes of a letter in UTF-8, as Windows-1252 shows them.
_GARBLED = re.compile("[Â-ÅÎ-ÑØÙ][\u00a1-\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ˜™š›œžŸ]")
_SAMPLE = 100
_UNMISTAKABLE_ENCODINGS = ("utf", "ascii")


class Doubts:
    def __init__(self) -> None:
        self.bracketed: list[str] = []
        self.broken: list[str] = []
        self.odd: list[str] = []
        self.garbled: list[str] = []

    def look_at(self, words: list[str]) -> None:
        text = "\n".join(words)
        # Most lists need no pattern run on each word. SAMPA spells with signs.
        if (_has_signs(text) or "-" in words) and not are_symbols(words[:_SAMPLE]):
            with_signs = filterfalse(str.isalpha, words)
            self.odd += filterfalse(has_brackets, filter(_UNLIKE_A_WORD.search, with_signs))
        if not text.isascii() and _GARBLED.search(text):
            self.garbled += filter(_is_garbled, words)

    def notes(self) -> list[str]:
        notes = []
        if self.bracketed:
            notes.append(
                f"There are brackets in {_some(self.bracketed)}. "
                "If they hold glosses, drop them (--drop-brackets)."
            )
        if self.broken:
            notes.append(f"There is a line break in {_some(self.broken)}. It was read as a space.")
        if self.garbled:
            notes.append(
                f"The letters look garbled in {_some(self.garbled)}, which may stand for "
                f"{quoted(_ungarbled(self.garbled[0]))}. Get the list again from its source."
            )
        elif self.odd:
            notes.append(
                f"There are unusual signs, or no letters, in {_some(self.odd)}. "
                "Check what was taken for a word."
            )
        return notes


def notes_on_encoding(encoding: str, words: Iterable[str]) -> list[str]:
    """The older encodings can only be told apart by how likely their letters are."""
    if not encoding or encoding.lower().startswith(_UNMISTAKABLE_ENCODINGS):
        return []
    example = next(filterfalse(str.isascii, words), None)
    if example is None:
        return []
    return [
        f"The encoding, {encoding}, is a guess. "
        f"If {quoted(example)} looks wrong, choose another (--encoding)."
    ]


def _has_signs(text: str) -> bool:
    others = set(text).difference(" -'\n")
    return " - " in text or not all(map(str.isalpha, others))


def _some(words: list[str]) -> str:
    return f"{counted(len(words), 'word')}, such as {quoted(words[0])}"


def _is_garbled(word: str) -> bool:
    return _ungarbled(word) != word


def _ungarbled(word: str) -> str:
    """`MaÃ«l` -> `Maël`"""
    try:
        return word.encode("cp1252").decode("utf-8")
    except UnicodeError:
        return word
