"""The rows of CSV and TSV, of words with numbers beside them, and of words that run on."""

import csv
import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from statistics import mode

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.progress import Task
from bigram_gui.core.text.reading import SEPARATORS, ReadOptions, Skipped, separator_noun
from bigram_gui.files.lists import looks
from bigram_gui.files.lists.decode import DecodedText
from bigram_gui.files.lists.looks import is_heading, is_numeric, split_comment
from bigram_gui.files.lists.plain import drop_comments
from bigram_gui.files.lists.table import CELL, RawTable

# `Valley|4|10|lt|0|Brelka,Dovrin`: a map generator's name base, with its settings first
NAME_BASE = re.compile(r"([^|,]{1,60})\|\d+\|\d+\|[^|,]{0,60}\|[\d.]*\|(?=[^|]*$)")
_LABEL = re.compile(r"\s{0,9}[^\W\d][^:：,;、，\t|]{2,60}(:\s|:$|：)")
_MARKER = re.compile(r"[=#]?\d+[.):=]?|[-*•]")
_AMOUNT = re.compile(r"\(?[-+=]?\d[\d.,]*%?\)?")
_WHOLLY_QUOTED = re.compile(r'"[^"]*(""[^"]*)*"')
_SPACED_CELL = re.compile(r'"[^"]{0,400}"(?!\S)|\S+')
# `Maya, and Theo` or `Maya and Theo.` With neither comma nor stop, it may be `Trinidad and Tobago`.
_LAST_OF_A_SENTENCE = re.compile(r"(, | (?=[^,]*\.$))(?P<link>and|or) (?P<word>[^,.()\"]+)\.?$")


def read_separated(text: DecodedText, options: ReadOptions, table: RawTable) -> Task[None]:
    """Split each line into cells at the separator."""
    name = (options.separator or "none").replace("none", "comma")
    table.form = f"{separator_noun(name)}-separated"
    table.tabular, table.decimal_point = True, name == "comma"
    if name == "spaces":
        yield from drop_comments(text, table)
        yield from _split_at_spaces(text.head, table)
    else:
        yield from _split_at_marks(text, SEPARATORS[name], table)


def _split_at_marks(text: DecodedText, mark: str, table: RawTable) -> Task[None]:
    usual = max(Counter(line.count(mark) for line in text.head).most_common(1), default=(0, 0))[0]
    padded = any(f'{mark} "' in line for line in text.head)
    lines, numbers, next_record = table.rows, table.lines, 0

    def split(number: int, line: str) -> list[str]:
        nonlocal next_record
        if number < next_record:  # a quoted cell above ran over this line
            return []
        if text.has_comments and ("#" in line or line.lstrip().startswith(looks.COMMENT_SIGNS)):
            line, comment = _split_comment(line, mark)
            if not table.cut(number, line, comment, Skipped.COMMENT):
                return []
        if '"' not in line:
            return [line.replace(mark, CELL)]
        below = range(bisect(numbers, number), len(lines))
        following = lines[below[0]] if below else mark * usual
        # Spreadsheets quote a TSV's cells as CSV does, but the TSV standard has no quoting at all.
        if mark == "\t" and line.count(mark) == usual:
            cells = line.split(mark)
            if following.count(mark) >= usual or (not following and '"' in cells):
                return [CELL.join(map(_unquoted, cells))]
        try:
            row = CELL.join(_record(line, map(lines.__getitem__, below), mark, padded))
        except csv.Error:
            problem = "cannot be read as a table: a quotation mark is never closed"
            raise BigramError(f"{table.where(number)}, {problem}.") from None
        next_record = number + 1 + row.count("\n")
        return [row]

    yield from table.rewrite(split)


def _split_comment(line: str, mark: str) -> tuple[str, str]:
    """In a table `#` also heads a column of ranks, and stands in cells such as `Flat # 4`."""
    cells = line.split(mark)
    if looks.is_comment(line):
        is_cell = len(cells) > 1 and cells[0].strip() in ("", "#", "%")
        is_header = len(cells) > 1 and " " not in cells[0].strip("#% ") and is_heading(cells[1])
        return (line, "") if is_cell or is_header else ("", line)
    content, comment = split_comment(cells[-1])
    set_apart = content.endswith(" ") or is_numeric(content.strip())
    if not (content and comment and set_apart) or '"' in cells[-1]:
        return line, ""
    return line.removesuffix(comment), comment


