"""From a pool, as many items of each condition, alike in their means and spreads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import BigramError, counted, listed, quoted, require_range, require_seed
from bigram_gui.core.measures.results import Field, Results
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import DEFAULT_SEED
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.study.balance import balance
from bigram_gui.study.scored_sheet import ScoredSheet
from bigram_gui.study.statistics import (
    is_missing,
    is_numeric,
    read_conditions,
    read_ratings,
)

MAX_PER_CONDITION = 10_000
GOOD_DIFFERENCE = 0.1  # standardised; the usual bound for a negligible one
_GOOD_SD_RATIO = 2.0
_CLOSE_ENOUGH = 1e-5  # of the cost, for each variable: means about 0.003 SD apart
_SPREAD_WEIGHT = 0.25  # of a variable's squares, beside the variable itself
_MOST_CATEGORIES = 30
_STARTS = 4
_MOST_OUT, _MOST_IN = 100, 1000  # of a long list, so many items are tried for one swap


@dataclass(frozen=True, kw_only=True)
class MatchSettings:
    conditions: int  # the sheet's column
    on: tuple[int | str, ...]  # columns of the sheet, and names of our measures
    count: int
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        require_range("The number of each condition", self.count, 2, MAX_PER_CONDITION, whole=True)
        require_seed(self.seed)
        if not self.on:
            raise BigramError("Name at least one column or measure to match on.")

    @property
    def measures(self) -> list[str]:
        return [each for each in self.on if isinstance(each, str)]


@dataclass(frozen=True, eq=False)
class MatchedLists:
    settings: MatchSettings
    rows: Ints  # of the pool, in its order
    items: Results  # those rows. Its notes say what was left out, and where the match is poor
    balance: Results
    is_good: bool


def match_lists(sheet: Sheet, scored: ScoredSheet, settings: MatchSettings) -> Task[MatchedLists]:
    conditions = read_conditions(sheet, settings.conditions)
    if len(conditions.rows) < 2:
        title = quoted(sheet.titles[settings.conditions])
        raise BigramError(f"The column {title} has one condition, and matching takes two or more.")
    notes, variables = list(conditions.notes), []
    ours, renamed = [], dict(scored.renamed)
    for each in dict.fromkeys(settings.on):
        if isinstance(each, str):
            ours.append(scored[renamed.get(each, each)])
            variables.append(ours[-1])
        elif each == settings.conditions:
            raise BigramError("The conditions cannot be alike in their own column.")
        else:
            variables += _variables(sheet, each)
    values = np.column_stack([field.numbers for field in variables])  # [rows, variables]
    pools = _usable(sheet, conditions.rows, variables, notes)
    for name, pool in pools.items():
        if len(pool) < settings.count:
            has = f"{quoted(name)} has {counted(len(pool), 'usable item')}"
            raise BigramError(" ".join([f"{has}, fewer than {settings.count:,}.", *notes]))
    lists = yield from _search(values, list(pools.values()), settings)
    groups = {name: list(values[rows].T) for name, rows in zip(pools, lists, strict=True)}
    table = balance([field.name for field in variables], groups)
    if poor := _poorly_matched(table):
        notes.append(
            f"No good match was found for {settings.count:,} of each: the conditions still differ "
            f"in {listed(poor, 6)}. Ask for fewer items, match on less, or enlarge the pool."
        )
    rows = np.sort(np.concatenate(lists))
    shown = [*scored.fields[: scored.own], *ours]
    items = Results(tuple(field.taken(rows) for field in shown), tuple(notes))
    return MatchedLists(settings, rows, items, table, not poor)


def _variables(sheet: Sheet, column: int) -> list[Field]:
    """A column of categories gives one variable for each: 1 for its items, and else 0."""
    name = sheet.titles[column]
    if is_numeric(sheet, column):
        return [Field(name, name, "", read_ratings(sheet, column).values)]
    cells = np.array([cell.strip() for cell in sheet.cells(column)])
    missing = np.array([is_missing(cell) for cell in cells])
    categories = list(dict.fromkeys(cells[~missing].tolist()))
    if not 0 < len(categories) <= _MOST_CATEGORIES:
        raise BigramError(
            f"To be matched on, {quoted(name)} needs numbers, or up to {_MOST_CATEGORIES} "
            f"categories. It has {counted(len(categories), 'different text')}."
        )
    return [
        Field(f"{name} = {each}", "", "", np.where(missing, np.nan, cells == each))
        for each in categories
    ]


def _usable(
    sheet: Sheet, conditions: dict[str, Ints], variables: Sequence[Field], notes: list[str]
) -> dict[str, Ints]:
    """Each condition's rows that have every value, with each item once."""
    words = [word.strip() for word in sheet.words]
    is_whole = np.array([bool(word) for word in words])
    for field in variables:
        if lacking := np.flatnonzero(is_whole & ~np.isfinite(field.numbers)).tolist():
            notes.append(
                f"Left out: {counted(len(lacking), 'item')} with no value for "
                f"{quoted(field.name.partition(' = ')[0])}, such as {quoted(words[lacking[0]])}."
            )
            is_whole[lacking] = False
    pools: dict[str, Ints] = {}
    repeats = 0
    for name, rows in conditions.items():
        whole = rows[is_whole[rows]].tolist()
        firsts = {words[row]: row for row in reversed(whole)}
        pools[name] = np.array(sorted(firsts.values()), dtype=np.int64)
        repeats += len(whole) - len(firsts)
    if repeats:
        notes.append(f"Left out: {counted(repeats, 'repeat')} of an item within its condition.")
    return pools


