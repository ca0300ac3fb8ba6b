"""Positional segment and biphone scores (Vitevitch and Luce, 2004). There are no boundaries."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, find, rank
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import BOUNDARY

_TRANSITIONS_AT_ONCE = 1 << 17


def _runs(corpus: Corpus, size: int, width: int) -> tuple[Ints, Ints]:
    """Each run of `width` tokens inside a word: a key for its position and tokens, and its word."""
    word = np.repeat(np.arange(len(corpus)), corpus.steps)
    position = np.arange(len(word)) - corpus.starts[word]
    keys: Ints = position
    inside = np.ones(len(word), dtype=bool)
    for offset in range(width):
        tokens: Ints = np.roll(corpus.targets, -offset)
        keys = keys * size + tokens.astype(np.int64)
        inside &= tokens != BOUNDARY
    return keys[inside], word[inside]


@dataclass(frozen=True, eq=False)
class PositionalShares:
    """How common each run of `width` tokens is at each position of a list's words."""

    size: int  # of the vocabulary
    width: int  # 1 for segments, 2 for biphones
    keys: Ints  # sorted
    shares: Floats

    def score(self, corpus: Corpus) -> Floats:
        """[words]: the sum of the shares of each word's runs."""
        if not len(self.keys):  # a list of single tokens has no pairs
            return np.zeros(len(corpus))
        keys, word = _runs(corpus, self.size, self.width)
        places = find(self.keys, keys)
        shares = np.where(places >= 0, self.shares[places], 0.0)
        return np.bincount(word, shares, len(corpus)).astype(np.float64)


def positional_shares(corpus: Corpus, size: int, width: int) -> Task[PositionalShares]:
    """Count the runs of `width` tokens at each position, by the weights of their words."""
    seen, weights = [], []
    for chunk in corpus.chunks(_TRANSITIONS_AT_ONCE):
        yield Progress("Counting tokens by position")
        keys, word = _runs(chunk, size, width)
        distinct, places = rank(keys, int(keys.max(initial=0)) + 1)
        seen.append(distinct)
        weights.append(np.bincount(places, chunk.weights[word]))
    keys, places = np.unique(np.concatenate(seen), return_inverse=True)
    counts = np.bincount(places, np.concatenate(weights))
    position = keys // size**width
    totals = np.bincount(position, counts)[position]
    shares = np.divide(counts, totals, out=np.zeros(len(keys)), where=totals > 0)
    return PositionalShares(size, width, keys, shares)
