"""A pool of words, divided into the conditions of a design and measured."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from bigram_gui.core.arrays import Floats, Ints, random_state
from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.measures.results import Column, unused
from bigram_gui.core.progress import Progress, Task, as_stage
from bigram_gui.core.text.rude import is_rude
from bigram_gui.core.text.sheet import Sheet, sheet_of_words
from bigram_gui.files.lists.built_in import built_ins_named
from bigram_gui.project.study_settings import Design
from bigram_gui.study.lexicon import BY_EDITS, MATCHABLE, measure_name
from bigram_gui.study.psychopy import is_misread
from bigram_gui.study.statistics import (
    MAX_CONDITIONS,
    is_missing,
    is_numeric,
    read_conditions,
    read_ratings,
)
from bigram_gui.study.study_lexicon import StudyLexicon

_MOST_CATEGORIES = 30
_WORDS_AT_ONCE = 2000
_NUMBER = r"\s*(-?(?:\d+\.?\d*|\.\d+))?\s*"
_RANGE = re.compile(rf"{_NUMBER}(?::|to|–|(?<=\d)-){_NUMBER}")


@dataclass(frozen=True)
class Split:
    """Ranges of one variable, each of which is a level of a factor."""

    variable: str
    ranges: tuple[tuple[float, float], ...]

    @classmethod
    def parse(cls, text: str) -> "Split":
        """From `zipf=2:3,5:7`."""
        variable, _, parts = text.rpartition("=")
        found = [_RANGE.fullmatch(part[:80]) for part in parts.split(",") if part.strip()]
        if not (variable.strip() and found and all(found)):
            raise BigramError(
                f"To split by {quoted(variable.strip() or parts)}, give ranges with commas between "
                f"them, as in {'' if variable.strip() else 'zipf='}2:3.5,5:7."
            )
        ranges = [(float(m[1] or -math.inf), float(m[2] or math.inf)) for m in found if m]
        if any(low > high for low, high in ranges):
            raise BigramError(f"In {quoted(text)}, a range has its higher end first. Swap the two.")
        if any(a[1] > b[0] or a == b for a, b in pairwise(sorted(ranges))):
            raise BigramError(f"In {quoted(text)}, the ranges overlap.")
        return cls(variable.strip(), tuple(ranges))

    @property
    def labels(self) -> list[str]:
        """In words, since a spreadsheet would take 2:3 for a time, and 2-3 for a date."""
        texts = [f"{low:g} to {high:g}" for low, high in self.ranges]
        return [re.sub(r"(.*) to inf", r"from \1", t).replace("-inf to", "up to") for t in texts]

    def levels(self, values: Floats) -> Ints:
        """Each value's range, or -1. A value where two ranges meet belongs to the first."""
        inside = np.array([(low <= values) & (values <= high) for low, high in self.ranges])
        return np.where(inside.any(axis=0), inside.argmax(axis=0), -1)


def tolerances_of(design: Design) -> dict[str, float]:
    """For matching item by item: the greatest distance in each variable, from `zipf=0.2`."""
    found = {}
    for text in design.within:
        variable, _, distance = text.rpartition("=")
        if not (variable.strip() and re.fullmatch(r"\d+\.?\d*|\.\d+", distance.strip()[:80])):
            raise BigramError(
                f"To match item by item, give each variable a distance of 0 or more, as in "
                f"zipf=0.2. {quoted(text)} is not in that form."
            )
        found[variable.strip()] = float(distance)
    return found


def variable_named(sheet: Sheet, typed: str) -> int | str:
    """The sheet's column of that name or number, or else our measure.

    Where the sheet has a column `length`, our measure is `length_2`, as it is in results.
    """
    try:
        return sheet.find_column(typed.strip())
    except BigramError as error:
        if (name := measure_name(typed).removesuffix("_2")) in MATCHABLE:
            return name
        raise BigramError(f"{error} Our measures are {', '.join(MATCHABLE)}.") from None


@dataclass(frozen=True, eq=False)
class Factor:
    """One way of dividing the pool: by a column's texts, or by ranges of a variable."""

    name: str
    labels: Sequence[str]
    levels: Ints  # [rows]: the place of each row's label, or -1
    values: Column | None = None  # what was split into ranges

    def title(self, level: int) -> str:
        return f"{self.name} {self.labels[level]}" if self.values else self.labels[level]


