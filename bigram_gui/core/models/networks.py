"""Trained networks, evaluated in NumPy, so that using or opening one needs no torch."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, log_softmax
from bigram_gui.core.models.model import Model
from bigram_gui.core.text.vocabulary import Vocabulary

NORM_EPSILON = 1e-5
_ROWS_IN_CACHE = 512


@dataclass(frozen=True, eq=False)
class Network(Model):
    vocabulary: Vocabulary
    weights: Mapping[str, Floats]

    @property
    def parameters(self) -> int:
        return sum(weight.size for weight in self.weights.values())

    def log_probs(self, contexts: Ints) -> Floats:
        return log_softmax(self.logits(contexts))

    @abstractmethod
    def logits(self, contexts: Ints) -> Floats: ...


def table_rows(contexts: Ints, size: int) -> Ints:
    """The row of W for each context: its tokens, read as the digits of a number in base V."""
    return contexts.astype(np.int64) @ size ** np.arange(contexts.shape[1])[::-1]


class TableNetwork(Network):
    """One row of logits for each context: W is [V ** context, V]."""

    @property
    def context(self) -> int:
        return 1 if len(self.weights["W"]) == len(self.vocabulary) else 2

    def logits(self, contexts: Ints) -> Floats:
        return self.weights["W"][table_rows(contexts, len(self.vocabulary))]


class MLPNetwork(Network):
    """Embeddings side by side, then layers of linear, LayerNorm and SiLU, then logits."""

    @property
    def context(self) -> int:
        inputs = self.weights["linear.0.weight"].shape[1]
        return int(inputs // self.weights["embedding.weight"].shape[1])

    def logits(self, contexts: Ints) -> Floats:
        blocks = np.split(contexts, range(_ROWS_IN_CACHE, len(contexts), _ROWS_IN_CACHE))
        return np.concatenate([self._forward(block) for block in blocks])

    def _forward(self, contexts: Ints) -> Floats:
        w = self.weights
        x = w["embedding.weight"][contexts].reshape(-1, w["linear.0.weight"].shape[1])
        for layer in range(sum(name.startswith("linear.") for name in w) // 2):
            x = x @ w[f"linear.{layer}.weight"].T
            x += w[f"linear.{layer}.bias"]
            x -= x.mean(axis=1, keepdims=True)
            x /= np.sqrt(np.einsum("bh,bh->b", x, x) / x.shape[1] + NORM_EPSILON)[:, None]
            x *= w[f"norm.{layer}.weight"]
            x += w[f"norm.{layer}.bias"]
            x *= 0.5 + 0.5 * np.tanh(0.5 * x)  # SiLU, in a form that cannot overflow
        logits: Floats = x @ w["output.weight"].T + w["output.bias"]
        return logits

    def embedding_map(self) -> Floats:
        """[V, 2]: the embeddings along their two principal axes."""
        embeddings = self.weights["embedding.weight"]
        centred = embeddings - embeddings.mean(axis=0)
        points = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
        # An axis has no sign of its own; fixing one keeps the picture from flipping as it learns.
        oriented: Floats = points * np.where(points[0] < 0, -1, 1)
        return oriented


def mlp_shapes(
    size: int, context: int, embedding: int, width: int, depth: int
) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {"embedding.weight": (size, embedding)}
    for layer in range(depth):
        shapes[f"linear.{layer}.weight"] = (width, width if layer else context * embedding)
        for name in (f"linear.{layer}.bias", f"norm.{layer}.weight", f"norm.{layer}.bias"):
            shapes[name] = (width,)
    return shapes | {"output.weight": (size, width), "output.bias": (size,)}
