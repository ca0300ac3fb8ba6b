"""A small causal transformer: each token gathers from those before it, and works on what it got."""

import torch
from torch import Tensor, nn

Memory = tuple[Tensor, ...] | None  # for each block, keys and values [2, B, heads, read, size]


class Block(nn.Module):
    """Causal self-attention, then a small MLP. Each adds its result to its input."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.ModuleList([nn.LayerNorm(width), nn.LayerNorm(width)])
        self.attention = nn.Linear(width, 3 * width)  # to a query, a key and a value
        self.softmax = nn.Softmax(dim=-1)
        self.merge = nn.Linear(width, width)
        self.widen = nn.Linear(width, 4 * width)
        self.activation = nn.SiLU()
        self.narrow = nn.Linear(4 * width, width)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor, past: Tensor | None) -> tuple[Tensor, Tensor]:  # x [B, T, width]
        B, T, _ = x.shape
        three = self.attention(self.norm[0](x)).view(B, T, 3, self.heads, -1)
        queries, keys, values = three.permute(2, 0, 3, 1, 4)  # each [B, heads, T, size]
        seen = torch.stack([keys, values])
        if past is not None:
            seen = torch.cat([past, seen], dim=3)
            keys, values = seen
        read, size = keys.shape[2:]

        scores = queries @ keys.transpose(2, 3) / size**0.5  # [B, heads, T, read]
        mask = torch.full((T, read), -torch.inf).triu(read - T + 1)  # hides every later token
        gathered = self.softmax(scores + mask) @ values  # [B, heads, T, size]
        x = x + self.dropout(self.merge(gathered.transpose(1, 2).flatten(2)))

        hidden = self.activation(self.widen(self.norm[1](x)))  # [B, T, 4 × width]
        return x + self.dropout(self.narrow(hidden)), seen


class Transformer(nn.Module):
    """Adds the embeddings of tokens and positions, and passes them through blocks to logits."""

    def __init__(
        self,
        vocabulary_size: int,
        width: int = 64,
        depth: int = 3,
        heads: int = 4,
        positions: int = 16,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, width)
        self.position = nn.Embedding(positions, width)
        self.block = nn.ModuleList(Block(width, heads, dropout) for _ in range(depth))
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, vocabulary_size)

        for layer in self.modules():
            if isinstance(layer, nn.Embedding):
                nn.init.normal_(layer.weight, std=0.5)
            elif isinstance(layer, nn.Linear):  # its output is as spread out as its input
                nn.init.normal_(layer.weight, std=layer.in_features**-0.5)
                nn.init.zeros_(layer.bias)
        nn.init.normal_(self.output.weight, std=0.01)  # so that the first guess is close to even

    def step(self, ids: Tensor, memory: Memory = None) -> tuple[Tensor, Memory]:
        places = torch.arange(ids.shape[1]) + (memory[0].shape[3] if memory else 0)
        places = places.clamp(max=self.position.num_embeddings - 1)  # later ones share the last
        x = self.embedding(ids) + self.position(places)  # [B, T, width]
        remembered = []
        for index, block in enumerate(self.block):
            x, seen = block(x, memory[index] if memory else None)
            remembered.append(seen)
        return self.output(self.norm(x)), tuple(remembered)

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        logits, _ = self.step(ids)
        return logits