@dataclass(frozen=True, eq=False)
class WordPool:
    """The candidates for matching. A cell is one combination of the factors' levels."""

    sheet: Sheet
    factors: list[Factor]
    cells: dict[tuple[int, ...], Ints]  # the usable rows of each
    variables: list[Column]  # to match on. A column of categories gives one for each category
    tolerances: Floats  # [variables]: infinite where only the means are matched
    measures: dict[str, Column]  # ours that were used, by name, each under a heading that is free
    notes: list[str]

    def cell_of(self, row: int) -> tuple[int, ...]:
        return tuple(int(factor.levels[row]) for factor in self.factors)


def pool_of(
    lexicon: StudyLexicon, sheet: Sheet, design: Design, *, allow_shared: bool = False
) -> Task[WordPool]:
    """Measure a sheet's words, and put each into its cell.

    A word that is listed in two cells is left out of both, unless that is allowed.
    """
    splits = [Split.parse(text) for text in design.split]
    split_by = [variable_named(sheet, each.variable) for each in splits]
    if len(set(split_by)) < len(split_by):
        raise BigramError("A variable can be split only once. Give all its ranges together.")
    wanted = {variable_named(sheet, name): math.inf for name in design.on if name.strip()}
    wanted |= {variable_named(sheet, name): d for name, d in tolerances_of(design).items()}
    if not (wanted or splits):
        raise BigramError("Name at least one column or measure to match on.")
    names = [each for each in dict.fromkeys([*split_by, *wanted]) if isinstance(each, str)]
    measures = {
        name: replace(MATCHABLE[name], name=unused(name, sheet.header), values=values)
        for name, values in (yield from lexicon.values(sheet.words, names)).items()
    }

    factors, notes = list[Factor](), list[str]()
    if design.conditions:
        column = sheet.find_column(design.conditions)
        if column in wanted:
            raise BigramError("The conditions cannot be matched on their own column.")
        conditions, levels = read_conditions(sheet, column), np.full(len(sheet.rows), -1)
        for level, rows in enumerate(conditions.rows.values()):
            levels[rows] = level
        factors.append(Factor(sheet.titles[column], [*conditions.rows], levels))
        notes += conditions.notes
    for split, key in zip(splits, split_by, strict=True):
        field = measures[key] if isinstance(key, str) else _numbers_in(sheet, key)
        factors.append(Factor(field.name, split.labels, split.levels(field.numbers), field))
        if math.isfinite(wanted.pop(key, math.inf)):
            raise BigramError(f"The words cannot be both split by {field.name} and matched on it.")
    count = math.prod(len(factor.labels) for factor in factors) * design.matched_lists
    if count < 2:
        raise BigramError("That makes one condition, and matching takes two or more.")
    if count > MAX_CONDITIONS:
        raise BigramError(f"That makes {count:,} conditions. The limit is {MAX_CONDITIONS}.")

    variables, tolerances = [], []
    for key, tolerance in wanted.items():
        fields = [measures[key]] if isinstance(key, str) else _variables(sheet, key)
        variables += fields
        tolerances += [tolerance] * len(fields)
    pool = WordPool(sheet, factors, {}, variables, np.array(tolerances), measures, notes)
    words = [word.strip() for word in sheet.words]
    keys = words if allow_shared else [*map(lexicon.key_of, words)]
    return replace(pool, cells=_usable(pool, keys, allow_shared))


def _numbers_in(sheet: Sheet, column: int) -> Column:
    name = sheet.titles[column]
    return Column.named(name, name, "", read_ratings(sheet, column).values)


def _variables(sheet: Sheet, column: int) -> list[Column]:
    """A column of categories gives one variable for each: 1 for its items, and else 0."""
    if is_numeric(sheet, column):
        return [_numbers_in(sheet, column)]
    name, cells = sheet.titles[column], np.array([cell.strip() for cell in sheet.cells(column)])
    missing = np.array([is_missing(cell) for cell in cells])
    categories = list(dict.fromkeys(cells[~missing].tolist()))
    if not 0 < len(categories) <= _MOST_CATEGORIES:
        raise BigramError(
            f"To be matched on, {quoted(name)} needs numbers, or up to {_MOST_CATEGORIES} "
            f"categories. It has {counted(len(categories), 'different text')}."
        )
    variables = {f"{name} = {c}": np.where(missing, np.nan, cells == c) for c in categories}
    return [Column.named(title, title, "", values) for title, values in variables.items()]


