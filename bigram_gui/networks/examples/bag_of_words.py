"""A bag of words: the last token, plus the mean of all tokens so far, in no order."""

import torch
from torch import Tensor, nn


class BagOfWords(nn.Module):
    """Predicts from the last token's embedding and the mean of all those so far."""

    def __init__(self, vocabulary_size: int, width: int = 32) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, width)
        self.bag = nn.Embedding(vocabulary_size, width)
        self.hidden = nn.Linear(width, 4 * width)
        self.output = nn.Linear(4 * width, vocabulary_size)

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        T = ids.shape[1]
        so_far = torch.ones(T, T).tril()  # row t has a 1 for each position up to t
        shares = so_far / so_far.sum(dim=1, keepdim=True)  # attention, but with equal shares
        mean = shares @ self.bag(ids)  # [B, T, width]
        x = self.embedding(ids) + mean
        return self.output(torch.tanh(self.hidden(x)))
