"""A run at one moment: its curves, the weights that it passed, and all that it needs to go on."""

from dataclasses import dataclass

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.history import History
from bigram_gui.neural.network import Network


@dataclass(frozen=True, eq=False)
class Frame:
    step: int
    network: Network


@dataclass(frozen=True, eq=False)
class Checkpoint:
    latest: Frame
    memory: Tensors  # the optimiser's, at the latest step
    best: Frame  # of the steps that have been judged
    best_loss: float


@dataclass(frozen=True, eq=False)
class RunState:
    history: History
    frames: tuple[Frame, ...]  # in order, thinned to fit in memory. The kept one is among them
    kept: Frame
    warning: str
    checkpoint: Checkpoint | None = None  # without one, it can go on only from the kept weights
