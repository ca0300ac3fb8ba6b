"""The loss of the run in view, over its earlier runs and the levels to measure it by."""

from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.history import History
from bigram_gui.ui.charts.plots import Curve, Mark, Plot, Range, by_step

_HEADROOM = 1.5  # times the loss at the start. A run that diverges leaves by the top
_EARLIER_LOOKS = (
    ("grey", ()),
    ("green", (1, 2)),
    ("red", (8, 2, 1, 2)),
    ("blue", (3, 2)),
    ("orange", (10, 3)),
    ("grey", (1, 2)),
)


@dataclass(frozen=True, eq=False)
class Losses:
    history: History | None
    earlier: list[tuple[str, History]]  # by their names in the legend
    full_batch: bool
    end: int  # the step at which the plan is done
    guessing: float
    best_possible: float | None
    scrubbed: int | None  # the step in view, if the run is at rest


class LossPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Loss", "Lower is better.", "step", "NLL (nats)")

    def show_losses(self, losses: Losses) -> None:
        history = losses.history
        end = max(1, losses.end, *(len(earlier) for _, earlier in losses.earlier))
        least = 1 if losses.full_batch else max(1, end // 100)  # one batch alone is noisy
        earlier = [
            Curve(name, *_from_the_start(past.nll, least), ink, 0.7, pattern=pattern)
            for (name, past), (ink, pattern) in zip(losses.earlier, _EARLIER_LOOKS, strict=False)
        ]
        levels = [_level("guessing, log V", losses.guessing, end, "grey")]
        if losses.best_possible is not None:
            levels.append(_level("best possible", losses.best_possible, end, "green"))
        own = _curves(history, losses.full_batch, least) if history else []
        y_range = _y_range(own, earlier, levels, losses.guessing)
        self.show_curves([*earlier, *levels, *own], (0, end), y_range, marks=_marks(losses))


def _level(name: str, nll: float, end: int, ink: str) -> Curve:
    return Curve(name, (0, end), (nll, nll), ink, dashed=True)


def _from_the_start(nll: Floats, least: int) -> tuple[Floats, Floats]:
    """The first loss stands alone, since the first mean may lie far from it."""
    steps, means = by_step(nll, least)
    if steps[0] == 0:
        return steps, means
    return np.insert(steps, 0, 0), np.insert(means, 0, nll[0])


def _curves(history: History, full_batch: bool, least: int) -> list[Curve]:
    steps, checks = history.validation.T
    if full_batch:
        curves = [
            Curve("with the penalty", *by_step(history.loss), "red"),
            Curve("training", *by_step(history.nll), "blue"),
            Curve("validation", steps, checks, "orange"),
        ]
    else:
        curves = [
            Curve("training", *_from_the_start(history.nll, least), "blue"),
            Curve("validation", steps, checks, "orange", dots=True),
        ]
    return [curve for curve in curves if len(curve.x)]


def _y_range(own: list[Curve], earlier: list[Curve], levels: list[Curve], guess: float) -> Range:
    low = min(0.9 * guess, *(np.min(curve.y) for curve in (*own, *earlier, *levels)))
    starts = [curve.y[0] for curve in earlier if curve.y[0] < _HEADROOM * guess]
    high = max([guess, *starts])
    if own:
        start = min(own[0].y[0], 10 * guess)
        highest = max(np.max(curve.y) for curve in own)
        high = max(high, min(highest, _HEADROOM * max(guess, start)))
    return float(low), float(high)


def _marks(losses: Losses) -> list[Mark]:
    if not (history := losses.history):
        return []
    marks = []
    if losses.scrubbed not in (None, history.kept_step, len(history)):
        marks.append(Mark("", losses.scrubbed or 0, "blue"))
    is_at_rest = losses.scrubbed is not None
    if is_at_rest or history.overfitting():
        marks.append(Mark(f"kept: step {history.kept_step:,}", history.kept_step, "green"))
    return marks
