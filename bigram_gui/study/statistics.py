"""How measures go with a sheet's ratings, and how they differ between its conditions."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import regex

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.measures.results import Column, Results
from bigram_gui.core.text.numbers import NumberColumn, read_number
from bigram_gui.core.text.sheet import Sheet
from bigram_gui.study.scored_sheet import ScoredSheet

MAX_CONDITIONS = 200
_Z_95 = 1.959964
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "."}


@dataclass(frozen=True, eq=False)
class Ratings:
    """A sheet's column of numbers."""

    title: str
    values: Floats  # NaN for a row with none
    note: str = ""  # about cells that hold something other than a number


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def is_numeric(sheet: Sheet, column: int) -> bool:
    """A few remarks among numbers do not make a column of text."""
    filled = [cell for cell in sheet.cells(column) if not is_missing(cell)]
    some = filled[:: 1 + len(filled) // 200]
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
    note = ""
    if others := set(distinct) - value_of.keys():
        left_out = [cell for cell in cells if cell in others]
        note = (
            f"Left out: {counted(len(left_out), 'row')} with no number in {quoted(title)}, "
            f"such as {quoted(left_out[0])}."
        )
    return Ratings(title, np.array([value_of.get(cell, np.nan) for cell in cells]), note)


def pearson(x: Floats, y: Floats) -> float:
    """NaN where it has no meaning: under three pairs, or one side that never varies."""
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return math.nan
    return float(np.corrcoef(x / np.abs(x).max(), y / np.abs(y).max())[0, 1])


def spearman(x: Floats, y: Floats) -> float:
    return pearson(_ranks(x), _ranks(y))


def _ranks(values: Floats) -> Floats:
    """Ties share the mean of their ranks."""
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    mean_ranks: Floats = np.cumsum(ties) - (ties - 1) / 2
    return mean_ranks[places]


def paired(x: Floats, y: Floats) -> Ints:
    """The rows where both have a finite value."""
    return np.flatnonzero(np.isfinite(x) & np.isfinite(y))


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
    filled = [row for row in (range(len(words)) if rows is None else rows.tolist()) if words[row]]
    place_of: dict[str, int] = {}
    places = [place_of.setdefault(words[row], len(place_of)) for row in filled]
    return Items(list(place_of), np.array(filled, dtype=np.int64), np.array(places, dtype=np.int64))


def _averaging(groups: Iterable[Items]) -> list[str]:
    rows, items = np.sum([(len(each.rows), len(each.words)) for each in groups], axis=0)
    return [f"{rows:,} rows were first averaged into {counted(items, 'item')}."] * int(rows > items)


def _interval(r: float, count: int, variance: float) -> tuple[float, float]:
    """95 %, by Fisher's z, whose variance is `variance` / (n - 3)."""
    if count <= 3 or math.isnan(r):
        return math.nan, math.nan
    z, reach = math.atanh(r * (1 - 1e-15)), _Z_95 * math.sqrt(variance / (count - 3))
    return math.tanh(z - reach), math.tanh(z + reach)


def _correlation(x: Floats, y: Floats) -> tuple[float, ...]:
    rows = paired(x, y)
    count, r, rho = len(rows), pearson(x[rows], y[rows]), spearman(x[rows], y[rows])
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
    pairs = [(measure, name) for measure in scored.numeric for name in groups]
    table = np.array(
        [
            _correlation(groups[name].means(measure.numbers), groups[name].means(ratings.values))
            for measure, name in pairs
        ]
    )
    fields = [
        Column.named(
            "measure", "Measure", "Set against the ratings.", [m.name for m, _ in pairs], "text"
        ),
        Column.named(
            "n", "Items", "The items with a rating and a finite value.", table[:, 0], "count"
        ),
        Column.named(
            "pearson", "Pearson's r", "How near to a straight line.", table[:, 1], digits=3
        ),
        Column.named(
            "spearman", "Spearman's ρ", "How alike the two orders are.", table[:, 2], digits=3
        ),
    ]
    ends = [("pearson_low", "r from"), ("pearson_high", "r to")]
    ends += [("spearman_low", "ρ from"), ("spearman_high", "ρ to")]
    for (name, title), values in zip(ends, table[:, 3:].T, strict=True):
        fields.append(Column.named(name, title, "Its 95 % confidence interval.", values, digits=3))
    if conditions:
        names = [name for _, name in pairs]
        fields.insert(1, Column.named("condition", "Condition", "As in the sheet.", names, "text"))
    notes = [ratings.note] * bool(ratings.note) + _averaging(groups.values())
    if left_out := [*dict.fromkeys(a for a, b in zip(scored.items, words, strict=True) if a != b)]:
        notes.append(
            f"Left out, so that all the measures are compared on the same items: "
            f"{counted(len(left_out), 'item')} with no finite score, such as {quoted(left_out[0])}."
        )
    return Results(tuple(fields), (*notes, *(conditions.notes if conditions else ())))


@dataclass(frozen=True, eq=False)
class Conditions:
    """A sheet's column of conditions."""

    rows: dict[str, Ints]  # of each condition, in order of first sight
    notes: tuple[str, ...] = ()


def read_conditions(sheet: Sheet, column: int) -> Conditions:
    """A blank cell is in no condition."""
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
                notes += [numbers.note] * bool(numbers.note)
    return fields, notes


def by_condition(sheet: Sheet, scored: ScoredSheet, column: int) -> Results:
    """Describe each of our measures in each condition, and then the sheet's own numbers."""
    conditions = read_conditions(sheet, column)
    own, notes = own_numbers(sheet, scored, but=column)
    groups = {name: items_in(scored.items, rows) for name, rows in conditions.rows.items()}
    pairs = [(measure, name) for measure in (*scored.numeric, *own) for name in groups]
    table = np.array([summary_of(groups[name].means(measure.numbers)) for measure, name in pairs])
    count, mean, deviation, least, most = table.T
    fields = (
        Column.named("measure", "Measure", "What is averaged.", [m.name for m, _ in pairs], "text"),
        Column.named(
            "condition", "Condition", "As in the sheet.", [name for _, name in pairs], "text"
        ),
        Column.named("n", "Items", "The items with a finite value.", count, "count"),
        Column.named("mean", "Mean", "The mean of the condition's items.", mean),
        Column.named("sd", "SD", "The sample standard deviation, with n − 1.", deviation),
        Column.named("min", "Least", "The lowest value.", least),
        Column.named("max", "Most", "The highest value.", most),
    )
    return Results(fields, (*conditions.notes, *notes, *_averaging(groups.values())))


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
