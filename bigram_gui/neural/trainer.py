"""The one training loop. It can be halted and run again, and never loses its last good weights."""

import math
import time
from array import array
from itertools import pairwise
from statistics import fmean

import numpy as np
import torch

from bigram_gui.core.history import Frame, History, RunState
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.neural.learner import Learner
from bigram_gui.neural.threads import one_thread

_CHECKS_PER_RUN = 25
_EARLIEST_CHECK = 100
_MOST_VALIDATION_WORDS = 4000
_MOST_FRAMES, _MOST_FRAME_WEIGHTS = 512, 25_000_000
_MOST_WEIGHTS_MEASURED = 4096  # of a matrix, for the size of its update
_REPORT_SECONDS = 1 / 30
_FAR_WORSE = 1.5  # times the first loss
_CLEAR_RISE = 0.01  # of an exact loss, which a steady descent never raises at all


def _early_checks(first_regular: int) -> set[int]:
    """At half of it, a quarter, and so on: a short list may be learned by heart long before it."""
    steps, step = set(), first_regular // 2
    while step >= _EARLIEST_CHECK:
        steps.add(step)
        step //= 2
    return steps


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
        self._seconds = array("d")
        self._checks: list[tuple[int, float]] = []
        self._updates: dict[str, list[tuple[int, float]]] = {}
        self._frames, self._frame_stride = [Frame(0, learner.snapshot())], 1
        self._best, self._best_loss = self._frames[0], math.inf
        self._newest_loss = math.nan  # of a full batch, on the newest weights that were measured
        self._first = self._last = self._checked = self._taken_over = 0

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

    def take_over(self, earlier: RunState) -> None:
        """Stand where an earlier run kept its weights. What it did after that is dropped."""
        kept = earlier.kept
        history = earlier.history.until(kept.step)
        self._learner.load(kept.network)
        self._nll.extend(history.nll)
        self._loss.extend(history.loss)
        self._rates.extend(history.rates)
        self._seconds.extend(history.seconds)
        self._checks = [(int(step), nll) for step, nll in history.validation.tolist()]
        for name, checks in history.updates.items():
            self._updates[name] = [(int(step), ratio) for step, ratio in checks.tolist()]
        self._frames = [frame for frame in earlier.frames if frame.step <= kept.step]
        self._best = kept
        self._checked = self._taken_over = kept.step
        if self._checks and not self._learner.full_batch:
            self._best_loss = self._checks[-1][1]
        self.plan(0)

    def run(self, at_most: int | None = None) -> Task[None]:
        """Work through the plan. Its progress carries a RunState."""
        with one_thread():
            yield from self._run(at_most)

    def _run(self, at_most: int | None) -> Task[None]:
        end = self._last if at_most is None else min(self._last, self.step + at_most)
        check_every = max(1, self.steps_planned // _CHECKS_PER_RUN)
        extra_checks = {end}
        if self._learner.checks_early:
            extra_checks |= _early_checks(check_every)
        report, reported = Progress("Training"), -math.inf
        while self.step < end and not (self.halt or self.broken):
            started = time.perf_counter()
            if started - reported > _REPORT_SECONDS:
                done, total = self.step - self._first, self.steps_planned
                report, reported = Progress("Training", done, total, self.state()), started
            yield report
            is_checked = (self.step + 1) % check_every == 0 or self.step + 1 in extra_checks
            self._take_step(measured=is_checked or self.step == self._first)
            if is_checked:
                yield from as_stage(self._check(), report)
            self.seconds += time.perf_counter() - started
            if self.step_seconds:
                time.sleep(max(0.0, started + self.step_seconds - time.perf_counter()))
        yield from as_stage(self._check(), report)
        if self._learner.full_batch and self.step and not self.broken:
            with torch.no_grad():  # no next step will tell what the last update did
                self._judge_newest(self._learner.losses()[1].item())

    def state(self) -> RunState:
        kept = self.kept()
        history = History(
            np.array(self._nll),
            np.array(self._loss),
            np.array(self._rates),
            np.array(self._seconds),
            np.array(self._checks).reshape(-1, 2),
            kept.step,
            {name: np.array(checks).reshape(-1, 2) for name, checks in self._updates.items()},
        )
        frames = sorted({*self._frames, kept}, key=lambda frame: frame.step)
        return RunState(history, tuple(frames), kept, self._warning())

    def kept(self) -> Frame:
        """The weights to use: the best, or the latest of a healthy run with none to judge it."""
        by_validation = self._validation and not self._learner.full_batch
        if not by_validation and not self._warning():
            return self._frames[-1]
        return self._best

    def _take_step(self, *, measured: bool) -> None:
        nll, loss = self._learner.losses()
        value = loss.item()
        if not math.isfinite(value):
            self.broken = True
            return
        if self._learner.full_batch:
            self._judge_newest(value)
        fraction = (self.step + 0.5 - self._first) / self.steps_planned
        rate = self.learning_rate * self._learner.schedule(fraction)
        loss.backward()  # type: ignore[no-untyped-call]
        if measured:
            self._update_and_measure(rate)
        else:
            self._learner.update(rate)
        self._nll.append(nll.item())
        self._loss.append(value)
        self._rates.append(rate)
        self._seconds.append(self.seconds)
        if self._learner.full_batch:
            self._keep_frame()

    def _judge_newest(self, loss: float) -> None:
        self._newest_loss = loss
        if loss < self._best_loss:
            self._best, self._best_loss = self._frames[-1], loss

    def _update_and_measure(self, rate: float) -> None:
        """Note how far the step moves each matrix, against the size of its weights."""
        live = {}
        for name, weight in self._learner.weights.items():
            if weight.dim() > 1:
                stride = (weight.numel() // _MOST_WEIGHTS_MEASURED) | 1  # odd, to vary the column
                live[name] = weight.data.numpy().reshape(-1)[::stride]
        before = {name: values.astype(np.float64) for name, values in live.items()}
        self._learner.update(rate)
        for name, old in before.items():
            size, moved = float(np.linalg.norm(old)), float(np.linalg.norm(live[name] - old))
            if size and math.isfinite(moved):
                self._updates.setdefault(name, []).append((self.step + 1, moved / size))

    def _check(self) -> Task[None]:
        if self._checked == self.step:
            return
        self._checked = self.step
        if not self._learner.full_batch:
            self._keep_frame()
        if self._validation and not self.broken:
            nll = yield from mean_nll(self._frames[-1].network, self._validation)
            self._checks.append((self.step, nll))
            is_best = nll < min(self._best_loss, _FAR_WORSE * self._loss[0])
            if is_best and not self._learner.full_batch:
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
        if not (trouble := self._trouble()):
            return ""
        return (
            f"{trouble}, because the learning rate is too high. Lower it. "
            f"The best weights, from step {self._best.step:,}, are kept."
        )

    def _trouble(self) -> str:
        if self.broken:
            return f"Training stopped after step {self.step:,}: the weights overflowed"
        recent = self._loss[max(self._taken_over, self.step - 12) :]
        if not recent:
            return ""
        if self._learner.full_batch:
            rises = sum(later > earlier + 1e-3 for earlier, later in pairwise(recent))
            if rises >= 3:
                return f"The loss swings between {min(recent):.3g} and {max(recent):.3g}"
            if self._newest_loss > self._best_loss + _CLEAR_RISE:
                return f"The loss has risen from {self._best_loss:.3g} to {self._newest_loss:.3g}"
        elif fmean(recent) > _FAR_WORSE * self._loss[0]:
            return f"The loss has risen to {fmean(recent):.3g}"
        elif self._checks and not self._best.step:  # every check was far worse than the start
            return f"The validation loss has risen to {self._checks[-1][1]:.3g}"
        return ""
