"""What is learned from one list, once, so that any number of names can then be made in it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from bigram_gui.core.errors import BigramError
from bigram_gui.core.models.kneser_ney import estimate_kneser_ney
from bigram_gui.core.models.model import Model
from bigram_gui.core.models.starter import unsuited_to_starter
from bigram_gui.core.progress import Task
from bigram_gui.core.sampling.names.capitals import Capitals
from bigram_gui.core.sampling.names.choosing import built_in_words
from bigram_gui.core.sampling.names.pool import Voice
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset

LONG_LIST = 5000  # distinct words: enough for counts alone to know what can be pronounced
STARTER_SHARE = 0.65
_CAPITALS_READ = 3000
_MOSTLY = 0.9

Adapt: TypeAlias = Callable[[Dataset], Task[Model]]


@dataclass(frozen=True, eq=False)
class Style:
    dataset: Dataset  # all the list's words, each once. Those of weight 0 are real, but not learned
    voices: tuple[Voice, ...]
    spelt: list[str]  # a sample of the words, with their capitals
    why_counts: str  # why the starter is not among the voices, or ""

    @property
    def source(self) -> str:
        if self.why_counts:
            return f"a count model of the list, because {self.why_counts}"
        return "the starter network, adapted to the list"


def learn_style(dataset: Dataset, adapt: Adapt) -> Task[Style]:
    """`adapt` fits the starter to a dataset, or raises BigramError where torch is missing."""
    spelt = _sample_as_spelt(dataset.listed)
    words = yield from _each_word_once(dataset, spelt)
    ngrams = yield from words.ngrams(best_context(words))
    counts = yield from estimate_kneser_ney(words.vocabulary, ngrams)
    by_counts = partial(Style, words, (Voice(counts, 1.0),), spelt)
    if reason := unsuited_to_starter(words):
        return by_counts(reason)
    if np.count_nonzero(words.whole.weights) > LONG_LIST:
        return by_counts("it is long enough to learn from alone")
    try:
        starter = yield from adapt(words)
    except BigramError:
        return by_counts("PyTorch, which the starter needs, could not be loaded")
    voices = (Voice(starter, STARTER_SHARE), Voice(counts, 1 - STARTER_SHARE))
    return Style(words, voices, spelt, "")


def best_context(dataset: Dataset) -> int:
    """For Kneser-Ney, by how many times the list uses each token."""
    transitions, size = len(dataset.train.targets), len(dataset.vocabulary)
    if transitions < 3 * size:  # Chinese, say, where most tokens occur once or twice
        return 1
    return 3 if transitions < 20_000 * size else 4  # a longer one only splices real words


def _sample_as_spelt(listed: WordList) -> list[str]:
    every = max(1, len(listed.words) // _CAPITALS_READ)
    spelt = list(listed.as_spelt[::every])
    # The US names are stored in lower case, as the lecture has them, but they are names.
    first_names = built_in_words("names.txt")
    if np.mean([word in first_names for word in spelt]) > _MOSTLY:
        return [word.capitalize() for word in spelt]
    return spelt


def _each_word_once(dataset: Dataset, spelt: list[str]) -> Task[Dataset]:
    """A style lies in a list's variety, so a common name counts no more than a rare one."""
    parts = [dataset.whole]
    if dataset.given_parts:
        parts += [part for part in (dataset.validation, dataset.test) if part]
    words = [word for part in parts for word in part.words]
    used = np.concatenate([part.weights > 0 for part in parts])
    spelling = dataset.vocabulary.spelling
    if spelling.keep_case and not spelling.separator:
        folding = replace(spelling, keep_case=False)
        capitals = Capitals(spelt, folding)
        # Capitals that follow a rule are no tokens. Those of a phonetic alphabet are.
        if np.mean([capitals.write(folding.fold_case(word)) == word for word in spelt]) > 0.8:
            words, spelling = folding.clean_all(words), folding
    return (yield from build_dataset(WordList(words, used.astype(np.float64)), spelling))