def _unquoted(cell: str) -> str:
    return text[1:-1].replace('""', '"') if _WHOLLY_QUOTED.fullmatch(text := cell.strip()) else cell


def _record(line: str, later: Iterator[str], mark: str, padded: bool) -> list[str]:
    """Takes as many of the later lines as a quoted cell runs over."""
    cells = next(csv.reader([line + "\n"], delimiter=mark, skipinitialspace=padded))
    if not cells[-1].endswith("\n"):
        return cells
    # Strictly, for a stray mark swallows the rows down to the next, which closes in mid-cell.
    lines = (each.rstrip(" ") + "\n" for each in chain([line], later))
    return next(csv.reader(lines, delimiter=mark, skipinitialspace=padded, strict=True))


def _split_at_spaces(head: list[str], table: RawTable) -> Task[None]:
    """Where numbers stand beside the words, a space between two letters is part of a word."""
    header = head[0].split() if head and all(map(is_heading, head[0].split())) else []
    words = [cell for line in head for cell in _split_off_numbers(line) if not is_numeric(cell)]
    grid = is_a_grid(head)
    numbered = 2 * count_numbered(head) >= len(head) and not grid
    # The colon of `nora: 900` goes if nearly every word has it. Where a few do, it marks length.
    endings = Counter(end[0] for word in words if (end := re.search(r"(:| [-–—=])$", word)))
    ending = next((end for end, n in endings.items() if n >= max(2, 0.9 * (len(words) - 1))), "")

    def split(number: int, line: str) -> list[str]:
        cells = _spaced_cells(line) if grid and '"' in line else line.split()
        if numbered and cells != header:
            cells = [cell.removesuffix(ending) for cell in _split_off_numbers(line)]
        return [CELL.join(cells)]

    if numbered:
        table.notes.append("Numbers and bullets beside the words were read as columns.")
    yield from table.rewrite(split)


def _spaced_cells(line: str) -> list[str]:
    return [*map(_unquoted, _SPACED_CELL.findall(line))]


def is_a_grid(lines: list[str]) -> bool:
    """Whether each space parts two columns, as in `1 6187 the det` or a table that R wrote."""
    header, *below = [*map(_spaced_cells, lines)] or [[]]
    width = mode([*map(len, below)] or [0])
    rows = [row for row in below if len(row) == width]
    if width < 2 or len(rows) < 0.75 * len(below) or looks.are_symbols(lines):
        return False
    numeric = [looks.are_numbers(cells) for cells in zip(*rows, strict=True)]
    if len(header) == width and is_heading(header[0]) and sum(numeric) < width - 1:
        is_one_heading = looks.is_word_heading(lines[0])  # as `Girl Names` is
        return any(numeric) or (all(map(is_heading, header)) and not is_one_heading)
    before_text = any(number and not after for number, after in pairwise(numeric[1:]))
    cells = _SPACED_CELL.findall(lines[1 + below.index(rows[0])])
    are_quoted = [cell[0] == '"' for cell, number in zip(cells, numeric, strict=True) if not number]
    return (before_text and len(rows) > 1) or (any(numeric) and set(are_quoted) == {True})


def count_numbered(lines: list[str]) -> int:
    return sum(len(_split_off_numbers(line)) > 1 for line in lines)


def _split_off_numbers(line: str) -> list[str]:
    """`1. mary ann 900` -> `1.`, `mary ann`, `900`"""
    parts = line.split()
    first = 1 if len(parts) > 1 and _MARKER.fullmatch(parts[0]) else 0
    last = len(parts)
    while last > first + 1 and _AMOUNT.fullmatch(parts[last - 1]):
        last -= 1
    return [*parts[:first], " ".join(parts[first:last]), *parts[last:]]


