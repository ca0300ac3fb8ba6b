"""What the training loop needs from a network."""

from abc import ABC, abstractmethod

from torch import Tensor

from bigram_gui.core.models.networks import Network


class Learner(ABC):
    # A full-batch loss is exact, so it can tell a swing and pick the best weights. A mini-batch
    # loss is noisy, so validation words do that.
    full_batch: bool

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
