"""Dividing a study's words into two halves, so that each list is as well matched as the whole."""

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.numbers import read_number
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.study.stimulus_set import BALANCED, StimulusSet

_MOST_SWAPS, _MOST_TRIED = 300, 200  # the second counts the units of each half, for one swap
_ATTEMPTS = 20


def one_half(made: StimulusSet, rows: list[int], random: np.random.RandomState) -> Task[set[str]]:
    """Half of the words of these rows in each condition, chosen to be like the other half."""
    sheet, words = made.sheet, [*map(made.lexicon.key_of, made.sheet.words)]
    conditions = _cells(sheet, "condition")
    if sheet.condition_column is not None:
        conditions = [cell.strip() for cell in sheet.cells(sheet.condition_column)]
    # A unit stays in one half: it is a word, or a set of words that were matched item by item.
    sets = _cells(sheet, "match_set")
    units: dict[str, list[int]] = {}
    for row in {words[row]: row for row in sorted(rows, key=words.__getitem__)}.values():
        units.setdefault(f"set {sets[row]}" if sets[row] else words[row], []).append(row)

    names, values = sorted(set(conditions)), _standardised(made, conditions)
    sums = np.zeros((len(units), len(names), values.shape[1]))  # [units, conditions, variables]
    for unit, its_rows in enumerate(units.values()):
        for row in its_rows:
            sums[unit, names.index(conditions[row])] += values[row]
    makeups = ["\n".join(sorted(conditions[row] for row in each)) for each in units.values()]
    strata, flat = np.unique(makeups, return_inverse=True)[1], sums.reshape(len(units), -1)

    attempts = []
    for _ in range(max(1, min(_ATTEMPTS, 2000 // len(units)))):  # a large set needs no luck
        attempts.append((yield from _divided(flat, strata, random)))
    signs = min(attempts, key=lambda signs: float(np.square(signs @ flat).sum()))
    chosen = (each for each, sign in zip(units.values(), signs, strict=True) if sign > 0)
    return {words[row] for each in chosen for row in each}


def _cells(sheet: Sheet, heading: str) -> list[str]:
    """The column with this heading, or blanks if there is none."""
    if heading not in sheet.header:
        return [""] * len(sheet.rows)
    return [cell.strip() for cell in sheet.cells(sheet.header.index(heading))]


def _standardised(made: StimulusSet, conditions: list[str]) -> Floats:
    """[rows, variables]: each as a z-score within its condition. A missing value is 0."""
    columns = [made.of_words[name].numbers for name in BALANCED]
    for heading in sorted(set(made.sheet.header) - {*BALANCED, "match_set"}):  # such as ratings
        columns.append(np.array([*map(read_number, _cells(made.sheet, heading))], dtype=float))
    values = np.ma.masked_invalid(np.column_stack(columns).astype(np.float64))
    for name in set(conditions):
        own = np.array(conditions) == name
        values[own] = (values[own] - values[own].mean(axis=0)) / values[own].std(axis=0)
    return np.asarray(values.filled(0))


def _divided(sums: Floats, strata: np.ndarray, random: np.random.RandomState) -> Task[Floats]:
    """[units]: 1 or -1, for the two halves. From a random start, it swaps while that helps."""
    order = np.lexsort([random.permutation(len(strata)), strata])
    signs = np.ones(len(strata))
    signs[order[1::2]] = -1
    for _ in range(_MOST_SWAPS):
        yield Progress("Dividing the words among the lists")
        ones, others = (
            random.permutation(np.flatnonzero(signs == s))[:_MOST_TRIED] for s in (1, -1)
        )
        gap = signs @ sums  # by how much the first half exceeds the second
        a, b = gap - 2 * sums[ones], 2 * sums[others]  # a swap leaves the gap a + b
        after = np.square(a).sum(axis=1)[:, None] + 2 * a @ b.T + np.square(b).sum(axis=1)
        after[strata[ones, None] != strata[others]] = np.inf
        if after.min(initial=np.inf) >= gap @ gap - 1e-9:
            break
        one, other = np.unravel_index(after.argmin(), after.shape)
        signs[[ones[one], others[other]]] *= -1
    return signs
