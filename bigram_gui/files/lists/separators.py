"""What stands between the cells of a line."""

import csv
import re
from collections import Counter

from bigram_gui.core.text.reading import SEPARATORS, ReadOptions
from bigram_gui.files.lists.cells import is_heading, opens_a_list, split_comment, without_brackets
from bigram_gui.files.lists.grid import Row

# On a tie the earlier one wins, so that a decimal comma loses.
_MARKS = ("tab", "semicolon", "comma", "bar", "wide-comma", "ideographic-comma")
_MARKER = re.compile(r"[=#]?\d+[.):=]?|[-*•]")
_AMOUNT = re.compile(r"\(?[-+=]?\d[\d.,]*%?\)?")


def find_separator(head: list[str], options: ReadOptions) -> str:
    """The separator that gives the most lines one width."""
    lines = [split_comment(line)[0] or line for line in head]
    lines = [line if opens_a_list(line) else without_brackets(line) for line in lines]
    text, best, best_share = "\n".join(lines), "none", 0.0
    for name in _MARKS:
        if SEPARATORS[name] not in text:
            continue
        rows = head_rows(lines, SEPARATORS[name])
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        headed = any(row.filled > 1 and any(map(is_heading, row.cells)) for row in rows[:5])
        in_most_lines = 2 * widths.total() > len(rows)
        in_long_lines = sum(row.filled for row in rows if row.filled > 3) >= 2 * len(rows)
        if any(row.filled > 1 for row in rows) and (headed or in_most_lines or in_long_lines):
            share = widths.most_common(1)[0][1] / len(rows)
            if share > best_share:
                best, best_share = name, share
    # Among symbols between spaces, a number may be a tone mark.
    numbers_are_columns = options.tokens != "spaces" or options.weights
    if best == "none" and " " in text and numbers_are_columns:
        uncommented = [split_comment(line)[0] for line in head]
        if count_numbered(uncommented) >= max(2, 0.9 * (len(head) - 1)):
            return "spaces"
    return best


def head_rows(lines: list[str], separator: str) -> list[Row]:
    """A quick look at the cells. A stray quotation mark spoils its own line only."""
    if separator == " ":
        return [Row(0, line.split()) for line in lines]
    try:
        parsed = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        if separator == "\t":
            return [Row(0, [cell.strip() for cell in line.split("\t")]) for line in lines]
        parsed = [next(csv.reader([line], delimiter=separator)) for line in lines]
    return [Row(0, [cell.strip() for cell in cells]) for cells in parsed]


def count_numbered(lines: list[str]) -> int:
    return sum(len(split_off_numbers(line)) > 1 for line in lines)


def split_off_numbers(line: str) -> list[str]:
    """`1. mary ann 900` -> `1.`, `mary ann`, `900`"""
    parts = line.split()
    first = 1 if len(parts) > 1 and _MARKER.fullmatch(parts[0]) else 0
    last = len(parts)
    while last > first + 1 and _AMOUNT.fullmatch(parts[last - 1]):
        last -= 1
    return [*parts[:first], " ".join(parts[first:last]), *parts[last:]]
