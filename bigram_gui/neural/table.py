"""The lesson's network: one matrix of logits, trained by full-batch gradient descent."""

import numpy as np
import torch
from torch import Tensor

from bigram_gui.core.models.networks import TableNetwork, table_rows
from bigram_gui.core.models.ngrams import NGrams
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.neural.learner import Learner


class TableLearner(Learner):
    full_batch = True

    def __init__(self, vocabulary: Vocabulary, ngrams: NGrams, l2: float, seed: int) -> None:
        size, top = len(vocabulary), ngrams.top
        rows = table_rows(ngrams.seen_contexts(), size)[top.cell_rows]
        shares = np.zeros((size**ngrams.context, size), dtype=np.float32)
        shares[rows, top.cell_tokens] = top.counts / top.counts.sum()
        generator = torch.Generator().manual_seed(seed)
        self.W = torch.randn(shares.shape, generator=generator, requires_grad=True)
        self.weights = {"W": self.W}
        self._minus_shares = torch.from_numpy(-shares).view(-1)  # -N / N.sum()
        self._vocabulary, self._l2 = vocabulary, l2

    def losses(self) -> tuple[Tensor, Tensor]:
        # One-hot times W only picks rows, so the mean over all transitions is a sum over counts.
        nll = self._minus_shares.dot(self.W.log_softmax(dim=1).view(-1))
        flat = self.W.view(-1)
        return nll, nll.add(flat.dot(flat), alpha=self._l2 / len(flat))  # + l2 * mean(W²)

    def update(self, rate: float) -> None:
        assert self.W.grad is not None
        self.W.data.sub_(self.W.grad, alpha=rate)
        self.W.grad = None

    def snapshot(self) -> TableNetwork:
        return TableNetwork(self._vocabulary, {"W": self.W.data.numpy().copy()})
