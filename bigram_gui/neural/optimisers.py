"""Rules that turn gradients into a step. torch's own classes import its compiler, for seconds."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.optim.adamw import adamw


class SGD:
    """Plain gradient descent."""

    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = weights
        self.memory: dict[str, Tensor] = {}  # all that it carries from step to step

    def step(self, rate: float) -> None:
        for weight in self.weights.values():
            if weight.grad is not None:
                weight.data.sub_(weight.grad, alpha=rate)
                weight.grad = None


class AdamW(SGD):
    """Each weight's step is scaled by its recent gradients. Only matrices decay."""

    def __init__(self, weights: Mapping[str, Tensor], decay: float) -> None:
        super().__init__(weights)
        self._decay = decay
        for name, weight in weights.items():
            self.memory[f"mean.{name}"] = torch.zeros_like(weight)
            self.memory[f"square.{name}"] = torch.zeros_like(weight)
            self.memory[f"steps.{name}"] = torch.zeros(())

    @torch.no_grad()
    def step(self, rate: float) -> None:
        gradients = {  # nn.Embedding(sparse=True) gives sparse ones, which AdamW cannot take
            name: weight.grad.to_dense()
            for name, weight in self.weights.items()
            if weight.grad is not None
        }
        for are_matrices in (True, False):
            names = [name for name in gradients if (gradients[name].dim() > 1) == are_matrices]
            adamw(
                [self.weights[name] for name in names],
                [gradients[name] for name in names],
                [self.memory[f"mean.{name}"] for name in names],
                [self.memory[f"square.{name}"] for name in names],
                [],
                [self.memory[f"steps.{name}"] for name in names],
                fused=True,
                amsgrad=False,
                beta1=0.9,
                beta2=0.99,
                lr=rate,
                weight_decay=self._decay if are_matrices else 0.0,
                eps=1e-8,
                maximize=False,
            )
        for weight in self.weights.values():
            weight.grad = None
