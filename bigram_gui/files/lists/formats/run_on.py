"""Words that run on, as many to a line as fit, with commas or spaces between them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from bigram_gui.core.errors import BigramError, quoted
from bigram_gui.core.text.reading import ALL_COLUMNS, SEPARATORS, Dropped
from bigram_gui.files.lists import ledger
from bigram_gui.files.lists.cells import (
    is_heading,
    is_numeric,
    is_word_heading,
    opens_a_list,
    opens_a_section,
    split_comment,
    without_brackets,
)
from bigram_gui.files.lists.grid import ROWS_AT_ONCE, Block, Grid, Row, rows_of
from bigram_gui.files.lists.separators import count_numbered, head_rows
from bigram_gui.files.lists.text import Text

_WIDER_THAN_A_TABLE = 200
# `Maya, and Theo` or `Maya and Theo.` With neither comma nor stop, it may be `Trinidad and Tobago`.
_LAST_OF_A_SENTENCE = re.compile(r"(, | (?=[^,]*\.$))(?P<link>and|or) (?P<word>[^,.()\"]+)\.?$")
_LABEL = re.compile(r"\s{0,9}[^\W\d][^:：,;、，\t|]{2,60}(:\s|:$|：)")


def fits(text: Text) -> bool:
    options, name = text.options, text.separator
    if options.weights or options.header:
        return False
    if name == "none":
        return not options.separator and not options.column and _has_arabic_commas(text)
    if options.column not in (None, ALL_COLUMNS):
        return False
    if name == "spaces" and (not options.separator or count_numbered(text.head)):
        return False
    if len(text.head) == 1:
        return True
    lines = [without_brackets(split_comment(line)[0]) for line in text.head]
    if lines and _is_title(text, lines[0], name):
        del lines[0]
    every_row = [row for row in head_rows(lines, SEPARATORS[name]) if row.cells]
    rows = [row for row in every_row if len(row.cells) > 1]
    cells = [cell for row in rows for cell in row.cells if cell]
    if not cells or 10 * sum(map(is_numeric, cells)) > len(cells):
        return False
    if max(row.filled for row in rows) > _WIDER_THAN_A_TABLE:
        return True
    if name in ("tab", "bar") or any(map(is_heading, rows[0].cells[1:])):
        return False
    if is_heading(rows[0].cells[0]) and not _is_labelled(rows[0].cells[0]):
        return False
    if name == "ideographic-comma":
        return True
    return (_are_uneven(rows) or _carry_on(every_row)) and _columns_are_alike(rows)


def _has_arabic_commas(text: Text) -> bool:
    return 2 * sum("،" in line for line in text.head) > len(text.head)


def _are_uneven(rows: list[Row]) -> bool:
    if sum(row.filled for row in rows) < 2.5 * len(rows):
        return False
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][1]
    return usual < 0.75 * len(rows) or len(rows) == 1


def _carry_on(rows: list[Row]) -> bool:
    """Every line but the last ends in a separator."""
    return all(not row.cells[-1] for row in rows[:-1]) and bool(rows[-1].cells[-1])


def _columns_are_alike(rows: list[Row]) -> bool:
    """Unlike a name followed by its meanings or its labels."""
    firsts = [
        row.cells[0].removeprefix(_label(row.cells[0])).strip() for row in rows if row.cells[0]
    ]
    others = [cell for row in rows for cell in row.cells[1:] if cell]

    def differ(test: Callable[[str], bool]) -> bool:
        shares = [sum(map(test, cells)) / max(1, len(cells)) for cells in (firsts, others)]
        return abs(shares[0] - shares[1]) > 0.5

    if differ(str.islower) or differ(lambda cell: " " in cell):
        return False
    return len(set(others)) > 0.7 * len(others)


def _label(line: str) -> str:
    """The `Girls: ` of `Girls: Nora, Maya`, or nothing. In `s i: t` the colon marks length."""
    label = match[0] if (match := _LABEL.match(line)) else ""
    return label if "：" in label or opens_a_section(label) or is_heading(label) else ""


def _is_labelled(line: str) -> bool:
    return bool(_label(line) or opens_a_list(line))


def _is_title(text: Text, line: str, separator: str) -> bool:
    """A first line that stands apart, and is no run of words."""
    if text.options.skip_lines is not None or text.options.keep_all_lines or len(text.head) < 2:
        return False
    line = line.strip()
    if separator == "spaces":
        unlike_words = is_word_heading(line)
    else:
        unlike_words = SEPARATORS[separator] not in line and (" " in line or is_heading(line))
    dated = any(map(str.isdigit, line)) and not any(map(str.isdigit, text.head[1]))
    return (unlike_words or dated) and f"{text.head[0]}\n\n" in text.body


def read(text: Text) -> Grid:
    name = text.separator
    if name == "none":
        name = "comma" if _has_arabic_commas(text) else "spaces"
    split = _splitter(SEPARATORS[name])
    one_line = len(text.head) == 1
    if one_line and text.options.header is None:
        first = split(text.head[0])[:1]
        if first and is_word_heading(first[0]) and not _is_labelled(text.head[0]):
            raise BigramError(f"{text.name} has a header, {quoted(text.head[0])}, and no words.")
    title = text.head[0] if text.head and _is_title(text, text.head[0], name) else None

    def blocks() -> Iterator[Block]:
        lines: list[int] = []
        words: list[str] = []
        dropped: list[Dropped] = []
        for number, line in text.lines():
            if line == title:
                dropped.append(Dropped(number, line, ledger.TITLE))
                continue
            found = split(_content(text, number, line, dropped)) if line.strip() else [""]
            words += found
            lines += [number] * len(found)
            if len(words) + len(dropped) >= ROWS_AT_ONCE:
                yield from _in_blocks(lines, words, dropped)
                lines, words, dropped = [], [], []
        yield from _in_blocks(lines, words, dropped)

    mark = name.replace("-", " ").removesuffix("s")
    form = f"{'one line' if one_line else 'run-on words'}, {mark}-separated"
    note = f"{'The one line' if one_line else 'Each line'} was split at each {mark}."
    notes = [note]
    last = text.body.rstrip()[-100:].rpartition(SEPARATORS[name])[2].strip()
    if " and " in last and not last.endswith("."):
        notes.append(f"{quoted(last)} was read as one word.")
    return Grid(form, rows_of(blocks), text.size, blocks, bare=True, notes=notes)


def _content(text: Text, number: int, line: str, dropped: list[Dropped]) -> str:
    """A line without its comment, and without a label such as `Girls:`."""
    if not text.has_comments:
        return line
    line, comment = split_comment(line)
    if comment:
        dropped.append(Dropped(number, comment, ledger.COMMENT))
    if opens_a_list(line):
        opening, _, line = line.partition("[")
        dropped.append(Dropped(number, opening + "[", ledger.MARKUP))
    elif label := _label(line):
        dropped.append(Dropped(number, label, ledger.HEADING))
        line = line.removeprefix(label)
    line = line.rstrip()
    if text.separator == "comma" and (last := _LAST_OF_A_SENTENCE.search(line, len(line) - 100)):
        dropped.append(Dropped(number, last["link"], ledger.LINK))
        return f"{line[: last.start()]},{last['word']}"
    return line[:-1] if line.endswith(("']", '"]', "。")) else line


def _in_blocks(lines: list[int], words: list[str], dropped: list[Dropped]) -> Iterator[Block]:
    yield Block(np.zeros(0, dtype=np.int32), [], dropped)
    for start in range(0, len(words), ROWS_AT_ONCE):
        end = start + ROWS_AT_ONCE
        yield Block(np.array(lines[start:end], dtype=np.int32), words[start:end])


def _splitter(separator: str) -> Callable[[str], list[str]]:
    marks = r"\s" if separator == " " else re.escape(separator) + "、，،"
    # A separator inside quotation marks or brackets belongs to its word.
    in_quotes = rf"""(?:"(?:[^"]|""){{0,400}}"|'[^']{{0,400}}')(?= {{0,9}}(?:[{marks}]|$))"""
    in_brackets = r"[(（][^()（）]{0,400}[)）]"
    word = re.compile(rf"({in_quotes})|((?![\s{marks}])(?:{in_brackets}|[^{marks}]){{1,20000}})")

    def split(line: str) -> list[str]:
        if any(sign in line for sign in "\"'(（"):
            return [bare or inner[1:-1].replace('""', '"') for inner, bare in word.findall(line)]
        if separator == " ":
            return line.split()
        for comma in "、，،":
            line = line.replace(comma, separator)
        return list(filter(str.strip, line.split(separator)))

    return split
