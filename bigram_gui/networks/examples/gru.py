"""A GRU by hand: at each token, two gates decide how the state changes."""

import torch
from torch import Tensor, nn


class HandWrittenGRU(nn.Module):
    """Carries a state along the word, and updates it through two gates."""

    def __init__(self, vocabulary_size: int, embedding: int = 16, width: int = 64) -> None:
        super().__init__()
        self.width = width
        self.embedding = nn.Embedding(vocabulary_size, embedding)
        self.to_reset = nn.Linear(embedding + width, width)
        self.to_update = nn.Linear(embedding + width, width)
        self.to_new = nn.Linear(embedding + width, width)
        self.output = nn.Linear(width, vocabulary_size)

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        state = torch.zeros(len(ids), self.width)
        states = []
        for x in self.embedding(ids).unbind(dim=1):  # one position at a time: [B, embedding]
            both = torch.cat([x, state], dim=1)
            reset = torch.sigmoid(self.to_reset(both))  # how much of the state is read
            update = torch.sigmoid(self.to_update(both))  # how much of the state is kept
            new = torch.tanh(self.to_new(torch.cat([x, reset * state], dim=1)))
            state = update * state + (1 - update) * new
            states.append(state)
        return self.output(torch.stack(states, dim=1))
