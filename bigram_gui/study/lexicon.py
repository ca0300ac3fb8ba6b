"""The measures that come from a list's own words, with no model."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.neighbours import Neighbours
from bigram_gui.core.measures.results import Column
from bigram_gui.core.measures.scoring import score_words
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset, WordList, build_dataset
from bigram_gui.core.text.languages import Language, language_of, per_billion
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import BOUNDARY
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

_EMPTY_COLUMNS = [
    Column.named("is_word", "Real word", "Whether the list holds it.", [], "flag"),
    Column.named(
        "neighbours",
        "Neighbours",
        "How many of the list's words are one changed, added or dropped token away.",
        [],
        "count",
    ),
    Column.named(
        "old20", "OLD20", "The mean number of edits to the list's 20 nearest words.", [], digits=2
    ),
    Column.named(
        "positional_segment",
        "Segment",
        "The sum, over its positions, of the share of the list's tokens there that are this one.",
        [],
    ),
    Column.named(
        "positional_biphone",
        "Biphone",
        "The sum, over its positions, of the share of the list's pairs there that are this pair.",
        [],
    ),
    Column.named(
        "neighbour_words", "Its neighbours", "The list's words one edit away.", [], "text"
    ),
    Column.named(
        "wordlikeness",
        "Wordlikeness",
        "Likelihood, OLD20 and neighbours in one, allowing for length. Higher is more like a "
        "word, and the list's own words average about 0.",
        [],
        digits=2,
    ),
    Column.named("zipf", "Zipf", "log₁₀ of its frequency in a billion words.", [], digits=2),
    Column.named(
        "neighbour_zipf", "Neighbours' Zipf", "Its neighbours' mean Zipf value.", [], digits=2
    ),
    Column.named(
        "coltheart_n",
        "Coltheart's N",
        "How many of the list's words are one changed token away.",
        [],
        "count",
    ),
]
MEASURES = {column.name: column for column in _EMPTY_COLUMNS}
# The measures that are numbers, and that words can so be split by and matched on.
MATCHABLE = {
    "length": Column.named("length", "Length", "In tokens.", [], "count"),
    "nll": Column.named("nll", "Mean NLL", "The mean surprise of a transition, in nats.", []),
    "total_nll": Column.named(
        "total_nll", "Total NLL", "The sum of the surprises, in nats.", [], digits=3
    ),
} | {name: column for name, column in MEASURES.items() if not column.is_text}
# The slow ones.
BY_EDITS = {
    "neighbours",
    "old20",
    "neighbour_words",
    "wordlikeness",
    "neighbour_zipf",
    "coltheart_n",
}
BY_FREQUENCY = {"zipf", "neighbour_zipf"}
_WIDTHS = {"positional_segment": 1, "positional_biphone": 2}
_WORDS_AT_ONCE = 2000


def measure_name(typed: str) -> str:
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


class Lexicon:
    """A whole list, as the words that items are measured against. It counts on first use."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset.unmerged  # a linguist counts letters or sounds
        self.spelling = dataset.vocabulary.spelling
        self._shares: dict[int, PositionalShares] = {}
        self._types: Dataset | None = None
        self._dictionaries: Dictionaries | None = None
        self._frequencies: Frequencies | None = None
        self._fitted: Fitted | None = None
        self._wordlikeness: Wordlikeness | None = None

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.dataset)

    @cached_property
    def tokens(self) -> set[str]:
        """Those that its words hold. A model's copy of a list may have a wider vocabulary."""
        held = np.flatnonzero(np.bincount(self.dataset.whole.stream))[1:]
        return {self.dataset.vocabulary.tokens[token] for token in held.tolist()}

    def types(self) -> Task[Dataset]:
        """Each of its words once, with none held out."""
        if not self._types:
            self._types = yield from build_dataset(WordList(self.neighbours.words), self.spelling)
        return self._types

    def kneser_ney(self) -> Task[Fitted]:
        """Kneser-Ney with context 2, with each of the words counted once."""
        if not self._fitted:
            self._fitted = yield from KneserNey(context=CONTEXT).fit((yield from self.types()))
        return self._fitted

    def wordlikeness(self) -> Task[Wordlikeness]:
        if not self._wordlikeness:
            model = (yield from self.kneser_ney()).model
            scores = yield from score_words(model, sorted(self.neighbours.words))
            self._wordlikeness = Wordlikeness(model, scores, self.neighbours)
        return self._wordlikeness

    def dictionaries(self) -> Task[Dictionaries]:
        if not self._dictionaries:
            self._dictionaries = yield from dictionaries_for(self.neighbours.words, self.spelling)
        return self._dictionaries

    def frequencies(self) -> Task[Frequencies]:
        """The list's own counts, or else its language's."""
        if not self._frequencies:
            counts = _own_counts(self.dataset)
            scale = 1e9 / (sum(counts.values()) or 1)
            found = Frequencies({word: math.log10(n * scale) for word, n in counts.items()})
            if not counts or 1 < scale < 4:  # wordfreq's sum to most of a billion
                outside = yield from self.dictionaries()
                if not counts or _are_wordfreqs(counts, outside):
                    found = Frequencies(outside.zipf, outside)
            self._frequencies = found
        return self._frequencies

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
        wanted = [name for name in MEASURES if name in names]
        if not wanted:
            return []
        numbers = {name: np.full(len(typed), np.nan) for name in wanted}
        texts = [""] * len(typed)
        for start in range(0, len(typed), _WORDS_AT_ONCE):
            yield (progress := Progress("Measuring", start, len(typed)))
            places, corpus = self._encode(typed[start : start + _WORDS_AT_ONCE])
            if not places:
                continue
            rows = start + np.array(places)
            known = np.minimum.reduceat(corpus.targets, corpus.starts[:-1]) >= 0
            values, neighbours = yield from as_stage(self._measure(corpus, wanted), progress)
            for name in values.keys() & numbers.keys():
                numbers[name][rows] = np.where(known, values[name], np.nan)
            for row, is_known, words in zip(rows.tolist(), known, neighbours, strict=False):
                texts[row] = "; ".join(words) if is_known else ""
        return [
            replace(MEASURES[name], values=texts if name == "neighbour_words" else numbers[name])
            for name in wanted
        ]

    def _measure(
        self, corpus: Corpus, names: Collection[str]
    ) -> Task[tuple[dict[str, Floats], list[tuple[str, ...]]]]:
        values: dict[str, Floats] = {}
        neighbours: list[tuple[str, ...]] = []
        if "is_word" in names:
            real = self.dataset.part_of
            values["is_word"] = np.array([word in real for word in corpus.words], dtype=float)
        if BY_EDITS.intersection(names):
            around = yield from self.neighbours.around(corpus.words)
            neighbours = around.words
            values["neighbours"] = around.counts.astype(float)
            values["coltheart_n"] = around.substitutions.astype(float)
            values["old20"] = around.old20
            if "wordlikeness" in names:
                scale = yield from self.wordlikeness()
                values["wordlikeness"] = yield from scale.score(corpus.words, around)
        if BY_FREQUENCY.intersection(names):
            frequencies = yield from self.frequencies()
            values["zipf"] = np.array([frequencies.of(word) for word in corpus.words])
            if "neighbour_zipf" in names:
                values["neighbour_zipf"] = np.array([*map(frequencies.mean_of, neighbours)])
        for name, width in _WIDTHS.items():
            if name in names:
                values[name] = (yield from self._positional(width)).score(corpus)
        return values, neighbours

    def _positional(self, width: int) -> Task[PositionalShares]:
        if width not in self._shares:
            size = len(self.dataset.vocabulary)
            self._shares[width] = yield from positional_shares(self.dataset.whole, size, width)
        return self._shares[width]

    def _encode(self, typed: Sequence[str]) -> tuple[list[int], Corpus]:
        """The places of the words that can be measured, and those words. -1 is unknown."""
        vocabulary = self.dataset.vocabulary
        clean = vocabulary.spelling.clean_all(typed)
        places, stream = [], [BOUNDARY]
        for place, word in enumerate(clean):
            ids = [vocabulary.ids.get(token, -1) for token in vocabulary.spelling.split(word)]
            if 0 < len(ids) <= MAX_WORD_TOKENS:
                places.append(place)
                stream += [*ids, BOUNDARY]
        words = [clean[place] for place in places]
        return places, Corpus(words, np.array(stream), np.ones(len(words)))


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
