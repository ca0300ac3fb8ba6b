"""What a table shows: whole columns, and the order that sorts each."""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Ints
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


@dataclass(frozen=True, eq=False)
class Column:
    """An array holds numbers, with NaN for none. A list holds text."""

    title: str
    tip: str
    values: Sequence[str] | NDArray[Any]
    text: Callable[[Any], str] = str
    ink: Callable[[int], str | None] = lambda row: None
    exported: bool = True
    exported_as_shown: bool = False  # where the values are only what the text is made from

    @property
    def numeric(self) -> bool:
        return isinstance(self.values, np.ndarray)

    def raw(self, row: int) -> object:
        value = self.values[row]
        if isinstance(value, str) or self.exported_as_shown:
            return self.text(value)
        return "" if np.isnan(value) else value.item()

    def order(self, descending: bool) -> Ints:
        if isinstance(self.values, np.ndarray):  # NaN comes last either way
            return np.argsort(-self.values if descending else self.values, kind="stable")
        texts = self.values[:]
        if (numbers := _as_numbers(texts)) is not None:  # a sheet's own ratings, say
            return np.argsort(-numbers if descending else numbers, kind="stable")
        order = _text_order(texts)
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
