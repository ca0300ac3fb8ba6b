"""The loss of the run in view, over other runs and the levels to measure it by."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from bigram_gui.core.arrays import Floats
from bigram_gui.core.history import History
from bigram_gui.ui.charts.canvas import DASHED, DOT, Curve, Marker
from bigram_gui.ui.charts.plots import Plot, Range, run_ink
from bigram_gui.ui.widgets.controls import Text, described, silently
from bigram_gui.ui.widgets.layout import holding, row

_HEADROOM = 1.5  # times the loss at the start. A run that diverges leaves by the top
_UNEVEN = 8  # times. Runs whose lengths differ by more get a log axis, or the short are a stroke
_WINDOWS = (1, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)  # steps in a mean
_PATTERNS = ((), (6, 2), (8, 2, 1, 2))  # of earlier runs, so that colour is not all


@dataclass(frozen=True, eq=False)
class PlottedRun:
    """One run's curves, with the name and the colour that its model has everywhere."""

    name: str
    key: str  # by which the user has hidden it
    history: History
    full_batch: bool
    colour: int = 0


@dataclass(frozen=True, eq=False)
class Losses:
    """All that the loss plot shows."""

    own: PlottedRun | None
    earlier: list[PlottedRun]
    end: int  # the step at which the axis ends
    guessing: float
    best_possible: float | None
    scrubbed: int | None  # the step in view, if the run is at rest


