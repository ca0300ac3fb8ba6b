"""How measures go with a sheet's ratings, and how they differ between its conditions."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.errors import BigramError, counted, listed, quoted
from bigram_gui.core.measures.results import Field, Results
from bigram_gui.core.text.numbers import NumberColumn
from bigram_gui.core.text.sheet import Sheet

MAX_CONDITIONS = 200
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "."}


@dataclass(frozen=True, eq=False)
class Ratings:
    title: str
    values: Floats  # NaN for a row with none
    note: str = ""  # about cells that hold something other than a number


def read_ratings(sheet: Sheet, column: int) -> Ratings:
    title = sheet.titles[column]
    cells = [cell.strip() for cell in sheet.cells(column)]
    distinct = [cell for cell in dict.fromkeys(cells) if cell.lower() not in _MISSING]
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


def correlations(measures: Sequence[Field], ratings: Ratings) -> Results:
    """One row a measure."""
    table = np.empty((len(measures), 3))
    for place, measure in enumerate(measures):
        rows = paired(measure.numbers, ratings.values)
        x, y = measure.numbers[rows], ratings.values[rows]
        table[place] = len(rows), pearson(x, y), spearman(x, y)
    fields = (
        Field("measure", "Measure", "Set against the ratings.", [m.name for m in measures], "text"),
        Field("n", "Items", "The rows with a rating and a finite value.", table[:, 0], "count"),
        Field("pearson", "Pearson's r", "How near to a straight line.", table[:, 1], digits=3),
        Field("spearman", "Spearman's ρ", "How alike the two orders are.", table[:, 2], digits=3),
    )
    return Results(fields, (ratings.note,) if ratings.note else ())


@dataclass(frozen=True, eq=False)
class Conditions:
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
    """`legal` and `Legal` are probably a slip, but `S` and `s` may be meant."""
    spellings: dict[str, list[str]] = {}
    for name in names:
        bare = "".join(unicodedata.normalize("NFC", name).casefold().split())
        spellings.setdefault(bare, []).append(quoted(name))
    alike = [listed(group) for group in spellings.values() if len(group) > 1]
    return [f"{group} count as different conditions." for group in alike[:3]]


def by_condition(measures: Sequence[Field], conditions: Conditions) -> Results:
    """One row for each measure in each condition, over the finite values."""
    pairs = [(measure, name) for measure in measures for name in conditions.rows]
    table = np.array([_summary(measure.numbers[conditions.rows[name]]) for measure, name in pairs])
    count, mean, deviation, least, most = table.T
    fields = (
        Field("measure", "Measure", "What is averaged.", [m.name for m, _ in pairs], "text"),
        Field("condition", "Condition", "As in the sheet.", [name for _, name in pairs], "text"),
        Field("n", "Items", "The rows with a finite value.", count, "count"),
        Field("mean", "Mean", "The mean of the condition's items.", mean),
        Field("sd", "SD", "The sample standard deviation, with n − 1.", deviation),
        Field("min", "Least", "The lowest value.", least),
        Field("max", "Most", "The highest value.", most),
    )
    return Results(fields, conditions.notes)


def _summary(values: Floats) -> tuple[float, ...]:
    values = values[np.isfinite(values)]
    if not len(values):
        return 0, math.nan, math.nan, math.nan, math.nan
    deviation = float(values.std(ddof=1)) if len(values) > 1 else math.nan
    return len(values), float(values.mean()), deviation, float(values.min()), float(values.max())
