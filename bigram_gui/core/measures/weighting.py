"""How much each word of a list counts. The choice can change without reading the list again."""

from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.text.dataset import Dataset, WordList

SCHEMES = {
    "token": "by frequency",
    "type": "each distinct word once",
    "log1p": "by log(1 + count)",
    "log": "by log(count)",
}
_HARMLESS_SCALES = (0.5, 2.0)


@dataclass(frozen=True)
class Weighting:
    scheme: str = "token"
    rescale: bool = False  # so that the mean weight of a distinct word is 1

    def __post_init__(self) -> None:
        if self.scheme not in SCHEMES:
            raise BigramError(f"The weighting must be one of {', '.join(SCHEMES)}.")

    def describe(self) -> str:
        if self.rescale:
            return f"{SCHEMES[self.scheme]}, rescaled to a mean of 1"
        return SCHEMES[self.scheme]


def weighed(listed: WordList, weighting: Weighting) -> WordList:
    """The list with `weights` worked out from its `counts`, or with none, from its repeats."""
    weights = _weights(listed, weighting.scheme)
    if weighting.rescale:
        weights = np.ones(len(listed.words)) if weights is None else weights
        if weights.any():
            weights = weights * (len(set(listed.words)) / weights.sum())
    return replace(listed, weights=weights)


def _weights(listed: WordList, scheme: str) -> Floats | None:
    if scheme == "token":
        return listed.counts
    if scheme == "type":
        once = np.minimum(_repeats(listed), 1.0)
        return None if once.all() else once
    counts = _repeats(listed) if listed.counts is None else listed.counts
    if scheme == "log1p":
        return np.log1p(counts)
    if (fractions := np.flatnonzero((counts > 0) & (counts < 1))).size:
        row = int(fractions[0])
        raise BigramError(
            f"{quoted(listed.words[row])} ({listed.place(row + 1)}) has the count {counts[row]:g}, "
            "whose logarithm is negative. Use log(1 + count)."
        )
    if counts.max(initial=0) <= 1:
        raise BigramError(
            "No word occurs more than once, and log(1) is 0, so nothing would count. "
            "Read the list with a column of frequencies, or use log(1 + count)."
        )
    return np.log(np.maximum(counts, 1))


def _repeats(listed: WordList) -> Floats:
    """[lines]: on a word's first line, how many lines hold it; on its later lines, 0."""
    first_line: dict[str, int] = {}
    lines = [first_line.setdefault(word, line) for line, word in enumerate(listed.words)]
    firsts: Ints = np.array(lines, dtype=np.int64)
    return np.bincount(firsts, minlength=len(firsts)).astype(np.float64)


def weightless(dataset: Dataset) -> int:
    """How many distinct words count for nothing, as one seen once does under log(count)."""
    return int(np.count_nonzero(dataset.whole.weights == 0))


def unseen_words(dataset: Dataset) -> str:
    """Why a model that was fitted on it did not learn from every word; "" if it did."""
    reasons = []
    if dataset.holdout_seed is not None:
        held_out = sum(len(part) for part in (dataset.validation, dataset.test) if part)
        reasons.append(f"{held_out:,} held out")
    if ignored := weightless(dataset):
        reasons.append(f"{ignored:,} of weight 0")
    if not reasons:
        return ""
    seen = counted(int(np.count_nonzero(dataset.train.weights)), "word")
    return f"The model saw {seen}, and not the {' or the '.join(reasons)}."


def scale_warning(dataset: Dataset) -> str:
    """What to tell the user of a smoothed model, if the weights are far from 1; else ""."""
    mean = float(dataset.whole.weights.mean())
    low, high = _HARMLESS_SCALES
    if dataset.listed.weights is None or low <= mean <= high:
        return ""
    shown = f"{mean:,.0f}" if mean >= 100 else f"{mean:.3g}"
    effect = "weaker" if mean > 1 else "stronger"
    return (
        f"A word weighs {shown} on average. Smoothing takes weights for counts, so it is {effect} "
        "than with weights near 1, and scores change."
    )
