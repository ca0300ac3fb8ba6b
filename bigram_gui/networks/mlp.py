"""A multi-layer perceptron: the last few tokens' embeddings, side by side, go through layers."""

from torch import Tensor, nn
from torch.nn import functional as F

NORMS = {"layer": nn.LayerNorm, "batch": nn.BatchNorm1d, "none": nn.Identity}
ACTIVATIONS = {"silu": nn.SiLU, "tanh": nn.Tanh}


def linear(inputs: int, outputs: int, spread: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=spread)
    nn.init.zeros_(layer.bias)
    return layer


class MLP(nn.Module):
    """Embeds the last `context` tokens, and passes them through hidden layers to logits."""

    def __init__(
        self,
        vocabulary_size: int,
        context: int = 8,
        embedding: int = 16,
        width: int = 192,
        depth: int = 3,
        dropout: float = 0.0,
        activation: str = "silu",
        norm: str = "layer",
        init_scale: float = 1.0,
        output_scale: float = 1.0,
    ) -> None:
        super().__init__()
        self.context = context
        self.embedding = nn.Embedding(vocabulary_size, embedding)
        nn.init.normal_(self.embedding.weight, std=0.5)

        self.hidden = nn.Sequential()
        inputs = context * embedding
        for _ in range(depth):
            layer = nn.Sequential()
            # At this spread, a layer's output is as spread out as its input.
            layer.linear = linear(inputs, width, init_scale / inputs**0.5)
            layer.norm = NORMS[norm](width)
            layer.activation = ACTIVATIONS[activation]()
            layer.dropout = nn.Dropout(dropout)
            self.hidden.append(layer)
            inputs = width

        # Small weights make the first guess close to even.
        self.output = linear(width, vocabulary_size, output_scale * 0.01)

    def predict(self, windows: Tensor) -> Tensor:  # [N, context] -> logits [N, V]
        x = self.embedding(windows)  # [N, context, embedding]
        x = x.flatten(1)  # [N, context × embedding]
        x = self.hidden(x)  # [N, width]
        return self.output(x)

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        padded = F.pad(ids, (self.context - 1, 0))  # boundaries before the word's start
        windows = padded.unfold(1, self.context, 1)  # [B, T, context]
        return self.predict(windows.flatten(0, 1)).view(*ids.shape, -1)
