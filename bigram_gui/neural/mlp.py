"""A multi-layer perceptron over token embeddings, trained on mini-batches with AdamW."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.adamw import adamw

from bigram_gui.core.arrays import Ints
from bigram_gui.core.models.networks import NORM_EPSILON, MLPNetwork
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.vocabulary import Vocabulary
from bigram_gui.neural.learner import Learner

_WARM_UP = 0.02  # of a run


class _AdamW:
    """torch's functional AdamW. Its optimizer classes import the compiler, which takes seconds."""

    def __init__(self, weights: list[Tensor], decay: float) -> None:
        self._weights, self._decay = weights, decay
        self._means, self._squares = ([torch.zeros_like(w) for w in weights] for _ in range(2))
        self._steps = [torch.zeros(()) for _ in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        adamw(
            self._weights,
            [w.grad for w in self._weights if w.grad is not None],
            self._means,
            self._squares,
            [],
            self._steps,
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.99,
            lr=rate,
            weight_decay=self._decay,
            eps=1e-8,
            maximize=False,
        )
        for weight in self._weights:
            weight.grad = None


class MLPLearner(Learner):
    full_batch = False

    def __init__(
        self,
        vocabulary: Vocabulary,
        corpus: Corpus,
        shapes: dict[str, tuple[int, ...]],
        *,
        dropout: float,
        weight_decay: float,
        batch_size: int,
        seed: int,
    ) -> None:
        # Nothing draws from torch's global generator, which other threads share.
        self._random = np.random.default_rng(seed % 2**64)
        self._vocabulary, self._batch_size = vocabulary, batch_size
        self._weights = {name: self._initial(name, shape) for name, shape in shapes.items()}
        self._depth = sum(name.startswith("linear.") for name in shapes) // 2
        width, inputs = shapes["linear.0.weight"]
        self._contexts = corpus.contexts(inputs // shapes["embedding.weight"][1])
        self._targets = corpus.targets
        self._batches = self._shuffled_batches(corpus)
        # Drawing a dropout mask costs a fifth of a step; a window into one long mask is free.
        kept = self._random.random(16 * batch_size * width, dtype=np.float32) >= dropout
        self._masks = torch.from_numpy(kept / np.float32(1 - dropout))
        matrices, vectors = ([w for w in self._weights.values() if w.dim() == n] for n in (2, 1))
        self._optimizers = [_AdamW(matrices, weight_decay), _AdamW(vectors, 0.0)]

    def losses(self) -> tuple[Tensor, Tensor]:
        batch = next(self._batches)
        contexts = torch.from_numpy(self._contexts[batch].astype(np.int64))  # [B, context]
        targets = torch.from_numpy(self._targets[batch].astype(np.int64))  # [B]
        x = functional.embedding(contexts, self._weights["embedding.weight"]).flatten(1)
        for layer in range(self._depth):
            x = functional.linear(x, *self._pair(f"linear.{layer}"))  # [B, width]
            x = functional.layer_norm(x, x.shape[1:], *self._pair(f"norm.{layer}"), NORM_EPSILON)
            x = functional.silu(x) * self._dropout_mask(x)
        nll = functional.cross_entropy(functional.linear(x, *self._pair("output")), targets)
        return nll, nll  # AdamW applies the weight decay itself

    def update(self, rate: float) -> None:
        for optimizer in self._optimizers:
            optimizer.step(rate)

    def snapshot(self) -> MLPNetwork:
        copies = {name: weight.data.numpy().copy() for name, weight in self._weights.items()}
        return MLPNetwork(self._vocabulary, copies)

    def schedule(self, fraction: float) -> float:
        return min(fraction / _WARM_UP, 1 - fraction)

    def _pair(self, layer: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{layer}.weight"], self._weights[f"{layer}.bias"]

    def _dropout_mask(self, like: Tensor) -> Tensor:
        start = int(self._random.integers(len(self._masks) - like.numel()))
        return self._masks[start : start + like.numel()].view_as(like)

    def _initial(self, name: str, shape: tuple[int, ...]) -> Tensor:
        if len(shape) == 1:
            values = np.full(shape, float(name.startswith("norm.") and name.endswith("weight")))
        else:
            scale = {"embedding.weight": 0.5, "output.weight": 0.01}.get(name, shape[1] ** -0.5)
            values = self._random.normal(0, scale, shape)
        return torch.tensor(values, dtype=torch.float32, requires_grad=True)

    def _shuffled_batches(self, corpus: Corpus) -> Iterator[Ints]:
        """Pass after pass, in which each transition comes up in proportion to its weight."""
        cumulative = np.cumsum(corpus.transition_weights)
        count = -(-len(cumulative) // self._batch_size) * self._batch_size
        while True:
            marks = (np.arange(count) + self._random.random()) * (cumulative[-1] / count)
            picks = self._random.permutation(np.searchsorted(cumulative[:-1], marks, "right"))
            yield from picks.reshape(-1, self._batch_size)
