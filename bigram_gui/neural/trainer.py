"""The one training loop. Halting it, or saving and resuming it, does not change where it ends."""

import math
import time
from array import array
from itertools import pairwise
from statistics import fmean

import numpy as np
import torch

from bigram_gui.core.history import History, Leg
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.neural.adapter import one_thread
from bigram_gui.neural.learner import Learner
from bigram_gui.neural.run_state import Checkpoint, Frame, RunState

_CHECKS_PER_PLAN = 25
_EARLIEST_CHECK = 100  # a long run on a short list is at its best near its start
_MOST_VALIDATION_WORDS = 4000  # enough to rank the checks, and quick beside the training
_MOST_FRAMES, _MOST_FRAME_WEIGHTS = 512, 25_000_000
_MOST_WEIGHTS_MEASURED = 4096  # of a matrix, for the size of its update
_LARGEST_WEIGHT = 1e6  # beyond this it is no model any more
_REPORT_SECONDS = 1 / 30
_WORK_TO_REPORTING = 30  # a report copies the weights, so a large network makes fewer
_FAR_WORSE = 1.5  # times the first loss: more than a batch's noise explains
_CLEAR_RISE = 0.01  # of an exact loss, which a steady descent never raises at all


def _checked_steps(first: int, last: int) -> set[int]:
    """At even intervals, and before the first of those: a short list is soon learned by heart."""
    interval = max(1, (last - first) // _CHECKS_PER_PLAN)
    steps, early = {*range(first + interval, last, interval), last}, interval // 2
    while early >= _EARLIEST_CHECK:
        steps.add(first + early)
        early //= 2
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
        self._nll, self._loss, self._rates, self._seconds = (array("d") for _ in range(4))
        self._legs: list[Leg] = []
        self._checks: list[tuple[int, float]] = []
        self._updates: dict[str, list[tuple[int, float]]] = {}
        self._latest = self._best = Frame(0, learner.snapshot())
        self._frames, self._frame_stride = [self._latest], 1
        self._best_loss = math.inf
        self._newest_loss = math.nan  # of a full batch, on the newest weights that were measured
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
        self._note_leg()

    def stop(self) -> None:
        self.halt = True

    def resume(self, earlier: RunState) -> None:
        """Stand exactly where an earlier run stood, with its plan."""
        assert earlier.checkpoint
        self._stand_at(earlier.checkpoint, earlier.history, earlier.frames)

    def go_back(self, earlier: RunState) -> None:
        """Stand where an earlier run kept its weights. What it did after that is dropped."""
        kept, history = earlier.kept, earlier.history.until(earlier.kept.step)
        best_loss = None if self._learner.full_batch else history.validation_at(kept.step)
        checkpoint = Checkpoint(kept, {}, kept, math.inf if best_loss is None else best_loss)
        self._stand_at(checkpoint, history, earlier.frames)

    def _stand_at(self, point: Checkpoint, history: History, frames: tuple[Frame, ...]) -> None:
        self._learner.load(point.latest.network, point.memory)
        self._nll.extend(history.nll)
        self._loss.extend(history.loss)
        self._rates.extend(history.rates)
        self._seconds.extend(history.seconds)
        self.seconds = self._seconds[-1] if history else 0.0
        self._checks = [(int(step), nll) for step, nll in history.validation.tolist()]
        for name, checks in history.updates.items():
            self._updates[name] = [(int(step), ratio) for step, ratio in checks.tolist()]
        self._frames = [frame for frame in frames if frame.step <= self.step]
        self._latest, self._best, self._best_loss = point.latest, point.best, point.best_loss
        self._legs = list(history.legs)
        self._first, self._last = self._legs[-1].first, self._legs[-1].last

    def run(self, at_most: int | None = None) -> Task[None]:
        """Work through the plan. Its progress carries a RunState."""
        with one_thread():
            yield from self._run(at_most)

    def _run(self, at_most: int | None) -> Task[None]:
        end = self._last if at_most is None else min(self._last, self.step + at_most)
        checked = _checked_steps(self._first, self._last)
        report, next_report = Progress("Training"), -math.inf
        while self.step < end and not self.broken:
            started = time.perf_counter()
            if started > next_report:
                done, total = self.step - self._first, self.steps_planned
                report = Progress("Training", done, total, self.state(), self.stop)
                cost = time.perf_counter() - started
                next_report = started + max(_REPORT_SECONDS, _WORK_TO_REPORTING * cost)
            yield report
            if self.halt or self.broken:
                break
            is_checked = self.step + 1 in checked
            self._take_step(measured=is_checked or self.step == self._first)
            if is_checked and not self.broken:
                yield from as_stage(self._check(), report)
            self.seconds += time.perf_counter() - started
            if len(self._seconds) < self.step:
                self._seconds.append(self.seconds)
            if self.step_seconds:
                time.sleep(max(0.0, started + self.step_seconds - time.perf_counter()))
        if self._learner.full_batch and self.step and not self.broken:
            with torch.no_grad():  # no next step will tell what the last update did
                self._judge_newest(self._learner.losses(self.step)[1].item())

    def state(self) -> RunState:
        self._take_snapshot()
        warning = self._warning()
        kept = self._best if warning or self._is_past_its_best() else self._latest
        history = History(
            np.array(self._nll),
            np.array(self._loss),
            np.array(self._rates),
            np.array(self._seconds),
            np.array(self._checks).reshape(-1, 2),
            kept.step,
            tuple(self._legs),
            {name: np.array(checks).reshape(-1, 2) for name, checks in self._updates.items()},
        )
        by_step = {frame.step: frame for frame in (*self._frames, self._latest, kept)}
        frames = tuple(by_step[step] for step in sorted(by_step))
        checkpoint = None
        if not self.broken:
            memory = self._learner.memory()
            checkpoint = Checkpoint(self._latest, memory, self._best, self._best_loss)
        return RunState(history, frames, kept, warning, checkpoint)

    def _is_past_its_best(self) -> bool:
        """While each check beats the one before, the latest weights should be better still."""
        if self._learner.full_batch or not self._checks:
            return False
        return self._checks[-1][0] > self._best.step

    def _take_step(self, *, measured: bool) -> None:
        nll, loss = self._learner.losses(self.step)
        value = loss.item()
        if not math.isfinite(value):
            self.broken = True
            return
        if self._learner.full_batch:
            self._judge_newest(value)

        fraction = (self.step + 0.5 - self._first) / self.steps_planned
        rate = self._note_leg().rate * self._learner.schedule(fraction)
        if measured:
            self._update_and_measure(loss, rate)
        else:
            self._learner.update(loss, rate)
        self._nll.append(nll.item())
        self._loss.append(value)
        self._rates.append(rate)
        if self._learner.full_batch:
            self._keep_frame()

    def _note_leg(self) -> Leg:
        leg = Leg(self.step, self._first, self._last, self.learning_rate)
        if self._legs and self._legs[-1].start == self.step:  # no step was taken under that one
            self._legs.pop()
        if not self._legs or self._legs[-1]._replace(start=self.step) != leg:
            self._legs.append(leg)
        return leg

    def _judge_newest(self, loss: float) -> None:
        self._newest_loss = loss
        if loss < self._best_loss:
            self._best, self._best_loss = self._latest, loss

    def _update_and_measure(self, loss: torch.Tensor, rate: float) -> None:
        """Note how far the step moves each matrix, against the size of its weights."""

        def some(weight: torch.Tensor) -> torch.Tensor:
            stride = (weight.numel() // _MOST_WEIGHTS_MEASURED) | 1  # odd, to vary the column
            return weight.data.flatten()[::stride].to(torch.float64, copy=True)

        weights = self._learner.weights
        before = {name: some(weight) for name, weight in weights.items() if weight.dim() > 1}
        self._learner.update(loss, rate)
        for name, old in before.items():
            size, moved = float(old.norm()), float((some(weights[name]) - old).norm())
            if size and math.isfinite(moved):
                self._updates.setdefault(name, []).append((self.step + 1, moved / size))

    def _check(self) -> Task[None]:
        if not self._learner.full_batch:
            self._keep_frame()
        if self._validation and not self.broken:
            nll = yield from mean_nll(self._latest.network, self._validation)
            self._checks.append((self.step, nll))
            is_best = nll < min(self._best_loss, _FAR_WORSE * self._loss[0])
            if is_best and not self._learner.full_batch:
                self._best, self._best_loss = self._latest, nll

    def _take_snapshot(self) -> None:
        if self.broken or self._latest.step == self.step:
            return
        weights = self._learner.weights.values()
        if all(np.abs(weight.data.numpy()).max(initial=0) < _LARGEST_WEIGHT for weight in weights):
            self._latest = Frame(self.step, self._learner.snapshot())
        else:
            self.broken = True

    def _keep_frame(self) -> None:
        self._take_snapshot()
        if self.broken:
            return
        if self._frames[-1].step % self._frame_stride:
            self._frames.pop()
        most = min(_MOST_FRAMES, _MOST_FRAME_WEIGHTS // self._latest.network.parameters)
        if len(self._frames) >= most:
            self._frame_stride *= 2
            self._frames = self._frames[::2]
        self._frames.append(self._latest)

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
        recent = self._loss[max(self._legs[-1].start, self.step - 12) :]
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
