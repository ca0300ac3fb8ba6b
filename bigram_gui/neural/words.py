"""Whole words as a batch, for the networks that read a word from its start."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bigram_gui.core.arrays import Ints, ranges
from bigram_gui.core.models.layers import Shapes
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.neural.batches import as_ids
from bigram_gui.neural.layered import LayeredLearner

_WORDS_IN_A_GROUP = 64


@dataclass(frozen=True, eq=False)
class WordBatch:
    """The words' N transitions end to end, so that most layers spend nothing on padding."""

    inputs: Tensor  # [N]
    targets: Tensor  # [N]
    places: Tensor  # [N]: in the word, from 0
    steps: Ints  # [words]: each one's transitions, shortest first

    def padded(self, x: Tensor) -> list[tuple[Tensor, Tensor]]:
        """x [N, width] as groups of words of like length, each [words, longest, width].

        With each comes where its real transitions are, for `unpadded`.
        """
        groups = math.ceil(len(self.steps) / _WORDS_IN_A_GROUP)
        lengths = [part for part in np.array_split(self.steps, groups) if len(part)]
        pieces = x.split([int(part.sum()) for part in lengths])  # type: ignore[no-untyped-call]
        result = []
        for steps, piece in zip(lengths, pieces, strict=True):
            words, longest = len(steps), int(steps[-1])
            real = as_ids(ranges(np.arange(words) * longest, steps))
            grid = piece.new_zeros(words * longest, x.shape[1]).index_copy_(0, real, piece)
            result.append((grid.view(words, longest, -1), real))
        return result


def unpadded(groups: list[tuple[Tensor, Tensor]]) -> Tensor:
    """Back to [N, width]."""
    return torch.cat([grid.flatten(0, 1).index_select(0, real) for grid, real in groups])


def word_batch(corpus: Corpus, words: Ints) -> WordBatch:
    words = words[np.argsort(corpus.steps[words], kind="stable")]
    steps = corpus.steps[words]
    transitions = ranges(corpus.starts[words], steps)
    inputs, targets = corpus.stream[transitions], corpus.targets[transitions]
    places = ranges(np.zeros_like(steps), steps)
    return WordBatch(as_ids(inputs), as_ids(targets), as_ids(places), steps)


class WordLearner(LayeredLearner):
    """An example is one word. `options` are those of every layered learner."""

    _probe_size = 64

    def __init__(
        self, vocabulary: Vocabulary, corpus: Corpus, shapes: Shapes, **options: Any
    ) -> None:
        self._vocabulary, self._corpus = vocabulary, corpus
        super().__init__(shapes, corpus.weights, **options)
