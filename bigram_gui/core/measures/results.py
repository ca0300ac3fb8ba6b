"""A table of results, which the command line prints and the window shows and exports."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from bigram_gui.core.arrays import Floats, Ints
from bigram_gui.core.views.numbers import loss

Cell = str | int | float | bool | None
Kind = Literal["text", "note", "number", "count", "flag"]
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table, for the window and for files alike.

    An array holds numbers, with NaN for a missing value. Any other sequence holds text.
    """

    title: str  # its heading in the window
    about: str
    values: Sequence[str] | NDArray[Any]
    text: Callable[[Any], str] | None = None  # how a value is shown, if not as its kind says
    ink: Callable[[int], str | None] = lambda row: None  # the colour of a row's text
    exported: bool = True
    exported_as_shown: bool = False  # where the values are only what the text is made from
    name: str = ""  # its heading in a file of results
    kind: Kind = "text"
    digits: int = 4  # the decimals worth showing; a file gets them all

    @classmethod
    def named(
        cls, name: str, title: str, about: str, values: Any, kind: Kind = "number", digits: int = 4
    ) -> "Column":
        """A column of `Results`, which is looked up by its name."""
        return cls(title, about, values, name=name, kind=kind, digits=digits)

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "note") and not isinstance(self.values, np.ndarray)

    @property
    def numbers(self) -> Floats:
        return np.asarray(self.values, dtype=np.float64)

    def shown(self, value: Any) -> str:
        """One of its values, as the window writes it."""
        if self.text or self.kind in ("text", "note"):
            return (self.text or str)(value)
        if self.kind == "flag" and not math.isnan(value):
            return "yes" if value else "no"
        digits = 0 if self.kind == "count" else self.digits
        return loss(round(float(value), digits) + 0.0, digits).replace("-", "−")  # never −0.00

    def cells(self, rows: slice = slice(None)) -> list[Cell]:
        if self.is_text:
            return list(self.values[rows])
        plain = {"number": float, "count": int, "flag": bool}[self.kind]
        return [None if math.isnan(v) else plain(v) for v in self.numbers[rows].tolist()]

    def holding(self, values: Any) -> "Column":
        """The same column with other values."""
        return replace(self, values=list(values) if self.is_text else np.asarray(values, float))

    def taken(self, rows: Ints) -> "Column":
        if self.is_text:
            return replace(self, values=[str(self.values[row]) for row in rows.tolist()])
        return replace(self, values=self.numbers[rows])


def empty_columns(**described: tuple[Any, ...]) -> dict[str, Column]:
    """Declare columns by name. Each has a title and a tooltip, and then any kind and digits."""
    return {
        name: Column.named(name, title, about, [], *details)
        for name, (title, about, *details) in described.items()
    }


def filled(declared: Mapping[str, Column], **values: Any) -> list[Column]:
    """Some declared columns with their values, in the order in which they are given."""
    return [declared[name].holding(each) for name, each in values.items()]


@dataclass(frozen=True, eq=False)
class Results:
    """A table of results, as columns of equal length."""

    fields: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # what the user should know of the table as a whole

    def __len__(self) -> int:
        return len(self.fields[0].values)

    def __getitem__(self, name: str) -> Column:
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


def appended(fields: Iterable[Column], more: Iterable[Column]) -> tuple[Column, ...]:
    """Some columns and then more. Any of those whose name is taken gets a number after it."""
    joined = list(fields)
    for field in more:
        joined.append(replace(field, name=unused(field.name, [each.name for each in joined])))
    return tuple(joined)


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
