"""The numbers behind each view of the heatmap."""

from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.models.add_k import AddK
from bigram_gui.core.models.model import Model

VIEWS = ("counts", "probabilities", "surprise", "weights", "exp-weights", "difference")
NETWORK_VIEWS = VIEWS[3:]


@dataclass(frozen=True, eq=False)
class Tables:
    """A model beside the counts that it is judged by. Both have the same context length."""

    model: Model
    counts: AddK

    @property
    def model_is_counts(self) -> bool:
        return self.model is self.counts

    def offers(self, view: str) -> bool:
        return view not in NETWORK_VIEWS or self.model.learns_logits

    def values(self, view: str, contexts: Ints) -> Floats:
        """[B, context] -> [B, V]"""
        if view == "counts":
            return self.counts.ngrams.table(contexts)
        if view == "weights":
            return self.model.logits(contexts).astype(np.float64)
        log_probs = self.model.log_probs(contexts)
        if view == "surprise":
            return 0.0 - log_probs
        probs: Floats = np.exp(log_probs)
        if view == "exp-weights":  # exp(W), with each row scaled to its total count
            probs *= self.counts.ngrams.table(contexts).sum(axis=1, keepdims=True)
        elif view == "difference":
            probs -= np.exp(self.counts.log_probs(contexts))
        return probs

    def best_nll(self) -> float:
        """The lowest training loss that any model with this context can reach."""
        return replace(self.counts, smoothing=0.0).training_nll()

    def training_nll(self) -> float:
        """The model's loss, worked out from the counts."""
        ngrams = self.counts.ngrams
        contexts = ngrams.seen_contexts()[ngrams.top.cell_rows]
        log_probs = self.model.log_probs_of(contexts, ngrams.top.cell_tokens)
        return float(-np.average(log_probs, weights=ngrams.top.counts))

    def all_contexts(self) -> Ints:
        """The rows of the whole table: every token for a bigram, else the contexts seen."""
        if self.model.context == 1:
            return np.arange(len(self.model.vocabulary))[:, None]
        seen = self.counts.ngrams.seen_contexts()
        return seen[np.lexsort(seen.T[::-1])] if self.model.context else seen
