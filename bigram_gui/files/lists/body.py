"""The rows below the header, with footers and repeats of the header accounted for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.progress import finish
from bigram_gui.core.text.reading import Dropped, Reading, ReadOptions, Source
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.cells import SHEET_ERRORS, is_numeric
from bigram_gui.files.lists.columns import (
    find_column,
    number_columns,
    takes_every_column,
    word_columns,
)
from bigram_gui.files.lists.formats import open_grid
from bigram_gui.files.lists.grid import ROWS_AT_ONCE, Block, Grid, Row
from bigram_gui.files.lists.layout import Layout, find_layout
from bigram_gui.files.lists.ledger import Ledger
from bigram_gui.files.lists.weights import parse_weights
from bigram_gui.files.spreadsheet_text import unguard

_MOST_FOOTER_ROWS = 20
_MAYBE_TOTALS = {
    *("total", "totals", "sum", "totale", "totalt", "totaal", "summe", "summa", "suma", "gesamt"),
    *("insgesamt", "ensemble", "razem", "celkem", "yhteensä", "toplam", "итого", "всего"),
    *("合計", "合计", "총계", "합계"),
}
_SURELY_TOTALS = {"grand total", "total:", "totals:", "sum:"}

_Sums = tuple[float, float]  # if a point marks decimals, and if it marks thousands


@dataclass(frozen=True)
class Body:
    name: str
    options: ReadOptions
    grid: Grid
    layout: Layout
    columns: list[int]
    weights: int | None
    ledger: Ledger

    def where(self, line: int) -> str:
        return f"{self.name}, {self.grid.unit} {line:,}"

    def blocks(self) -> Iterator[Block]:
        """The cells that hold words. Call it once: it writes in the ledger."""
        if self.grid.blocks and self.weights is None:
            yield from self._plain_blocks(self.grid.blocks())
            return
        every = takes_every_column(self.layout, self.options.column)
        numbers = set(number_columns(self.layout)) if every else set()
        lines: list[int] = []
        block = Block(np.zeros(0, dtype=np.int32), [])
        for done, row in enumerate(self.rows(every), start=1):
            columns = self.columns
            if every:  # a row further down may be longer than any that was looked at
                columns = [c for c in range(len(row.cells)) if c not in numbers]
            words = self._words_in(row, columns)
            block.cells += words
            lines += [row.line] * len(words)
            if self.weights is not None:
                block.weights += [row.cell(self.weights)] * len(words)
            if done % ROWS_AT_ONCE == 0 or len(lines) >= ROWS_AT_ONCE:
                block.lines = np.array(lines, dtype=np.int32)
                yield block
                lines, block = [], Block(block.lines, [])
        block.lines = np.array(lines, dtype=np.int32)
        yield block

    def _plain_blocks(self, blocks: Iterator[Block]) -> Iterator[Block]:
        guarded = self.grid.tabular and not self.grid.bare
        for block in blocks:
            self.ledger.drop(*block.dropped)
            start = int(np.searchsorted(block.lines, self.layout.first_line))
            cells = block.cells[start:]
            yield Block(block.lines[start:], list(map(unguard, cells)) if guarded else cells)

    def _words_in(self, row: Row, columns: list[int]) -> list[str]:
        words, faulty = [], False
        for column in columns:
            cell = row.cell(column)
            fault = self.grid.faults.get((row.line, column))
            if not fault and cell in SHEET_ERRORS and not self.options.keep_all_lines:
                fault = ledger.SHEET_ERROR
            if fault:
                self.ledger.drop(Dropped(row.line, cell, fault))
                faulty = True
            elif cell.strip():
                words.append(unguard(cell))
        if words or faulty:
            return words
        if row.text.strip():
            self.ledger.drop(Dropped(row.line, row.text, ledger.NO_WORD))
        else:
            self.ledger.blank_rows += 1
        return []

    def rows(self, any_width: bool = False) -> Iterator[Row]:
        """Every row of the table itself, blank ones too. Call it once, as with `blocks`."""
        layout, width = self.layout, self.layout.width
        guessing = not (self.grid.bare or self.options.keep_all_lines)
        header = layout.header.cells if layout.header and guessing and width > 1 else None
        usual = max(row.filled for row in layout.body[: len(layout.body) // 2 + 1])
        overfull = False
        tail: list[Row] = []  # rows that are a footer if no ordinary row follows them
        for row in self._rows_below_header(account=True):
            if not any_width and len(row.cells) > width and "".join(row.cells[width:]).strip():
                self._check_overfull(row, first=not overfull)
                overfull = True
            tidy = Row(row.line, [cell.strip() for cell in row.cells])
            if tidy.cells == header:
                self.ledger.drop(Dropped(row.line, tidy.text, ledger.REPEATED_HEADER))
            elif guessing and width > 1 and _could_be_footer(tidy, usual, bool(tail)):
                tail.append(row)
            else:
                yield from tail
                tail.clear()
                yield row
        yield from self._without_footers(tail)

    def _rows_below_header(self, account: bool) -> Iterator[Row]:
        first = self.layout.first_line
        for row in self.grid.rows():
            if not isinstance(row, Dropped):
                if row.line >= first:
                    yield row
            elif account:
                self.ledger.drop(row)

    def _check_overfull(self, row: Row, first: bool) -> None:
        width = self.layout.width
        problem = f"{self.where(row.line)}, has more cells than the {width} of the other rows."
        if self.columns[0] != 0 or self.weights is not None:  # the wrong cell might be read
            raise BigramError(f"{problem} Put quotation marks around a cell with a separator.")
        if first:
            self.ledger.notes.append(f"{problem} Check {quoted(row.text)}.")

    def _without_footers(self, tail: list[Row]) -> Iterator[Row]:
        sums: dict[int, _Sums] = {}
        if sum(bool(row.text.strip()) for row in tail) > _MOST_FOOTER_ROWS:
            yield from tail  # so many are data
            return
        for row in tail:
            tidy = Row(row.line, [cell.strip() for cell in row.cells])
            if not tidy.filled or (
                _label(tidy) in _MAYBE_TOTALS and not self._adds_up(tidy, tail[0].line, sums)
            ):
                yield row
            else:
                self.ledger.drop(Dropped(row.line, tidy.text, ledger.FOOTER))

    def _adds_up(self, row: Row, end: int, sums: dict[int, _Sums]) -> bool:
        """Whether a last row called `total` is one. If it is smaller than the sum, it is a word."""
        if any((row.line, column) in self.grid.faults for column in range(len(row.cells))):
            return True  # a formula
        for column in number_columns(self.layout)[:3]:
            if column not in sums:
                above = (r for r in self._rows_below_header(account=False) if r.line < end)
                cells = [cell for r in above if is_numeric(cell := r.cell(column).strip())]
                sums[column] = _sums(cells) if len(cells) > 1 else (np.nan, np.nan)
            with_decimals, with_thousands = _sums([row.cell(column)])
            if with_decimals >= 0.99 * sums[column][0]:  # the parts may be rounded
                return True
            if with_thousands == sums[column][1]:
                return True
        return False

    def reading(self, options: ReadOptions) -> Reading:
        """The report, once the rows have been read."""
        layout, grid = self.layout, self.grid
        described = listed([*map(layout.describe, self.columns)], 12)
        notes = [*self.ledger.notes, *self.ledger.notes_on_dropped()]
        if grid.hides_errors and (self.ledger.blank_rows or len(self.columns) > 1):
            notes.append(
                "In an xls file, an error such as #N/A looks like a blank cell. "
                "To have any errors listed, save the file as xlsx."
            )
        return Reading(
            name=self.name,
            options=options,
            form=grid.form,
            encoding=grid.encoding,
            column=described if layout.width > 1 else "",
            weights="" if self.weights is None else layout.describe(self.weights),
            header_line=layout.header.line if layout.header else 0,
            skipped_lines=options.skip_lines or (layout.titles[-1].line if layout.titles else 0),
            blank_rows=self.ledger.blank_rows,
            notes=tuple(notes),
            list_format=grid.list_format,
            unit=grid.unit,
            dropped=self.ledger.dropped(),
            dropped_count=self.ledger.counts.total(),
        )


def open_body(source: Source, options: ReadOptions) -> Body:
    name, account = source.name, Ledger()
    grid = open_grid(source, options)
    layout = find_layout(name, grid, options)
    columns = word_columns(name, layout, options.column)
    weights = find_column(name, layout, options.weights, "weights") if options.weights else None
    if columns == [weights]:
        raise BigramError(
            f"{name} has no words apart from the weights in {layout.describe(columns[0])}."
        )

    account.notes += grid.notes
    account.drop(*grid.set_aside)
    account.drop(*(Dropped(row.line, row.text, ledger.TITLE) for row in layout.titles))
    guessed = options.header is None and not (grid.bare or grid.headed)
    if layout.header and layout.header.line:
        account.drop(Dropped(layout.header.line, layout.header.text, ledger.HEADER))
        if guessed:
            account.notes.append(
                f"Read as the header, not as a word: {quoted(layout.header.text)}."
            )
    elif guessed and grid.tabular:
        first = layout.body[0].cell(columns[0])
        account.notes.append(f"No header found: {quoted(first)} is the first word.")
    if layout.width > 1 and not options.column:
        account.notes.append(f"The words come from {layout.describe(columns[0])}.")
    return Body(name, options, grid, layout, columns, weights, account)


def _label(row: Row) -> str:
    return next(filter(None, row.cells)).casefold()


def _could_be_footer(row: Row, usual: int, after_gap: bool) -> bool:
    if not row.filled or _label(row) in _MAYBE_TOTALS or _label(row) in _SURELY_TOTALS:
        return True
    if row.filled > 1 or usual == 1:
        return False
    # `Source: the register`, or after a blank row a phrase, where `Mary Ann` would be a word.
    text = row.text
    return ": " in text or (after_gap and " " in text and not text.istitle())


def _sums(cells: list[str]) -> _Sums:
    return _sum(cells), _sum([cell.replace(".", "") for cell in cells])


def _sum(cells: list[str]) -> float:
    """Not a number, unless every cell is one."""
    try:
        return float(finish(parse_weights(cells, True, str)).sum())
    except BigramError:
        return np.nan
