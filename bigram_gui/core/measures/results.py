"""A table of results, which the command line prints and the window shows and exports."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from bigram_gui.core.arrays import Floats, Ints

Cell = str | int | float | bool | None
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Field:
    """One column. All but text and notes is an array of floats, with NaN for a missing value."""

    name: str  # its heading in a file
    title: str  # its heading in the window
    about: str
    values: Sequence[str] | Floats
    kind: Literal["text", "note", "number", "count", "flag"] = "number"
    digits: int = 4  # the decimals worth showing; a file gets them all

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "note")

    @property
    def numbers(self) -> Floats:
        return np.asarray(self.values, dtype=np.float64)

    def cells(self, rows: slice = slice(None)) -> list[Cell]:
        if self.is_text:
            return list(self.values[rows])
        plain = {"number": float, "count": int, "flag": bool}[self.kind]
        return [None if math.isnan(v) else plain(v) for v in self.numbers[rows].tolist()]

    def taken(self, rows: Ints) -> "Field":
        if self.is_text:
            return replace(self, values=[str(self.values[row]) for row in rows.tolist()])
        return replace(self, values=self.numbers[rows])


@dataclass(frozen=True, eq=False)
class Results:
    """A table of results, as columns of equal length."""

    fields: tuple[Field, ...]
    notes: tuple[str, ...] = ()  # what the user should know of the table as a whole

    def __len__(self) -> int:
        return len(self.fields[0].values)

    def __getitem__(self, name: str) -> Field:
        return {field.name: field for field in self.fields}[name]

    @property
    def header(self) -> list[str]:
        return [field.name for field in self.fields]

    def rows(self) -> Iterator[tuple[Cell, ...]]:
        for start in range(0, len(self), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            yield from zip(*(field.cells(block) for field in self.fields), strict=True)

    def records(self) -> list[dict[str, Any]]:
        header = self.header
        return [dict(zip(header, row, strict=True)) for row in self.rows()]


def snake_case(text: str) -> str:
    """A title as a column's name: `Kneser-Ney (2)` gives `kneser_ney_2`."""
    return "_".join(re.findall("[a-z0-9]+", text.lower()))


def unused(name: str, taken: Collection[str]) -> str:
    """`name`, or if that is taken, `name_2`, `name_3` and so on."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free
