"""Keeping new names apart from real words, and from names that are in use."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bigram_gui.core.arrays import Ints
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.rude import bare

_COMPARISONS_AT_ONCE = 1 << 22
_MOST_OTHERS_AT_ONCE = 50_000


def edit_distances(
    words: Sequence[Any],
    others: Sequence[Any],
    most: int,
    split: Callable[[str], Sequence[str]] | None = None,
) -> Ints:
    """[words, others]: the number of edits between each pair, counted no further than most + 1."""
    from rapidfuzz import distance, process  # noqa: PLC0415 - not needed to start

    scorer = distance.Levenshtein.distance
    return process.cdist(
        words, others, scorer=scorer, processor=split, score_cutoff=most, dtype=np.uint8
    )


def far_from(
    others: Sequence[str],
    least_edits: dict[str, int],
    split: Callable[[str], Sequence[str]] | None = None,
) -> Task[list[str]]:
    """Those words that are at least their own number of edits from all the others.

    An edit is of one character, or of one token where `split` gives the tokens.
    """
    words, done = list(least_edits), 0
    while words and done < len(others):
        yield Progress("Leaving out near-copies", done, len(others))
        block = others[done : done + min(_COMPARISONS_AT_ONCE // len(words), _MOST_OTHERS_AT_ONCE)]
        least = np.array([least_edits[word] for word in words])
        edits = edit_distances(words, block, int(least.max()), split)
        words = [word for word, far in zip(words, edits.min(axis=1) >= least, strict=True) if far]
        done += len(block)
    return words


class Taken:
    """Names in use. A reader tells names apart by more than a letter, an accent or a capital."""

    def __init__(self, names: Sequence[str], *, by_word: bool) -> None:
        """`by_word` suits a single word, which must also differ from each word of a full name."""
        words = [word for name in names for word in name.split() if by_word and len(word) > 3]
        self._names = list(dict.fromkeys(map(bare, [*names, *words])))

    def clear_of(self, words: Sequence[str]) -> Task[list[str]]:
        if not self._names:
            return list(words)
        least = {bare(word): 3 if len(word) > 5 else 2 if len(word) > 2 else 1 for word in words}
        clear = set((yield from far_from(self._names, least)))
        return [word for word in words if bare(word) in clear]
