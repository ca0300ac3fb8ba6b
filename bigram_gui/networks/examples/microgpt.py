"""The shape of Karpathy's microgpt: one block, four heads, and 4,192 parameters for 27 tokens."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Attention(nn.Module):
    """Causal self-attention with several heads."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width, bias=False)
        self.key = nn.Linear(width, width, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.merge = nn.Linear(width, width, bias=False)

    def forward(self, x: Tensor) -> Tensor:  # [B, T, width]
        B, T, width = x.shape
        size = width // self.heads
        q = self.query(x).view(B, T, self.heads, size).transpose(1, 2)  # [B, heads, T, size]
        k = self.key(x).view(B, T, self.heads, size).transpose(1, 2)
        v = self.value(x).view(B, T, self.heads, size).transpose(1, 2)
        mask = torch.full((T, T), -torch.inf).triu(1)  # hides every later token
        shares = torch.softmax(q @ k.mT / size**0.5 + mask, dim=3)  # [B, heads, T, T]
        return self.merge((shares @ v).transpose(1, 2).reshape(B, T, width))


class MicroGPT(nn.Module):
    """Embeddings, one block of attention and an MLP, and then the logits."""

    def __init__(self, vocabulary_size: int, width: int = 16, positions: int = 16) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, width)
        self.position = nn.Embedding(positions, width)
        self.attention = Attention(width, heads=4)
        self.widen = nn.Linear(width, 4 * width, bias=False)
        self.narrow = nn.Linear(4 * width, width, bias=False)
        self.output = nn.Linear(width, vocabulary_size, bias=False)
        for weight in self.parameters():
            nn.init.normal_(weight, std=0.08)

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        places = torch.arange(ids.shape[1]).clamp(max=self.position.num_embeddings - 1)
        x = norm(self.embedding(ids) + self.position(places))  # [B, T, width]
        x = x + self.attention(norm(x))
        x = x + self.narrow(F.relu(self.widen(norm(x))))
        return self.output(x)


def norm(x: Tensor) -> Tensor:
    """RMSNorm with no weights: divide each row by the root of its mean square."""
    return F.rms_norm(x, x.shape[-1:], eps=1e-5)
