"""How a table's values become colours and cell labels."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Bools, Floats
from bigram_gui.core.views.slices import TableSlice
from bigram_gui.ui.widgets import formats
from bigram_gui.ui.widgets.theme import is_dark


def _per_cent(share: float) -> str:
    value = abs(100 * share)
    digits = 0 if value >= 9.95 or not value else 1 if value >= 0.095 else 2
    text = f"{value:.{digits}f}".removeprefix("0" if digits == 2 else "")
    return f"−{text}" if share < 0 and float(text) else text


def _decimal(value: float) -> str:
    if np.isinf(value):
        return "∞"
    return f"{value:.{1 if abs(value) < 100 else 0}f}".replace("-", "−")


@dataclass(frozen=True)
class ViewStyle:
    """How one view of a table is named, coloured and written in its cells."""

    name: str
    unit: str
    tip: str
    text: Callable[[float], str]
    signed: bool = False
    can_be_log: bool = False


LOOKS = {
    "counts": ViewStyle(
        "Counts",
        "times seen",
        "How often the column's token follows the row's.",
        formats.compact,
        can_be_log=True,
    ),
    "probabilities": ViewStyle(
        "Probabilities",
        "%",
        "The chance that the column's token comes next. Each row adds up to 100 %.",
        _per_cent,
        can_be_log=True,
    ),
    "surprise": ViewStyle(
        "Surprise", "−log p", "−log p: what each occurrence of the pair adds to the loss.", _decimal
    ),
    "weights": ViewStyle(
        "Network's W",
        "logits",
        "The network's raw output, its logits. They act as log-counts.",
        _decimal,
        signed=True,
    ),
    "exp-weights": ViewStyle(
        "exp(W) as counts",
        "times expected",
        "exp(W), with each row scaled to the row's real total.",
        formats.compact,
        can_be_log=True,
    ),
    "difference": ViewStyle(
        "Network − counts",
        "percentage points",
        "The network's probability minus the count model's.",
        _per_cent,
        signed=True,
    ),
}


# By (signed, dark theme). Each starts at the background and changes steadily in lightness, so it
# reads the same with any kind of colour blindness.
_RAMPS = {
    (False, False): ("#fbfcf3", "#e3f1d0", "#a5dac4", "#55b1c6", "#2a72b5", "#182a72"),
    (False, True): ("#2b2e3d", "#303a68", "#2c5d8f", "#2a928f", "#7cc866", "#f6ec6b"),
    (True, False): ("#17498f", "#7fb0e3", "#f7f7f5", "#f3ad68", "#9c3d00"),
    (True, True): ("#a8cfff", "#3f74b8", "#2c2f38", "#b56a25", "#ffcb8f"),
}


@cache
def _ramp(signed: bool, dark: bool) -> NDArray[np.uint8]:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in _RAMPS[signed, dark]])
    levels = np.linspace(0, len(stops) - 1, 256)
    channels = [np.interp(levels, np.arange(len(stops)), channel) for channel in stops.T]
    return np.rint(np.column_stack(channels)).astype(np.uint8)


class Shading:
    """The colour of each cell of a table, and the scale that they share."""

    def __init__(
        self, values: Floats, look: ViewStyle, log: bool, limits: tuple[float, float] | None = None
    ) -> None:
        self.look, self.log = look, log and look.can_be_log
        self.blank: Bools = ~np.isfinite(values) | ((values <= 0) & look.can_be_log)
        shown = values[~self.blank] if not self.blank.all() else np.ones(1)
        low, high = float(shown.min()), float(shown.max())
        if look.signed:
            high = max(-low, high, 1e-12)
            low = -high
        elif self.log:  # at least a decade, so that a nearly flat table looks flat
            high = max(high, math.sqrt(10 * low * high))  # and lies mid-scale, not at its darkest
            if look.text is _per_cent:
                high = min(high, 1.0)
            low = min(max(low, high * 1e-6), high / 10)
        else:
            low, high = 0.0, high or 1.0
        self.low, self.high = limits or (low, high)
        levels = self.position(np.where(self.blank, self.low, values))
        self._levels = np.rint(255 * levels).astype(np.intp)

    @property
    def ramp(self) -> NDArray[np.uint8]:
        """[256, 3]"""
        return _ramp(self.look.signed, is_dark())

    @property
    def colours(self) -> NDArray[np.uint8]:
        return self.ramp[self._levels]

    @property
    def light(self) -> Bools:
        return np.asarray(self.colours @ np.array([0.299, 0.587, 0.114]) > 130)

    def position(self, values: Floats) -> Floats:
        """0 to 1 along the colour bar."""
        scale = np.log if self.log else np.asarray
        low, high = scale(self.low), scale(self.high)
        return np.asarray((scale(np.clip(values, self.low, self.high)) - low) / (high - low))

    def ticks(self) -> list[float]:
        if self.log:
            low, high = np.log10([self.low, self.high])
            factors = (1, 2, 5) if high - low < 2.5 else (1,)
            ticks = (f * 10.0**power for power in np.arange(low // 1, high + 1) for f in factors)
            return [tick for tick in ticks if self.low <= tick <= self.high]
        return round_ticks(self.low, self.high)

    def tick_text(self, value: float) -> str:
        if self.look.text is _per_cent:
            return f"{100 * value:.3g}".replace("-", "−")
        return formats.compact(value) if value >= 1000 else f"{value:.3g}".replace("-", "−")


def overview_shading(table: TableSlice) -> Shading:
    """For small pictures of probabilities. The scale is fixed, so that they can be compared."""
    return Shading(table.values, LOOKS["probabilities"], log=True, limits=(0.004, 0.5))


def round_ticks(low: float, high: float, most: int = 6) -> list[float]:
    rough = (high - low) / most
    decade = 10 ** np.floor(np.log10(rough))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough)
    return [float(i * step) for i in range(int(np.ceil(low / step)), int(high // step) + 1)]
