"""Which of many drawn names to show: the likely ones, as varied as the list itself is."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bigram_gui.names.distance import edit_distances

MARKS = "'-"  # of style: they keep their share of the list, though each makes a name less likely
# Costs in nats a token: for using a trait once more than its share of the list allows, and for
# being one edit from a name just shown.
_OVERUSE, _TWIN = 0.1, 0.5
_MARK_PULL = 10  # times as strong as another trait's, and it works in both directions
_GRACE = 3  # names. Without it, the first few would all count as too many of their sort
_MEMORY = 40  # names, about a screenful


@dataclass(frozen=True)
class Candidate:
    """A drawn word that may become a name."""

    word: str
    ids: tuple[int, ...]
    cost: float = 0.0  # lower is better

    @cached_property
    def traits(self) -> list[Hashable]:
        """What makes two names look alike."""
        ids, marks = self.ids, [mark for mark in MARKS if mark in self.word]
        return [ids[0], ("start", ids[:2]), ("ending", ids[-3:]), ("length", len(ids)), *marks]


class Chooser:
    """Chooses among candidates, and remembers those that it has lately chosen."""

    def __init__(self, real: Sequence[Candidate], mark_shares: Mapping[str, float]) -> None:
        uses = Counter(trait for name in real for trait in name.traits)
        self._shares = {trait: count / len(real) for trait, count in uses.items()}
        self._shares.update(mark_shares.items())
        self._recent: list[Candidate] = []

    def choose(self, candidates: Sequence[Candidate], count: int) -> list[Candidate]:
        """The best so many, one at a time: each choice makes similar names rank lower."""
        if not candidates:
            return []
        columns: dict[Hashable, int] = defaultdict(lambda: len(columns))
        cells = [(row, columns[t]) for row, name in enumerate(candidates) for t in name.traits]
        rows, traits = map(np.array, zip(*cells, strict=True))
        shares = np.array([self._shares.get(trait, 0.0) for trait in columns])
        costs = np.array([each.cost for each in candidates])
        uses, shown = np.zeros(len(columns)), self._recent[-_MEMORY:]
        ids = [name.ids for name in (*candidates, *shown)]
        twins = edit_distances(ids, ids[: len(candidates)], 1) < 2

        def note(name: Candidate, row: int) -> None:
            uses[[columns[trait] for trait in name.traits if trait in columns]] += 1
            costs[twins[row]] += _TWIN

        for row, name in enumerate(shown, len(candidates)):
            note(name, row)
        marks = [columns[mark] for mark in MARKS if mark in columns]
        chosen = []
        for _ in range(min(count, len(candidates))):
            overuse = np.maximum(0, uses + 1 - shares * (len(shown) + _GRACE))
            ahead = uses[marks] + 0.7 - shares[marks] * len(shown)
            overuse[marks] = _MARK_PULL * np.clip(ahead, -2, 2)
            best = int(np.argmin(costs + _OVERUSE * np.bincount(rows, overuse[traits])))
            chosen.append(candidates[best])
            shown.append(candidates[best])
            note(candidates[best], best)
            costs[best] = np.inf
        self._recent = shown
        return chosen
