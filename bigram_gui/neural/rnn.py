"""A recurrent network: an LSTM, a GRU or a plain one. An example is one word."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from bigram_gui.core.arrays import Ints
from bigram_gui.core.models.rnn import RecurrentNetwork
from bigram_gui.neural.layered import copies
from bigram_gui.neural.learner import Layers
from bigram_gui.neural.words import WordLearner, unpadded, word_batch


class RecurrentLearner(WordLearner):
    nonlinearity = "tanh"

    def __init__(self, *, cell: str, **common: Any) -> None:
        self._cell = cell
        super().__init__(**common)

    def _nll(self, batch: Ints, layers: Layers, *, training: bool) -> Tensor:
        words = word_batch(self._corpus, batch)
        x = functional.embedding(words.inputs, self.weights["embedding.weight"])  # [N, embedding]
        recurrent = self.weights["state.weight"]
        if training:  # dropping connections, and not units, leaves the state's memory whole
            recurrent = self._dropout(recurrent)
        groups = words.padded(x)
        x = unpadded([(self._states(grid, recurrent), real) for grid, real in groups])  # [N, width]
        layers["State"] = x
        x = self._layer_norm(x, "norm")
        if training:
            x = self._dropout(x)
        return functional.cross_entropy(self._linear(x, "output"), words.targets)

    def _states(self, x: Tensor, recurrent: Tensor) -> Tensor:
        """[words, T, embedding] -> [words, T, width], by the kernels behind torch.nn's classes.

        core/models/rnn.py spells out what one step does.
        """
        w = self.weights
        weights = [w["input.weight"], recurrent, w["input.bias"], w["state.bias"]]
        blank = x.new_zeros(1, len(x), recurrent.shape[1])
        options: dict[str, Any] = {
            "has_biases": True,
            "num_layers": 1,
            "dropout": 0.0,
            "train": True,
            "bidirectional": False,
            "batch_first": True,
        }
        if self._cell == "lstm":
            return torch.lstm(x, (blank, blank), weights, **options)[0]
        kernel = torch.gru if self._cell == "gru" else torch.rnn_tanh
        return kernel(x, blank, weights, **options)[0]

    def snapshot(self) -> RecurrentNetwork:
        return RecurrentNetwork(self._vocabulary, copies(self.weights))
