"""The lecture's first network: one row of logits for each context."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Table(nn.Module):
    """Looks up the row of logits that belongs to the last `context` tokens."""

    def __init__(self, vocabulary_size: int, context: int = 1) -> None:
        super().__init__()
        self.context = context
        self.W = nn.Parameter(torch.randn(vocabulary_size**context, vocabulary_size))

    def predict(self, windows: Tensor) -> Tensor:  # [N, context] -> logits [N, V]
        row = windows[:, 0]
        for place in range(1, self.context):  # the tokens are the digits of the row's number
            row = row * self.W.shape[1] + windows[:, place]
        return F.embedding(row, self.W)  # the same as one_hot(row) @ W, which only picks rows

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        padded = F.pad(ids, (self.context - 1, 0))  # boundaries before the word's start
        windows = padded.unfold(1, self.context, 1)  # [B, T, context]
        return self.predict(windows.flatten(0, 1)).view(*ids.shape, -1)
