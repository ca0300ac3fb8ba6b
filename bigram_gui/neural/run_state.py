"""A run at one moment: its curves, the weights that it passed, and all that it needs to go on."""

import math
from dataclasses import dataclass, replace

from bigram_gui.core.arrays import Tensors
from bigram_gui.core.history import History, Segment
from bigram_gui.neural.network import Network


@dataclass(frozen=True, eq=False)
class Frame:
    """The network as it was after so many steps."""

    step: int
    network: Network


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that a run needs in order to go on exactly as if it had never stopped."""

    latest: Frame
    memory: Tensors  # the optimiser's, at the latest step
    best: Frame  # of the steps that have been judged
    best_loss: float


@dataclass
class LiveSettings:
    """The settings that may be changed, from another thread, while a run goes on."""

    learning_rate: float
    paced: bool = False  # a full-batch run takes a blink, so this spreads it over a few seconds


@dataclass(frozen=True, eq=False)
class RunState:
    """A run between two steps. Training takes one of these to a later one."""

    history: History
    frames: tuple[Frame, ...]  # in order, thinned to fit in memory. The kept one is among them
    kept: Frame
    warning: str
    checkpoint: Checkpoint | None = None  # without one, it can go on only from the kept weights
    has_failed: bool = False  # the user's code raised an error or hung, as the warning says

    def rewound(self, *, full_batch: bool) -> "RunState":
        """Back at its kept weights, with a fresh optimiser. What it did after that is dropped."""
        kept, history = self.kept, self.history.until(self.kept.step)
        best_loss = None if full_batch else history.validation_at(kept.step)
        checkpoint = Checkpoint(kept, {}, kept, math.inf if best_loss is None else best_loss)
        frames = tuple(frame for frame in self.frames if frame.step <= kept.step)
        return RunState(history, frames, kept, "", checkpoint)

    def extended(self, steps: int, rate: float) -> "RunState":
        """With a new plan, of so many steps from here."""
        now = len(self.history)
        taken = (segment for segment in self.history.segments if segment.start < now)
        segments = (*taken, Segment(now, now, now + steps, rate))
        return replace(self, history=replace(self.history, segments=segments))

    def failed(self, cause: str) -> "RunState":
        """As the end of a run that the user's code cut short."""
        warning = f"{cause} The curve and the weights from step {self.kept.step:,} are kept."
        return replace(self, warning=warning, has_failed=True)
