"""Numbers as they stand in explanations."""

import math


def number(value: float) -> str:
    """A count, which weights can make fractional."""
    if abs(value) >= 1e15 or 0 < abs(value) < 0.01:
        return f"{value:.3g}"
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def percent(share: float) -> str:
    """A share as a percentage, to three figures."""
    return f"{100 * share:.3g}\u00a0%"


def time_left(seconds: float) -> str:
    """A remaining time in words. It is rounded up coarsely, so that it does not flicker."""
    if seconds >= 90:
        return f"about {seconds / 60:,.0f} min left"
    unit = 1 if seconds < 10 else 5
    return f"about {unit * (int(seconds // unit) + 1)} s left"


def loss(value: float | None, digits: int = 4) -> str:
    """A loss or another figure to so many decimals, or a dash for none."""
    if value is None or math.isnan(value):
        return "–"
    if math.isinf(value):
        return "infinite"
    return f"{value:,.{digits}f}" if abs(value) < 1e7 else f"{value:.3g}"
