"""A recurrent network: each token updates a state, and the logits come from the state alone."""

import torch
from torch import Tensor, nn
from torch.func import functional_call

CELLS = {"lstm": nn.LSTM, "gru": nn.GRU, "plain": nn.RNN}
Memory = Tensor | tuple[Tensor, Tensor] | None  # [1, B, width]; an LSTM has its cell as well


class RNN(nn.Module):
    """Embeds each token, updates a recurrent state with it, and turns the state into logits."""

    def __init__(
        self,
        vocabulary_size: int,
        cell: str = "lstm",
        embedding: int = 48,
        width: int = 256,
        dropout: float = 0.15,
    ) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, embedding)
        self.recurrent = CELLS[cell](embedding, width, batch_first=True)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(width, vocabulary_size)

        nn.init.normal_(self.embedding.weight, std=0.5)
        for weight in self.recurrent.parameters():
            nn.init.normal_(weight, std=weight.shape[1] ** -0.5 if weight.dim() == 2 else 0)
        nn.init.normal_(self.output.weight, std=0.01)  # so that the first guess is close to even
        nn.init.zeros_(self.output.bias)

    def step(self, ids: Tensor, memory: Memory = None) -> tuple[Tensor, Memory]:
        x = self.embedding(ids)  # [B, T, embedding]
        if self.training:  # dropping connections, and not units, leaves the state's memory whole
            weight = self.recurrent.weight_hh_l0  # [gates × width, width]
            width = weight.shape[1]
            kept = self.dropout(torch.ones(width, width))  # one mask serves every gate
            thinned = {"weight_hh_l0": weight * kept.repeat(len(weight) // width, 1)}
            x, memory = functional_call(self.recurrent, thinned, (x, memory))
        else:
            x, memory = self.recurrent(x, memory)
        x = self.dropout(self.norm(x))  # [B, T, width]
        return self.output(x), memory

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        logits, _ = self.step(ids)
        return logits
