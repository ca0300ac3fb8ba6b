"""What stands above the words in a grid: a title, a header, both or neither."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.reading import ALL_COLUMNS, ReadOptions
from bigram_gui.files.lists.cells import (
    are_numbers,
    is_heading,
    is_missing,
    is_numeric,
    is_word_heading,
    is_year,
)
from bigram_gui.files.lists.grid import Grid, Row, filled_columns
from bigram_gui.files.lists.spelling_guess import are_symbols

_MOST_TITLE_ROWS = 12
_TITLE_SIGN = re.compile(r"[\d@©]|: |://| \w{3,}:$|^[A-Z]\w{3,}:$|^//|^#|^\W+$")


@dataclass(frozen=True)
class Layout:
    titles: list[Row]
    header: Row | None  # on line 0 if the format itself names the columns
    body: list[Row]  # its first rows

    @property
    def first_line(self) -> int:
        above = self.header or (self.titles[-1] if self.titles else None)
        return above.line + 1 if above else 1

    @cached_property
    def columns(self) -> dict[int, list[str]]:
        return filled_columns(self.body)

    @cached_property
    def width(self) -> int:
        if not self.header and all(len(row.cells) == 1 for row in self.body):
            return 1
        rows = [self.header] if self.header and self.header.filled else self.body
        ends = Counter(max(i + 1 for i, cell in enumerate(row.cells) if cell) for row in rows)
        lengths = Counter(len(row.cells) for row in self.body)
        return max(count.most_common(1)[0][0] for count in (ends, lengths))

    def heading(self, column: int) -> str:
        return self.header.cell(column) if self.header else ""

    def describe(self, column: int) -> str:
        example = self.columns.get(column, [""])[0]
        name = quoted(self.heading(column)) if self.heading(column) else f"({example[:20]}, …)"
        return f"column {column + 1} {name}".encode(errors="replace").decode()


def find_layout(name: str, grid: Grid, options: ReadOptions) -> Layout:
    head = grid.head()
    if not head:
        raise BigramError(f"{name} has no words in it.")
    if grid.bare:
        return Layout([], Row(0, list(grid.headings)), head)
    top = _Top(head)
    may_have_titles = options.skip_lines is None and not (options.keep_all_lines or grid.headed)
    titles = top.count_titles() if may_have_titles else 0
    if options.header is not None or grid.headed:
        header = None if options.header is False else titles
    else:
        header = top.find_header(name, titles, grid.tabular, options)
    if header is None:
        return Layout(head[:titles], None, head[titles:])
    if header + 1 == len(head):
        raise BigramError(f"{name} has a header, {quoted(head[header].text)}, and no words.")
    headings, body = head[header], head[header + 1 :]
    one_short = all(len(row.cells) == len(headings.cells) + 1 and row.cells[-1] for row in body)
    if one_short and _are_numbered(body) and is_word_heading(headings.cells[0]):
        headings = headings._replace(cells=["", *headings.cells])  # as R writes a table
    return Layout(head[:header], headings, body)


def _are_numbered(rows: list[Row]) -> bool:
    """R and pandas put a number before each row, and no heading above those numbers."""
    return len(rows) > 1 and all(row.cell(0).isdecimal() for row in rows)


def _has_title_sign(text: str) -> bool:
    """A date, an address or a phrase. `r2d2` is a word, and so is `t u:`."""
    if (text.isalnum() and not text.isdigit()) or are_symbols([text]):
        return False
    return text.count(" ") > 1 or bool(_TITLE_SIGN.search(text))


class _Top:
    """The first rows, judged against the rows further down."""

    def __init__(self, head: list[Row]) -> None:
        self.head = head
        self.lower = head[len(head) // 2 :]
        self.usual_width = Counter(row.filled for row in self.lower).most_common(1)[0][0]
        columns = filled_columns(head[max(1, len(head) // 2) :])
        self.number_columns = [column for column, cells in columns.items() if are_numbers(cells)]

    def count_titles(self) -> int:
        """How many leading rows are plainly unlike the rest."""
        gaps = sum(row.after_gap for row in self.lower)
        gaps_are_usual = gaps > 1 and 2 * gaps > len(self.lower)
        sample = self.lower[-100:]
        signs_are_usual = 5 * sum(_has_title_sign(row.text) for row in sample) > len(sample)
        are_sounds = are_symbols([row.text for row in sample])
        titles = 0
        for index, below in enumerate(self.head[1 : _MOST_TITLE_ROWS + 1]):
            row = self.head[index]
            set_apart = below.after_gap and not gaps_are_usual
            if row.text.startswith("sep="):
                titles = index + 1
            elif self.usual_width > 1:
                if 2 * row.filled > self.usual_width:
                    break
                above_a_header = " " in row.text and self._labels_numbers(below)
                if set_apart or above_a_header or _has_title_sign(row.text):
                    titles = index + 1
            else:
                unlike_sounds = are_sounds and " " in row.text and not are_symbols([row.text])
                if not (unlike_sounds or (_has_title_sign(row.text) and not signs_are_usual)):
                    break
                if set_apart:
                    titles = index + 1
        return titles

    def find_header(
        self, name: str, titles: int, tabular: bool, options: ReadOptions
    ) -> int | None:
        head = self.head
        top = head[: 1 if options.keep_all_lines else max(titles + 1, _MOST_TITLE_ROWS)]
        asked = (options.column, options.weights)
        named = {x.casefold() for x in asked if x and not x.isdecimal()} - {ALL_COLUMNS}
        for index, row in enumerate(top):
            if named & {cell.casefold() for cell in row.cells}:
                return index
        several_columns = any(row.filled > 1 for row in head[titles:])
        for index, row in enumerate(top[titles:], start=titles):
            if not self._has_headings(index, tabular):
                continue
            below = head[min(index + 1, len(head) - 1)]
            header_below = any(map(self._heads_a_table, top[index + 1 :]))
            if several_columns and row.filled == 1 and (below.filled > 1 or header_below):
                continue  # a title such as "Names"
            headings_below = below is not row and any(map(is_heading, below.cells))
            if headings_below and self._labels_numbers(below):
                continue  # the upper row of a header in two rows
            if self._labels_numbers(row) or _could_be_titles(top[titles:index], row):
                return index
        first = head[titles]
        if several_columns:
            rows = head[titles + 1 :]
            counts_up = _are_numbered(rows) and rows[0].cell(0) in ("0", "1")
            over_row_numbers = counts_up and not first.cell(0)
            return titles if self._labels_numbers(first) or over_row_numbers else None
        text, stem = first.text, Path(name).stem.casefold().removesuffix("s")
        names_the_file = text.casefold().removesuffix("s") == stem
        capital_alone = text != text.lower() and all(r.text.islower() for r in head[titles + 1 :])
        return titles if tabular and len(head) > 3 and (capital_alone or names_the_file) else None

    def _heads_a_table(self, row: Row) -> bool:
        return row.filled > 1 and any(map(is_heading, row.cells)) and self._labels_numbers(row)

    def _labels_numbers(self, row: Row) -> bool:
        cells = [row.cell(column) for column in self.number_columns]
        return any(not is_missing(cell) and not is_numeric(cell) for cell in cells)

    def _has_headings(self, index: int, tabular: bool) -> bool:
        """`name,count` has. `name,500` and `Nora,girl` only have words that could be headings."""
        row = self.head[index]
        test = is_heading if tabular else is_word_heading
        headings = [column for column, cell in enumerate(row.cells) if test(cell)]
        if not headings or self._labels_numbers(row):
            return bool(headings)
        counts = [row.cell(column) for column in self.number_columns]
        if any(is_numeric(cell) and not is_year(cell) for cell in counts):
            return False
        if row.filled == 1:
            return True
        below = [other for other in self.head[index + 1 :] if other.cells != row.cells]
        return any(
            all(other.cell(column).casefold() != row.cells[column].casefold() for other in below)
            for column in headings[:10]
        )


def _could_be_titles(above: list[Row], header: Row) -> bool:
    if header.filled > 1:
        set_apart = header.after_gap and len(above) <= 3
        return set_apart or all(row.filled < header.filled for row in above)
    # In one column, the rows above might well be words.
    if header.after_gap and len(above) <= 3:
        return len(above) == 1 or all(" " in row.text for row in above)
    return all(_has_title_sign(row.text) for row in above)
