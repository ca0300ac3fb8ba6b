"""The counting model: add k to every count, then divide by the row's total."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.text.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class AddK(Model):
    """The count model: P = (N + k) / (the row's total + k V)."""

    vocabulary: Vocabulary
    ngrams: NGrams
    smoothing: float

    @property
    def context(self) -> int:
        return self.ngrams.context

    @property
    def parameters(self) -> int:
        return self.ngrams.top.cells_seen

    def count_tables(self) -> list[tuple[NGrams, Ints]]:
        return [(self.ngrams, np.arange(len(self.vocabulary)))]

    def log_probs(self, contexts: Ints) -> Floats:
        counts = self.ngrams.table(contexts)
        return self.smoothed(counts, counts.sum(axis=1, keepdims=True))

    def log_probs_of(self, contexts: Ints, targets: Ints) -> Floats:
        return self.smoothed(*self.ngrams.lookup(contexts, targets))

    def smoothed(self, counts: Floats, totals: Floats) -> Floats:
        """log((N + k) / (total + k V))"""
        # An empty row is uniform for every k > 0, so it is uniform for k = 0 too, and not 0 / 0.
        k = np.where(totals > 0, self.smoothing, 1.0)
        return log((counts + k) / (totals + k * len(self.vocabulary)))

    def training_nll(self) -> float:
        """Straight from the counts, which is quick enough to follow a slider."""
        top = self.ngrams.top
        log_probs = self.smoothed(top.counts, top.totals[top.cell_rows])
        return float(0.0 - np.average(log_probs, weights=top.counts))
