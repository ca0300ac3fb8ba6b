"""One word a line."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from bigram_gui.core.errors import counted, quoted
from bigram_gui.core.text.reading import Dropped
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.cells import (
    SHEET_ERRORS,
    opens_a_section,
    split_comment,
    without_brackets,
)
from bigram_gui.files.lists.grid import Block, Grid, numbered_block, rows_of
from bigram_gui.files.lists.spelling_guess import are_symbols
from bigram_gui.files.lists.text import Text

_SHORT_HEAD = 200
_INNER_SEPARATOR = re.compile(r"\w[ \"]{0,9}[,;\t|、，][ \"]{0,9}\w")


def fits(text: Text) -> bool:
    return True


def read(text: Text) -> Grid:
    tabular = text.source.suffix in (".csv", ".tsv")
    unwrap = _unwrapper(text.head) if tabular or _is_wrapped(text) else None
    has_headings = _has_headings(text)

    def blocks() -> Iterator[Block]:
        first = text.first_line
        for piece in text.pieces():
            lines = piece.splitlines()
            block = numbered_block(first, lines)
            marked = "#" in piece or "//" in piece or (has_headings and ":" in piece)
            if marked and text.has_comments:
                block = _without_remarks(block, has_headings)
            if unwrap:
                block.cells = list(map(unwrap, block.cells))
            yield block
            first += len(lines)

    chosen = text.options.separator or text.options.list_format
    notes = [] if chosen or text.only_letters else _doubts(text)
    grid = Grid("one word a line", rows_of(blocks), text.size, blocks, tabular=tabular, notes=notes)
    return replace(grid, head_rows=_SHORT_HEAD) if text.only_letters and not tabular else grid


def _without_remarks(block: Block, has_headings: bool) -> Block:
    lines, cells, dropped = [], [], []
    for number, line in zip(block.lines.tolist(), block.cells, strict=True):
        word, remark = split_comment(line)
        reason = ledger.COMMENT
        if has_headings and opens_a_section(word):
            word, remark, reason = "", line, ledger.HEADING
        elif line.strip() in SHEET_ERRORS:
            word, remark, reason = "", line, ledger.SHEET_ERROR
        if remark:
            dropped.append(Dropped(number, remark, reason))
        if word or not remark:
            lines.append(number)
            cells.append(word)
    return Block(np.array(lines, dtype=np.int32), cells, dropped)


def _has_headings(text: Text) -> bool:
    """Only in a list whose words have no colons."""
    if text.options.skip_lines is not None or text.options.keep_all_lines:
        return False
    if text.only_letters:
        return True  # further down, perhaps
    lines = [split_comment(line)[0] for line in text.head]
    headings = sum(map(opens_a_section, lines))
    others = [
        line for line in lines if ":" in line and ": " not in line and not opens_a_section(line)
    ]
    return not others and 2 * headings < len(lines)


def _is_wrapped(text: Text) -> bool:
    """As the items of a list in a program are: `"nora",`"""
    if text.only_letters:
        return False
    ends = Counter(line.rstrip()[-1:] for line in text.head)
    starts = Counter(line.lstrip()[:1] for line in text.head)
    most = max(ends[","] + ends[";"] + ends["、"] + ends["，"], starts['"'] + starts["'"])
    return 2 * most > len(text.head) and not text.options.keep_all_lines


def _unwrapper(head: list[str]) -> Callable[[str], str]:
    """Undoes what a one-column export leaves around its words: quotes and empty cells."""
    single = sum(line.lstrip().startswith("'") for line in head)
    quote = "'" if 2 * single > len(head) else '"'

    def unwrap(line: str) -> str:
        word = line.strip(",;、， \t")
        if len(word) > 1 and word[0] == word[-1] == quote:
            return word[1:-1].replace(2 * quote, quote)
        return word

    return unwrap


def _doubts(text: Text) -> list[str]:
    lines = [split_comment(line)[0].strip() for line in text.head]
    doubts = []
    if inner := [line for line in lines if _INNER_SEPARATOR.search(without_brackets(line))]:
        doubts.append(
            f"A comma, semicolon, tab or bar stands inside {counted(len(inner), 'line')}, such as "
            f"{quoted(inner[0])}. Each line was read as one word."
        )
    elif _holds_several_words(lines) and text.options.tokens != "spaces":
        doubts.append(
            f"Each line was read as one word, even {quoted(max(lines, key=len))}. If spaces stand "
            "between the words, choose the run-on format (--list-format run-on)."
        )
    hashed = [line for line in lines if line.startswith("#") and line not in SHEET_ERRORS]
    if hashed and 2 * len(hashed) < len(lines) and text.has_comments:
        doubts.append(f"{quoted(hashed[0])} was read as a word. A comment has a space after #.")
    return doubts


def _holds_several_words(lines: list[str]) -> bool:
    spaces = [without_brackets(line).strip().count(" ") for line in lines]
    if len(lines) == 1:
        return spaces[0] > 0
    return 2 * sum(count > 1 for count in spaces) > len(lines) and not are_symbols(lines)
