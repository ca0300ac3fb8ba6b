"""Rules that turn gradients into a step. torch's own classes import its compiler, for seconds."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim.adamw import adamw


class SGD:
    """Plain gradient descent."""

    def __init__(self, weights: Iterable[Tensor]) -> None:
        self._weights = list(weights)

    def step(self, rate: float) -> None:
        for weight in self._weights:
            assert weight.grad is not None
            weight.data.sub_(weight.grad, alpha=rate)
            weight.grad = None


class AdamW:
    """Each weight's step is scaled by its recent gradients. Only matrices decay."""

    def __init__(self, weights: Iterable[Tensor], decay: float) -> None:
        weights = list(weights)
        self._groups = [
            _AdamGroup([weight for weight in weights if weight.dim() > 1], decay),
            _AdamGroup([weight for weight in weights if weight.dim() == 1], 0.0),
        ]

    def step(self, rate: float) -> None:
        for group in self._groups:
            group.step(rate)


class _AdamGroup:
    def __init__(self, weights: list[Tensor], decay: float) -> None:
        self._weights, self._decay = weights, decay
        self._means = [torch.zeros_like(weight) for weight in weights]
        self._squares = [torch.zeros_like(weight) for weight in weights]
        self._steps = [torch.zeros(()) for _ in weights]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        adamw(
            self._weights,
            [weight.grad for weight in self._weights if weight.grad is not None],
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
