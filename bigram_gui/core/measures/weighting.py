"""How much each word of a list counts. The choice can change without reading the list again."""

from dataclasses import dataclass, replace

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import BigramError, counted
from bigram_gui.core.text.dataset import Dataset, WordList

SCHEMES = {
    "token": "by frequency",
    "type": "each distinct word once",
    "log1p": "by log(1 + count)",
    "log": "by log(count)",
}
_LARGEST_COUNT = 1e15  # as for a count that is read


@dataclass(frozen=True)
class Weighting:
    """The rule that turns a word's frequency into its weight."""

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
        return None if listed.counts is None else as_counts(listed.counts)
    if scheme == "type":
        once = np.minimum(_repeats(listed), 1.0)
        return None if once.all() else once
    counts = _repeats(listed) if listed.counts is None else as_counts(listed.counts)
    if scheme == "log1p":
        return np.log1p(counts)
    if counts.max(initial=0) <= 1:
        raise BigramError(
            "No word occurs more than once, and log(1) is 0, so nothing would count. "
            "Read the list with a column of frequencies, or use log(1 + count)."
        )
    return np.log(np.maximum(counts, 1))


def as_counts(numbers: Floats) -> Floats:
    """Scale frequencies that have no unit to counts, which smoothing and logarithms expect.

    The rarest word then counts once, which gives back the counts behind most shares.
    """
    is_whole = numbers[numbers > 0] % 1 == 0
    # A count that is shared between two pronunciations leaves a few such as 0.5, as in UCI's file.
    if is_whole.all() or (is_whole.mean() > 0.5 and not 95 <= numbers.sum() <= 105):
        return numbers
    # Whole per cents cannot be told from counts, so their shares must come out the same.
    per_cents = np.round(100 * numbers, 9)
    if per_cents.sum() <= 105 and not (per_cents % 1).any() and per_cents[numbers > 0].all():
        return per_cents
    unit = max(numbers[numbers > 0].min(), numbers.max() / _LARGEST_COUNT)
    # To 12 digits, since shares and per cents differ in the last of their 16.
    distinct, places = np.unique(numbers / unit, return_inverse=True)
    return np.array([float(f"{count:.12g}") for count in distinct.tolist()])[places]


def meaning_of(weighting: Weighting, dataset: Dataset) -> str:
    """What a weighting means for this list, in words. The list may have no frequencies."""
    listed = dataset.listed
    if listed.weights is None and weighting.scheme == "token":
        if len(listed.words) == len(dataset.whole):
            return "none, so each word counts once"
        return "none, so a word counts once for each line that holds it"
    return weighting.describe()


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
