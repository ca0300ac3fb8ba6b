"""Any supported file as rows of text cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from bigram_gui.core.text.spelling import Spelling

HEAD_ROWS = 1000
_AS_WRITTEN = Spelling(keep_case=True)


class Row(NamedTuple):
    line: int  # from 1
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    form: str
    rows: Callable[[], Iterator[Row]]
    size: int  # about how many rows there are
    # A one-column grid can also be read in blocks of (first line, cells), which is far quicker.
    blocks: Callable[[], Iterator[tuple[int, list[str]]]] | None = None
    encoding: str = ""
    unit: str = "line"
    tabular: bool = True  # made by a program that tends to write a header
    bare: bool = False  # holds words alone: no title and no header
    decimal_point: bool = False  # "1.500" surely means one and a half
    notes: list[str] = field(default_factory=list)

    def head(self, skip: int) -> list[Row]:
        """The first rows that hold anything, tidied."""
        raw = (row for row in self.rows() if row.line > skip and any(map(str.strip, row.cells)))
        rows = list(islice(raw, HEAD_ROWS))
        cells = iter(_AS_WRITTEN.clean_all([cell for row in rows for cell in row.cells]))
        tidy = (Row(row.line, list(islice(cells, len(row.cells)))) for row in rows)
        return [row for row in tidy if any(row.cells)]


def grid_of_words(form: str, words: list[str], encoding: str, notes: list[str]) -> Grid:
    def rows() -> Iterator[Row]:
        return (Row(number, [word]) for number, word in enumerate(words, start=1))

    return Grid(form, rows, len(words), encoding=encoding, unit="item", bare=True, notes=notes)
