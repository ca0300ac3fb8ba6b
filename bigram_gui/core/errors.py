"""The one error that is a user's to mend."""

import math
from numbers import Real


class BigramError(Exception):
    """Bad input or a request that cannot be met. The message says what to do."""


def require_range(
    name: str, value: float | None, low: float, high: float, *, whole: bool = False
) -> None:
    """Refuse a setting outside low..high. None stands for "choose for me" and passes."""
    if value is None:
        return
    if not (isinstance(value, int if whole else Real) and low <= value <= high):
        kind = "a whole number" if whole else "a number"
        raise BigramError(f"{name} must be {kind} from {low:,} to {high:,}, not {value!r}.")


def require_seed(seed: int | None) -> None:
    """Refuse a seed that PyTorch would not take."""
    require_range("The seed", seed, -(2**63), 2**64 - 1, whole=True)


def quoted(text: str, longest: int = 40) -> str:
    """A user's text, short enough to stand in a message."""
    return f"“{text if len(text) <= longest else text[:longest] + '…'}”"


def listed(items: list[str], most: float = math.inf) -> str:
    """Some items as they stand in a sentence: "a, b and c"."""
    if len(items) > most:
        items = [*items[: int(most)], f"{len(items) - int(most):,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    """A number with its noun, such as "1 word" or "2,000 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def require(condition: bool, problem: str) -> None:
    """Raise ValueError unless a condition holds. In saved work, that is reported as damage."""
    if not condition:
        raise ValueError(problem)
