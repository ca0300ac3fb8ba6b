"""Validation words that are training words too."""

from itertools import compress

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.text.dataset import WordList


def without_most_shared(
    parts: tuple[WordList, ...], training: WordList
) -> tuple[tuple[WordList, ...], str]:
    """The validation and test words to use, with a note if any were left out.

    Where most validation words are training words too, they would favour the model that learns
    its list by heart, so the shared ones are left out. A smaller overlap is natural, and stays.
    """
    if not parts:
        return parts, ""
    distinct = set(parts[0].words)
    fresh = distinct.difference(training.words)
    if 2 * len(fresh) >= len(distinct):
        return parts, ""
    if not fresh:
        raise BigramError(
            "Every validation word is a training word too, so none can judge a model. "
            "Choose other validation words, or hold words out of the list instead."
        )
    note = (
        f"{len(distinct) - len(fresh):,} of the {len(distinct):,} validation words are training "
        "words too. They would favour a model that memorises, so only the others are used."
    )
    return (only(parts[0], fresh), *parts[1:]), note


def only(words: WordList, wanted: set[str]) -> WordList:
    """The list without its other words. It is the very same one, if it loses none."""
    kept = np.array([word in wanted for word in words.words])
    if kept.all():
        return words
    return WordList(
        list(compress(words.words, kept)),
        None if words.weights is None else words.weights[kept],
        spelt=None if words.spelt is None else list(compress(words.spelt, kept)),
        counts=None if words.counts is None else words.counts[kept],
    )
