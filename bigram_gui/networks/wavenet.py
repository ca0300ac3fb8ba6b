"""The series' WaveNet: tokens are merged in pairs, then pairs of pairs, until one is left."""

from torch import Tensor, nn
from torch.nn import functional as F


class Level(nn.Module):
    """Merges each pair of neighbouring vectors into one."""

    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.linear = nn.Linear(2 * inputs, width, bias=False)  # the norm has a bias of its own
        self.norm = nn.BatchNorm1d(width)
        self.activation = nn.Tanh()
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:  # [N, groups, inputs] -> [N, groups / 2, width]
        N, groups, inputs = x.shape
        x = self.linear(x.reshape(N, groups // 2, 2 * inputs))  # neighbours stand side by side
        x = self.norm(x.flatten(0, 1)).view_as(x)  # one mean and variance serve every group
        return self.dropout(self.activation(x))


class WaveNet(nn.Module):
    """Embeds the last `context` tokens, and halves their number at each level."""

    def __init__(
        self,
        vocabulary_size: int,
        context: int = 8,  # a power of two
        embedding: int = 24,
        width: int = 128,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.context = context
        self.embedding = nn.Embedding(vocabulary_size, embedding)

        self.levels = nn.Sequential()
        groups, inputs = context, embedding
        while groups > 1:
            self.levels.append(Level(inputs, width, dropout))
            groups, inputs = groups // 2, width

        self.output = nn.Linear(width, vocabulary_size)
        nn.init.normal_(self.output.weight, std=0.01)  # so that the first guess is close to even
        nn.init.zeros_(self.output.bias)

    def predict(self, windows: Tensor) -> Tensor:  # [N, context] -> logits [N, V]
        x = self.embedding(windows)  # [N, context, embedding]
        x = self.levels(x)  # [N, 1, width]
        return self.output(x[:, 0])

    def forward(self, ids: Tensor) -> Tensor:  # [B, T] -> logits [B, T, V]
        padded = F.pad(ids, (self.context - 1, 0))  # boundaries before the word's start
        windows = padded.unfold(1, self.context, 1)  # [B, T, context]
        return self.predict(windows.flatten(0, 1)).view(*ids.shape, -1)
