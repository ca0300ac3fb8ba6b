"""The fifth stage: which columns hold the words, and which their frequencies."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from bigram_gui.core.arrays import Floats
from bigram_gui.core.errors import BigramError, listed, quoted
from bigram_gui.core.progress import Progress, Task
from bigram_gui.core.text.numbers import NumberColumn
from bigram_gui.core.text.reading import (
    ALL_COLUMNS,
    SEPARATORS,
    AmbiguousFile,
    Answer,
    ReadOptions,
    separator_noun,
)
from bigram_gui.core.text.spelling import MAX_WORD_TOKENS
from bigram_gui.files.lists import looks
from bigram_gui.files.lists.frame import TableLayout
from bigram_gui.files.lists.looks import are_numbers, are_symbols, most, without_brackets
from bigram_gui.files.lists.table import AT_ONCE, CELL, RawTable, cell_of

_FLAGS = {"male", "female", "boy", "girl", "yes", "no", "true", "false"}
_SURELY_WORDS = re.compile(r"(name|(non|pseudo)?word)s?|stimul(us|i)", re.IGNORECASE)
_INNER_MARK = re.compile(r"\w[ \"]{0,9}([,;\t|、，])[ \"]{0,9}\w")
_MARKS = "\t,;|、， "
_AS_LINES = "Each line is one word"
_SMALLEST, _LARGEST = 1e-30, 1e15


@dataclass(frozen=True)
class Columns:
    """The columns that are read, counted from 0."""

    words: list[int]
    weights: int | None
    every: bool  # all but the numbers, even those of a row that is longer than any in the frame


def choose_columns(
    table: RawTable, frame: TableLayout, options: ReadOptions, *, joinable: bool = True
) -> Task[Columns]:
    """The columns that the options name, or else the only one that could hold the words."""
    if table.joins_sheets:
        return Columns([0], 1 if options.weights else None, every=False)
    is_loose = table.list_format in ("plain", "markdown") and not table.headed
    if is_loose and not (options.list_format or options.separator):
        yield from _judge_lines(table, options)
    every = options.column == ALL_COLUMNS and ALL_COLUMNS not in frame.header
    if every:
        words = [column for column in frame.columns if column not in frame.number_columns]
    elif options.column:
        words = [_find(table, frame, options.column, "column")]
    else:
        words = [_guess(table, frame, joinable) if frame.width > 1 else 0]
    weights = _find(table, frame, options.weights, "weights") if options.weights else None
    if words == [weights]:
        raise BigramError(
            f"{table.name} has no words apart from the weights in {frame.describe(words[0])}."
        )
    if frame.width > 1 and not options.column:
        table.notes.append(f"The words come from {frame.describe(words[0])}.")
    if not every:
        yield from _check_widths(table, frame, words == [0] and weights is None, options)
    return Columns(words, weights, every)


def _judge_lines(table: RawTable, options: ReadOptions) -> Task[None]:
    """Lines with no separator that most of them share are words, unless they may be several."""
    head = [row[:1000] for row in table.rows[:1000] if row.strip()]
    lines, size = [without_brackets(row).strip() for row in head if not row.isalpha()], len(head)
    inner = [*filter(None, map(_INNER_MARK.search, lines))]
    pieces = [line.lower().split(" ") for line in lines if " " in line]
    # Phrases are short, and share their small words, as in The Red Lion and The Old Bell.
    shared = Counter(chain.from_iterable(map(set, pieces))).most_common(20)
    phrases = any(n >= max(2 if len(word) < 4 else 3, 0.15 * size) for word, n in shared)
    several = most([len(each) > 2 for each in pieces]) or any(len(each) > 5 for each in pieces)
    several = (several and not phrases) or most([len(each) > 6 for each in pieces])
    several |= looks.are_echoes([line.split() for line in lines if " " in line])
    spaced = 2 * len(pieces) > size and options.tokens != "spaces" and not are_symbols(lines)
    spaced &= table.headings is None  # a bullet says where its word starts
    longest = ""
    for progress, _, rows in table.blocks():
        yield progress
        text = "".join(rows)
        if any(mark in text for mark in _MARKS) and max(map(len, rows)) > MAX_WORD_TOKENS:
            longest = longest or max(rows, key=len)[:1000].strip()
    mark = max(_MARKS, key=lambda mark: longest.count(mark) * (1 if mark == " " else 4))
    if len(longest) > MAX_WORD_TOKENS and mark in longest and not are_symbols([longest]):
        line = longest
    elif inner and len(inner) >= 0.05 * size:
        line, mark = inner[0].string, inner[0][1]
    elif spaced and several:
        line, mark = max(lines, key=len), " "
    else:
        return
    name = next(name for name in SEPARATORS if SEPARATORS[name] == mark)
    noun = separator_noun(name)
    answers = [Answer(f"Words between {noun}s", {"list_format": "run-on", "separator": name})]
    if mark != " " and table.list_format == "plain":
        first = {"list_format": "table", "separator": name, "column": "1"}
        answers.append(Answer(f"The word ends at the first {noun}", first))
    if len(line) <= MAX_WORD_TOKENS:
        answers.append(Answer(_AS_LINES, {"list_format": table.list_format}))
    question = f"In {table.name}, a line such as {quoted(line)} may hold several words."
    raise AmbiguousFile(question, answers)


def _check_widths(
    table: RawTable, frame: TableLayout, only_first: bool, options: ReadOptions
) -> Task[None]:
    """A separator inside a cell shifts the cells after it, and may cut the word itself."""
    note = ""
    for progress, lines, rows in table.blocks():
        yield progress
        for line, row in zip(lines, rows, strict=True) if CELL in "".join(rows) else ():
            if row.rstrip().count(CELL) >= frame.width:
                problem = f"{table.where(line)}, has more cells than the usual {frame.width}."
                is_cut = 1 in frame.number_columns and any(map(str.isalpha, cell_of(row, 1)))
                if not only_first or (is_cut and not options.column):
                    raise BigramError(f"{problem} Put a cell with a separator in quotation marks.")
                note = note or f"{problem} Only its first cell was read."
    table.notes += filter(None, [note])


def _guess(table: RawTable, frame: TableLayout, joinable: bool) -> int:
    texts = [column for column in frame.columns if column not in frame.number_columns]
    texts = [column for column in texts if column < frame.width] or texts
    headed = [column for column in texts if looks.is_word_heading(frame.heading(column))]
    sure = [column for column in headed if _SURELY_WORDS.fullmatch(frame.heading(column))]
    cells, first = frame.columns[texts[0]], frame.describe(texts[0])
    if not sure and (are_numbers(cells) or (len(texts) == 1 and _are_codes(cells))):
        question = f"{table.name} has only {'numbers' if are_numbers(cells) else 'codes'}"
        answer = Answer("Use them anyway", {"column": str(texts[0] + 1)})
        raise AmbiguousFile(f"{question}, and no words, in {first}.", [answer])
    varied = [column for column in texts if _could_be_words(frame.columns[column])]
    for candidates in (texts, sure if len(headed) == 1 else [], varied):
        if len(candidates) == 1:
            return candidates[0]
    answers = _answers(frame, varied or texts, "column")
    question = (
        f"{table.name} has words in several columns: {listed([a.label for a in answers], 12)}."
    )
    hint = "Choose with --column NAME or --column NUMBER."
    if joinable:
        answers.append(Answer("All the text columns", {"column": ALL_COLUMNS}))
        hint = "Choose with --column NAME, --column NUMBER or --column all."
    is_surely_a_table = frame.header_line and not table.form.startswith("space")
    if table.list_format in ("table", "pronouncing") and not is_surely_a_table:
        answers.append(Answer(_AS_LINES, {"list_format": "plain"}))
        hint += " If each line is one word, use --list-format plain."
    raise AmbiguousFile(question, answers, hint)


def _answers(frame: TableLayout, columns: Iterable[int], option: str) -> list[Answer]:
    return [Answer(frame.describe(column), {option: str(column + 1)}) for column in columns]


def _could_be_words(cells: list[str]) -> bool:
    """False for codes, and for a label that repeats down the column."""
    distinct = len({cell.casefold() for cell in cells})
    return not ((distinct <= 3 and len(cells) >= 3 * distinct) or _are_codes(cells))


def _are_codes(cells: list[str]) -> bool:
    """Such as F and M."""
    distinct = {cell.casefold() for cell in cells}
    return distinct <= _FLAGS or all(len(cell) == 1 and cell.isascii() for cell in distinct)


def _find(table: RawTable, frame: TableLayout, wanted: str, option: str) -> int:
    columns = range(frame.width)
    if wanted.isdecimal() and len(wanted) < 10 and int(wanted) - 1 in columns:
        return int(wanted) - 1
    matches = [c for c in columns if frame.heading(c).casefold() == wanted.strip().casefold()]
    if len(matches) == 1:
        return matches[0]
    answers = _answers(frame, columns, option)
    problem = f"has {'more than one' if matches else 'no'} column {quoted(wanted)}"
    question = f"{table.name} {problem}. It has {listed([a.label for a in answers], 12)}."
    raise AmbiguousFile(question, answers, f"Give --{option} one of those numbers.")


def parse_weights(cells: list[str], table: RawTable, place: Callable[[int], str]) -> Task[Floats]:
    """The cells as numbers. One that is no sound weight is refused, with its place."""

    def refuse(cell: str, problem: str) -> BigramError:
        shown = f" {quoted(cell.strip())}" if cell.strip() else ""
        return BigramError(f"The weight{shown} ({place(cells.index(cell) + 1)}) {problem}.")

    numbers, distinct = NumberColumn(), list(dict.fromkeys(cells))
    for start in range(0, len(distinct), AT_ONCE):
        yield Progress("Reading weights", start, len(distinct))
        numbers.add(distinct[start : start + AT_ONCE])
    values = numbers.values()
    for cell in distinct:
        if (value := values.get(cell)) is None:
            raise refuse(cell, "is not a number" if cell.strip() else "is missing")
        if value and not _SMALLEST <= value <= _LARGEST:
            outside = f"is outside {_SMALLEST:g} to {_LARGEST:g}"
            raise refuse(cell, "is negative" if value < 0 else outside)
    if cell := numbers.in_doubt(usually_a_point=table.decimal_point):
        problem = "could have decimals or thousands. Save the column without thousands separators"
        raise refuse(cell, f"{problem}, or with another number of decimals")
    return np.array([values[cell] for cell in cells])


def advice_on_weights(frame: TableLayout, columns: Columns) -> list[str]:
    """A note that names the columns of numbers. What they mean is for the user to say."""
    unused = []
    for column in sorted(frame.number_columns.difference(columns.words)):
        numbered = (
            cell.strip("#=.):") == str(n) for n, cell in enumerate(frame.columns[column], 1)
        )
        if frame.heading(column) or not all(numbered):  # a bare 1, 2, 3 only numbers the rows
            unused.append(column)
    if not unused:
        return []
    names = listed([frame.describe(column, example=False) for column in unused], 6)
    which, number = ("they are", unused[0] + 1) if len(unused) == 1 else ("one holds", "N")
    return [
        f"Each line counts once. There are numbers in {names}. "
        f"If {which} frequencies, weigh by that column (--weights {number})."
    ]
