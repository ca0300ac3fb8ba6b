"""Separated values: CSV, TSV, and words with numbers beside them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from bigram_gui.core.errors import BigramError
from bigram_gui.core.text.reading import SEPARATORS, Dropped
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.cells import is_comment, is_heading, is_numeric, split_comment
from bigram_gui.files.lists.grid import Grid, Row, Rows
from bigram_gui.files.lists.separators import count_numbered, split_off_numbers
from bigram_gui.files.lists.text import Text

_WHOLLY_QUOTED = re.compile(r'"[^"]*(""[^"]*)*"')


def fits(text: Text) -> bool:
    if text.separator != "none":
        return True
    # One column, but a cell of it runs over several lines.
    half_quoted = sum(line.count('"') % 2 for line in text.head)
    opens = any(line.startswith('"') and line.count('"') % 2 for line in text.head)
    is_csv = text.source.suffix == ".csv" and not text.options.separator
    return is_csv and opens and half_quoted % 2 == 0


def read(text: Text) -> Grid:
    name = "comma" if text.separator == "none" else text.separator
    if name == "spaces":
        return _between_spaces(text)

    def rows() -> Rows:
        return _separated(text, SEPARATORS[name])

    form = f"{name.replace('-', ' ')}-separated"
    return Grid(form, rows, text.size, decimal_point=name == "comma")


def _between_spaces(text: Text) -> Grid:
    """Where numbers stand beside the words, a space between two letters is part of a word."""
    numbered = 2 * count_numbered(text.head) >= len(text.head)
    header = text.head[0].split() if text.head else []
    if not all(map(is_heading, header)):
        header = []
    split = split_off_numbers if numbered else str.split
    words = [cell for line in text.head for cell in split(line) if not is_numeric(cell)]
    even = len({len(line.split()) for line in text.head}) == 1
    if even and 2 * sum(map(_starts_with_a_number, words)) > len(text.head):
        numbered, split = False, str.split  # `1 6187 the det`: rank, count, word and class
    ending = _shared_ending(words) if numbered else ""

    def rows() -> Rows:
        for number, line in text.lines():
            if text.has_comments and ("#" in line or "//" in line):
                line, comment = split_comment(line)
                if comment:
                    yield Dropped(number, comment, ledger.COMMENT)
                if not line:
                    continue
            cells = line.split()
            if cells != header:
                cells = [cell.removesuffix(ending) for cell in split(line)]
            yield Row(number, cells)

    notes = []
    if numbered:
        notes.append("Numbers and bullets beside the words were read as columns of their own.")
    return Grid("space-separated", rows, text.size, notes=notes)


def _starts_with_a_number(cell: str) -> bool:
    first, space, _ = cell.partition(" ")
    return bool(space) and first.isdecimal()


def _shared_ending(words: list[str]) -> str:
    """The colon of `nora: 900`, if nearly every word has it. Where a few do, it marks length."""
    for ending in (":", " -", " –", " —", " ="):
        if sum(word.endswith(ending) for word in words) >= max(2, 0.9 * (len(words) - 1)):
            return ending
    return ""


def _separated(text: Text, separator: str) -> Rows:
    usual = Counter(line.count(separator) for line in text.head).most_common(1)
    marks = usual[0][0] if usual else 0
    padded = any(f'{separator} "' in line for line in text.head)
    lines = pairwise(chain(text.lines(), [(0, separator * marks)]))  # each with the one after it
    for (number, line), (_, following) in lines:
        if text.has_comments and ("#" in line or "//" in line):
            line, comment = _split_comment(line, separator)
            if comment:
                yield Dropped(number, comment, ledger.COMMENT)
            if not line:
                continue
        if '"' not in line:
            yield Row(number, line.split(separator))
        elif separator == "\t" and _is_whole_row(line, following, marks):
            yield Row(number, [_unquoted(cell) for cell in line.split(separator)])
        else:
            later = (line for (_, line), _ in lines)
            try:
                yield Row(number, _quoted_record(line, later, separator, padded))
            except csv.Error as error:
                raise BigramError(
                    f"{text.name}, line {number:,}, cannot be read as a table: {error}."
                ) from None


def _split_comment(line: str, separator: str) -> tuple[str, str]:
    """In a table `#` also heads a column of ranks, and stands in cells such as `Flat # 4`."""
    cells = line.split(separator)
    if is_comment(line):
        is_cell = len(cells) > 1 and cells[0].strip() == "#"
        is_header = len(cells) > 1 and " " not in cells[0].strip("# ") and is_heading(cells[1])
        return (line, "") if is_cell or is_header else ("", line)
    content, comment = split_comment(cells[-1])
    set_apart = content.endswith(" ") or is_numeric(content.strip())
    if not (content and comment and set_apart) or '"' in cells[-1]:
        return line, ""
    return line.removesuffix(comment), comment


def _is_whole_row(line: str, following: str, tabs: int) -> bool:
    """Spreadsheets quote a TSV's cells as CSV does, but the TSV standard has no quoting at all."""
    if line.count("\t") != tabs:
        return False
    return following.count("\t") >= tabs or (not following and '"' in line.split("\t"))


def _unquoted(cell: str) -> str:
    if _WHOLLY_QUOTED.fullmatch(text := cell.strip()):
        return text[1:-1].replace('""', '"')
    return cell


def _quoted_record(first: str, later: Iterator[str], separator: str, padded: bool) -> list[str]:
    """Takes as many of the later lines as a quoted cell runs over."""
    try:
        return next(csv.reader([first], delimiter=separator, skipinitialspace=padded, strict=True))
    except csv.Error:
        taken: list[str] = []  # the cell runs on, or a quotation mark stands in mid-cell

    def lines() -> Iterator[str]:
        for line in chain([first], later):
            taken.append(line + "\n")
            yield taken[-1]
        raise csv.Error("a quotation mark is never closed")

    cells = next(csv.reader(lines(), delimiter=separator, skipinitialspace=padded))
    if len(taken) > 1:
        # A stray mark swallows the rows down to the next one, which then closes in mid-cell.
        taken[-1] = taken[-1].rstrip()
        try:
            next(csv.reader(taken, delimiter=separator, skipinitialspace=padded, strict=True))
        except csv.Error:
            raise csv.Error("a quotation mark is never closed") from None
    return cells
