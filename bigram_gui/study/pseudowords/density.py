"""The numbers of neighbours of many candidates at once, by hashes of words with a gap in them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Ints
from bigram_gui.core.text.corpus import Corpus

Hashes = NDArray[np.uint64]
_GAP = np.uint64(1 << 20)  # no token's id
_LAST = np.uint64(2**64 - 1)
_BASE = 0x9E3779B97F4A7C15  # any large odd number. Sums wrap round at 2⁶⁴


@dataclass(frozen=True, eq=False)
class _Variants:
    whole: Hashes  # [B]
    blanked: Hashes  # [B, length]: with a gap at one place. Two that differ only there share it
    shortened: Hashes  # [B, length]: without one token
    distinct: NDArray[np.bool_]  # [B, length]: either l of ball gives bal, so only one counts


def _variants(words: Ints) -> _Variants:
    tokens, length = words.astype(np.uint64), words.shape[1]
    powers = np.array([pow(_BASE, place, 2**64) for place in range(length + 1)], dtype=np.uint64)
    terms, moved_left = tokens * powers[1:], tokens * powers[:-1]
    whole = terms.sum(axis=1)
    before = terms.cumsum(axis=1) - terms
    after = moved_left.sum(axis=1, keepdims=True) - moved_left.cumsum(axis=1)
    distinct = np.diff(words.astype(np.int64), prepend=-1) != 0
    return _Variants(whole, whole[:, None] - terms + _GAP * powers[1:], before + after, distinct)


class _Tally:
    def __init__(self, hashes: Hashes) -> None:
        # The greatest hash ends every search, and counts for nothing.
        self._hashes, self._counts = np.unique(np.append(hashes, _LAST), return_counts=True)
        self._counts[-1] -= 1

    def __getitem__(self, asked: Hashes) -> Ints:
        places = np.searchsorted(self._hashes, asked)
        return np.where(self._hashes[places] == asked, self._counts[places], 0)


class _OfOneLength:
    def __init__(self, words: Ints) -> None:
        made = _variants(words)
        self.words, self.whole, self.blanked = words, _Tally(made.whole), _Tally(made.blanked)
        self.shortened = _Tally(made.shortened[made.distinct])


class Density:
    """Counts the neighbours that many candidates have in a lexicon."""

    def __init__(self, lexicon: Corpus) -> None:
        self._lexicon = lexicon
        self._by_length: dict[int, _OfOneLength] = {}

    def words_of_length(self, length: int) -> Ints:
        """[words, length]"""
        return self._index(length).words

    def of(self, words: Ints) -> Ints:
        """[B, length] -> [B]"""
        length, asked = words.shape[1], _variants(words)
        shorter, same, longer = (self._index(length + more) for more in (-1, 0, 1))
        changed = same.blanked[asked.blanked].sum(axis=1) - length * same.whole[asked.whole]
        dropped = (shorter.whole[asked.shortened] * asked.distinct).sum(axis=1)
        counts: Ints = changed + dropped + longer.shortened[asked.whole]
        return counts

    def _index(self, length: int) -> _OfOneLength:
        if length not in self._by_length:
            starts = self._lexicon.starts[:-1][self._lexicon.steps == length + 1]
            words = self._lexicon.stream[starts[:, None] + np.arange(1, length + 1)]
            self._by_length[length] = _OfOneLength(words)
        return self._by_length[length]
