"""The measures that come from a list's own words, with no model."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, wraps
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.neighbours import Neighbours
from bigram_gui.core.measures.results import Column, empty_columns, filled
from bigram_gui.core.measures.scoring import encode_words, score_words
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.languages import Language, language_of, per_billion
from bigram_gui.kinds.kneser_ney import KneserNey
from bigram_gui.kinds.recipe import Fitted
from bigram_gui.study.dictionaries import (
    Dictionaries,
    dictionaries_for,
    is_arpabet,
    pronunciations_of,
)
from bigram_gui.study.positional import PositionalShares, positional_shares
from bigram_gui.study.wordlikeness import CONTEXT, Wordlikeness

MEASURES = empty_columns(
    is_word=("Real word", "Whether the word is in the list.", "flag"),
    neighbours=(
        "Neighbours",
        "The number of the list's words that differ from it by one changed, added or dropped "
        "token.",
        "count",
    ),
    old20=("OLD20", "The mean edit distance to the 20 nearest words of the list.", "number", 2),
    positional_segment=(
        "Segment",
        "The positional segment probability: each token's share of all the list's tokens in that "
        "position, summed over the word's positions.",
    ),
    positional_biphone=(
        "Biphone",
        "The positional biphone probability: each pair of tokens' share of all the list's pairs "
        "in that position, summed over the word's positions.",
    ),
    neighbour_words=("Its neighbours", "The words of the list that are one edit away.", "text"),
    wordlikeness=(
        "Wordlikeness",
        "One score that combines likelihood, OLD20 and neighbours, and allows for length. A higher "
        "score is more like a word, and the list's own words average about 0.",
        "number",
        2,
    ),
    zipf=("Zipf", "The word's frequency, as log₁₀ of its count in a billion words.", "number", 2),
    neighbour_zipf=("Neighbours' Zipf", "The mean Zipf frequency of its neighbours.", "number", 2),
    coltheart_n=(
        "Coltheart's N",
        "The number of the list's words that differ from it by one changed token.",
        "count",
    ),
)
# These come from a model, and not from the list alone.
SCORES = empty_columns(
    length=("Length", "The number of tokens, such as letters or phonemes.", "count"),
    nll=(
        "Mean NLL",
        "The negative log-likelihood, averaged over the word's tokens and its end. A lower value "
        "means a likelier word.",
    ),
    total_nll=("Total NLL", "The negative logarithm of the whole word's probability.", "number", 3),
    perplexity=(
        "Perplexity",
        "Each token was as hard to predict as a choice among this many equally likely tokens.",
        "number",
        2,
    ),
    percentile=(
        "Percentile",
        "The percentage of the list's distinct words that are less likely than this one.",
        "number",
        1,
    ),
    least_likely=("Least likely", "The step in the word that has the lowest probability.", "text"),
)
# The measures that are numbers, and that words can so be split by and matched on.
MATCHABLE = {name: SCORES[name] for name in ("length", "nll", "total_nll")}
MATCHABLE |= {name: column for name, column in MEASURES.items() if not column.is_text}
# The slow ones, which compare a word with every word of the list.
BY_EDITS = MEASURES.keys() - {"is_word", "positional_segment", "positional_biphone", "zipf"}
BY_FREQUENCY = {"zipf", "neighbour_zipf"}
_WORDS_AT_ONCE = 2000

T = TypeVar("T")
Owner = TypeVar("Owner")


def measure_name(typed: str) -> str:
    """A measure's name as we spell it, from the way a user typed it."""
    return typed.strip().lower().replace("-", "_").replace("neighbor", "neighbour")


def chosen_measures(names: str | Iterable[str], others: Collection[str] = ()) -> tuple[str, ...]:
    """The measures that some names ask for. Commas may part them, and `all` means every one."""
    known = [*others, *MEASURES]
    chosen: set[str] = set()
    for typed in names.split(",") if isinstance(names, str) else names:
        name = measure_name(typed)
        if name == "all":
            chosen.update(MEASURES)
        elif name in known:
            chosen.add(name)
        elif name:
            choices = ", ".join(known)
            raise BigramError(f"There is no measure {quoted(typed)}. Use all, or any of {choices}.")
    return tuple(name for name in known if name in chosen)


