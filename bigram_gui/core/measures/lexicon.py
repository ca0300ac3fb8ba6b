"""The measures that come from a list's own words, with no model."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.measures.neighbours import Neighbours
from bigram_gui.core.measures.positional import PositionalShares, positional_shares
from bigram_gui.core.measures.results import Field
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.corpus import Corpus
from bigram_gui.core.text.dataset import Dataset
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.core.text.vocabulary import BOUNDARY

_EMPTY_COLUMNS = [
    Field("is_word", "Real word", "Whether the list holds it.", [], "flag"),
    Field(
        "neighbours",
        "Neighbours",
        "How many of the list's words are one changed, added or dropped token away.",
        [],
        "count",
    ),
    Field(
        "old20", "OLD20", "The mean number of edits to the list's 20 nearest words.", [], digits=2
    ),
    Field(
        "positional_segment",
        "Segment",
        "The sum, over its positions, of the share of the list's tokens there that are this one.",
        [],
    ),
    Field(
        "positional_biphone",
        "Biphone",
        "The sum, over its positions, of the share of the list's pairs there that are this pair.",
        [],
    ),
    Field("neighbour_words", "Its neighbours", "The list's words one edit away.", [], "text"),
]
MEASURES = {column.name: column for column in _EMPTY_COLUMNS}
BY_EDITS = {"neighbours", "old20", "neighbour_words"}  # the slow ones
_WIDTHS = {"positional_segment": 1, "positional_biphone": 2}
_WORDS_AT_ONCE = 2000


def chosen_measures(names: str | Iterable[str], others: Collection[str] = ()) -> tuple[str, ...]:
    """Names, or text with commas between them, where `all` stands for every one of MEASURES."""
    known = [*others, *MEASURES]
    chosen: set[str] = set()
    for typed in names.split(",") if isinstance(names, str) else names:
        name = typed.strip().lower().replace("-", "_").replace("neighbor", "neighbour")
        if name == "all":
            chosen.update(MEASURES)
        elif name in known:
            chosen.add(name)
        elif name:
            choices = ", ".join(known)
            raise BigramError(f"There is no measure {quoted(typed)}. Use all, or any of {choices}.")
    return tuple(name for name in known if name in chosen)


class Lexicon:
    """A whole list, whatever is held out of it. Keep one: it counts on first use."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self._shares: dict[int, PositionalShares] = {}

    @cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.dataset)

    @cached_property
    def tokens(self) -> set[str]:
        """Those that its words hold. A model's copy of a list may have a wider vocabulary."""
        held = np.flatnonzero(np.bincount(self.dataset.whole.stream))[1:]
        return {self.dataset.vocabulary.tokens[token] for token in held.tolist()}

    def measure(self, typed: Sequence[str], names: Collection[str]) -> Task[list[Field]]:
        """A column for each name. A blank word, or one with an unknown token, has no values."""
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
            values, neighbours = yield from as_stage(self._measure(corpus, wanted), progress)
            for name in values.keys() & numbers.keys():
                numbers[name][rows] = values[name]
            for row, words in zip(rows.tolist(), neighbours, strict=False):
                texts[row] = "; ".join(words)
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
            values["neighbours"] = np.array([len(words) for words in neighbours], dtype=float)
            values["old20"] = around.old20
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
        """The places of the words that can be measured, and those words."""
        vocabulary = self.dataset.vocabulary
        clean = vocabulary.spelling.clean_all(typed)
        places, stream = [], [BOUNDARY]
        for place, word in enumerate(clean):
            ids = [vocabulary.ids.get(token, -1) for token in vocabulary.spelling.split(word)]
            if 0 < len(ids) <= MAX_WORD_TOKENS and -1 not in ids:
                places.append(place)
                stream += [*ids, BOUNDARY]
        words = [clean[place] for place in places]
        return places, Corpus(words, np.array(stream), np.ones(len(words)))
