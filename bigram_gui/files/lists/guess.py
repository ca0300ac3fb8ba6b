"""The second stage: the options that the user left open are filled in, or asked about."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.reading import ALL_COLUMNS, SEPARATORS, ReadOptions
from bigram_gui.files.lists import dictionaries, looks, markdown, separated
from bigram_gui.files.lists.decode import DecodedText
from bigram_gui.files.lists.looks import is_heading, most, split_comment, without_brackets
from bigram_gui.files.lists.plain import drops_remarks
from bigram_gui.files.lists.table import RawTable

_BY_SUFFIX = {
    **dict.fromkeys([".json", ".jsonl", ".ndjson", ".jsonc", ".json5"], "json"),
    **dict.fromkeys([".yml", ".yaml"], "yaml"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
}
# On a tie the earlier one wins, so that a decimal comma loses.
_MARKS = ("tab", "semicolon", "comma", "bar", "wide-comma", "ideographic-comma")
_JSON = re.compile(r'\s*(\[\s*(["{]|\[\s*["\d]|\]\s*$)|\{\s*")')
_CELEX = re.compile(r"\d+\\.*\\")  # elsewhere a backslash may be part of a sound, as in X-SAMPA
_SETTING = re.compile(r'\s{0,80}[\w.]{1,80} *= *["{]')
_WIDER_THAN_A_TABLE = 200

Cells = list[str]


def guess_options(text: DecodedText, options: ReadOptions, table: RawTable) -> ReadOptions:
    """The options with the format and the separator settled, and whether remarks are dropped."""
    head, suffix, name = text.head, text.source.suffix, options.list_format
    if not name and (not options.separator or _BY_SUFFIX.get(suffix) == "json"):
        name = _BY_SUFFIX.get(suffix)
    if not (name or options.separator) and suffix != ".dic" and text.is_solid:
        return replace(options, list_format="plain", separator="none")
    closes = text.body.rstrip().endswith(("]", "}"))
    if not name and _JSON.match("\n".join(head)) and (closes or not options.separator):
        name = "json"
    if not (name or options.separator) and markdown.fits(head, options):
        name = "markdown"
    if name in ("json", "yaml", "markdown"):
        return replace(options, list_format=name)
    if not (name or options.separator or options.keep_all_lines) and _are_settings(head):
        wanted = f"the words of {quoted(options.sheet)}" if options.sheet else "the words"
        raise BigramError(
            f"{table.name} looks like a program's settings, which cannot be read as a list. "
            f"Copy {wanted} into a file of their own, with a comma or a new line after each."
        )

    lines = [split_comment(line)[0] or line for line in head]
    if text.has_sections:
        lines = [line for line in lines if not looks.SECTION.fullmatch(line)]
    is_table = (suffix in (".csv", ".tsv") or options.separator) and not options.drop_remarks
    remarks = name in (None, "plain") and not is_table and drops_remarks(table, lines, options)
    separator = options.separator or ("none" if remarks else _find_separator(lines, options))
    if not (name or options.separator):
        name = dictionaries.format_of(text, separator, options)
    if not name and _runs_on(text, lines, separator, options):
        name = "run-on"
    if not name and (separator != "none" or (_has_open_quotes(text) and not options.separator)):
        name = "table"
    if name == "run-on" and separator == "none":
        separator = "comma" if any("،" in line for line in lines) else "spaces"
    return replace(options, list_format=name or "plain", separator=separator, drop_remarks=remarks)


def _are_settings(head: list[str]) -> bool:
    """As in `women = {` and `parts = "Brel, Dov"`, inside braces."""
    settings = [line for line in head if _SETTING.match(line)]
    return len(settings) > 1 and any(line.rstrip().endswith("{") for line in head)


def _find_separator(head: list[str], options: ReadOptions) -> str:
    """The separator that gives the most lines one width."""
    lines = [line if looks.opens_a_list(line) else without_brackets(line) for line in head]
    if lines and all(map(separated.NAME_BASE.match, lines)):
        return "comma"
    if most([*map(_CELEX.match, lines)]):
        return "backslash"
    text, best, best_share = "\n".join(lines), "none", 0.0
    for name in (name for name in _MARKS if SEPARATORS[name] in text):
        rows = _split(lines, SEPARATORS[name])
        widths = Counter(len(row) for row in rows if len(row) > 1)
        filled = [*map(_filled, rows)]
        headed = any(_filled(row) > 1 and any(map(is_heading, row)) for row in rows[:5])
        in_long_lines = sum(count for count in filled if count > 3) >= 2 * len(rows)
        if max(filled) > 1 and (headed or in_long_lines or 2 * widths.total() > len(rows)):
            share = max(widths.values()) / len(rows)
            best, best_share = (name, share) if share > best_share else (best, best_share)
    # Among symbols between spaces, a number may be a tone mark.
    if best == "none" and " " in text and (options.tokens != "spaces" or options.weights):
        is_numbered = separated.count_numbered(head) >= max(2, 0.9 * (len(head) - 1))
        return "spaces" if is_numbered or separated.is_a_grid(head) else "none"
    return best


def _split(lines: list[str], mark: str) -> list[Cells]:
    """A quick look at the cells. A stray quotation mark spoils its own line only."""
    if mark == " ":
        return [line.split() for line in lines]
    try:
        rows = list(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        rows = [next(csv.reader([line], delimiter=mark)) for line in lines]
        rows = [line.split(mark) for line in lines] if mark == "\t" else rows
    return [[cell.strip() for cell in row] for row in rows]


def _filled(row: Cells) -> int:
    return len(row) - row.count("")


def _has_open_quotes(text: DecodedText) -> bool:
    """A CSV file of one column, with a cell that runs over several lines."""
    odd = [line for line in text.head if line.count('"') % 2]
    opens = any(line.startswith('"') for line in odd)
    return text.source.suffix == ".csv" and opens and len(odd) % 2 == 0


def _runs_on(text: DecodedText, lines: list[str], name: str, options: ReadOptions) -> bool:
    if options.weights or options.header or options.column not in (None, ALL_COLUMNS):
        return False
    if name == "none":
        return not options.separator and most(["،" in line for line in lines])
    if name == "spaces" and (
        not options.separator or separated.count_numbered(lines) or separated.is_a_grid(lines)
    ):
        return False
    if len(lines) == 1 or all(map(separated.NAME_BASE.match, lines)):
        return True
    lines = lines[1:] if separated.has_title(text, options, name) else lines
    every_row = [*filter(None, _split([*map(without_brackets, lines)], SEPARATORS[name]))]
    rows = [row for row in every_row if len(row) > 1]
    cells = [cell for row in rows for cell in row if cell]
    if not cells or most([*map(looks.is_numeric, cells)], 0.1):
        return False
    is_csv = text.source.suffix == ".csv" and not options.column  # uneven or not, it has columns
    if max(map(_filled, rows)) > _WIDER_THAN_A_TABLE:
        return len(rows) == 1 or (not is_csv and _columns_are_alike(rows))
    first, *others = rows[0]
    is_labelled = separated.label_of(first) or looks.opens_a_list(first)
    has_header = any(map(is_heading, others)) or (is_heading(first) and not is_labelled)
    if name in ("tab", "bar") or has_header or not _columns_are_alike(rows):
        return False
    widths = Counter(map(len, rows))
    if name in ("wide-comma", "ideographic-comma"):
        return set(widths) != {2}  # pairs may be a word and its reading
    carry_on = all(not row[-1] for row in every_row[:-1]) and every_row[-1][-1]
    uneven = max(widths.values()) < 0.75 * len(rows) or len(rows) == 1
    return bool(carry_on) or (uneven and len(cells) >= 2.5 * len(rows) and not is_csv)


def _columns_are_alike(rows: list[Cells]) -> bool:
    """Unlike a name followed by its meanings, its labels, its nicknames or its other scripts."""
    firsts = [first for row in rows if (first := row[0][len(separated.label_of(row[0])) :].strip())]
    others = [cell for row in rows for cell in row[1:] if cell]
    if not (firsts and others):
        return True

    def differ(test: Callable[[str], bool]) -> bool:
        shares = [sum(map(test, cells)) / len(cells) for cells in (firsts, others)]
        return abs(shares[0] - shares[1]) > 0.5

    def script(cell: str) -> str:
        return unicodedata.name(cell[0], "").partition(" ")[0]

    usual = Counter(map(script, firsts)).most_common(1)[0][0]
    tests = (str.islower, lambda cell: " " in cell, lambda cell: script(cell) == usual)
    return not any(map(differ, tests)) and len(set(others)) > 0.7 * len(others)