def _usable(pool: WordPool, words: list[str], allow_shared: bool) -> dict[tuple[int, ...], Ints]:
    """Each cell's rows that have every value, with each word once. It adds to the pool's notes."""
    is_whole = np.array([bool(word) for word in words], dtype=bool)
    for field in [*(each.values for each in pool.factors if each.values), *pool.variables]:
        if lacking := np.flatnonzero(is_whole & ~np.isfinite(field.numbers)).tolist():
            pool.notes.append(
                f"Left out: {counted(len(lacking), 'item')} with no value for "
                f"{quoted(field.name.partition(' = ')[0])}, such as {quoted(words[lacking[0]])}."
            )
            is_whole[lacking] = False
    every_cell = product(*(range(len(factor.labels)) for factor in pool.factors))
    firsts: dict[tuple[int, ...], dict[str, int]] = {cell: {} for cell in every_cell}
    repeats = 0
    for row in np.flatnonzero(is_whole).tolist():
        if (cell := pool.cell_of(row)) in firsts:
            repeats += firsts[cell].setdefault(words[row], row) != row
    if repeats:
        repeated = counted(repeats, "repeat")
        pool.notes.append(f"Left out: {repeated} of an item within its condition.")
    times = Counter(word for rows in firsts.values() for word in rows)
    if shared := [word for word in times if times[word] > 1 and not allow_shared]:
        pool.notes.append(
            f"Left out: {counted(len(shared), 'word')} that the pool has in more than one "
            f"condition, such as {quoted(shared[0])}."
        )
    barred = set(shared)
    return {
        cell: np.array([row for word, row in rows.items() if word not in barred], dtype=np.int64)
        for cell, rows in firsts.items()
    }


def lexicon_sample(
    lexicon: StudyLexicon, split: tuple[str, ...], seed: int, most: float
) -> Task[list[str]]:
    """A random sample of the lexicon's words, with up to `most` in each cell of the splits.

    Neighbours take too long to find for every word, so the quick measures sort words out first.
    """
    asked, sample = lexicon.last_sample
    if asked == (split, seed, most):  # as it is after each rejection
        return sample
    empty = sheet_of_words("The lexicon", [])
    splits = {str(variable_named(empty, s.variable)): s for s in map(Split.parse, split)}
    quick = {name: split for name, split in splits.items() if name not in BY_EDITS}
    outside, everything = (yield from lexicon.dictionaries()), lexicon.neighbours.words
    # A frequency list holds names, loans and slips, which are no stimuli.
    is_unedited = any(each.language for each in built_ins_named(lexicon.words.reading.name))

    def cells_of(words: list[str], by: dict[str, Split]) -> Task[list[tuple[int, ...]]]:
        values = yield from lexicon.values(words, [*by])
        levels = [split.levels(values[name]).tolist() for name, split in by.items()]
        return list(zip(*levels, strict=True)) if by else [()] * len(words)

    def is_fit_to_show(word: str) -> bool:
        if len(word) < 2 or is_misread(word) or (is_unedited and not outside.confirms(word)):
            return False
        return not is_rude(word, phonemes=bool(lexicon.spelling.separator))

    sizes: Counter[tuple[int, ...]] = Counter()
    quick_sizes: Counter[tuple[int, ...]] = Counter()
    slow_cells = math.prod(len(s.ranges) for name, s in splits.items() if name not in quick)
    cell_count = math.prod(len(split.ranges) for split in splits.values())
    order, sample = random_state(seed).permutation(len(everything)).tolist(), []
    for start in range(0, len(order), _WORDS_AT_ONCE):
        yield (progress := Progress("Looking through the lexicon", start, len(order)))
        if len(sizes) == cell_count and min(sizes.values()) >= most:
            break
        words = [everything[at] for at in order[start : start + _WORDS_AT_ONCE]]
        cells = yield from as_stage(cells_of(words, quick), progress)
        rough = dict(zip(words, cells, strict=True))
        words = [
            word
            for word, cell in rough.items()
            if -1 not in cell and quick_sizes[cell] < most * slow_cells and is_fit_to_show(word)
        ]
        cells = yield from as_stage(cells_of(words, splits), progress)
        for word, cell in zip(words, cells, strict=True):
            if -1 not in cell and sizes[cell] < most:
                sizes[cell] += 1
                quick_sizes[rough[word]] += 1
                sample.append(word)
    lexicon.last_sample = (split, seed, most), sample
    return sample
