"""Which of many drawn names to show: the likely ones, as varied as the list itself is."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from bigram_gui.core.sampling.names.flaws import runs
from bigram_gui.paths import DATA

Ids: TypeAlias = tuple[int, ...]

# What it costs, in nats a token, to use a trait once more than its share of the list allows.
_START, _ENDING, _LENGTH, _RUN = 0.10, 0.08, 0.10, 0.03
_EVERYDAY = 0.5
_EVERYDAY_WORDS = ("names.txt", "english.txt")
_TWIN = 0.5  # for being one edit from a name just shown
_AHEAD, _GRACE = 1.0, 3  # so a trait that the list lacks is dear from its first use
_MEMORY = 40  # names, about a screenful


@dataclass(frozen=True)
class Name:
    word: str
    ids: Ids
    cost: float = 0.0  # lower is better


@cache
def built_in_words(file: str) -> frozenset[str]:
    return frozenset((DATA / file).read_text("utf-8").split())


def _traits(name: Name) -> dict[Hashable, float]:
    """What makes two names look alike, with the cost of overusing each."""
    ids = name.ids
    traits: dict[Hashable, float] = dict.fromkeys(runs(ids, 3), _RUN)
    traits["initial", ids[0]] = _START / 2
    traits["start", ids[:2]] = _START
    traits["ending", ids[-2:]] = _ENDING / 2
    traits["long ending", ids[-3:]] = _ENDING
    traits["length", len(ids)] = _LENGTH
    # The starter remembers some of what it has read, and Theodore is no name for an elf.
    for file in _EVERYDAY_WORDS:
        if name.word in built_in_words(file):
            traits[file] = _EVERYDAY
    return traits


class Chooser:
    """Remembers the names that it has lately chosen."""

    def __init__(self, real: Sequence[Name]) -> None:
        uses = Counter(trait for name in real for trait in _traits(name))
        self._shares = {trait: count / len(real) for trait, count in uses.items()}
        for file in _EVERYDAY_WORDS:  # a few in the list are chance, and many are its style
            self._shares[file] = self._shares.get(file, 0.0) ** 2 / 2
        self._recent: list[Name] = []

    def choose(self, candidates: Sequence[Name], count: int) -> list[Name]:
        """The best so many, one at a time: each choice makes its like dearer."""
        from rapidfuzz.distance import Levenshtein  # noqa: PLC0415 - not needed to start

        traits = [_traits(candidate) for candidate in candidates]
        columns = {trait: n for n, trait in enumerate({t: 0 for each in traits for t in each})}
        prices = np.zeros((len(candidates), len(columns)), dtype=np.float32)
        for row, each in enumerate(traits):
            prices[row, [columns[trait] for trait in each]] = list(each.values())
        shares = np.array([self._shares.get(trait, 0.0) for trait in columns])
        costs = np.array([each.cost for each in candidates])
        uses, shown = np.zeros(len(columns)), self._recent[-_MEMORY:]

        def note(name: Name) -> None:
            uses[[columns[trait] for trait in _traits(name) if trait in columns]] += 1
            twins = [Levenshtein.distance(name.ids, each.ids) < 2 for each in candidates]
            costs[twins] += _TWIN

        for name in shown:
            note(name)
        chosen = []
        for _ in range(min(count, len(candidates))):
            overuse = np.maximum(0, uses + _AHEAD - shares * (len(shown) + _GRACE))
            best = int(np.argmin(costs + prices @ overuse.astype(np.float32)))
            chosen.append(candidates[best])
            shown.append(candidates[best])
            note(candidates[best])
            costs[best] = np.inf
        self._recent = shown
        return chosen
