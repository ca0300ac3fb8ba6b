"""Text files: plain lists, separated values and JSON."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice

import chardet

from bigram_gui.core.errors import BigramError, counted, quoted
from bigram_gui.core.text.reading import SEPARATORS, ReadOptions, Source
from bigram_gui.files.lists.grid import HEAD_ROWS, Grid, Row, grid_of_words
from bigram_gui.files.lists.layout import is_heading

_BLOCK_CHARACTERS = 1 << 15
_LINE_END = re.compile(r"\r\n|[\r\n]")
_MARKUP = re.compile(r"\s*(\{\\rtf|<!doctype|<html|<\?xml|%PDF-)", re.IGNORECASE)
_JSON = re.compile(r'\s*(\[\s*(["{\[]|\]\s*$)|\{\s*")')
_FENCE = re.compile(r"^ *```\w*", re.MULTILINE)
_MARKER = re.compile(r"\d+[.):]?|[-*•]")
_AMOUNT = re.compile(r"\(?[-+]?\d[\d.,]*%?\)?")


def text_grid(source: Source, options: ReadOptions) -> Grid:
    text, encoding = _decode(source, options.encoding)
    if text.lstrip().startswith("```"):  # copied from a chat or from Markdown
        text = _FENCE.sub("", text)
    if _MARKUP.match(text):
        raise BigramError(f"{source.name} is a formatted document. Save it as plain text or CSV.")
    if source.suffix == ".json" or _JSON.match(text):
        return grid_of_words("JSON array", _json_words(source.name, text), encoding, [])

    def lines() -> Iterator[str]:
        return chain.from_iterable(block for _, block in _blocks(text))

    after_skip = islice(lines(), options.skip_lines, None)
    head = list(islice(filter(str.strip, after_skip), HEAD_ROWS))
    size = max(text.count("\n"), text.count("\r")) + 1
    name = options.separator or _find_separator(head, options)
    if name == "none":
        notes = [] if options.separator else _doubts_about_lines(head)
        return _plain_grid(source, text, head, size, encoding, notes)

    def rows() -> Iterator[Row]:
        if name == "spaces":
            return (Row(n, _split_off_numbers(line)) for n, line in enumerate(lines(), start=1))
        return _separated_rows(source.name, lines(), SEPARATORS[name], options.skip_lines or 0)

    if len(head) == 1 and name != "spaces" and not (options.column or options.weights):
        words = [cell for row in rows() for cell in row.cells if row.filled]
        if words and is_heading(words[0], tabular=False):
            raise BigramError(f"{source.name} has a header, {quoted(head[0])}, and no words.")
        note = f"The one line was split at each {name}."
        return grid_of_words(f"one line, {name}-separated", words, encoding, [note])
    if name == "spaces":
        notes = ["Numbers and bullets beside the words were read as columns of their own."]
        return Grid("space-separated", rows, size, encoding=encoding, notes=notes)
    return Grid(f"{name}-separated", rows, size, encoding=encoding, decimal_point=name == "comma")


def _decode(source: Source, encoding: str | None) -> tuple[str, str]:
    data = source.data
    encoding = encoding or chardet.detect(data, max_bytes=max(1, len(data)))["encoding"]
    if encoding is None:
        raise BigramError(f"{source.name} is not text, and not a spreadsheet. Open a word list.")
    try:
        return data.decode(encoding).removeprefix("\ufeff").rstrip("\x1a"), encoding
    except LookupError:
        raise BigramError(f"{quoted(encoding)} is not a known text encoding.") from None
    except ValueError as error:
        raise BigramError(
            f"{source.name} is not valid {encoding} ({error}). Choose another encoding."
        ) from None


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    start, line = 0, 1
    while start < len(text):
        line_end = _LINE_END.search(text, start + _BLOCK_CHARACTERS)
        end = line_end.end() if line_end else len(text)
        lines = text[start:end].splitlines()
        yield line, lines
        start, line = end, line + len(lines)


def _json_words(name: str, text: str) -> list[str]:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BigramError(f"{name} is not valid JSON: {error}.") from None
    wanted = f'{name} must be a JSON array of strings, such as ["nora", "elias"]'
    if not isinstance(items, list):
        raise BigramError(f"{wanted}.")
    for number, item in enumerate(items, start=1):
        if not isinstance(item, str):
            raise BigramError(f"{wanted}. Item {number:,} is not a string.")
    return items


def _find_separator(head: list[str], options: ReadOptions) -> str:
    """The separator that gives the most lines one width. On a tie, a decimal comma must lose."""
    text, best, best_share = "\n".join(head), "none", 0.0
    for name in ("tab", "semicolon", "comma", "bar"):
        if SEPARATORS[name] not in text:
            continue
        parsed = (csv.reader([line[:10_000]], delimiter=SEPARATORS[name]) for line in head)
        rows = [Row(0, [cell.strip() for cell in next(cells)]) for cells in parsed]
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        headed = any(row.filled > 1 and any(map(is_heading, row.cells)) for row in rows[:5])
        if any(row.filled > 1 for row in rows) and (headed or 2 * widths.total() > len(rows)):
            share = widths.most_common(1)[0][1] / len(rows)
            best, best_share = (name, share) if share > best_share else (best, best_share)
    # Among space-separated symbols, a number may be a tone mark.
    if best == "none" and " " in text and (options.tokens != "spaces" or options.weights):
        numbered = sum(len(_split_off_numbers(line)) > 1 for line in head)
        if numbered >= max(2, 0.9 * (len(head) - 1)):
            return "spaces"
    return best


def _split_off_numbers(line: str) -> list[str]:
    """`1. mary ann 900` -> `1.`, `mary ann`, `900`"""
    parts = line.split()
    first = int(len(parts) > 1 and bool(_MARKER.fullmatch(parts[0])))
    last = len(parts)
    while last > first + 1 and _AMOUNT.fullmatch(parts[last - 1]):
        last -= 1
    return [*parts[:first], " ".join(parts[first:last]), *parts[last:]]


def _separated_rows(name: str, lines: Iterator[str], separator: str, skip: int) -> Iterator[Row]:
    ended = (line.rstrip(" ") + "\n" for line in islice(lines, skip, None))
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    line = skip + 1
    try:
        for cells in reader:
            last = skip + reader.line_num
            # An open quote swallows the rows after it, which then show up inside one cell.
            if last > line and any(_swallows_rows(cell, separator) for cell in cells):
                raise csv.Error("a quotation mark is never closed")
            yield Row(line, cells)
            line = last + 1
    except csv.Error as error:
        raise BigramError(f"{name}, line {line:,}, cannot be read as a table: {error}.") from None


def _swallows_rows(cell: str, separator: str) -> bool:
    later_lines = [line for line in cell.split("\n")[1:] if line]
    return bool(later_lines) and (cell.endswith("\n") or all(separator in x for x in later_lines))


def _plain_grid(
    source: Source, text: str, head: list[str], size: int, encoding: str, notes: list[str]
) -> Grid:
    tabular = source.suffix in (".csv", ".tsv")
    tidy = _line_tidier(head, tabular)

    def blocks() -> Iterator[tuple[int, list[str]]]:
        for first, lines in _blocks(text):
            yield first, list(map(tidy, lines)) if tidy else lines

    def rows() -> Iterator[Row]:
        return (Row(n, [x]) for first, lines in blocks() for n, x in enumerate(lines, start=first))

    return Grid("one word a line", rows, size, blocks, encoding, tabular=tabular, notes=notes)


def _doubts_about_lines(head: list[str]) -> list[str]:
    if inner := [line for line in head if re.search(r"\w[ \"]*[,;\t|][ \"]*\w", line)]:
        return [
            f"A comma, semicolon, tab or bar stands inside {counted(len(inner), 'line')}, such as "
            f"{quoted(inner[0].strip())}. Each line was read as one word."
        ]
    if len(head) == 1 and " " in head[0].strip():
        return ["The one line was read as one word. Put each word on a line of its own."]
    return []


def _line_tidier(head: list[str], tabular: bool) -> Callable[[str], str] | None:
    """Undoes what a one-column export leaves around its words: quotes and empty cells."""
    edges = ",; \t"
    ends = Counter(line.rstrip()[-1] for line in head)
    wrapped = Counter(line.lstrip()[0] for line in head if line.lstrip()[0] in "\"'")
    if not tabular and 2 * max(ends[","] + ends[";"], wrapped.total()) <= len(head):
        return None
    quote = "'" if 2 * wrapped["'"] > len(head) else '"'

    def tidy(line: str) -> str:
        line = line.strip(edges)
        if len(line) > 1 and line[0] == line[-1] == quote:
            return line[1:-1].replace(2 * quote, quote)
        return line

    return tidy