class LossPlot(Plot):
    """The loss against the steps, for the run in view and for earlier ones."""

    def __init__(self) -> None:
        super().__init__(
            "Loss",
            "The loss at each step of training. Lower is better.",
            "step",
            "NLL (nats)",
            lines=11,
        )
        self._losses: Losses | None = None
        self.chosen_window = 0  # until the user chooses, each run has one to suit it
        self.scale_was_chosen = False
        self.smoothing = QSlider(Qt.Orientation.Horizontal)
        self.smoothing.setMaximum(len(_WINDOWS) - 1)
        self.smoothing.setPageStep(2)
        tip = "Draw the mean of nearby steps. At the far left, each step is drawn as it was."
        described(self.smoothing, "Smoothing", tip).setMaximumWidth(110)
        self.smoothing.valueChanged.connect(self._smooth)
        label = Text("Smoothing", muted=True, wrap=False, scale=0.85, tip=tip)
        self._smoother = holding(row(label, self.smoothing, gap=6))
        self._smoother.hide()
        self.tool_row.insertWidget(2, self._smoother)
        self.tools = [*self.tools, self._smoother]
        self.by_seconds = self.add_switch("Against seconds", "s")
        self.by_seconds.toggled.connect(self._redo)
        self.log_x.triggered.connect(self._keep_scale)
        self.log_x.triggered.connect(self._redo)

    def show_losses(self, losses: Losses) -> None:
        self._losses, own = losses, losses.own
        runs = [*losses.earlier, *filter(None, [own])]
        ends = [self._place(run, len(run.history)) for run in runs]
        if not self.by_seconds.isChecked() and (own or not runs):
            ends[-1:] = [max(1, losses.end)]
        if not self.scale_was_chosen and self.unzoom.isHidden():
            self.log_x.setChecked(max(ends, default=0) > _UNEVEN * min(ends, default=0))
        curves = [Curve("guessing, log V", (), [losses.guessing], "grey", pattern=DASHED)]
        if losses.best_possible is not None:
            curves.append(
                Curve("best possible", (), [losses.best_possible], "green", pattern=DASHED)
            )
        windows = [self._window_for(run, losses.end if run is own else 0) for run in runs]
        for run, window in zip(runs, windows, strict=True):
            curves += self._own(run, window) if run is own else self._earlier(run, window)
        for run in reversed(runs):  # the legend explains the first of these, for them all
            if run is own or run.key not in self.hidden:
                curves += self._validation(run, 1 if run is own else 0.75)
        widest = max(windows, default=1)
        with silently(self.smoothing):
            self.smoothing.setValue(bisect_left(_WINDOWS, self.chosen_window or widest))
        self._smoother.setVisible(bool(runs))
        x_name = "seconds" if self.by_seconds.isChecked() else "step"
        self.names = x_name + (f" (smoothed over {widest:,} steps)" * (widest > 1)), "NLL (nats)"
        start = min((self._place(run, 1) for run in runs), default=1) * self.log_x.isChecked()
        x_range = start, max(ends, default=1)
        self.show_curves(curves, x_range, self._y_range(curves, losses), self._marks(losses))

    def toggle(self, key: str) -> None:
        super().toggle(key)
        self._redo()  # which fits the range to what is left

    def _redo(self) -> None:
        if self._losses:
            self.show_losses(self._losses)

    def _smooth(self, place: int) -> None:
        self.chosen_window = _WINDOWS[place]
        self._redo()
        self.fit_heights()

    def _keep_scale(self) -> None:
        self.scale_was_chosen = True

    def _window_for(self, run: PlottedRun, end: int) -> int:
        """One batch alone is noisy, so by default a mean spans up to a hundredth of the axis."""
        steps = len(run.history)
        usual = 1 if run.full_batch else max(steps, end) // 100
        most = min(self.chosen_window or usual, steps // 4)
        return max(window for window in _WINDOWS if window <= max(1, most))

    def _place(self, run: PlottedRun, step: int) -> float:
        return float(self._places(run, np.array([step]))[0])

    def _places(self, run: PlottedRun, steps: Floats) -> Floats:
        if not self.by_seconds.isChecked():
            return steps
        seconds = run.history.seconds
        return np.where(steps > 0, seconds[np.clip(steps.astype(int) - 1, 0, len(seconds) - 1)], 0)

    def _training(
        self, name: str, run: PlottedRun, window: int, ink: str, penalty: bool = False
    ) -> Curve:
        history = run.history
        x = history.seconds if self.by_seconds.isChecked() else np.arange(1.0, len(history) + 1)
        losses = history.loss if penalty else history.nll
        if window == 1:
            return Curve(name, x, losses, ink)
        return Curve(name, x, _smoothed(history, penalty, window), ink, unsmoothed=losses)

    def _validation(self, run: PlottedRun, opacity: float) -> list[Curve]:
        steps, checks = run.history.validation.T
        x, dots = self._places(run, steps), DOT * opacity**2 * (len(steps) < 100)
        curve = Curve("validation", x, checks, run_ink(run.colour), opacity, (1, 2), dots=dots)
        return [curve] if len(steps) else []

    def _own(self, run: PlottedRun, window: int) -> list[Curve]:
        curves = [
            replace(self._training(run.name, run, window, run_ink(run.colour)), group=run.key)
        ]
        if run.full_batch:
            curves.insert(0, self._training("with the penalty", run, window, "grey", penalty=True))
        return curves

    def _earlier(self, run: PlottedRun, window: int) -> list[Curve]:
        curve = self._training(run.name, run, window, run_ink(run.colour))
        pattern = _PATTERNS[run.colour % len(_PATTERNS)]
        return [replace(curve, opacity=0.75, pattern=pattern, group=run.key)]

    def _y_range(self, curves: list[Curve], losses: Losses) -> Range:
        """A run that starts far too high is seen whole only while it is alone."""
        shown, guess = [each for each in curves if each.key not in self.hidden], losses.guessing
        low = min([0.9 * guess, *(np.min(curve.y) for curve in shown)])
        own = [curve.y for curve in shown if len(curve.x) and curve.opacity == 1]
        starts = [curve.y[0] for curve in shown if curve.y[0] < _HEADROOM * guess]
        high = max([guess, *starts])
        if own:
            alone = all(curve.opacity == 1 for curve in shown)
            start = min(own[0][0], 10 * guess) if alone else min(np.min(own[0]), 10 * guess)
            high = max(high, min(max(map(np.max, own)), _HEADROOM * max(guess, start)))
        return float(low), float(high)

    def _marks(self, losses: Losses) -> list[Marker]:
        if not (run := losses.own):
            return []
        marks, kept = [], run.history.kept_step
        if losses.scrubbed not in (None, kept, len(run.history)):
            marks.append(Marker("", self._place(run, losses.scrubbed or 0), "blue"))
        if losses.scrubbed is not None or run.history.overfitting():
            marks.append(Marker(f"kept: step {kept:,}", self._place(run, kept), "green"))
        return marks


@lru_cache(maxsize=16)  # a live run redraws the others many times a second
def _smoothed(history: History, penalty: bool, window: int) -> Floats:
    """The mean around each step. It spans fewer near the start, where the loss falls fast."""
    sums = np.concatenate([[0], np.cumsum(history.loss if penalty else history.nll)])
    steps = np.arange(len(history))
    reach = np.minimum(steps // 4, window // 2)
    first, last = steps - reach, np.minimum(steps + reach + 1, len(steps))
    means: Floats = (sums[last] - sums[first]) / (last - first)
    return means
