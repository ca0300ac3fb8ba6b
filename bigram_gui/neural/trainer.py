"""The one training loop. It can be halted and run again, and never loses its last good weights."""

import math
import time
from array import array
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bigram_gui.core.history import History
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.models.networks import Network
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.neural.learner import Learner
from bigram_gui.neural.threads import one_thread

_CHECKS_PER_RUN = 25
_MOST_VALIDATION_WORDS = 4000
_MOST_FRAMES, _MOST_FRAME_WEIGHTS = 512, 25_000_000
_REPORT_SECONDS = 1 / 30


@dataclass(frozen=True, eq=False)
class Frame:
    step: int
    network: Network


@dataclass(frozen=True, eq=False)
class RunState:
    history: History
    frames: tuple[Frame, ...]  # from step 0, thinned to fit in memory
    kept: Frame
    warning: str


class Trainer:
    """`learning_rate`, `step_seconds` and `halt` may be set from another thread during a run."""

    def __init__(self, learner: Learner, learning_rate: float, validation: Corpus | None) -> None:
        self.learning_rate = learning_rate
        self.step_seconds = 0.0  # slows a run down so that it can be watched
        self.halt = False
        self.seconds = 0.0  # spent working
        self.broken = False  # the weights overflowed, and no step can mend that
        self._learner = learner
        if validation and len(validation) > _MOST_VALIDATION_WORDS:
            stride = -(-len(validation) // _MOST_VALIDATION_WORDS)
            validation = validation.subset(np.arange(0, len(validation), stride))
        self._validation = validation
        self._nll, self._loss, self._rates = array("d"), array("d"), array("d")
        self._checks: list[tuple[int, float]] = []
        self._frames, self._frame_stride = [Frame(0, learner.snapshot())], 1
        self._best, self._best_loss = self._frames[0], math.inf
        self._first = self._last = 0

    @property
    def step(self) -> int:
        return len(self._loss)

    @property
    def steps_left(self) -> int:
        return self._last - self.step

    @property
    def steps_planned(self) -> int:
        return self._last - self._first

    def plan(self, steps: int) -> None:
        """Set how many steps lie ahead. The learner's schedule spans them."""
        self._first, self._last = self.step, self.step + steps

    def run(self, at_most: int | None = None) -> Task[None]:
        """Work through the plan. Its progress carries a RunState."""
        with one_thread():
            yield from self._run(at_most)

    def _run(self, at_most: int | None) -> Task[None]:
        end = self._last if at_most is None else min(self._last, self.step + at_most)
        check_every = max(1, self.steps_planned // _CHECKS_PER_RUN)
        reported = -math.inf
        while self.step < end and not (self.halt or self.broken):
            started = time.perf_counter()
            if started - reported > _REPORT_SECONDS:
                done, total = self.step - self._first, self.steps_planned
                report, reported = Progress("Training", done, total, self.state()), started
            yield report
            self._take_step()
            if self.step % check_every == 0 or self.step == end or self.halt:
                yield from as_stage(self._check(), report)
            self.seconds += time.perf_counter() - started
            if self.step_seconds:
                time.sleep(max(0.0, started + self.step_seconds - time.perf_counter()))

    def state(self) -> RunState:
        nll, loss, rates = map(np.array, (self._nll, self._loss, self._rates))
        history = History(nll, loss, rates, np.array(self._checks).reshape(-1, 2))
        return RunState(history, tuple(self._frames), self.kept(), self._warning())

    def kept(self) -> Frame:
        """The weights to use: the best, or the latest of a healthy run with none to judge it."""
        by_validation = self._validation and not self._learner.full_batch
        if not by_validation and not self._warning():
            return self._frames[-1]
        return self._best

    def _take_step(self) -> None:
        nll, loss = self._learner.losses()
        value = loss.item()
        if not math.isfinite(value):
            self.broken = True
            return
        if self._learner.full_batch and value < self._best_loss:
            self._best, self._best_loss = self._frames[-1], value
        fraction = (self.step + 0.5 - self._first) / self.steps_planned
        rate = self.learning_rate * self._learner.schedule(fraction)
        loss.backward()  # type: ignore[no-untyped-call]
        self._learner.update(rate)
        self._nll.append(nll.item())
        self._loss.append(value)
        self._rates.append(rate)
        if self._learner.full_batch:
            self._keep_frame()

    def _check(self) -> Task[None]:
        if not self._learner.full_batch:
            self._keep_frame()
        if self._validation and not self.broken:
            nll = yield from mean_nll(self._frames[-1].network, self._validation)
            self._checks.append((self.step, nll))
            if not self._learner.full_batch and nll < self._best_loss:
                self._best, self._best_loss = self._frames[-1], nll

    def _keep_frame(self) -> None:
        network = self._learner.snapshot()
        # Weights this large are no model any more, and would overflow when it is used.
        if not all(np.abs(weights).max() < 1e6 for weights in network.weights.values()):
            self.broken = True
            return
        if self._frames[-1].step % self._frame_stride:
            self._frames.pop()
        if len(self._frames) >= min(_MOST_FRAMES, _MOST_FRAME_WEIGHTS // network.parameters):
            self._frame_stride *= 2
            self._frames = self._frames[::2]
        self._frames.append(Frame(self.step, network))

    def _warning(self) -> str:
        recent = self._loss[-12:]
        rises = sum(later > earlier + 1e-3 for earlier, later in pairwise(recent))
        if self.broken:
            trouble = f"Training stopped after step {self.step:,}: the weights overflowed"
        elif self._learner.full_batch and rises >= 3:
            trouble = f"The loss swings between {min(recent):.3g} and {max(recent):.3g}"
        elif recent and recent[-1] > 1.5 * self._loss[0]:
            trouble = f"The loss has risen to {recent[-1]:.3g}"
        else:
            return ""
        return (
            f"{trouble}, because the learning rate is too high. Lower it. "
            f"The best weights, from step {self._best.step:,}, are kept."
        )
