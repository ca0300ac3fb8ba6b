"""Numbers as they stand in explanations."""


def number(value: float) -> str:
    """A count, which weights can make fractional."""
    if abs(value) >= 1e15 or 0 < abs(value) < 0.01:
        return f"{value:.3g}"
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def percent(share: float) -> str:
    return f"{100 * share:.3g}\u00a0%"
