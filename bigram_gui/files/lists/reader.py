"""From a file's bytes to clean words, with an account of every guess."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, islice

import numpy as np

from bigram_gui.core.arrays import Ints
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.dataset import MAX_WORDS, WordList
from bigram_gui.core.text.reading import Reading, ReadOptions, Source, require_size
from bigram_gui.core.text.spelling import AS_WRITTEN, MAX_WORD_TOKENS, Spelling
from bigram_gui.files.lists.grid import Grid, Row
from bigram_gui.files.lists.layout import Layout, find_column, find_layout, word_columns
from bigram_gui.files.lists.sheet_grid import is_spreadsheet, sheet_grid
from bigram_gui.files.lists.spelling_guess import settle_spelling
from bigram_gui.files.lists.text_grid import text_grid
from bigram_gui.files.lists.weights import parse_weights
from bigram_gui.files.lists.word_list import make_word_list
from bigram_gui.files.spreadsheet_text import unguard

_ROWS_AT_ONCE = 10_000
_MOST_CHARACTERS = 32 * MAX_WORD_TOKENS  # no word within the token limit is this long
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_TOTALS = {"total", "totals", "grand total", "sum", "total:", "sum:"}


@dataclass
class _Block:
    lines: Ints
    cells: list[str]
    weights: list[str] = field(default_factory=list)


def open_grid(source: Source, options: ReadOptions) -> Grid:
    require_size(source.name, len(source.data))
    return (sheet_grid if is_spreadsheet(source) else text_grid)(source, options)


def read_words(
    source: Source, options: ReadOptions, spelling: Spelling | None = None
) -> Task[tuple[WordList, Reading]]:
    """With a `spelling`, the words are spelt that way, whatever they look like."""
    if spelling:
        options = options.spelt_as(spelling)
    label = f"Reading {source.name}"
    yield Progress(label)
    grid = open_grid(source, options)
    layout = find_layout(source.name, grid, options)
    columns = word_columns(source.name, layout, options.column)
    weights = (
        find_column(source.name, layout, options.weights, "weights") if options.weights else None
    )
    notes = [*grid.notes, *_layout_notes(grid, layout, columns, options)]
    where = partial("{}, {} {:,}".format, source.name, grid.unit)

    words: list[str] = []
    weight_cells: list[str] = []
    line_blocks, blank_rows = [], 0
    for block in _blocks(grid, layout, columns, weights, notes, where):
        yield Progress(label, int(block.lines[0]), grid.size)
        clean = AS_WRITTEN.clean_all(block.cells)
        _check_block(clean, block.lines, len(words), where)
        blanks = clean.count("")
        line_blocks.append(block.lines[np.array(clean, dtype=bool)] if blanks else block.lines)
        words += filter(None, clean)
        weight_cells += compress(block.weights, clean)
        blank_rows += blanks
    if not words:
        raise BigramError(
            f"{source.name} has no words in {listed([*map(layout.describe, columns)])}."
        )

    lines, values = np.concatenate(line_blocks), None
    place = _locator(lines, where)
    if weights is not None:
        values = yield from parse_weights(weight_cells, grid.decimal_point, place)
    options = options.spelt_as((yield from settle_spelling(words, options, notes)))
    reading = Reading(
        name=source.name,
        options=options,
        form=grid.form,
        encoding=grid.encoding,
        column=listed([*map(layout.describe, columns)]) if layout.width > 1 else "",
        weights="" if weights is None else layout.describe(weights),
        header_line=layout.header.line if layout.header else 0,
        skipped_lines=options.skip_lines or (layout.titles[-1].line if layout.titles else 0),
        blank_rows=blank_rows,
        notes=tuple(notes),
    )
    return (yield from make_word_list(words, values, place, options)), reading


def _locator(lines: Ints, where: Callable[[int], str]) -> Callable[[int], str]:
    return lambda number: where(int(lines[number - 1]))


def _layout_notes(
    grid: Grid, layout: Layout, columns: list[int], options: ReadOptions
) -> list[str]:
    notes = []
    if layout.titles:
        notes.append(f"Skipped as a title: {listed([quoted(r.text) for r in layout.titles], 3)}.")
    if options.header is None and layout.header:
        notes.append(f"Read as the header, not as a word: {quoted(layout.header.text)}.")
    elif options.header is None and grid.tabular and not grid.bare:
        notes.append(
            f"No header found: {quoted(layout.body[0].cell(columns[0]))} is the first word."
        )
    if layout.width > 1 and not options.column:
        notes.append(f"The words come from {layout.describe(columns[0])}.")
    return notes


def _blocks(
    grid: Grid,
    layout: Layout,
    columns: list[int],
    weights: int | None,
    notes: list[str],
    where: Callable[[int], str],
) -> Iterator[_Block]:
    first = layout.first_line
    if grid.blocks:
        for start, cells in grid.blocks():
            if cells := cells[max(0, first - start) :]:
                lines = np.arange(len(cells), dtype=np.int32) + max(first, start)
                cells = list(map(unguard, cells)) if grid.tabular else cells
                yield _Block(lines, cells, cells if weights is not None else [])
        return
    rows: Iterator[Row] = (row for row in grid.rows() if row.line >= first)
    if layout.width > 1:
        rows = _body_rows(rows, layout, columns[0] == 0 and weights is None, notes, where)
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        yield _Block(
            np.repeat([row.line for row in chunk], len(columns)),
            [unguard(row.cell(column)) for row in chunk for column in columns],
            [] if weights is None else [row.cell(weights) for row in chunk for _ in columns],
        )


def _body_rows(
    rows: Iterator[Row],
    layout: Layout,
    lenient: bool,
    notes: list[str],
    where: Callable[[int], str],
) -> Iterator[Row]:
    """The rows of a table, without repeats of its header and without totals or footnotes."""
    width, header = layout.width, layout.header.cells if layout.header else None
    usual = max(row.filled for row in layout.body[: len(layout.body) // 2 + 1])
    overfull = False
    tail: list[Row] = []  # rows that are a footer if no ordinary row follows them
    for row in rows:
        if len(row.cells) > width and any(map(str.strip, row.cells[width:])):
            problem = f"{where(row.line)}, has more cells than the {width} of the other rows."
            if not lenient:
                raise BigramError(f"{problem} Put quotation marks around a cell with a separator.")
            if not overfull:
                notes.append(f"{problem} Check {quoted(row.text)}.")
            overfull = True
        tidy = Row(row.line, [cell.strip() for cell in row.cells])
        if tidy.cells == header:
            notes.append(f"Skipped a repeat of the header ({where(row.line)}).")
        elif not tidy.filled or _is_footer(tidy, usual, after_gap=bool(tail)):
            tail.append(tidy)
        else:
            yield from tail
            tail.clear()
            yield row
    yield from (row for row in tail if not row.filled)
    if footers := [quoted(row.text) for row in tail if row.filled]:
        notes.append(f"Skipped as a footer: {listed(footers, 3)}.")


def _is_footer(row: Row, usual: int, after_gap: bool) -> bool:
    if next(filter(None, row.cells)).casefold() in _TOTALS:
        return True
    return row.filled == 1 < usual and (after_gap or ":" in row.text) and " " in row.text


def _check_block(words: list[str], lines: Ints, before: int, where: Callable[[int], str]) -> None:
    if before + len(words) - words.count("") > MAX_WORDS:
        line = lines[np.array(words, dtype=bool)][MAX_WORDS - before]
        raise BigramError(f"{where(line)}, is past the limit of {MAX_WORDS:,} words.")
    joined = "".join(words)
    if joined.isprintable() and max(map(len, words)) <= _MOST_CHARACTERS:
        return
    for line, word in zip(lines.tolist(), words, strict=True):
        if len(word) > _MOST_CHARACTERS:
            raise BigramError(
                f"{where(line)}, is far past the limit of {MAX_WORD_TOKENS} tokens a word. "
                "Put one word on each line."
            )
        if control := _NOT_TEXT.search(word):
            raise BigramError(
                f"{where(line)}, holds the control code U+{ord(control[0]):04X}. "
                "The file is not text, or has another encoding."
            )
