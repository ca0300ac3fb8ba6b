"""The tokens that a model knows, and their ids."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Ints
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.text.spelling import TIE_BARS, Spelling

BOUNDARY = 0
MAX_TOKENS = 10_000
Pair: TypeAlias = tuple[str, str]

_MOST_NEAR_SYMBOLS = 6
_BY_LETTER = Spelling("letters")
_AS_TYPED = str.maketrans("ɡɹːˈ", "gr:'", TIE_BARS)
_SPECIAL_LABELS = {"": ".", ".": "‘.’", " ": "␣", "␣": "‘␣’"}


def token_label(token: str) -> str:
    """A token as shown: always visible, and never mistaken for the boundary."""
    if token in _SPECIAL_LABELS:
        return _SPECIAL_LABELS[token]
    return token.replace(" ", "␣") if token[0].isprintable() else f"U+{ord(token[0]):04X}"


def _for_likeness(symbol: str) -> str:
    """So that ã is near to a, ah to AH, t͡ʃ to tʃ, and IPA's ɡ to the g of a keyboard."""
    return unicodedata.normalize("NFD", symbol).casefold().translate(_AS_TYPED)


def merge_pair(stream: Ints, first: int, second: int, new: int) -> Ints:
    """A stream of ids, with `new` in place of each `first` that `second` follows."""
    places = np.flatnonzero((stream[:-1] == first) & (stream[1:] == second))
    if first == second:  # from left to right, so a a a is aa a
        run_starts = np.where(np.diff(places, prepend=-2) > 1, places, 0)
        places = places[(places - np.maximum.accumulate(run_starts)) % 2 == 0]
    stream = stream.copy()
    stream[places] = new
    return np.delete(stream, places + 1)


@dataclass(frozen=True)
class Vocabulary:
    """A model's tokens, and the way from a word to their ids.

    The spelling splits a word into letters. Each merge then joins a pair into one token.
    """

    tokens: tuple[str, ...]  # "" for the boundary, then the rest in sorted order
    spelling: Spelling
    merges: tuple[Pair, ...] = ()  # in the order in which they apply

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    @cached_property
    def labels(self) -> list[str]:
        return [token_label(token) for token in self.tokens]

    def label(self, ids: Iterable[int]) -> str:
        """A run of tokens as shown: `em`, `.e`, or `K AE`."""
        return self.spelling.gap.join(self.labels[index] for index in ids)

    def split(self, word: str) -> list[str]:
        """The tokens of a clean word, known or not."""
        letters = self.spelling.split(word)
        if not self.merges or self.unknown_in(letters):
            return letters
        ids = self.merged(np.array([self.ids[letter] for letter in letters], dtype=np.uint16))
        return [self.tokens[index] for index in ids]

    def encode(self, word: str) -> list[int]:
        """The ids of a clean word. An unknown token is an error, never dropped."""
        tokens = self.split(word)
        if problem := self.unknown_in(tokens):
            raise BigramError(problem)
        return [self.ids[token] for token in tokens]

    def joined(self, pair: Pair) -> str:
        """The token that merging a pair makes."""
        return self.spelling.separator.join(pair)

    def merging(self, pairs: Iterable[Pair]) -> "Vocabulary":
        """With a new token for each pair. Its letters stay, as other words may need them."""
        tokens, merges = set(self.tokens[1:]), list(self.merges)
        for pair in pairs:
            if tokens.issuperset(pair) and self.joined(pair) not in self.unmerged.ids:
                tokens.add(self.joined(pair))
                merges.append(pair)
        return replace(self, tokens=("", *sorted(tokens)), merges=tuple(merges))

    def merged(self, stream: Ints, pairs: Iterable[Pair] | None = None) -> Ints:
        """A stream of letters' ids after these merges, or by default after all."""
        for pair in self.merges if pairs is None else pairs:
            stream = merge_pair(stream, *(self.ids[token] for token in (*pair, self.joined(pair))))
        return stream

    @cached_property
    def unmerged(self) -> "Vocabulary":
        """The letters alone."""
        made = set(map(self.joined, self.merges))
        letters = tuple(token for token in self.tokens if token not in made)
        return Vocabulary(letters, self.spelling) if made else self

    @cached_property
    def letters_of(self) -> list[list[int]]:
        """For each token, its letters as ids of `unmerged`."""
        letters = {letter: [index] for letter, index in self.unmerged.ids.items()}
        for first, second in self.merges:
            letters[self.joined((first, second))] = letters[first] + letters[second]
        return [letters[token] for token in self.tokens]

    @cached_property
    def lengths(self) -> Ints:
        """[V]: how many letters each token holds. The boundary counts as one."""
        return np.array([len(letters) for letters in self.letters_of])

    def unknown_in(self, tokens: Sequence[str]) -> str:
        """Why these tokens cannot be scored, or "" if they can."""
        unknown = [token for token in dict.fromkeys(tokens) if token not in self.ids]
        if not unknown:
            return ""
        names = listed([quoted(token_label(token)) for token in unknown], most=5)
        problem = f"{names} {'is' if len(unknown) == 1 else 'are'} not among the list's tokens."
        if self.spelling.separator:
            return f"{problem} {self._advice_on_symbols(unknown[0], alone=len(tokens) == 1)}"
        if self.spelling.segments or self.spelling.join_marks or self.spelling.join_ties:
            wholes = [quoted(token) for token in self.tokens if unknown[0] in token]
            return f"{problem} It stands only inside {listed(wholes, 3)}." if wholes else problem
        if self._letters.issuperset(_BY_LETTER.split("".join(unknown))):
            return (
                f"{problem} The list has every letter of it, so read the list with "
                "letters as its tokens (--tokens letters)."
            )
        return problem

    def _advice_on_symbols(self, unknown: str, alone: bool) -> str:
        from rapidfuzz import distance, process  # noqa: PLC0415 - not needed to start

        symbols = self.tokens[1:]
        example = self.spelling.separator.join(symbols[:: max(1, len(self) // 4)][:4])
        run_together = len(unknown) > max(map(len, symbols), default=0) + 1
        if run_together or (alone and len(unknown) > 1):
            marks = self.spelling.tokens
            return f"This model expects symbols with {marks} between them, such as {example}."
        matches = process.extract(
            unknown,
            symbols,
            scorer=distance.JaroWinkler.similarity,
            processor=_for_likeness,
            limit=_MOST_NEAR_SYMBOLS,
            score_cutoff=0.5,
        )
        nearest = [quoted(symbol) for symbol, score, _ in matches if score > matches[0][1] - 0.1]
        if not nearest:
            return f"Its symbols include {example}."
        verb = "is" if len(nearest) == 1 else "are"
        return f"The nearest to {quoted(unknown)} {verb} {listed(nearest)}."

    @cached_property
    def _letters(self) -> frozenset[str]:
        return frozenset(_BY_LETTER.split("".join(self.tokens)))

    def decode_all(self, stream: Ints) -> list[str]:
        """The words in a run of ids where a boundary follows each word."""
        separator = self.spelling.separator
        text = "".join(self._pieces[stream].tolist())
        return self.spelling.put_together(text).split(separator + "\n")[:-1]

    @cached_property
    def _pieces(self) -> NDArray[np.object_]:
        pieces = ["\n", *(token + self.spelling.separator for token in self.tokens[1:])]
        return np.array(pieces, dtype=object)
