"""The lecture's bigram: a table with one row of logits for each token."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Bigram(nn.Module):
    """Looks up the row of logits that belongs to the last token."""

    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.W = nn.Parameter(torch.randn(vocabulary_size, vocabulary_size))

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        x = F.one_hot(ids, len(self.W)).float()  # [B, T, V]: 1 for the token, and 0 elsewhere
        return x @ self.W  # so this picks the token's row of W