@dataclass(frozen=True, eq=False)
class Frequencies:
    """Zipf values, from a list's own counts or from its language."""

    zipf: Mapping[str, float]  # by `Dictionaries.key`, if they are `outside`
    outside: Dictionaries | None = None  # where they come from, unless from the list itself

    def of(self, word: str) -> float:
        return self.zipf.get(self.outside.key(word) if self.outside else word, math.nan)

    def mean_of(self, words: Iterable[str]) -> float:
        """Over those that have a frequency."""
        known = [value for value in map(self.of, words) if not math.isnan(value)]
        return sum(known) / len(known) if known else math.nan


def once(method: Callable[[Owner], Task[T]]) -> Callable[[Owner], Task[T]]:
    """Make a method that is a task remember its result, as `cached_property` does a value."""

    @wraps(method)
    def remembering(self: Owner) -> Task[T]:
        results: dict[object, T] = self.__dict__.setdefault("_results", {})
        if method not in results:
            results[method] = yield from method(self)
        return results[method]

    return remembering


class Lexicon:
    """A whole list, as the words that items are measured against. It counts on first use."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset.unmerged  # a linguist counts letters or sounds
        self.spelling = dataset.vocabulary.spelling

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.dataset)

    @cached_property
    def tokens(self) -> set[str]:
        """Those that its words hold. A model's copy of a list may have a wider vocabulary."""
        held = np.flatnonzero(np.bincount(self.dataset.whole.stream))[1:]
        return {self.dataset.vocabulary.tokens[token] for token in held.tolist()}

    @once
    def types(self) -> Task[Dataset]:
        """Each of its words once, with none held out."""
        return build_dataset(WordList(self.neighbours.words), self.spelling)

    @once
    def kneser_ney(self) -> Task[Fitted]:
        """Kneser-Ney with context 2, with each of the words counted once."""
        return (yield from KneserNey(context=CONTEXT).fit((yield from self.types())))

    @once
    def wordlikeness(self) -> Task[Wordlikeness]:
        model = (yield from self.kneser_ney()).model
        scores = yield from score_words(model, sorted(self.neighbours.words))
        return Wordlikeness(model, scores, self.neighbours)

    @once
    def dictionaries(self) -> Task[Dictionaries]:
        return dictionaries_for(self.neighbours.words, self.spelling)

    @once
    def frequencies(self) -> Task[Frequencies]:
        """The list's own counts, or else its language's."""
        counts = _own_counts(self.dataset)
        scale = 1e9 / (sum(counts.values()) or 1)
        if not counts or 1 < scale < 4:  # wordfreq's sum to most of a billion
            outside = yield from self.dictionaries()
            if not counts or _are_wordfreqs(counts, outside):
                return Frequencies(outside.zipf, outside)
        return Frequencies({word: math.log10(n * scale) for word, n in counts.items()})

    @once
    def _segments(self) -> Task[PositionalShares]:
        return positional_shares(self.dataset.whole, len(self.dataset.vocabulary), 1)

    @once
    def _biphones(self) -> Task[PositionalShares]:
        return positional_shares(self.dataset.whole, len(self.dataset.vocabulary), 2)

    @cached_property
    def is_arpabet(self) -> bool:
        return bool(self.spelling.separator) and is_arpabet(self.tokens)

    @cached_property
    def language(self) -> Language | None:
        return None if self.spelling.separator else language_of(self.neighbours.words)

    def respelt(self, typed: str) -> str:
        """As a frequency list of the lexicon's language would spell it."""
        return self.language.as_listed(typed) if self.language else typed.replace("ß", "ss")

    def ways_to_read(self, typed: str) -> list[str]:
        """A word that the list's tokens cannot spell, as the list would have it; else nothing.

        That is an English spelling's pronunciations, or Straße as strasse.
        """
        if (typed.isascii() and not self.is_arpabet) or self.can_spell(self.spelling.clean(typed)):
            return []
        ways = [self.respelt(typed)]
        if self.is_arpabet:
            ways = pronunciations_of(self.spelling.clean(typed).lower())
            ways = [*ways, *(re.sub(r"\d", "", way) for way in ways)]
            ways += [way.lower() for way in ways]
        return list(dict.fromkeys(filter(self.can_spell, self.spelling.clean_all(ways))))

    def as_listed(self, typed: str) -> str:
        return next(iter(self.ways_to_read(typed)), typed)

    def key_of(self, typed: str) -> str:
        """What tells one word from another, whatever their capitals."""
        return self.spelling.clean(self.as_listed(typed))

    def can_spell(self, word: str) -> bool:
        return self.tokens.issuperset(self.spelling.split(word))

    def measure(self, typed: Sequence[str], names: Collection[str]) -> Task[list[Column]]:
        """A column for each name. A word with an unknown token has no value in any."""
        found = {
            name: np.full(len(typed), "", object) if column.is_text else np.full(len(typed), np.nan)
            for name, column in MEASURES.items()
            if name in names
        }
        for start in range(0, len(typed) if found else 0, _WORDS_AT_ONCE):
            yield (progress := Progress("Measuring", start, len(typed)))
            words = self.spelling.clean_all(typed[start : start + _WORDS_AT_ONCE])
            corpus, rows = encode_words(self.dataset.vocabulary, words)
            if len(rows):
                values = yield from as_stage(self._measure(corpus.subset(rows), names), progress)
                for name, column in found.items():
                    column[start + rows] = values[name]
        return filled(MEASURES, **found)

    def _measure(self, corpus: Corpus, names: Collection[str]) -> Task[dict[str, ArrayLike]]:
        values: dict[str, ArrayLike] = {}
        if "is_word" in names:
            values["is_word"] = [word in self.dataset.part_of for word in corpus.words]
        if "positional_segment" in names:
            values["positional_segment"] = (yield from self._segments()).score(corpus)
        if "positional_biphone" in names:
            values["positional_biphone"] = (yield from self._biphones()).score(corpus)
        if "zipf" in names:
            values["zipf"] = [*map((yield from self.frequencies()).of, corpus.words)]
        if BY_EDITS.intersection(names):
            around = yield from self.neighbours.around(corpus.words)
            values["neighbours"] = around.counts
            values["neighbour_words"] = np.array([*map("; ".join, around.words)], object)
            values["coltheart_n"] = around.substitutions
            values["old20"] = around.old20
            if "wordlikeness" in names:
                scale = yield from self.wordlikeness()
                values["wordlikeness"] = yield from scale.score(corpus.words, around)
            if "neighbour_zipf" in names:
                frequencies = yield from self.frequencies()
                values["neighbour_zipf"] = [*map(frequencies.mean_of, around.words)]
        return values


@lru_cache(maxsize=2)
def lexicon_for(dataset: Dataset) -> Lexicon:
    """The lexicon of a list, which pages and calls in a loop share, so that it counts only once."""
    return Lexicon(dataset)


def _own_counts(dataset: Dataset) -> dict[str, float]:
    """From a column, or from the repeats of running text. A few homophones are neither."""
    listed = dataset.listed
    if listed.counts is None:
        is_text = len(listed.words) >= 2 * len(dataset.whole)
        return dict(Counter(listed.words)) if is_text else {}
    counts: dict[str, float] = {}
    for word, count in zip(listed.words, listed.counts.tolist(), strict=True):
        if count > 0:
            counts[word] = counts.get(word, 0) + count
    return counts


def _are_wordfreqs(counts: Mapping[str, float], outside: Dictionaries) -> bool:
    """Then its longer list has the rarer words too, and knows the true total."""
    same = sum(count == per_billion(outside.zipf.get(word, -9)) for word, count in counts.items())
    return same > 0.9 * len(counts)
