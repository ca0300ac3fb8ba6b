"""The curves of a training run, and its plan."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bigram_gui.core.arrays import Floats

_CLEAR_RISE = 0.03  # nats: more than a validation loss wanders by chance


class Segment(NamedTuple):
    """A stretch of a run. A new one starts when the run is extended, or its rate is changed."""

    start: int
    first: int  # the steps that the rate's schedule spans
    last: int
    rate: float


@dataclass(frozen=True, eq=False)
class History:
    """The curves of a training run, step by step.

    Entry i of the first four belongs to step i + 1. Its losses come before its update.
    """

    nll: Floats
    loss: Floats  # with the penalty
    rates: Floats
    seconds: Floats  # of work, from the start of the run to the end of the step
    validation: Floats  # [checks, 2]: steps done, and NLL
    kept_step: int  # the model's weights are those after so many steps
    segments: tuple[Segment, ...]
    # For each matrix, [checks, 2]: a step, and the size of its update over that of the weights.
    updates: dict[str, Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.nll)

    @property
    def steps_planned(self) -> int:
        return self.segments[-1].last

    @property
    def last_rate(self) -> float:
        """The learning rate that the run had last, and goes on with."""
        return self.segments[-1].rate

    @property
    def kept_loss(self) -> float:
        """The loss of the kept weights. After the last step: the last that the loop measured."""
        return float(self.loss[min(self.kept_step, len(self) - 1)])

    def until(self, step: int) -> "History":
        """As if the run had ended there, and kept those weights."""
        return History(
            self.nll[:step],
            self.loss[:step],
            self.rates[:step],
            self.seconds[:step],
            _checks_until(self.validation, step),
            step,
            (self.segments[0], *(segment for segment in self.segments[1:] if segment.start < step)),
            {name: _checks_until(checks, step) for name, checks in self.updates.items()},
        )

    def leads_to(self, other: "History") -> bool:
        """Whether the other took the very same course, and perhaps went further."""
        return np.array_equal(self.loss, other.loss[: len(self)])

    def recent_nll(self, step: int) -> float:
        """The mean over the batches just before a step, since one alone is noisy."""
        batches = min(max(step // 10, 1), 100)
        return float(self.nll[max(0, step - batches) : max(1, step)].mean())

    def validation_at(self, step: int) -> float | None:
        """At the last check up to a step."""
        checks = _checks_until(self.validation, step)
        return float(checks[-1, 1]) if len(checks) else None

    def overfitting(self) -> str:
        """If the validation loss has turned upward while training still gains: that, in words."""
        if len(self.validation) < 3:
            return ""
        steps, losses = self.validation.T
        best = int(losses.argmin())
        turn = int(steps[best])
        has_risen = losses[-2:].min() > losses[best] + _CLEAR_RISE
        still_gains = self.recent_nll(len(self)) < self.recent_nll(turn)
        if not (has_risen and still_gains):
            return ""
        return (
            f"Overfitting: after step {turn:,} the validation NLL rose from {losses[best]:.2f} to "
            f"{losses[-1]:.2f} while the training NLL fell, so the network is memorising its "
            f"words. The weights from step {self.kept_step:,} are kept."
        )


def _checks_until(checks: Floats, step: int) -> Floats:
    return checks[checks[:, 0] <= step]
