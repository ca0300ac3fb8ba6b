"""A trained causal transformer. It keeps past keys and values, so each token is read once."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.models.layers import (
    Shapes,
    layer_norm,
    linear,
    linear_shapes,
    norm_shapes,
    silu,
    softmax,
)
from bigram_gui.core.models.networks import Trace
from bigram_gui.core.models.sequence import SequenceNetwork

WIDENING = 4  # of a block's feed-forward layer


@dataclass(frozen=True, eq=False)
class TransformerNetwork(SequenceNetwork):
    """Its memory is [B, depth, 2, heads, tokens read, head width]: the keys, and the values."""

    heads: int

    @property
    def depth(self) -> int:
        return sum(name.endswith(".attention.weight") for name in self.weights)

    def blank_memory(self) -> Floats:
        head_width = self.weights["embedding.weight"].shape[1] // self.heads
        return np.zeros((1, self.depth, 2, self.heads, 0, head_width), dtype=np.float32)

    def read(self, memory: Floats, tokens: Ints, trace: Trace) -> tuple[Floats, Floats]:
        w = self.weights
        # Places past the end of the table share its last vector.
        place = min(memory.shape[4], len(w["position.weight"]) - 1)
        x = w["embedding.weight"][tokens] + w["position.weight"][place]  # [B, width]
        trace["input"] = x
        room = np.empty((*memory.shape[:4], 1, memory.shape[5]), dtype=memory.dtype)
        memory = np.concatenate([memory, room], axis=4)
        for layer in range(self.depth):
            block = f"block.{layer}"
            x = x + self._attend(x, memory[:, layer], block, trace)
            hidden = silu(linear(layer_norm(x, w, f"{block}.norm.1"), w, f"{block}.widen"))
            x = x + linear(hidden, w, f"{block}.narrow")
            trace[block] = x
        return memory, x

    def _attend(self, x: Floats, memory: Floats, block: str, trace: Trace) -> Floats:
        """Fills in this token's key and value, at the end of `memory`."""
        w = self.weights
        three = linear(layer_norm(x, w, f"{block}.norm.0"), w, f"{block}.attention")
        three = three.reshape(len(x), 3, self.heads, -1)  # the query, the key and the value
        memory[:, :, :, -1] = three[:, 1:]
        query, keys, values = three[:, 0], memory[:, 0], memory[:, 1]
        scores = np.einsum("bhd,bhtd->bht", query, keys) * query.shape[-1] ** -0.5
        attention = softmax(scores)  # [B, heads, tokens read]
        trace[f"{block}.attention"] = attention
        gathered = (attention[:, :, None] @ values).reshape(x.shape)
        return linear(gathered, w, f"{block}.merge")


def transformer_shapes(size: int, positions: int, width: int, depth: int) -> Shapes:
    shapes: Shapes = {"embedding.weight": (size, width), "position.weight": (positions, width)}
    for layer in range(depth):
        block = f"block.{layer}"
        shapes |= norm_shapes(f"{block}.norm.0", width)
        shapes |= linear_shapes(f"{block}.attention", width, 3 * width)
        shapes |= linear_shapes(f"{block}.merge", width, width)
        shapes |= norm_shapes(f"{block}.norm.1", width)
        shapes |= linear_shapes(f"{block}.widen", width, WIDENING * width)
        shapes |= linear_shapes(f"{block}.narrow", WIDENING * width, width)
    return shapes | norm_shapes("norm", width) | linear_shapes("output", width, size)
