"""What the networks with hidden layers share: first weights, mini-batches and the optimiser."""

from abc import abstractmethod

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.models.layers import NORM_EPSILON, Shapes
from bigram_gui.core.models.networks import Network
from bigram_gui.neural.batches import Dropout, shuffled_batches
from bigram_gui.neural.learner import Layers, Learner
from bigram_gui.neural.optimisers import SGD, AdamW


class LayeredLearner(Learner):
    """A subclass says what an example is, and gives the loss on a batch of them."""

    full_batch = False
    checks_early = True
    _warm_up = 0.02  # of a run
    _probe_size = 256  # examples

    def __init__(
        self,
        shapes: Shapes,
        importance: Floats,
        *,
        dropout: float,
        weight_decay: float,
        batch_size: int,
        seed: int,
    ) -> None:
        """`importance` [examples] says how often each should come up."""
        random = np.random.default_rng(seed % 2**64)
        self.weights = {name: self._initial(name, shape, random) for name, shape in shapes.items()}
        self._batches = shuffled_batches(importance, batch_size, random)
        aside = np.random.default_rng(0)
        self._probe_batch = next(shuffled_batches(importance, self._probe_size, aside))
        width = shapes["output.weight"][1]
        self._dropout = Dropout(dropout, 16 * batch_size * width, random)
        self._weight_decay = weight_decay
        self._optimiser = self._new_optimiser()

    @abstractmethod
    def _nll(self, batch: Ints, layers: Layers, *, training: bool) -> Tensor:
        """The mean over the transitions of these examples."""

    def losses(self) -> tuple[Tensor, Tensor]:
        nll = self._nll(next(self._batches), {}, training=True)
        return nll, nll  # AdamW applies the weight decay itself

    def update(self, rate: float) -> None:
        self._optimiser.step(rate)

    def schedule(self, fraction: float) -> float:
        return min(fraction / self._warm_up, 1 - fraction)

    def load(self, network: Network) -> None:
        super().load(network)
        self._optimiser = self._new_optimiser()

    def _probe_loss(self, layers: Layers) -> Tensor:
        return self._nll(self._probe_batch, layers, training=False)

    def _new_optimiser(self) -> AdamW | SGD:
        return AdamW(self.weights.values(), self._weight_decay)

    def _initial(self, name: str, shape: tuple[int, ...], random: np.random.Generator) -> Tensor:
        if len(shape) > 1:
            values = random.normal(0, self._spread(name, shape[1]), shape)
        elif name.endswith(".weight"):  # a norm's scale
            values = np.ones(shape)
        else:
            values = np.zeros(shape)
        return torch.tensor(values, dtype=torch.float32, requires_grad=True)

    def _spread(self, name: str, inputs: int) -> float:
        """The standard deviation of a matrix's first weights."""
        if name in ("embedding.weight", "position.weight"):
            return 0.5
        if name == "output.weight":
            return 0.01  # so that the first guess is close to uniform
        return float(inputs**-0.5)  # so that a layer's output is as spread out as its input

    def _linear(self, x: Tensor, layer: str) -> Tensor:
        return functional.linear(x, *self._pair(layer))

    def _layer_norm(self, x: Tensor, layer: str) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], *self._pair(layer), NORM_EPSILON)

    def _pair(self, layer: str) -> tuple[Tensor, Tensor]:
        return self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]


def copies(tensors: dict[str, Tensor]) -> dict[str, Floats]:
    return {name: tensor.data.numpy().copy() for name, tensor in tensors.items()}
