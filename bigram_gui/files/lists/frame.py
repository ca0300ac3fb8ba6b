"""The fourth stage: the titles and the header above a table's body, and the footers below it."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, islice, pairwise
from pathlib import Path

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.numbers import read_number
from bigram_gui.core.text.reading import ALL_COLUMNS, ReadOptions, Skipped
from bigram_gui.core.text.spelling import AS_WRITTEN
from bigram_gui.files.lists import looks
from bigram_gui.files.lists.looks import are_symbols, is_heading, is_numeric, most
from bigram_gui.files.lists.table import CELL, RawTable, cell_of

_HEAD_ROWS, _HEAD_CELLS = 1000, 50_000
_MOST_TITLE_ROWS, _MOST_FOOTER_ROWS = 12, 20
_TITLE_SIGN = re.compile(r"[\d@©]|: |://| \w{3,}:$|^[A-Z]\w{3,}:$|^//|^#|^\W+$")
_OVER_ROW_NUMBERS = {"", "#", "id", "n", "no", "no.", "nr", "number", "rank", "year", "count"}
_MAYBE_TOTALS = {
    *("total", "totals", "sum", "totale", "totalt", "totaal", "summe", "summa", "suma", "gesamt"),
    *("insgesamt", "ensemble", "razem", "celkem", "yhteensä", "toplam", "итого", "всего"),
    *("合計", "合计", "총계", "합계"),
}
_TOTALS = {*_MAYBE_TOTALS, "grand total", "total:", "totals:", "sum:"}


class _Top:
    """The first rows that hold anything, tidied, and judged against the rows further down."""

    def __init__(self, table: RawTable) -> None:
        filled = (index for index, row in enumerate(table.rows) if row.strip())
        raw, size = {}, 0
        for index in islice(filled, _HEAD_ROWS if table.tabular or table.headings else 200):
            raw[index] = [cell.strip()[:200] for cell in table.rows[index].split(CELL)]
            if (size := size + len(raw[index])) > _HEAD_CELLS and len(raw) > 2:
                break
        cells = iter(AS_WRITTEN.clean_all([cell for row in raw.values() for cell in row]))
        tidy = {index: [*islice(cells, len(row))] for index, row in raw.items()}
        self.indices = [index for index, row in tidy.items() if any(row)]
        self.rows = [tidy[index] for index in self.indices]
        self.filled = [len(row) - row.count("") for row in self.rows]
        self.texts = [" ".join(filter(None, row)) for row in self.rows]
        steps = pairwise(self.indices)
        self.after_gap = [False, *(below > above + 1 for above, below in steps)]
        self.half = len(self.rows) // 2

    @cached_property
    def _number_columns(self) -> list[int]:
        columns = _filled_columns(self.rows[max(1, self.half) :])
        return [column for column, cells in columns.items() if looks.are_numbers(cells)]

    def _above_numbers(self, at: int) -> list[str]:
        return [
            self.rows[at][column] for column in self._number_columns if column < len(self.rows[at])
        ]

    def _labels_numbers(self, at: int) -> bool:
        return any(not (looks.is_missing(c) or is_numeric(c)) for c in self._above_numbers(at))

    def count_titles(self) -> int:
        """How many leading rows are plainly unlike the rest."""
        usual_width = Counter(self.filled[self.half :]).most_common(1)[0][0]
        gaps = self.after_gap[self.half :]
        gaps_are_usual = sum(gaps) > 1 and most(gaps)
        sample = self.texts[self.half :][-100:]
        titles = 0
        for at, text in enumerate(self.texts[:-1][:_MOST_TITLE_ROWS]):
            is_title = self.after_gap[at + 1] and not gaps_are_usual
            if text.startswith("sep="):
                is_title = True
            elif usual_width > 1:
                if 2 * self.filled[at] > usual_width:
                    break
                is_title |= (" " in text and self._labels_numbers(at + 1)) or _has_title_sign(text)
            elif not (
                (" " in text and are_symbols(sample) and not are_symbols([text]))
                or (_has_title_sign(text) and not most([*map(_has_title_sign, sample)], 0.2))
            ):
                break
            titles = at + 1 if is_title else titles
        return titles

    def find_header(self, table: RawTable, titles: int, options: ReadOptions) -> int | None:
        rows, filled = self.rows, self.filled
        top = range(len(rows))[: max(titles + 1, _MOST_TITLE_ROWS)]
        asked = (options.column, options.weights)
        named = {x.casefold() for x in asked if x and not x.isdecimal()} - {ALL_COLUMNS}
        for at in top:
            if named.intersection(map(str.casefold, rows[at])):
                return at
        several_columns = max(filled[titles:]) > 1
        surely = [at for at in top if self._labels_numbers(at) and any(map(is_heading, rows[at]))]
        for at in top[titles : 1 + max(surely, default=0) if options.keep_all_lines else None]:
            below = min(at + 1, len(rows) - 1)
            over_a_table = filled[below] > 1 or any(i > at and filled[i] > 1 for i in surely)
            if several_columns and filled[at] == 1 and over_a_table:
                continue  # a title such as "Names"
            if at + 1 in surely or not self._has_headings(at, table.tabular):
                continue  # such as the upper row of a header in two rows
            if self._labels_numbers(at) or self._could_be_titles(titles, at):
                return at
        if several_columns:
            body = rows[titles + 1 :]
            over_row_numbers = _are_numbered(body) and body[0][0] in "01" and not rows[titles][0]
            return titles if self._labels_numbers(titles) or over_row_numbers else None
        text, stem = self.texts[titles], Path(table.name).stem.casefold().removesuffix("s")
        names_the_file = text.casefold().removesuffix("s") == stem
        capital_alone = text != text.lower() and all(map(str.islower, self.texts[titles + 1 :]))
        is_header = table.tabular and len(rows) > 3 and (capital_alone or names_the_file)
        return titles if is_header else None

    def _has_headings(self, at: int, tabular: bool) -> bool:
        """`name,count` has. `name,500` and `Nora,girl` only have words that could be headings."""
        row, test = self.rows[at], is_heading if tabular else looks.is_word_heading
        headings = [column for column, cell in enumerate(row) if test(cell)]
        if not headings or self._labels_numbers(at):
            return bool(headings)
        if any(is_numeric(cell) and not looks.is_year(cell) for cell in self._above_numbers(at)):
            return False
        below = _filled_columns([other for other in self.rows[at + 1 :] if other != row])
        return self.filled[at] == 1 or any(
            row[c].casefold() not in map(str.casefold, below.get(c, [])) for c in headings[:10]
        )

    def _could_be_titles(self, first: int, header: int) -> bool:
        above, set_apart = self.texts[first:header], self.after_gap[header] and header - first <= 3
        if self.filled[header] > 1:
            return set_apart or max(self.filled[first:header], default=0) < self.filled[header]
        if set_apart:  # in one column, the rows above might well be words
            return len(above) == 1 or all(" " in text for text in above)
        return all(map(_has_title_sign, above))


def _has_title_sign(text: str) -> bool:
    """A date, an address or a phrase. `r2d2` is a word, and so is `t u:`."""
    if (text.isalnum() and not text.isdigit()) or are_symbols([text]):
        return False
    return text.count(" ") > 1 or bool(_TITLE_SIGN.search(text))


def _are_numbered(rows: list[list[str]]) -> bool:
    """R and pandas put a number before each row, and no heading above those numbers."""
    return len(rows) > 1 and all(row[0].isdecimal() for row in rows)


def _filled_columns(rows: list[list[str]]) -> dict[int, list[str]]:
    columns: dict[int, list[str]] = {}
    for row in rows:
        for column, cell in compress(enumerate(row), row):
            columns.setdefault(column, []).append(cell)
    return dict(sorted(columns.items()))


@dataclass(frozen=True)
class TableLayout:
    """A table's header, its width and the first cells of each column."""

    header: list[str]  # empty for none
    columns: dict[int, list[str]]  # the first cells of each column that holds any
    width: int
    header_line: int = 0
    last_title_line: int = 0

    @cached_property
    def number_columns(self) -> set[int]:
        """Empty if there is nothing else, for then the numbers are the words."""
        numbers = {column for column, cells in self.columns.items() if looks.are_numbers(cells)}
        return set() if len(numbers) == len(self.columns) else numbers

    def heading(self, column: int) -> str:
        return self.header[column] if column < len(self.header) else ""

    def describe(self, column: int, example: bool = True) -> str:
        name = f" ({self.columns.get(column, [''])[0][:20]}, …)" if example else ""
        name = f" {quoted(self.heading(column))}" if self.heading(column) else name
        return f"column {column + 1}{name}".encode(errors="replace").decode()


