"""The one interface that scoring, sampling and the heatmap use."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, distinct_rows, row_blocks
from bigram_gui.core.text.vocabulary import BOUNDARY, Vocabulary

Transition = tuple[tuple[int, ...], int]  # the tokens so far, and the next one


class Model(ABC):
    """An immutable distribution over the next token, given the `context` tokens before it."""

    vocabulary: Vocabulary

    @property
    @abstractmethod
    def context(self) -> int: ...

    @property
    @abstractmethod
    def parameters(self) -> int:
        """How many numbers the model stores."""

    @abstractmethod
    def log_probs(self, contexts: Ints) -> Floats:
        """[B, context] -> [B, V]. A word's start is padded with boundaries on the left."""

    def log_probs_of(self, contexts: Ints, targets: Ints) -> Floats:
        """[B, context], [B] -> [B]. A sparse model may override this to skip building rows."""
        distinct, places = distinct_rows(contexts, len(self.vocabulary))
        result = np.empty(len(targets))
        for block in row_blocks(len(distinct), len(self.vocabulary)):
            inside = np.flatnonzero((places >= block.start) & (places < block.stop))
            rows = self.log_probs(distinct[block])
            result[inside] = rows[places[inside] - block.start, targets[inside]]
        return result


def padded(ids: Sequence[int], context: int) -> tuple[int, ...]:
    """The last `context` ids of a word's start, with boundaries on the left to fill the length."""
    return ((BOUNDARY,) * context + tuple(ids))[len(ids) :]


def unpadded(context: Sequence[int]) -> tuple[int, ...]:
    """A context as a reader writes it, with one boundary at most."""
    return tuple(context[max(0, context.count(BOUNDARY) - 1) :])


def as_contexts(*contexts: Sequence[int]) -> Ints:
    return np.array(contexts, dtype=np.int64)
