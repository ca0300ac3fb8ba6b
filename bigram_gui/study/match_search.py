"""The two ways of matching: on means and spreads, and item by item.

Both work on the rows of a pool, and give a list of rows for each condition.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, random_state
from bigram_gui.core.progress import Progress, Task

Lists: TypeAlias = list[list[int]]

_CLOSE_ENOUGH = 1e-5  # of the cost, for each variable: means about 0.003 SD apart
_SPREAD_WEIGHT = 0.25  # of a variable's squares, beside the variable itself
_STARTS = 4
_MOST_OUT, _MOST_IN = 100, 1000  # of a long list, so many items are tried for one swap
_LABEL = "Matching the words"


@dataclass(frozen=True, eq=False)
class Matching:
    """What a search works on. Lists that are made of one cell have the very same `pools` entry."""

    standard: Floats  # [rows, variables], as standard scores
    pools: Sequence[Ints]  # the rows that each condition may have
    seed: int

    def dealt(self, taken: Sequence[int]) -> list[Ints]:
        """The pools without some rows. One that lists share is sorted, and dealt out to them."""
        dealt = []
        for place, pool in enumerate(self.pools):
            rows = pool[~np.isin(pool, taken)]
            sharing = [at for at, other in enumerate(self.pools) if other is pool]
            if len(sharing) > 1:
                rows = random_state(self.seed).permutation(rows)
                rows = rows[np.lexsort(self.standard[rows].T[::-1])]
            dealt.append(rows[sharing.index(place) :: len(sharing)])
        return dealt

    def spare(self, place: int, lists: Lists, barred: Sequence[int]) -> Ints:
        """The rows that a condition could still take."""
        pool = self.pools[place]
        return pool[~np.isin(pool, [*barred, *(row for rows in lists for row in rows)])]


@dataclass(frozen=True, eq=False)
class OnMeans(Matching):
    """Makes the conditions alike in each variable's mean and spread."""

    @property
    def features(self) -> Floats:
        return np.hstack([self.standard, _SPREAD_WEIGHT * self.standard**2])

    def choose(self, kept: Lists, count: int) -> Task[Lists]:
        """The best of a few random starts. Each is improved by swaps for as long as one helps."""
        features, random = self.features, random_state(self.seed)
        pools = self.dealt([row for rows in kept for row in rows])
        count = min(count, *(len(own) + len(pool) for own, pool in zip(kept, pools, strict=True)))
        places, enough = range(len(pools)), _CLOSE_ENOUGH * self.standard.shape[1]
        siblings = [(a, b) for a, b in combinations(places, 2) if self.pools[a] is self.pools[b]]

        def some(start: int, stop: int, most: int) -> Ints:
            return start + random.permutation(max(0, stop - start))[:most]

        def mean(place: int) -> Floats:
            means: Floats = features[orders[place][:count]].mean(axis=0)
            return means

        def swap(a: int, outs: Ints, b: int, ins: Ints, off: Floats, size: float) -> bool:
            found = _best_swap(features[orders[a][outs]], features[orders[b][ins]], off, size)
            if found:
                out, into = outs[found[0]], ins[found[1]]
                orders[a][out], orders[b][into] = orders[b][into], orders[a][out]
                means[a], means[b] = mean(a), mean(b)
            return bool(found)

        tries = []
        for start in range(_STARTS):
            # The first `count` of each order are chosen, and the kept ones never move.
            orders = [np.r_[kept[at], random.permutation(pools[at])].astype(int) for at in places]
            means, improved = np.array([*map(mean, places)]), True
            while improved and means.var(axis=0).sum() > enough:
                improved = False
                for at in places:
                    yield Progress(_LABEL, start, _STARTS)
                    if len(orders[at]) > count:
                        others = (means.sum(axis=0) - means[at]) / (len(means) - 1)
                        outs = some(len(kept[at]), count, _MOST_OUT)
                        ins = some(count, len(orders[at]), _MOST_IN)
                        improved |= swap(at, outs, at, ins, means[at] - others, count)
                for a, b in siblings:  # an exchange moves both means, so it counts double
                    yield Progress(_LABEL, start, _STARTS)
                    outs, ins = (some(len(kept[at]), count, _MOST_OUT) for at in (a, b))
                    improved |= swap(a, outs, b, ins, means[a] - means[b], count / 2)
            tries.append((means.var(axis=0).sum(), [order[:count].tolist() for order in orders]))
            if tries[-1][0] <= enough:
                break
        return min(tries, key=lambda each: each[0])[1]

    def replace(
        self, lists: Lists, place: int, row: int, barred: Sequence[int], kept: Sequence[int]
    ) -> Task[Lists]:
        """Put in the spare row that brings the list nearest to the others, or shorten them all."""
        yield Progress(_LABEL)
        features, spare = self.features, self.spare(place, lists, barred)
        if not len(spare):
            outs = [next((r for r in rows[::-1] if r not in kept), rows[-1]) for rows in lists]
            outs[place] = row
            return [[r for r in rows if r != out] for rows, out in zip(lists, outs, strict=True)]
        sums = np.array([features[rows].sum(axis=0) for rows in lists])
        ideal = np.delete(sums, place, axis=0).mean(axis=0) - sums[place] + features[row]
        best = int(spare[((features[spare] - ideal) ** 2).sum(axis=1).round(12).argmin()])
        return _with_row(lists, place, row, best)


def _with_row(lists: Lists, place: int, old: int, new: int) -> Lists:
    changed = [new if row == old else row for row in lists[place]]
    return [*lists[:place], changed, *lists[place + 1 :]]