def read_run_on(text: DecodedText, options: ReadOptions, table: RawTable) -> Task[None]:
    """Give each word a row, where a line holds as many words as fit."""
    name, head = options.separator or "spaces", text.head
    mark, noun = SEPARATORS[name], separator_noun(name)
    words_in, one_line = _splitter(mark), len(head) == 1
    if one_line and options.header is None and not (label_of(head[0]) or "[" in head[0]):
        first = "".join(words_in(head[0])[:1])
        if looks.is_word_heading(first) and not NAME_BASE.match(head[0]):
            raise BigramError(f"{table.name} has a header, {quoted(head[0])}, and no words.")
    title = head[0] if has_title(text, options, name) else None

    def split(number: int, line: str) -> list[str]:
        if line == title:
            return table.drop(number, line, Skipped.TITLE)
        if not line.strip():
            return [""]
        return words_in(_unframed(table, number, line, mark) if text.has_comments else line)

    table.form = f"{'one line' if one_line else 'run-on words'}, {noun}-separated"
    table.headings = ()
    table.notes.append(f"{'The one line' if one_line else 'Each line'} was split at each {noun}.")
    last = text.body.rstrip()[-100:].rpartition(mark)[2].strip()
    if " and " in last and not last.endswith("."):
        table.notes.append(f"{quoted(last)} was read as one word.")
    yield from drop_comments(text, table)
    yield from table.rewrite(split)


def _unframed(table: RawTable, number: int, line: str, mark: str) -> str:
    """A line without a label such as `Girls:`, a program's brackets or a sentence's `and`."""
    if mark != " " and line.startswith(("- ", "* ", "• ")):  # a bullet
        line = line[2:]
    base = NAME_BASE.match(line)
    if looks.opens_a_list(line):
        opening, _, line = line.partition("[")
        table.drop(number, opening + "[", Skipped.MARKUP)
    elif label := base[0] if base else label_of(line):
        table.open_section(number, label, base[1] if base else label)
        line = line.removeprefix(label)
    line = line.rstrip()
    if mark == "," and (last := _LAST_OF_A_SENTENCE.search(line, len(line) - 100)):
        table.drop(number, last["link"], Skipped.LINK)
        return f"{line[: last.start()]},{last['word']}"
    return line[:-1] if line.endswith(("']", '"]', "。")) else line


def label_of(line: str) -> str:
    """The `Girls: ` of `Girls: Nora, Maya`, or nothing. In `s i: t` the colon marks length."""
    label = match[0] if (match := _LABEL.match(line)) else ""
    return label if "：" in label or looks.opens_a_section(label) or is_heading(label) else ""


def has_title(text: DecodedText, options: ReadOptions, separator: str) -> bool:
    """A first line that stands apart, and is no run of words."""
    if options.skip_lines is not None or options.keep_all_lines or len(text.head) < 2:
        return False
    line = text.head[0].strip()
    if separator == "spaces":
        unlike_words = looks.is_word_heading(line)
    else:
        unlike_words = SEPARATORS[separator] not in line and (" " in line or is_heading(line))
    dated = any(map(str.isdigit, line)) and not any(map(str.isdigit, text.head[1]))
    return (unlike_words or dated) and f"{text.head[0]}\n\n" in text.body


def _splitter(mark: str) -> Callable[[str], list[str]]:
    marks = r"\s" if mark == " " else re.escape(mark) + "、，،"
    # A separator inside quotation marks or brackets belongs to its word.
    in_quotes = rf"""(?:"(?:[^"]|""){{0,400}}"|'[^']{{0,400}}')(?= {{0,9}}(?:[{marks}]|$))"""
    in_brackets = r"[(（][^()（）]{0,400}[)）]"
    word = re.compile(rf"({in_quotes})|((?![\s{marks}])(?:{in_brackets}|[^{marks}]){{1,20000}})")

    def split(line: str) -> list[str]:
        if any(sign in line for sign in "\"'(（"):
            return [bare or inner[1:-1].replace('""', '"') for inner, bare in word.findall(line)]
        if mark == " ":
            return line.split()
        for comma in "、，،":
            line = line.replace(comma, mark)
        return list(filter(str.strip, line.split(mark)))

    return split
