"""What a table in the window does with its columns: text on demand, sorting and export."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Ints
from bigram_gui.core.measures.results import Column
from bigram_gui.core.text.numbers import NumberColumn, read_number

_PIECE = 1000


@dataclass(frozen=True, eq=False)
class Computed(Sequence[str]):
    """Text that is worked out only for the rows that are looked at."""

    length: int
    at: Callable[[int], str]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, row: Any) -> Any:
        rows = range(self.length)[row]
        return [self.at(each) for each in rows] if isinstance(rows, range) else self.at(rows)


def raw_value(column: Column, row: int) -> object:
    """What a table's export holds for one cell."""
    value = column.values[row]
    if isinstance(value, str) or column.exported_as_shown:
        return column.shown(value)
    return "" if np.isnan(value) else value.item()


def sort_order(column: Column, descending: bool) -> Ints:
    """The rows in the order of a column's values. A missing number comes last either way."""
    numbers = _as_numbers(column.values[:]) if column.is_text else column.numbers  # type: ignore[arg-type]
    if numbers is not None:  # text too, if it is a sheet's own ratings, say
        return np.argsort(-numbers if descending else numbers, kind="stable")
    order = _text_order(column.values[:])  # type: ignore[arg-type]
    return order[::-1] if descending else order


def _as_numbers(texts: Sequence[str]) -> NDArray[np.float64] | None:
    """With NaN for a blank. None, if any text is not a number."""
    if read_number(next(filter(str.strip, texts), "")) is None:  # words, as is usual
        return None
    filled = set(filter(str.strip, texts))
    numbers = NumberColumn()
    numbers.add(filled)
    values = numbers.values()
    if len(values) < len(filled):
        return None
    return np.array([values.get(text, np.nan) for text in texts])


def _text_order(texts: Sequence[str]) -> Ints:
    """Sorted in pieces and merged: one sort in C would keep the window's thread waiting."""
    rows, key = range(len(texts)), texts.__getitem__
    pieces = [sorted(rows[at : at + _PIECE], key=key) for at in rows[::_PIECE]]
    return np.fromiter(heapq.merge(*pieces, key=key), np.int64, len(texts))