def take_off_frame(table: RawTable, options: ReadOptions) -> Task[TableLayout]:
    """Take the titles, the header and the footers out of a table, and give its layout."""
    top = _Top(table)
    if not top.rows:
        raise BigramError(f"{table.name} has no words in it.")
    if table.headings is not None:
        return _frame(list(table.headings), top.rows)
    has_titles = options.skip_lines is None and not (options.keep_all_lines or table.headed)
    titles = top.count_titles() if has_titles else 0
    if options.header is None and not table.headed:
        at = top.find_header(table, titles, options)
    else:
        at = None if options.header is False else titles
    titles, start = (titles, titles) if at is None else (at, at + 1)
    header, body = [] if at is None else top.rows[at], top.rows[start:]
    if not body:
        raise BigramError(f"{table.name} has a header, {quoted(top.texts[-1])}, and no words.")
    one_short = header and all(len(row) == len(header) + 1 and row[-1] for row in body)
    if one_short and _are_numbered(body) and header[0].casefold() not in _OVER_ROW_NUMBERS:
        header = ["", *header]  # as R writes a table
    lines = [table.lines[index] for index in top.indices[:start]]
    for number, (line, text) in enumerate(zip(lines, top.texts, strict=False)):
        table.drop(line, text, Skipped.HEADER if number == at else Skipped.TITLE)
    if start:
        del table.rows[: top.indices[start - 1] + 1], table.lines[: top.indices[start - 1] + 1]
    frame = _frame(header, body, lines[-1] if header else 0, lines[titles - 1] if titles else 0)

    def unless_the_header(line: int, row: str) -> list[str]:
        if longest in row and [cell.strip() for cell in row.split(CELL)] == header:
            return table.drop(line, row, Skipped.REPEATED_HEADER)
        return [row]

    if frame.width > 1 and not options.keep_all_lines:
        if longest := max(header, key=len, default=""):
            yield from table.rewrite(unless_the_header, [longest])
        yield from _drop_footers(table, frame, max(top.filled[start:][: len(body) // 2 + 1]))
    return frame


def _frame(header: list[str], body: list[list[str]], *lines: int) -> TableLayout:
    [(width, rows)] = Counter(map(len, body)).most_common(1)
    if header:
        width = max(width, CELL.join(header).rstrip().count(CELL) + 1)
    elif width > 1 and rows < 0.75 * len(body):  # uneven by design, as a name with its nicknames
        width = max(map(len, body))
    return TableLayout(header, _filled_columns(body), width, *lines)


def _drop_footers(table: RawTable, frame: TableLayout, usual_width: int) -> Task[None]:
    filled = (index for index in reversed(range(len(table.rows))) if table.rows[index].strip())
    tail: list[int] = []  # rows that are a footer if no ordinary row follows them
    for index in reversed([*islice(filled, _MOST_FOOTER_ROWS + 1)]):
        cells = [cell for cell in map(str.strip, table.rows[index].split(CELL)) if cell]
        # `Source: the register`, or after a blank row a phrase, where `Mary Ann` would be a word.
        set_apart = tail or (index and not table.rows[index - 1].strip())
        is_note = ": " in cells[0] or (set_apart and " " in cells[0] and not cells[0].istitle())
        if cells[0].casefold() in _TOTALS or (is_note and len(cells) == 1 < usual_width):
            tail.append(index)
        else:
            tail.clear()
    if not 0 < len(tail) <= _MOST_FOOTER_ROWS:  # so many are data
        return
    sums = {}
    for column in sorted(frame.number_columns)[:3]:
        sums[column] = yield from _sums(table, column, table.lines[tail[0]])
    for index in reversed(tail):
        line, row = table.lines[index], table.rows[index]
        # A last row called `total` is a word if its number is less than the sum. Parts are rounded.
        totals = [(_values([cell_of(row, column)]), sums[column]) for column in sums]
        adds_up = any(own[0] >= 0.99 * above[0] or own[1] == above[1] for own, above in totals)
        is_formula = any((line, column) in table.faults for column in range(row.count(CELL) + 1))
        if adds_up or is_formula or cell_of(row.strip(), 0).strip().casefold() not in _MAYBE_TOTALS:
            table.drop(line, row, Skipped.FOOTER)
            del table.lines[index], table.rows[index]


def _sums(table: RawTable, column: int, end: int) -> Task[Floats]:
    sums, count = np.zeros(2), 0
    for progress, lines, rows in table.blocks():
        yield progress
        cells = (cell_of(row, column).strip() for row in rows[: bisect_left(lines, end)])
        numbers = [*filter(is_numeric, cells)]
        sums, count = sums + _values(numbers), count + len(numbers)
    return sums if count > 1 else sums * np.nan


def _values(cells: list[str]) -> Floats:
    """Their sum if a point marks decimals, and if a comma does. NaN if any is no number."""
    values = [[read_number(cell, decimal) for cell in cells] for decimal in ".,"]
    return np.asarray(np.array(values, dtype=float).sum(axis=1))
