"""How measures go with a sheet's ratings, and how they differ between its conditions."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import regex

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.measures.results import Column, Results, empty_columns, filled
from bigram_gui.core.text.numbers import NumberColumn, read_number
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.study.scored_sheet import ScoredSheet

MAX_CONDITIONS = 200
_Z_95 = 1.959964
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "."}
_LOW, _HIGH = (f"The {end} end of the 95 % confidence interval." for end in ("lower", "upper"))
_CORRELATION = empty_columns(
    n=("Items", "The number of items that have both a rating and a finite value.", "count"),
    pearson=("Pearson's r", "The linear correlation with the ratings.", "number", 3),
    spearman=("Spearman's ρ", "The rank correlation with the ratings.", "number", 3),
    pearson_low=("r from", _LOW, "number", 3),
    pearson_high=("r to", _HIGH, "number", 3),
    spearman_low=("ρ from", _LOW, "number", 3),
    spearman_high=("ρ to", _HIGH, "number", 3),
)
_SUMMARY = empty_columns(
    n=("Items", "The number of items that have a finite value.", "count"),
    mean=("Mean", "The mean of the condition's items."),
    sd=("SD", "The sample standard deviation, with n − 1."),
    min=("Minimum", "The lowest value."),
    max=("Maximum", "The highest value."),
)
_ROW_NAMES = empty_columns(
    measure=("Measure", "The measure that this row is about.", "text"),
    condition=("Condition", "The condition, as your sheet names it.", "text"),
)


@dataclass(frozen=True, eq=False)
class Ratings:
    """A sheet's column of numbers."""

    title: str
    values: Floats  # NaN for a row with none
    notes: tuple[str, ...] = ()  # about cells that hold something other than a number


def is_missing(cell: str) -> bool:
    """Whether a cell is blank, or says that it has no value, as NA does."""
    return cell.strip().lower() in _MISSING


