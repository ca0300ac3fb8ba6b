"""What every format makes of a file: rows of text cells, and the lines that it set aside."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from bigram_gui.core.arrays import Ints
from bigram_gui.core.errors import listed, quoted
from bigram_gui.core.text.reading import AmbiguousFile, Dropped
from bigram_gui.core.text.spelling import AS_WRITTEN

HEAD_ROWS = 1000
ROWS_AT_ONCE = 10_000
_HEAD_CELLS = 50_000
_FEWEST_HEAD_ROWS = 3
_LONGEST_HEAD_CELL = 200  # no guess needs more, and so no pattern meets a long text


class Row(NamedTuple):
    line: int  # from 1
    cells: list[str]
    after_gap: bool = False  # a blank row stands above it; known in a grid's head only

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


Rows = Iterator[Row | Dropped]


@dataclass
class Block:
    """A run of cells that hold words, each with its line."""

    lines: Ints
    cells: list[str]
    dropped: list[Dropped] = field(default_factory=list)
    weights: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Grid:
    form: str  # such as "comma-separated"
    rows: Callable[[], Rows]
    size: int  # about how many rows there are
    blocks: Callable[[], Iterator[Block]] | None = None  # one column can be read far more quickly
    unit: str = "line"
    tabular: bool = True  # made by a program that tends to write a header
    bare: bool = False  # the format says what is what: no title, header or footer is looked for
    headed: bool = False  # the format says that the first row is a header
    headings: Sequence[str] = ()  # of a bare grid's columns
    decimal_point: bool = False  # "1.500" surely means one and a half
    faults: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by line and column
    hides_errors: bool = False  # a cell that holds #N/A comes as a blank one
    notes: Sequence[str] = ()
    head_rows: int = HEAD_ROWS  # how many the guesses need
    # Whatever the format, these are filled in as the file is opened:
    list_format: str = ""
    encoding: str = ""
    set_aside: Sequence[Dropped] = ()

    def head(self) -> list[Row]:
        """The first rows that hold anything, tidied."""
        raw: list[Row] = []
        size, after_gap = 0, False
        for row in self.rows():
            if isinstance(row, Dropped):
                continue
            if not "".join(row.cells).strip():
                after_gap = bool(raw)
                continue
            raw.append(Row(row.line, row.cells, after_gap))
            size, after_gap = size + len(row.cells), False
            is_large = size > _HEAD_CELLS and len(raw) >= _FEWEST_HEAD_ROWS
            if len(raw) == self.head_rows or is_large:
                break
        short = [cell.strip()[:_LONGEST_HEAD_CELL] for row in raw for cell in row.cells]
        cells = iter(AS_WRITTEN.clean_all(short))
        tidy = (Row(row.line, list(islice(cells, len(row.cells))), row.after_gap) for row in raw)
        return [row for row in tidy if any(row.cells)]


def rows_of(blocks: Callable[[], Iterator[Block]]) -> Callable[[], Rows]:
    def rows() -> Rows:
        for block in blocks():
            yield from block.dropped
            for line, cell in zip(block.lines.tolist(), block.cells, strict=True):
                yield Row(line, [cell])

    return rows


def numbered_block(first: int, cells: list[str]) -> Block:
    return Block(np.arange(first, first + len(cells), dtype=np.int32), cells)


def filled_columns(rows: Iterable[Row]) -> dict[int, list[str]]:
    """Each column that holds anything, in order, with its filled cells."""
    columns: dict[int, list[str]] = {}
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell:
                columns.setdefault(column, []).append(cell)
    return dict(sorted(columns.items()))


def choose_part(file: str, noun: str, names: list[str], wanted: str | None) -> str:
    """One of a file's sheets or lists, by its name or, failing that, by its number."""
    if wanted is None and len(names) == 1:
        return names[0]
    if wanted is not None:
        if name := named_part(names, wanted):
            return name
        for number, name in enumerate(names, start=1):
            if wanted == str(number):
                return name
    problem = f"has several {noun}s" if wanted is None else f"has no {noun} {quoted(wanted)}"
    question = f"{file} {problem}: there is {listed([quoted(name) for name in names], 20)}."
    raise AmbiguousFile(question, "sheet", "Choose one with --sheet.", names)


def named_part(names: list[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if name.casefold() == wanted.casefold()), None)
