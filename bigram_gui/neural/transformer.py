"""A small causal transformer. An example is one word."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from bigram_gui.core.arrays import Ints
from bigram_gui.core.models.transformer import TransformerNetwork
from bigram_gui.neural.layered import copies
from bigram_gui.neural.learner import Layers
from bigram_gui.neural.words import WordBatch, WordLearner, unpadded, word_batch


class TransformerLearner(WordLearner):
    nonlinearity = "silu"
    _warm_up = 0.05

    def __init__(self, *, depth: int, heads: int, **common: Any) -> None:
        self._depth, self._heads = depth, heads
        super().__init__(**common)

    def _nll(self, batch: Ints, layers: Layers, *, training: bool) -> Tensor:
        words = word_batch(self._corpus, batch)
        drop = self._dropout if training else torch.clone
        x = functional.embedding(words.inputs, self.weights["embedding.weight"])  # [N, width]
        positions = self.weights["position.weight"]
        x = x + functional.embedding(words.places.clamp(max=len(positions) - 1), positions)
        for layer in range(self._depth):
            block = f"block.{layer}"
            x = x + drop(self._attend(self._layer_norm(x, f"{block}.norm.0"), words, block))
            hidden = self._linear(self._layer_norm(x, f"{block}.norm.1"), f"{block}.widen")
            hidden = functional.silu(hidden)  # [N, 4 × width]
            layers[f"Block {layer + 1}"] = hidden
            x = x + drop(self._linear(hidden, f"{block}.narrow"))
        logits = self._linear(self._layer_norm(x, "norm"), "output")
        return functional.cross_entropy(logits, words.targets)

    def _attend(self, x: Tensor, words: WordBatch, block: str) -> Tensor:
        three = self._linear(x, f"{block}.attention")  # [N, 3 × width]
        groups = words.padded(three)
        gathered = unpadded([(self._attention(grid), real) for grid, real in groups])
        return self._linear(gathered, f"{block}.merge")

    def _attention(self, three: Tensor) -> Tensor:
        """[words, T, 3 × width] -> [words, T, width]. No token sees the padding, which is later."""
        by_head = three.view(*three.shape[:2], 3, self._heads, -1).permute(2, 0, 3, 1, 4)
        queries, keys, values = by_head.unbind()  # each [words, heads, T, head width]
        gathered = functional.scaled_dot_product_attention(queries, keys, values, is_causal=True)
        return gathered.transpose(1, 2).flatten(2)

    def snapshot(self) -> TransformerNetwork:
        return TransformerNetwork(self._vocabulary, copies(self.weights), self._heads)
