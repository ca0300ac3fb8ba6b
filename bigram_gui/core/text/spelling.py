"""How text becomes a word, and a word becomes tokens."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from bigram_gui.core.arrays import Ints, rank
from bigram_gui.core.errors import BigramError

TOKEN_KINDS = ("characters", "spaces")
MAX_WORD_TOKENS = 200

# Zero-width space, direction marks, word joiner, byte-order mark and soft hyphen: they ride
# along with pasted text, and a reader sees none of them.
_INVISIBLE = regex.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\u00ad]")
_GRAPHEME = regex.compile(r"\X")
_JOINS_A_NEIGHBOUR = regex.compile(r"[^\p{GCB=Other}\p{GCB=LV}\p{GCB=LVT}\n]")
_SYMBOL = regex.compile(r"[^ \n]+|\n")


@dataclass(frozen=True)
class Spelling:
    tokens: str = "characters"
    keep_case: bool = False

    def __post_init__(self) -> None:
        if self.tokens not in TOKEN_KINDS:
            raise BigramError(f"Tokens must be characters or spaces, not {self.tokens}.")

    @property
    def separator(self) -> str:
        return " " if self.tokens == "spaces" else ""

    def fold(self, text: str) -> str:
        """Normalise letters and case, leaving white space as it is."""
        if not text.isascii():
            text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
            text = text.replace("’", "'")  # editors and phones curl an apostrophe unasked
        if not self.keep_case:
            # str.lower turns İ into i plus a combining dot, which would be a token of its own.
            text = unicodedata.normalize("NFC", text.replace("İ", "i").lower())
        return text

    def clean(self, word: str) -> str:
        return " ".join(self.fold(word).split())

    def clean_all(self, words: Sequence[str]) -> list[str]:
        """`clean` for each word, in one pass over their joined text."""
        text = self.fold("\n".join(words))
        folded = text.split("\n")
        if len(folded) != len(words):
            return [self.clean(word) for word in words]
        solid = text.replace("\n", "")
        if " " not in solid and solid.isprintable():
            return folded
        return [" ".join(word.split()) for word in folded]

    def split(self, word: str) -> list[str]:
        return word.split() if self.separator else _GRAPHEME.findall(word)

    def split_all(self, words: Sequence[str]) -> tuple[list[str], Ints]:
        """The distinct tokens of clean words, and the words as indices into them.

        The token "\\n" follows each word.
        """
        text = "\n".join([*words, ""])
        if not self.separator:
            points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
            distinct, indices = rank(points, int(points.max(initial=0)) + 1)
            characters = [chr(point) for point in distinct.tolist()]
            if not _JOINS_A_NEIGHBOUR.search("".join(characters)):
                return characters, indices
        pieces = (_SYMBOL if self.separator else _GRAPHEME).findall(text)
        index_of = {token: index for index, token in enumerate(dict.fromkeys(pieces))}
        return list(index_of), np.fromiter(map(index_of.get, pieces), np.int32, len(pieces))
