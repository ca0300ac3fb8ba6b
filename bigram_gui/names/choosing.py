"""Which of many drawn names to show: the likely ones, as varied as the list itself is."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from bigram_gui.names.everyday import english_words, us_names
from bigram_gui.names.flaws import runs

Ids: TypeAlias = tuple[int, ...]

MARKS = "'-"  # of style: they keep their share of the list, though each makes a name less likely
# What it costs, in nats a token, to use a trait once more than its share of the list allows.
_START, _ENDING, _LENGTH, _RUN = 0.10, 0.08, 0.10, 0.03
_REAL = 0.5
_REAL_SORTS = {"a first name": us_names, "a word": english_words}
_TWIN = 0.5  # for being one edit from a name just shown
_AHEAD, _GRACE = 1.0, 3  # so a trait that the list lacks is dear from its first use
_MEMORY = 40  # names, about a screenful


@dataclass(frozen=True)
class Name:
    word: str
    ids: Ids
    cost: float = 0.0  # lower is better

    @cached_property
    def traits(self) -> dict[Hashable, float]:
        """What makes two names look alike, with the cost of overusing each."""
        ids = self.ids
        traits: dict[Hashable, float] = dict.fromkeys(runs(ids, 3), _RUN)
        traits["initial", ids[0]] = _START / 2
        traits["start", ids[:2]] = _START
        traits["ending", ids[-2:]] = _ENDING / 2
        traits["long ending", ids[-3:]] = _ENDING
        traits["length", len(ids)] = _LENGTH
        traits |= {mark: _REAL for mark in MARKS if mark in self.word}
        return traits | {sort: _REAL for sort, real in _REAL_SORTS.items() if self.word in real()}


class Chooser:
    """Remembers the names that it has lately chosen."""

    def __init__(self, real: Sequence[Name]) -> None:
        uses = Counter(trait for name in real for trait in name.traits)
        self._shares = {trait: count / len(real) for trait, count in uses.items()}
        for sort in _REAL_SORTS:  # a few in the list are chance, and many are its style
            self._shares[sort] = self._shares.get(sort, 0.0) ** 2 / 2
        self._recent: list[Name] = []

    def choose(self, candidates: Sequence[Name], count: int) -> list[Name]:
        """The best so many, one at a time: each choice makes its like dearer."""
        from rapidfuzz import distance, process  # noqa: PLC0415 - not needed to start

        if not candidates:
            return []
        columns: dict[Hashable, int] = defaultdict(lambda: len(columns))
        cells = [
            (row, columns[trait], price)
            for row, name in enumerate(candidates)
            for trait, price in name.traits.items()
        ]
        rows, traits, prices = map(np.array, zip(*cells, strict=True))
        shares = np.array([self._shares.get(trait, 0.0) for trait in columns])
        costs = np.array([each.cost for each in candidates])
        uses, shown = np.zeros(len(columns)), self._recent[-_MEMORY:]
        ids = [name.ids for name in (*candidates, *shown)]
        scorer = distance.Levenshtein.distance
        twins = process.cdist(ids, ids[: len(candidates)], scorer=scorer, score_cutoff=1) < 2

        def note(name: Name, row: int) -> None:
            uses[[columns[trait] for trait in name.traits if trait in columns]] += 1
            costs[twins[row]] += _TWIN

        for row, name in enumerate(shown, len(candidates)):
            note(name, row)
        marks = [columns[mark] for mark in MARKS if mark in columns]
        chosen = []
        for _ in range(min(count, len(candidates))):
            overuse = np.maximum(0, uses + _AHEAD - shares * (len(shown) + _GRACE))
            overuse[marks] = np.clip(2 * (uses[marks] + 0.7 - shares[marks] * len(shown)), -4, 4)
            best = int(np.argmin(costs + np.bincount(rows, prices * overuse[traits])))
            chosen.append(candidates[best])
            shown.append(candidates[best])
            note(candidates[best], best)
            costs[best] = np.inf
        self._recent = shown
        return chosen
