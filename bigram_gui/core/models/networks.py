"""Trained networks, evaluated in NumPy, so that using or opening one needs no torch."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax
from bigram_gui.core.models.layers import Weights
from bigram_gui.core.models.model import Model
from bigram_gui.core.text.vocabulary import Vocabulary

# A forward pass notes its layers' values here by name, for those who want to look inside.
Trace: TypeAlias = dict[str, Floats]

ROWS_IN_CACHE = 512


@dataclass(frozen=True, eq=False)
class Network(Model):
    vocabulary: Vocabulary
    weights: Weights

    @property
    def learns_logits(self) -> bool:
        return True

    @property
    def parameters(self) -> int:
        return sum(weight.size for weight in self.weights.values())

    def log_probs(self, contexts: Ints) -> Floats:
        return log_softmax(self.logits(contexts))

    @abstractmethod
    def logits(self, contexts: Ints) -> Floats: ...


def table_rows(contexts: Ints, size: int) -> Ints:
    """The row of W for each context: its tokens, read as the digits of a number in base V."""
    return contexts.astype(np.int64) @ size ** np.arange(contexts.shape[1])[::-1]


class TableNetwork(Network):
    """One row of logits for each context: W is [V ** context, V]."""

    @property
    def context(self) -> int:
        return 1 if len(self.weights["W"]) == len(self.vocabulary) else 2

    def logits(self, contexts: Ints) -> Floats:
        return self.weights["W"][table_rows(contexts, len(self.vocabulary))]
