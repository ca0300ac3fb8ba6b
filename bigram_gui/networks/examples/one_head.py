"""One head of attention: each token gathers from the tokens up to itself."""

import torch
from torch import Tensor, nn


class OneHead(nn.Module):
    """Embeds tokens and positions, and lets one head of attention mix them."""

    def __init__(self, vocabulary_size: int, width: int = 32, positions: int = 16) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, width)
        self.position = nn.Embedding(positions, width)
        self.query = nn.Linear(width, width, bias=False)  # what a token looks for
        self.key = nn.Linear(width, width, bias=False)  # what it has to offer
        self.value = nn.Linear(width, width, bias=False)  # what it hands over
        self.output = nn.Linear(width, vocabulary_size)

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        T = ids.shape[1]
        places = torch.arange(T).clamp(max=self.position.num_embeddings - 1)
        x = self.embedding(ids) + self.position(places)  # [B, T, width]
        scores = self.query(x) @ self.key(x).mT / x.shape[2] ** 0.5  # [B, T, T]
        mask = torch.full((T, T), -torch.inf).triu(1)  # hides every later token
        shares = torch.softmax(scores + mask, dim=2)  # each row adds up to 1
        gathered = shares @ self.value(x)  # [B, T, width]
        return self.output(x + gathered)