def _best_swap(outs: Floats, ins: Floats, off: Floats, size: float) -> tuple[int, int] | None:
    """The swap that most shortens `off`, the list's means minus the others'. None if none does."""
    if not (len(outs) and len(ins)):
        return None
    without, added = off - outs / size, ins / size
    # [outs, ins]: the squared length of `without + added`
    costs = (without**2).sum(axis=1)[:, None] + 2 * without @ added.T + (added**2).sum(axis=1)
    out, into = np.unravel_index(costs.round(12).argmin(), costs.shape)
    return (int(out), int(into)) if costs[out, into] < (off @ off) * (1 - 1e-6) - 1e-12 else None


@dataclass(frozen=True, eq=False)
class ItemByItem(Matching):
    """Makes sets of one item from each condition, in which every two are within the tolerances.

    The items at one place in each of the lists are a set.
    """

    values: Floats  # [rows, variables that have a tolerance]
    tolerances: Floats

    def choose(self, kept: Lists, count: int) -> Task[Lists]:
        """The sets of the kept rows, and then the closest others."""
        begun: list[dict[int, int]] = []  # each set's rows, by condition
        for place, rows in enumerate(kept):
            for row in rows:
                fitting = (
                    s for s in begun if place not in s and len(self._fits([*s.values()], [row]))
                )
                if (found := next(fitting, None)) is None:
                    begun.append(found := {})
                found[place] = row
        taken, sets = [row for rows in kept for row in rows], []
        for members in begun:
            yield Progress(_LABEL)
            for place in (at for at in range(len(kept)) if at not in members):
                if len(near := self._nearest([*members.values()], self.spare(place, [], taken))):
                    members[place] = int(near[0])
                    taken.append(members[place])
            if len(members) == len(kept):
                sets.append([members[place] for place in range(len(kept))])
        sets += yield from self._new_sets(count - len(sets), taken)
        return [[each[place] for each in sets] for place in range(len(kept))]

    def replace(
        self, lists: Lists, place: int, row: int, barred: Sequence[int], kept: Sequence[int]
    ) -> Task[Lists]:
        """Put in the closest row that fits its set. If none does, the whole set gives way."""
        at = lists[place].index(row)
        others = [rows[at] for other, rows in enumerate(lists) if other != place]
        if len(fitting := self._nearest(others, self.spare(place, lists, barred))):
            return _with_row(lists, place, row, int(fitting[0]))
        new = yield from self._new_sets(1, [*barred, *(row for rows in lists for row in rows)])
        return [[*rows[:at], *(s[p] for s in new), *rows[at + 1 :]] for p, rows in enumerate(lists)]

    def _fits(self, members: Sequence[int], rows: Ints | Sequence[int]) -> Ints:
        """The places among `rows` of those that are within the tolerances of every member."""
        own, reach = self.values[members], self.tolerances + 1e-9
        values = self.values[rows]
        inside = (values >= own.max(axis=0) - reach) & (values <= own.min(axis=0) + reach)
        return np.flatnonzero(inside.all(axis=1))

    def _nearest(self, members: Sequence[int], rows: Ints) -> Ints:
        """Those of the rows that fit the members, the closest first."""
        rows = rows[self._fits(members, rows)]
        apart = ((self.standard[rows] - self.standard[members].mean(axis=0)) ** 2).sum(axis=1)
        return rows[np.argsort(apart.round(12), kind="stable")]

    def _new_sets(self, count: int, taken: Sequence[int]) -> Task[Lists]:
        """Begin sets with rows of the smallest pool, more of them until enough can be finished."""
        random = random_state(self.seed)
        pools = [random.permutation(pool) for pool in self.dealt(taken)]
        order = sorted(range(len(pools)), key=lambda place: len(pools[place]))
        sets: Lists = []
        tried = 0
        while len(sets) < count and tried < len(pools[order[0]]):
            tried = 4 * max(count, tried)
            sets = [[row] for row in pools[order[0]][:tried].tolist()]
            for place in order[1:]:
                sets = yield from self._extended(sets, pools[place])
        sets.sort(key=lambda rows: round(float(self.standard[rows].var(axis=0).sum()), 12))
        return [[rows[order.index(p)] for p in range(len(pools))] for rows in sets[: max(0, count)]]

    def _extended(self, sets: Lists, pool: Ints) -> Task[Lists]:
        """Add a row of the pool to as many sets as can have one: a maximum bipartite matching.

        A set whose partners are all taken asks their owners to take others, breadth first.
        """
        owner = np.full(len(self.values), -1)  # the set that has each row
        asker = np.full(len(self.values), -1)  # the set that has asked for it
        partner: dict[int, int] = {}
        for start in range(len(sets)):
            queue, asked = [start], list[int]()
            for at in queue:
                yield Progress(_LABEL, start, len(sets))
                rows = self._nearest(sets[at], pool[asker[pool] < 0])
                if len(free := rows[owner[rows] < 0]):
                    row, taker = int(free[0]), at
                    while row >= 0:  # each set takes its new row, and hands its old one on
                        owner[row], old = taker, partner.get(taker, -1)
                        partner[taker], row, taker = row, old, int(asker[old])
                    asker[asked] = -1  # after a failure they stay asked: none can ever be freed
                    break
                asker[rows] = at
                asked += rows.tolist()
                queue += owner[rows].tolist()
        return [[*sets[at], row] for at, row in sorted(partner.items())]
