"""The starter: an LSTM that reads a style beside each token. It is pretrained on many styles."""

import torch
from torch import Tensor, nn

Memory = tuple[Tensor, Tensor] | None  # the state and the cell, each [1, B, width]


class Starter(nn.Module):
    """An LSTM whose input is a token's embedding beside a style's."""

    def __init__(
        self,
        vocabulary_size: int,
        embedding: int = 48,
        width: int = 320,
        style: int = 48,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.style = nn.Parameter(torch.zeros(1, style))  # the list's, which adapting finds
        self.embedding = nn.Embedding(vocabulary_size, embedding)
        self.lstm = nn.LSTM(embedding + style, width, batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width + style, vocabulary_size)

    def step(self, ids: Tensor, memory: Memory = None) -> tuple[Tensor, Memory]:
        style = self.style[:, None].expand(*ids.shape, -1)  # [B, T, style]
        x, memory = self.lstm(torch.cat([self.embedding(ids), style], dim=2), memory)
        return self.output(torch.cat([self.dropout(x), style], dim=2)), memory

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        logits, _ = self.step(ids)
        return logits