def _search(values: Floats, pools: list[Ints], settings: MatchSettings) -> Task[list[Ints]]:
    """The best of a few random starts. Each is improved by swaps for as long as one helps."""
    usable = values[np.concatenate(pools)]
    standard = (values - usable.mean(axis=0)) / np.where(
        np.ptp(usable, axis=0), usable.std(axis=0), 1
    )
    features = np.hstack([standard, _SPREAD_WEIGHT * standard**2])
    random = np.random.RandomState([settings.seed % 2**32, (settings.seed >> 32) % 2**32])
    count, enough = settings.count, _CLOSE_ENOUGH * values.shape[1]
    tries = []
    for start in range(_STARTS):
        orders = [random.permutation(pool) for pool in pools]  # the first `count` are chosen
        means = np.array([features[order[:count]].mean(axis=0) for order in orders])
        improved = True
        while improved and means.var(axis=0).sum() > enough:
            improved = False
            for place, order in enumerate(orders):
                yield Progress("Matching the lists", start, _STARTS)
                others = (means.sum(axis=0) - means[place]) / (len(means) - 1)
                improved |= _swap(features, order, count, means[place] - others, random)
                means[place] = features[order[:count]].mean(axis=0)
        tries.append((means.var(axis=0).sum(), [order[:count] for order in orders]))
        if tries[-1][0] <= enough:
            break
    return min(tries, key=lambda each: each[0])[1]


def _swap(
    features: Floats, order: Ints, count: int, off: Floats, random: np.random.RandomState
) -> bool:
    """Make the one swap that most shortens `off`, the list's means minus the other lists'."""
    if len(order) == count:
        return False
    outs = random.permutation(count)[:_MOST_OUT]
    ins = count + random.permutation(len(order) - count)[:_MOST_IN]
    without, added = off - features[order[outs]] / count, features[order[ins]] / count
    # [outs, ins]: the squared length of `without + added`
    costs = (without**2).sum(axis=1)[:, None] + 2 * without @ added.T + (added**2).sum(axis=1)
    out, into = np.unravel_index(costs.round(12).argmin(), costs.shape)
    if costs[out, into] >= (off @ off) * (1 - 1e-6) - 1e-12:
        return False
    order[[outs[out], ins[into]]] = order[[ins[into], outs[out]]]
    return True


def _poorly_matched(table: Results) -> list[str]:
    differences = table["standardised_difference"].numbers
    spreads = np.array([field.numbers for field in table.fields[2:-1:2]])  # [groups, variables]
    poor = []
    for row, name in enumerate(table["variable"].values):
        if abs(differences[row]) > GOOD_DIFFERENCE:
            poor.append(f"{name} (by {abs(differences[row]):.2f} SD)")
        elif spreads[:, row].max() > _GOOD_SD_RATIO * spreads[:, row].min() + 1e-9:
            poor.append(f"the spread of {name}")
    return poor
