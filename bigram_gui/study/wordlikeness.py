"""How like a word an item is: the mean of three standard scores, with equal weights.

The three are minus the mean NLL under Kneser-Ney with context 2, minus OLD20, and
ln(1 + neighbours). A long word has few neighbours, so an item is compared with the lexicon's words
of its own length. docs/study-reference.md has the exact formula.
"""

from collections.abc import Sequence

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.measures.neighbours import Neighbourhoods, Neighbours
from bigram_gui.core.measures.scoring import Scores, score_words
from bigram_gui.core.models.model import Model
from bigram_gui.core.progress import Task

CONTEXT = 2
LEAST_PEERS, MOST_PEERS = 100, 200


class Wordlikeness:
    """Scores items against one lexicon. It measures the words of each length on first use."""

    def __init__(self, model: Model, lexicon: Scores, neighbours: Neighbours) -> None:
        """`lexicon` has the model's scores of each distinct word, in sorted order."""
        self._model, self._lexicon, self._neighbours = model, lexicon, neighbours
        self._scales: dict[tuple[int, int], tuple[Floats, Floats]] = {}

    def score(self, words: Sequence[str], around: Neighbourhoods) -> Task[Floats]:
        """NaN for a word with a token that the lexicon lacks."""
        scores = yield from score_words(self._model, words)
        terms, known = _terms(scores.nll, around), np.isfinite(scores.nll)
        result = np.full(len(words), np.nan)
        for length in np.unique(scores.lengths[known]).tolist():
            rows = known & (scores.lengths == length)
            means, deviations = yield from self._scale(length)
            # A list of up to 20 words has no OLD20, and that term is left out.
            result[rows] = np.nanmean((terms[rows] - means) / deviations, axis=1)
        return result

    def _scale(self, length: int) -> Task[tuple[Floats, Floats]]:
        """The mean and the standard deviation of each term, for items of this length."""
        apart = np.abs(self._lexicon.lengths - length)
        peers = np.flatnonzero(apart <= np.sort(apart)[:LEAST_PEERS][-1])
        key = int(self._lexicon.lengths[peers].min()), len(peers)  # all long items have the same
        if key not in self._scales:
            count = min(len(peers), MOST_PEERS)
            peers = peers[np.arange(count) * len(peers) // count]
            around = yield from self._neighbours.around(
                [self._lexicon.words[at] for at in peers.tolist()]
            )
            terms = _terms(self._lexicon.nll[peers], around)
            means, deviations = terms.mean(axis=0), terms.std(axis=0)
            means[0] = -self._lexicon.nll.mean()  # a mean over tokens allows for length already
            self._scales[key] = means, np.where(deviations > 1e-9, deviations, 1)
        return self._scales[key]


def _terms(nll: Floats, around: Neighbourhoods) -> Floats:
    """[words, 3]"""
    return np.column_stack([-nll, -around.old20, np.log1p(around.counts)])
