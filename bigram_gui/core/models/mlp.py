"""A trained multi-layer perceptron."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.models.layers import (
    Shapes,
    batch_norm,
    layer_norm,
    linear,
    linear_shapes,
    norm_shapes,
    silu,
)
from bigram_gui.core.models.networks import ROWS_IN_CACHE, Network, Trace


@dataclass(frozen=True, eq=False)
class MLPNetwork(Network):
    """Embeddings side by side, then layers of linear, norm and activation, then logits."""

    activation: str = "silu"  # or "tanh"

    @property
    def context(self) -> int:
        inputs = self.weights["linear.0.weight"].shape[1]
        return int(inputs // self.weights["embedding.weight"].shape[1])

    @property
    def depth(self) -> int:
        return sum(name.startswith("linear.") for name in self.weights) // 2

    def logits(self, contexts: Ints) -> Floats:
        blocks = np.split(contexts, range(ROWS_IN_CACHE, len(contexts), ROWS_IN_CACHE))
        return np.concatenate([self.forward(block, {}) for block in blocks])

    def forward(self, contexts: Ints, trace: Trace) -> Floats:
        w = self.weights
        x = w["embedding.weight"][contexts].reshape(-1, w["linear.0.weight"].shape[1])
        if "norm.0.weight" not in w or "norm.0.mean" in w:
            x = x.astype(np.float64)  # without layer norm, a diverged network outgrows float32
        for layer in range(self.depth):
            x = linear(x, w, f"linear.{layer}")  # [B, width]
            if f"norm.{layer}.mean" in w:
                x = batch_norm(x, w, f"norm.{layer}")
            elif f"norm.{layer}.weight" in w:
                x = layer_norm(x, w, f"norm.{layer}")
            x = np.tanh(x) if self.activation == "tanh" else silu(x)
            trace[f"layer.{layer}"] = x
        return linear(x, w, "output")


def mlp_shapes(
    size: int, context: int, embedding: int, width: int, depth: int, norm: str = "layer"
) -> Shapes:
    """`norm` is "layer", "batch" or "none"."""
    shapes: Shapes = {"embedding.weight": (size, embedding)}
    for layer in range(depth):
        shapes |= linear_shapes(f"linear.{layer}", width if layer else context * embedding, width)
        if norm != "none":
            shapes |= norm_shapes(f"norm.{layer}", width)
        if norm == "batch":
            shapes |= {f"norm.{layer}.mean": (width,), f"norm.{layer}.variance": (width,)}
    return shapes | linear_shapes("output", width, size)