def is_numeric(sheet: Sheet, column: int) -> bool:
    """Whether a column holds numbers. A few remarks among them do not make it text."""
    cells = [cell for cell in sheet.cells(column) if not is_missing(cell)]
    some = cells[:: 1 + len(cells) // 200]
    return sum(read_number(cell) is not None for cell in some) > len(some) / 2


def read_ratings(sheet: Sheet, column: int) -> Ratings:
    """Read one column of a sheet as numbers."""
    title = sheet.titles[column]
    cells = [cell.strip() for cell in sheet.cells(column)]
    distinct = [cell for cell in dict.fromkeys(cells) if not is_missing(cell)]
    numbers = NumberColumn()
    numbers.add(distinct)
    value_of = numbers.values()
    if not value_of:
        raise BigramError(f"The column {quoted(title)} holds no numbers.")
    with_comma = next((cell for cell in value_of if "," in cell), "")
    if with_comma and len(numbers.marks) != 1:
        raise BigramError(
            f"In the column {quoted(title)}, the comma of {quoted(with_comma)} could mark "
            "decimals or thousands. Save the column with decimal points and no commas."
        )
    notes = []
    if left_out := [cell for cell in cells if cell not in value_of and not is_missing(cell)]:
        notes.append(
            f"Left out: {counted(len(left_out), 'row')} with no number in {quoted(title)}, "
            f"such as {quoted(left_out[0])}."
        )
    return Ratings(title, np.array([value_of.get(cell, np.nan) for cell in cells]), tuple(notes))


def pearson(x: Floats, y: Floats) -> float:
    """Pearson's r, or NaN if there are under three pairs or one side never varies."""
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return math.nan
    return float(np.corrcoef(x / np.abs(x).max(), y / np.abs(y).max())[0, 1])


def _ranks(values: Floats) -> Floats:
    """Ties share the mean of their ranks."""
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    mean_ranks: Floats = np.cumsum(ties) - (ties - 1) / 2
    return mean_ranks[places]


@dataclass(frozen=True, eq=False)
class Items:
    """Some rows of a sheet, by item. A sheet may have a row for each trial."""

    words: list[str]  # distinct
    rows: Ints
    places: Ints  # [rows]: each one's place among the words

    def means(self, values: Floats) -> Floats:
        """[rows of the sheet] -> [words], over the finite values."""
        values = values[self.rows]
        finite = np.isfinite(values)
        places, values = self.places[finite], values[finite]
        # From each item's own first value, so that equal values stay equal, and tie in rank.
        first = np.full(len(self.words), np.nan)
        first[places[::-1]] = values[::-1]
        sums = np.bincount(places, values - first[places], len(self.words))
        means: Floats = first + sums / np.maximum(1, np.bincount(places, minlength=len(self.words)))
        return means


def items_in(words: Sequence[str], rows: Ints | None = None) -> Items:
    """Group a sheet's rows by item. `words` has one for each row, and a blank is no item."""
    used = [row for row in (range(len(words)) if rows is None else rows.tolist()) if words[row]]
    place_of: dict[str, int] = {}
    places = [place_of.setdefault(words[row], len(place_of)) for row in used]
    return Items(list(place_of), np.array(used, dtype=np.int64), np.array(places, dtype=np.int64))


def _table(
    measures: Sequence[Column],
    groups: Mapping[str, Items],
    columns: Mapping[str, Column],
    figures: Callable[[Floats, Items], tuple[float, ...]],
) -> Results:
    """A row of figures for each measure in each group. A group named "" holds all the items."""
    pairs = list(product(measures, groups))
    rows = [figures(groups[name].means(m.numbers), groups[name]) for m, name in pairs]
    fields = filled(_ROW_NAMES, measure=[measure.name for measure, _ in pairs])
    if "" not in groups:
        fields += filled(_ROW_NAMES, condition=[name for _, name in pairs])
    fields += map(Column.holding, columns.values(), np.array(rows).T)
    used, items = np.sum([(len(each.rows), len(each.words)) for each in groups.values()], axis=0)
    averaged = f"{used:,} rows were first averaged into {counted(items, 'item')}."
    return Results(tuple(fields), (averaged,) if used > items else ())


def _interval(r: float, count: int, variance: float) -> tuple[float, float]:
    """95 %, by Fisher's z, whose variance is `variance` / (n - 3)."""
    if count <= 3 or math.isnan(r):
        return math.nan, math.nan
    z, reach = math.atanh(r * (1 - 1e-15)), _Z_95 * math.sqrt(variance / (count - 3))
    return math.tanh(z - reach), math.tanh(z + reach)


def _correlation(x: Floats, y: Floats) -> tuple[float, ...]:
    rows = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    count, r, rho = len(rows), pearson(x[rows], y[rows]), pearson(_ranks(x[rows]), _ranks(y[rows]))
    for_ranks = 1 + rho**2 / 2  # Bonett and Wright (2000)
    return count, r, rho, *_interval(r, count, 1), *_interval(rho, count, for_ranks)


def comparable_words(scored: ScoredSheet) -> list[str]:
    """Each row's item, or "" if it lacks a measure that others have. A nonword has no frequency."""
    known = [np.isfinite(field.numbers) for field in scored.numeric if "zipf" not in field.name]
    is_whole = np.all([each for each in known if each.any()], axis=0) | np.zeros(len(scored), bool)
    return [word if whole else "" for word, whole in zip(scored.items, is_whole, strict=True)]


def correlations(
    scored: ScoredSheet, ratings: Ratings, conditions: "Conditions | None" = None
) -> Results:
    """Each measure's correlation with the ratings, over the items that have every measure.

    The table has one row for each measure, or with conditions, for each measure in each.
    """
    words = comparable_words(scored)
    groups = {"": items_in(words)}
    if conditions:
        groups = {name: items_in(words, rows) for name, rows in conditions.rows.items()}
    table = _table(
        scored.numeric,
        groups,
        _CORRELATION,
        lambda x, of: _correlation(x, of.means(ratings.values)),
    )
    notes = [*ratings.notes, *table.notes]
    if left_out := [*dict.fromkeys(a for a, b in zip(scored.items, words, strict=True) if a != b)]:
        notes.append(
            f"Left out, so that all the measures are compared on the same items: "
            f"{counted(len(left_out), 'item')} with no finite score, such as {quoted(left_out[0])}."
        )
    return replace(table, notes=(*notes, *(conditions.notes if conditions else ())))


@dataclass(frozen=True, eq=False)
class Conditions:
    """A sheet's column of conditions."""

    rows: dict[str, Ints]  # of each condition, in order of first sight
    notes: tuple[str, ...] = ()


def read_conditions(sheet: Sheet, column: int) -> Conditions:
    """Group a sheet's rows by one of its columns. A blank cell is in no condition."""
    rows: dict[str, list[int]] = {}
    for row, cell in enumerate(sheet.cells(column)):
        if name := cell.strip():
            rows.setdefault(name, []).append(row)
    title = quoted(sheet.titles[column])
    if not rows:
        raise BigramError(f"The column {title} is blank.")
    if len(rows) > MAX_CONDITIONS:
        raise BigramError(
            f"The column {title} has {len(rows):,} different values. "
            f"The limit is {MAX_CONDITIONS} conditions."
        )
    notes = _lookalikes(rows)
    items = [row for row in sheet.rows if row[sheet.word_column].strip()]
    if unplaced := sum(not row[column].strip() for row in items):
        notes.append(f"Left out: {counted(unplaced, 'item')} with nothing in {title}.")
    return Conditions({name: np.array(found) for name, found in rows.items()}, tuple(notes))


def _lookalikes(names: Iterable[str]) -> list[str]:
    """`legal`, `Legal` and `legal.` are probably a slip, but `S` and `s` may be meant."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        bare = "".join(unicodedata.normalize("NFC", name).casefold().split())
        bare = regex.sub(r"^['\"‘“]+|[.,;:'\"’”]+$|(?<=\p{L})[-_](?=\p{L})", "", bare) or bare
        spellings.setdefault(bare, []).append(quoted(name))
    alike = [listed(group) for group in spellings.values() if len(group) > 1]
    return [f"{group} count as different conditions." for group in alike[:3]]


def own_numbers(sheet: Sheet, scored: ScoredSheet, but: int) -> tuple[list[Column], list[str]]:
    """The sheet's own columns of numbers, and notes on what could not be read."""
    fields, notes = [], []
    for column, field in enumerate(scored.fields[: scored.own]):
        if column not in (but, sheet.word_column) and is_numeric(sheet, column):
            try:
                numbers = read_ratings(sheet, column)
            except BigramError as error:
                notes.append(str(error))
            else:
                fields.append(replace(field, values=numbers.values, kind="number"))
                notes += numbers.notes
    return fields, notes


def by_condition(sheet: Sheet, scored: ScoredSheet, column: int) -> Results:
    """Describe each of our measures in each condition, and then the sheet's own numbers."""
    conditions = read_conditions(sheet, column)
    own, notes = own_numbers(sheet, scored, but=column)
    groups = {name: items_in(scored.items, rows) for name, rows in conditions.rows.items()}
    table = _table([*scored.numeric, *own], groups, _SUMMARY, lambda x, _: summary_of(x))
    return replace(table, notes=(*conditions.notes, *notes, *table.notes))


def summaries_of(
    sheet: Sheet, scored: ScoredSheet, ratings: int | None, conditions: int | None
) -> dict[str, Results]:
    """The tables that follow from a column of ratings, one of conditions, or both."""
    tables = {}
    if ratings is not None:
        tables["correlations"] = correlations(scored, rated := read_ratings(sheet, ratings))
    if conditions is not None:
        tables["conditions"] = by_condition(sheet, scored, conditions)
        if ratings is not None:
            groups = read_conditions(sheet, conditions)
            tables["within_conditions"] = correlations(scored, rated, groups)
    return tables


def summary_of(values: Floats) -> tuple[float, ...]:
    """Of the finite values: their number, mean, sample standard deviation, least and most."""
    values = values[np.isfinite(values)]
    if not len(values):
        return 0, math.nan, math.nan, math.nan, math.nan
    deviation = float(values.std(ddof=1)) if len(values) > 1 else math.nan
    return len(values), float(values.mean()), deviation, float(values.min()), float(values.max())
