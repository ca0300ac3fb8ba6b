"""The one training loop. Halting it, or saving and resuming it, does not change where it ends."""

import math
import time
from array import array
from itertools import pairwise
from statistics import fmean

import numpy as np
import torch

from bigram_gui.core.errors import BigramError
from bigram_gui.core.history import History, Segment
from bigram_gui.core.measures.scoring import mean_nll
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.neural.adapter import one_thread
from bigram_gui.neural.learner import Learner
from bigram_gui.neural.own_code import described, explaining_errors
from bigram_gui.neural.run_state import Checkpoint, Frame, LiveSettings, RunState

_CHECKS_PER_PLAN = 25
_EARLIEST_CHECK = 100  # a long run on a short list is at its best near its start
_MOST_VALIDATION_WORDS = 4000  # enough to rank the checks, and quick beside the training
_MOST_FRAMES, _MOST_FRAME_WEIGHTS = 512, 25_000_000
_MOST_WEIGHTS_MEASURED = 4096  # of a matrix, for the size of its update
_LARGEST_WEIGHT = 1e6  # beyond this it is no model any more
_REPORT_SECONDS = 1 / 30
_PACED_SECONDS, _SLOWEST_STEP = 4.0, 0.1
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
    """The loop around `Learner.step`. It records the curves, validates, and keeps the best."""

    def __init__(self, learner: Learner, validation: Corpus | None, live: LiveSettings) -> None:
        self._live = live
        self._is_stopping = False
        self._overflowed = False  # no step can mend that
        self._learner = learner
        if validation and len(validation) > _MOST_VALIDATION_WORDS:
            stride = -(-len(validation) // _MOST_VALIDATION_WORDS)
            validation = validation.subset(np.arange(0, len(validation), stride))
        self._validation = validation
        self._nll, self._loss, self._rates, self._seconds = (array("d") for _ in range(4))
        self._segments: list[Segment] = []
        self._checks: list[tuple[int, float]] = []
        self._updates: dict[str, list[tuple[int, float]]] = {}
        self._latest = self._best = Frame(0, learner.snapshot())
        self._frames, self._frame_stride = [self._latest], 1
        self._best_loss = math.inf
        self._newest_loss = math.nan  # of a full batch, on the newest weights that were measured
        self._first = self._last = 0  # the steps that the plan spans
        self._working_on = 0  # the step that an error belongs to

    @property
    def step(self) -> int:
        return len(self._loss)

    def plan(self, steps: int) -> None:
        """Set how many steps a new run has. The schedule of the learning rate spans them."""
        self._last = steps
        self._note_segment()

    def resume(self, earlier: RunState) -> None:
        """Stand exactly where an earlier run stood, with its plan."""
        if not earlier.checkpoint:
            earlier = earlier.rewound(full_batch=self._learner.full_batch)
        point, history = earlier.checkpoint, earlier.history
        assert point
        self._learner.load(point.latest.network, point.memory)
        self._nll.extend(history.nll)
        self._loss.extend(history.loss)
        self._rates.extend(history.rates)
        self._seconds.extend(history.seconds)
        self._checks = [(int(step), nll) for step, nll in history.validation.tolist()]
        for name, checks in history.updates.items():
            self._updates[name] = [(int(step), ratio) for step, ratio in checks.tolist()]
        self._frames = list(earlier.frames)
        self._latest, self._best, self._best_loss = point.latest, point.best, point.best_loss
        self._segments = list(history.segments)
        self._first, self._last = self._segments[-1].first, self._segments[-1].last

    def run(self, at_most: int | None = None) -> Task[RunState]:
        """Work through the plan. Its progress carries the RunState so far, and can stop it."""
        try:
            with one_thread(), explaining_errors():
                yield from self._run(at_most)
        except Exception as error:
            if not self._learner.is_own:
                raise
            cause = str(error) if isinstance(error, BigramError) else described(error)
            if not self.step:
                raise BigramError(cause) from error
            return self._state().failed(f"{cause} That was at step {self._working_on:,}.")
        return self._state()

    def _run(self, at_most: int | None) -> Task[None]:
        end = self._last if at_most is None else min(self._last, self.step + at_most)
        checked = _checked_steps(self._first, self._last)
        report, next_report = Progress("Training"), -math.inf
        while self.step < end and not self._overflowed:
            started = time.perf_counter()
            if started > next_report:
                done, total = self.step - self._first, self._last - self._first
                report = Progress("Training", done, total, self._state(), self._stop)
                cost = time.perf_counter() - started
                next_report = started + max(_REPORT_SECONDS, _WORK_TO_REPORTING * cost)
            yield report
            if self._is_stopping or self._overflowed:
                break
            self._working_on, before = self.step + 1, self._seconds[-1] if self.step else 0.0
            is_checked = self._working_on in checked
            self._take_step(measured=is_checked or self.step == self._first)
            if self.step == self._working_on:  # or else its loss was no number
                self._seconds.append(before + time.perf_counter() - started)
            if is_checked and not self._overflowed:
                yield from as_stage(self._check(), report)
                self._seconds[-1] = before + time.perf_counter() - started
            if self._live.paced and self._learner.full_batch:
                pause = min(_PACED_SECONDS / (self._last - self._first), _SLOWEST_STEP)
                time.sleep(max(0.0, started + pause - time.perf_counter()))
        if self._learner.full_batch and self.step and not self._overflowed:
            with torch.no_grad():  # no next step will tell what the last update did
                self._judge_newest(self._learner.losses(self.step)[1].item())

    def _stop(self) -> None:
        self._is_stopping = True

    def _state(self) -> RunState:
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
            tuple(self._segments),
            {name: np.array(checks).reshape(-1, 2) for name, checks in self._updates.items()},
        )
        by_step = {frame.step: frame for frame in (*self._frames, self._latest, kept)}
        frames = tuple(by_step[step] for step in sorted(by_step))
        checkpoint = None
        if not self._overflowed:
            memory = self._learner.memory()
            checkpoint = Checkpoint(self._latest, memory, self._best, self._best_loss)
        return RunState(history, frames, kept, warning, checkpoint)

    def _is_past_its_best(self) -> bool:
        """While each check beats the one before, the latest weights should be better still."""
        if self._learner.full_batch or not self._checks:
            return False
        return self._checks[-1][0] > self._best.step

    def _take_step(self, *, measured: bool) -> None:
        fraction = (self.step + 0.5 - self._first) / (self._last - self._first)
        rate = self._note_segment().rate * self._learner.schedule(fraction)
        before = self._some_weights() if measured else {}
        nll, loss = self._learner.step(self.step, rate)
        if not math.isfinite(loss):
            self._overflowed = True
            return
        self._nll.append(nll)
        self._loss.append(loss)
        self._rates.append(rate)
        if measured:
            self._note_updates(before)
        if self._learner.full_batch:
            self._judge_newest(loss)
            self._keep_frame()

    def _note_segment(self) -> Segment:
        segment = Segment(self.step, self._first, self._last, self._live.learning_rate)
        if self._segments and self._segments[-1].start == self.step:
            self._segments.pop()  # no step was taken in that one
        if not self._segments or self._segments[-1]._replace(start=self.step) != segment:
            self._segments.append(segment)
        return segment

    def _judge_newest(self, loss: float) -> None:
        self._newest_loss = loss
        if loss < self._best_loss:
            self._best, self._best_loss = self._latest, loss

    def _some_weights(self) -> dict[str, torch.Tensor]:
        """A copy of a few thousand from each matrix."""
        some = {}
        for name, weight in self._learner.weights.items():
            if weight.dim() > 1:
                stride = (weight.numel() // _MOST_WEIGHTS_MEASURED) | 1  # odd, to vary the column
                some[name] = weight.data.flatten()[::stride].to(torch.float64, copy=True)
        return some

    def _note_updates(self, before: dict[str, torch.Tensor]) -> None:
        """Note how far the step has moved each matrix, against the size of its weights."""
        for name, now in self._some_weights().items():
            size, moved = float(before[name].norm()), float((now - before[name]).norm())
            if size and math.isfinite(moved):
                self._updates.setdefault(name, []).append((self.step, moved / size))

    def _check(self) -> Task[None]:
        if not self._learner.full_batch:
            self._keep_frame()
        if self._validation and not self._overflowed:
            nll = yield from mean_nll(self._latest.network, self._validation)
            self._checks.append((self.step, nll))
            is_best = nll < min(self._best_loss, _FAR_WORSE * self._loss[0])
            if is_best and not self._learner.full_batch:
                self._best, self._best_loss = self._latest, nll

    def _take_snapshot(self) -> None:
        if self._overflowed or self._latest.step == self.step:
            return
        weights = self._learner.weights.values()
        if all(np.abs(weight.data.numpy()).max(initial=0) < _LARGEST_WEIGHT for weight in weights):
            self._latest = Frame(self.step, self._learner.snapshot())
        else:
            self._overflowed = True

    def _keep_frame(self) -> None:
        self._take_snapshot()
        if self._overflowed:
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
        if self._overflowed:
            return f"Training stopped after step {self.step:,}: the weights overflowed"
        recent = self._loss[max(self._segments[-1].start, self.step - 12) :]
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
