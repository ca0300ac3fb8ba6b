"""How text becomes a word, and a word becomes tokens."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from bigram_gui.core.arrays import Ints, rank
from bigram_gui.core.errors import BigramError

TOKEN_KINDS = ("characters", "letters", "spaces", "dots")
TIE_BARS = "\u0361\u035c"  # above and below, as in t͡ʃ
IPA_MARKS = "ːˑʰʱʷʲˠˤˀˡⁿᵐᵑᶣ˞"  # of length, breath and the like. Stress and tone are a syllable's
MAX_WORD_TOKENS = 200
_MOST_SEGMENTS = 500

# Zero-width space, direction marks, word joiner, byte-order mark and soft hyphen: they ride
# along with pasted text, and a reader sees none of them.
_INVISIBLE = regex.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\u00ad]")
_HANGUL_SYLLABLES = regex.compile("[가-힣]+")
_JOINS_A_NEIGHBOUR = regex.compile(r"[^\p{GCB=Other}\p{GCB=LV}\p{GCB=LVT}\n]")
_NASAL_ONSET = r"[ᵐⁿᵑ](?=[bdgɡɟɖptkczv])"  # the ⁿ of ⁿd leads its letter


@dataclass(frozen=True)
class Spelling:
    """The tokenizer: how a word is cleaned, and split into tokens.

    Saved files rely on the defaults: a new field is off unless the reader turns it on.
    """

    tokens: str = "characters"
    keep_case: bool = False
    turkish: bool = False  # the small letter of I is ı
    join_ties: bool = False  # t͡ʃ is one token
    join_marks: bool = False  # so are aː and kʰ
    segments: str | None = None  # letters that are one token, such as "ng,wh"

    def __post_init__(self) -> None:
        if self.tokens not in TOKEN_KINDS:
            raise BigramError(f"Tokens must be one of {', '.join(TOKEN_KINDS)}, not {self.tokens}.")
        if not isinstance(self.segments, str | None):
            raise BigramError("The segments must be one text, with commas between them: ng,wh.")
        if self.segments and self.separator:
            raise BigramError(f"Symbols between {self.tokens} need no segments. Leave those out.")
        if len(self.declared) > _MOST_SEGMENTS:
            raise BigramError(f"The limit is {_MOST_SEGMENTS} segments.")

    @property
    def separator(self) -> str:
        """What stands between the tokens of a word."""
        return {"spaces": " ", "dots": "."}.get(self.tokens, "")

    @property
    def gap(self) -> str:
        """What stands between tokens in a label, where a dot is the boundary."""
        return " " if self.separator else ""

    @property
    def declared(self) -> list[str]:
        """The segments, spelt as words are."""
        return regex.findall(r"[^\s,;，、]+", self.fold(self.segments)) if self.segments else []

    def fold(self, text: str) -> str:
        """Normalise letters and case, leaving white space as it is."""
        if not text.isascii():
            text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
            text = text.replace("’", "'")  # editors and phones curl an apostrophe unasked
        return self.fold_case(text)

    def fold_case(self, text: str) -> str:
        if self.keep_case:
            return text
        if self.turkish:
            text = text.replace("I", "ı")
        # str.lower turns İ into i plus a combining dot, which would be a token of its own.
        return unicodedata.normalize("NFC", text.replace("İ", "i").lower())

    def clean(self, word: str) -> str:
        if self.tokens == "dots":  # which a user may type as spaces
            return ".".join(self.split(self.fold(word)))
        return " ".join(self.fold(word).split())

    def clean_all(self, words: Sequence[str]) -> list[str]:
        """`clean` for each word, in one pass over their joined text."""
        text = self.fold("\n".join(words))
        folded = text.split("\n")
        if len(folded) != len(words) or self.tokens == "dots":
            return [self.clean(word) for word in words]
        solid = text.replace("\n", "")
        if " " not in solid and solid.isprintable():
            return folded
        return [" ".join(word.split()) for word in folded]

    def split(self, word: str) -> list[str]:
        if self.separator:
            return word.replace(self.separator, " ").split()
        return self._token_pattern.findall(self._taken_apart(word))

    def join(self, tokens: Iterable[str]) -> str:
        """The word that `split` took apart."""
        return self.put_together(self.separator.join(tokens))

    def put_together(self, text: str) -> str:
        """Hangul letters side by side become syllables again."""
        return unicodedata.normalize("NFC", text) if self.tokens == "letters" else text

    def split_all(self, words: Sequence[str]) -> tuple[list[str], Ints]:
        """The distinct tokens of clean words, and the words as indices into them.

        The token "\\n" follows each word.
        """
        text = self._taken_apart("\n".join([*words, ""]))
        if not (self.separator or self.segments or self.join_marks):
            points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
            distinct, indices = rank(points, int(points.max(initial=0)) + 1)
            characters = [chr(point) for point in distinct.tolist()]
            if not _JOINS_A_NEIGHBOUR.search("".join(characters)):
                return characters, indices
        pieces = self._token_pattern.findall(text)
        index_of = {token: index for index, token in enumerate(dict.fromkeys(pieces))}
        return list(index_of), np.fromiter(map(index_of.get, pieces), np.int32, len(pieces))

    @cached_property
    def _token_pattern(self) -> "regex.Pattern[str]":
        if self.separator:
            return regex.compile(rf"[^{self.separator} \n]+|\n")
        by_letter = self.tokens == "letters"
        letter = r"\S" if by_letter else r"(?!\s)\X"
        if self.segments:
            longest_first = sorted(map(self._taken_apart, self.declared), key=len, reverse=True)
            accents = "" if by_letter else r"\p{M}*"
            segments = [regex.escape(segment) + accents for segment in longest_first]
            letter = f"(?:{'|'.join([*segments, letter])})"
        if self.join_marks:  # an ejective's ʼ too, though alone it is no sign of IPA
            letter = rf"(?:{_NASAL_ONSET})?{letter}(?:(?!{_NASAL_ONSET})[{IPA_MARKS}ʼ]\p{{M}}*)*"
        if self.join_ties and by_letter:
            letter = f"{letter}(?:[{TIE_BARS}]{letter})*"
        elif self.join_ties:
            letter = rf"{letter}(?:(?<=[{TIE_BARS}]\p{{M}}*){letter})*"
        return regex.compile(letter + (r"|\s" if by_letter else r"|\X"))

    def _taken_apart(self, text: str) -> str:
        """Unicode stores a Hangul syllable whole, but a Devanagari one as its letters already."""
        if self.tokens != "letters":
            return text
        return _HANGUL_SYLLABLES.sub(lambda run: unicodedata.normalize("NFD", run[0]), text)


AS_WRITTEN = Spelling(keep_case=True)
