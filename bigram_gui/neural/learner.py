"""What the training loop needs from a network."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypeAlias

import torch
from torch import Tensor

from bigram_gui.core.arrays import Floats
from bigram_gui.core.models.networks import Network

Layers: TypeAlias = dict[str, Tensor]  # a forward pass notes its hidden layers here, by name


@dataclass(frozen=True, eq=False)
class Probe:
    """One batch on its way through a network and back. Layers are in the order of the way in."""

    nonlinearity: str  # that the activations came out of: "tanh", "silu", or "" for none
    activations: dict[str, Floats]  # by layer: [examples, units]
    gradients: dict[str, Floats]  # of the loss, for each of those activations
    weight_gradients: dict[str, Floats]  # named as `Learner.weights` are


class Learner(ABC):
    # A full-batch loss is exact, so it can tell a swing and pick the best weights. A mini-batch
    # loss is noisy, so validation words do that.
    full_batch: bool
    weights: dict[str, Tensor]  # the live parameters, named as in the snapshot
    nonlinearity = ""
    checks_early = False  # a long run is also checked before its first regular check

    @abstractmethod
    def losses(self) -> tuple[Tensor, Tensor]:
        """On the next batch: the mean NLL, and the loss to descend."""

    @abstractmethod
    def update(self, rate: float) -> None:
        """Move the weights along their gradients, and clear those."""

    @abstractmethod
    def snapshot(self) -> Network:
        """A copy of the weights as a model."""

    def schedule(self, fraction: float) -> float:
        """The share of the learning rate to use, this far into a run."""
        return 1.0

    def load(self, network: Network) -> None:
        """Go on from a snapshot's weights, with no memory of earlier steps."""
        for name, weight in self.weights.items():
            weight.data.copy_(torch.tensor(network.weights[name]))
            weight.grad = None

    def probe(self) -> Probe:
        """Look at the same batch each time, with no dropout. The run goes on as if nobody had."""
        layers: Layers = {}
        loss = self._probe_loss(layers)
        found = torch.autograd.grad(loss, [*layers.values(), *self.weights.values()])
        gradients = [gradient.numpy() for gradient in found]
        return Probe(
            self.nonlinearity,
            {name: values.detach().numpy().copy() for name, values in layers.items()},
            dict(zip(layers, gradients[: len(layers)], strict=True)),
            dict(zip(self.weights, gradients[len(layers) :], strict=True)),
        )

    def _probe_loss(self, layers: Layers) -> Tensor:
        """A learner with hidden layers or random batches overrides this."""
        return self.losses()[1]
