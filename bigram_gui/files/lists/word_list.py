"""From words as they were written to the list that a model learns from."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.measures.weighting import weighed
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import WordList
from bigram_gui.core.text.reading import ReadOptions
from bigram_gui.core.text.spelling import Spelling

_WORDS_AT_ONCE = 50_000


def make_word_list(
    spelt: list[str], counts: Floats | None, place: Callable[[int], str], options: ReadOptions
) -> Task[WordList]:
    """`spelt` is tidy, but has its capitals still."""
    words = yield from _case_folded(spelt, options.spelling)
    listed = WordList(words, counts, place, None if words == spelt else spelt)
    if options.merge_repeats:
        listed = _merged(listed)
    return weighed(replace(listed, counts=listed.weights), options.chosen_weighting)


def _case_folded(spelt: list[str], spelling: Spelling) -> Task[list[str]]:
    words: list[str] = []
    for start in range(0, len(spelt), _WORDS_AT_ONCE):
        yield Progress("Lower-casing", start, len(spelt))
        block = spelt[start : start + _WORDS_AT_ONCE]
        text = "\n".join(block)
        folded = spelling.fold_case(text)
        words += block if folded == text else folded.split("\n")
    return words


def _merged(listed: WordList) -> WordList:
    """Each word once, spelt as at first sight, with the sum of its weights."""
    index_of = {word: index for index, word in enumerate(dict.fromkeys(listed.words))}
    indices = np.fromiter(map(index_of.get, listed.words), np.int64, len(listed.words))
    firsts = np.unique(indices, return_index=True)[1]
    words, weights, place = list(index_of), None, listed.place
    if listed.weights is not None:
        weights = np.bincount(indices, listed.weights).astype(np.float64)
    spelt = [listed.as_spelt[first] for first in firsts.tolist()]
    return WordList(
        words,
        weights,
        lambda number: place(int(firsts[number - 1]) + 1),
        None if spelt == words else spelt,
    )
